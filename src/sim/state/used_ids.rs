//! Sparing a software adapter the threads of spare ids that nobody has.
//!
//! A GPU ends such a thread at once, but Mesa runs its whole kernel with the results masked off. The newborn take the
//! lowest free ids, so the spare room is mostly at the end of a species' span. There, the passes that go by id are
//! indirect dispatches that stop after the last id in use.

use crate::error::Result;
use crate::gpu::{Dispatch, Groups, allocate};
use crate::model::Species;

/// Fewer spare ids than this cost less than the indirect dispatches.
const FEWEST_SPARE: u32 = 16_384;

/// What a pass has a thread for, in the order of the kernel's `used_groups`.
#[derive(Clone, Copy)]
pub(crate) enum Threads {
    IdsOfTheSpecies,
    /// The ids of all sorted species, if this one's span ends last.
    Entries,
    /// Four slots of the sorted copy of all worlds, likewise.
    FourSlots,
}

/// The counts of workgroups that cover the ids in use of one species.
pub(crate) struct UsedIds {
    /// Comes before the passes that it sizes, once births are done.
    pub counting: Dispatch,
    groups: wgpu::Buffer,
}

impl UsedIds {
    /// Whether the species has enough spare room to gain.
    pub fn pays_for(species: &Species) -> bool {
        species.capacity - species.count >= FEWEST_SPARE.max(species.count / 2)
    }

    /// `kernel` binds `count_used_ids` to the buffer that it fills.
    pub fn new(device: &wgpu::Device, kernel: impl FnOnce(&wgpu::Buffer) -> Result<Dispatch>) -> Result<Self> {
        let usage = wgpu::BufferUsages::INDIRECT;
        let groups = allocate(device, |it| it.storage_and("groups", 3 * 16, usage))?;
        Ok(Self { counting: kernel(&groups)?.with_groups(Groups::numbered(1)), groups })
    }

    /// The same pass, over only the ids in use if they are counted.
    pub fn shorten(used: Option<&Self>, threads: Threads, pass: Dispatch) -> Dispatch {
        match used {
            Some(used) => pass.with_groups_in(used.groups.clone(), 16 * threads as u64),
            None => pass,
        }
    }
}
