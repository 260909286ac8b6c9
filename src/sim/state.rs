//! The GPU memory of a simulation.

use std::sync::atomic::{AtomicU64, Ordering};

use wgpu::BufferUsages;

use super::grid::{Records, SortBuffers, sorted_species};
use super::roster::Roster;
use super::scent::FieldState;
use super::steering::memory_words;
use crate::gpu::allocate;
use crate::scenario::Spawn;
use crate::{Result, Scenario};

pub(super) const TRIPLE_BYTES: u64 = 12;
pub(super) const MARK_BYTES: u64 = 8;
pub(super) const MARK_ACTIVE: u32 = 0x100;
pub(super) const ACTOR_BYTES: u64 = 48;
const MOST_ACTORS: u64 = 256;
/// Sampled agent-steps, contacts, and each of 64 species' losses.
pub(super) const COUNTERS: u64 = 66;
pub(super) const CATCH_COUNT_OFFSET: u64 = COUNTERS * 8;
pub(super) const CATCHES_OFFSET: u64 = (CATCH_COUNT_OFFSET + 4).next_multiple_of(16);
pub(super) const CATCH_BYTES: u64 = 32;
const MOST_CATCHES: u64 = 4096;
pub(super) const EDITS_IN_A_BATCH: usize = 1024;

pub(super) struct State {
    pub roster: Roster,
    pub sorted: Vec<bool>,
    pub records: Records,
    pub positions: wgpu::Buffer,
    pub velocities: wgpu::Buffer,
    pub marks: wgpu::Buffer,
    pub memories: Vec<wgpu::Buffer>,
    pub sort: SortBuffers,
    pub clock: wgpu::Buffer,
    pub actors: wgpu::Buffer,
    pub departures: wgpu::Buffer,
    pub orders: wgpu::Buffer,
    pub tally: wgpu::Buffer,
    pub edits: wgpu::Buffer,
    pub fields: Vec<FieldState>,
    pub scent_views: Vec<wgpu::TextureView>,
    pub generation: u64,
    /// All of it but the scent.
    pub agent_bytes: u64,
    pub scent_bytes: u64,
}

impl State {
    pub fn new(device: &wgpu::Device, scenario: &Scenario, roster: Roster, records: Records) -> Result<Self> {
        static GENERATIONS: AtomicU64 = AtomicU64::new(0);
        let sorted = sorted_species(scenario, &roster);
        super::capacity::check(device, scenario, &roster, records)?;
        allocate(device, |allocator| {
            let fields: Vec<_> =
                (0..scenario.scents.len()).map(|scent| FieldState::new(allocator, scenario, scent)).collect();
            let scent_bytes = allocator.bytes;
            let agents = u64::from(roster.total);
            let memories = scenario.species.iter().zip(&roster.spans).map(|(species, span)| {
                allocator.storage("rule memory", u64::from(span.len()) * u64::from(memory_words(species)) * 4)
            });
            Self {
                memories: memories.collect(),
                positions: allocator.storage_and("positions", agents * TRIPLE_BYTES, BufferUsages::VERTEX),
                velocities: allocator.storage_and("velocities", agents * TRIPLE_BYTES, BufferUsages::VERTEX),
                marks: allocator.storage_and("marks", agents * MARK_BYTES, BufferUsages::VERTEX),
                sort: SortBuffers::new(allocator, &roster, &sorted, records),
                clock: allocator.storage_and("clock", 16, BufferUsages::UNIFORM),
                actors: allocator.storage_and("actors", MOST_ACTORS * ACTOR_BYTES, BufferUsages::UNIFORM),
                departures: allocator.storage("departures", scenario.actors.len() as u64 * 16),
                orders: allocator.storage("orders", scenario.actors.len() as u64 * 32),
                tally: allocator.storage("tally", CATCHES_OFFSET + MOST_CATCHES * CATCH_BYTES),
                edits: allocator.storage("edits", EDITS_IN_A_BATCH as u64 * 32),
                scent_views: fields.iter().map(FieldState::view).collect(),
                generation: GENERATIONS.fetch_add(1, Ordering::Relaxed),
                agent_bytes: allocator.bytes - scent_bytes,
                scent_bytes,
                fields,
                roster,
                sorted,
                records,
            }
        })
    }

    /// What `new` changes from `old` that this memory cannot follow, if anything.
    pub fn misfit(&self, old: &Scenario, new: &Scenario) -> Option<&'static str> {
        fn differ<'a, T: PartialEq>(both: [&'a Scenario; 2], of: impl Fn(&'a Scenario) -> Vec<T>) -> bool {
            of(both[0]) != of(both[1])
        }
        let both = [old, new];
        let table = |scenario: &Scenario, spawn: &Spawn| match spawn {
            Spawn::File(file) => scenario.files.get(file).cloned(),
            _ => None,
        };
        let remembers = |kind: &&str| crate::rules::kind(kind).is_some_and(|kind| kind.state_words > 0);
        if old.world.size != new.world.size {
            Some("the world's size")
        } else if differ(both, |s| s.species.iter().map(|it| (&it.name, it.count, table(s, &it.spawn))).collect()) {
            Some("the species or their counts")
        } else if differ(both, |s| s.species.iter().map(|it| it.ground).collect()) {
            Some("which species walk")
        } else if differ(both, |s| s.actors.iter().map(|actor| &actor.name).collect()) {
            Some("the actors")
        } else if differ(both, |s| s.scents.iter().map(|it| (&it.name, s.world.scent_cells(it.cell))).collect())
            || differ(both, |s| (0..s.scents.len()).map(|scent| super::scent::has_species_emitters(s, scent)).collect())
        {
            Some("the scents, their cells or who emits them")
        } else if sorted_species(new, &self.roster) != self.sorted
            || differ(both, |s| {
                let kinds = s.species.iter().map(|it| it.rules.iter().map(|rule| &*rule.kind).filter(remembers));
                kinds.map(Vec::from_iter).collect()
            })
        {
            Some("the rules")
        } else {
            None
        }
    }
}
