//! The log of births and deaths, as a host reads it.

use glam::Vec3;

/// The kinds of event, which are also the indices of their tallies.
pub(crate) const BIRTHS: u32 = 0;
pub(crate) const DEATHS: u32 = 1;
pub(crate) const MOST_EVENTS: u32 = 16_384;
pub(crate) const EVENT_WORDS: u32 = 8;
/// The log starts with the room of one event, which holds their count.
pub(crate) const LOG_BYTES: u64 = 4 * (1 + MOST_EVENTS as u64) * EVENT_WORDS as u64;

/// An agent that was born, arrived by `inflow`, or was spawned by the host.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Birth {
    /// The step in which, or after which, it appeared; the first is 1.
    pub step: u64,
    /// The id that it got.
    pub id: u32,
    /// Its parent's id, if it has one.
    pub parent: Option<u32>,
    /// Where it appeared.
    pub position: Vec3,
}

/// An agent that died, or was killed by a hunter or by the host.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Death {
    /// The step in which, or after which, it died. Within a step, deaths come before births.
    pub step: u64,
    /// The id that it had.
    pub id: u32,
    /// Where it was.
    pub position: Vec3,
}

/// The births and deaths since they were last read.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct LifeEvents {
    /// By step, then by id.
    pub births: Vec<Birth>,
    /// By step, then by id.
    pub deaths: Vec<Death>,
    /// Those past the 16,384 that the log holds. [`Counters`](crate::Counters) has them all the same.
    pub dropped: u32,
}

impl LifeEvents {
    /// From the words that `log_event` of `tallies.wgsl` writes. A run in which nobody is mortal has none.
    pub(crate) fn decode(log: &[u8]) -> Self {
        let entries: Vec<[u32; EVENT_WORDS as usize]> = bytemuck::pod_collect_to_vec(log);
        let logged = entries.first().map_or(0, |header| header[0]);
        let mut events = Self { dropped: logged.saturating_sub(MOST_EVENTS), ..Self::default() };
        for &[x, y, z, id, low, high, parent, kind] in entries.iter().skip(1).take(logged as usize) {
            let (step, position) = (u64::from(high) << 32 | u64::from(low), [x, y, z].map(f32::from_bits).into());
            match kind {
                BIRTHS => {
                    events.births.push(Birth { step, id, parent: (parent != u32::MAX).then_some(parent), position })
                }
                _ => events.deaths.push(Death { step, id, position }),
            }
        }
        events.births.sort_by_key(|birth| (birth.step, birth.id));
        events.deaths.sort_by_key(|death| (death.step, death.id));
        events
    }
}
