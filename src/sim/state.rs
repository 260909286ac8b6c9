//! The memory of a simulation.

use std::mem::discriminant;
use std::sync::atomic::{AtomicU64, Ordering};

use wgpu::BufferUsages;

use super::actors::Actors;
use super::agents::AgentBuffers;
use super::counters::CounterBuffer;
use super::populate::Edits;
use super::scent::FieldState;
use super::search::{Records, Search, sorted_species};
use crate::error::Result;
use crate::gpu::allocate;
use crate::model::{IdRanges, Model, Start};

pub(super) struct State {
    pub ids: IdRanges,
    pub agents: AgentBuffers,
    pub search: Search,
    pub clock: wgpu::Buffer,
    pub actors: Actors,
    pub counters: CounterBuffer,
    pub edits: Edits,
    pub fields: Vec<FieldState>,
    pub scent_views: Vec<wgpu::TextureView>,
    pub generation: u64,
    /// All of it but the scent.
    pub agent_bytes: u64,
    pub scent_bytes: u64,
}

impl State {
    pub fn new(device: &wgpu::Device, model: &Model, ids: IdRanges, records: Records) -> Result<Self> {
        static GENERATIONS: AtomicU64 = AtomicU64::new(0);
        allocate(device, |allocator| {
            let fields: Vec<_> =
                (0..model.scents.len()).map(|scent| FieldState::new(allocator, model, scent)).collect();
            let scent_bytes = allocator.bytes;
            Self {
                agents: AgentBuffers::new(allocator, model, &ids),
                search: Search::new(allocator, model, &ids, records),
                clock: allocator.storage_and("clock", 16, BufferUsages::UNIFORM),
                actors: Actors::new(allocator, model),
                counters: CounterBuffer::new(allocator),
                edits: Edits::new(allocator),
                scent_views: fields.iter().map(FieldState::view).collect(),
                generation: GENERATIONS.fetch_add(1, Ordering::Relaxed),
                agent_bytes: allocator.bytes - scent_bytes,
                scent_bytes,
                fields,
                ids,
            }
        })
    }

    /// What `new` changes from `old` that this memory cannot follow, if anything.
    pub fn incompatible_change(&self, old: &Model, new: &Model) -> Option<&'static str> {
        fn differ<'a, T: PartialEq>(both: [&'a Model; 2], of: impl Fn(&'a Model) -> Vec<T>) -> bool {
            of(both[0]) != of(both[1])
        }
        let both = [old, new];
        let table = |start: &Start| if let Start::Table(table) = start { Some(table.clone()) } else { None };
        let rules_with_memory = |model: &Model| {
            let behaviors = model.species.iter().map(|species| species.rules.iter().map(|rule| &rule.behavior));
            behaviors.map(|all| all.filter(|it| it.memory_words() > 0).map(discriminant).collect::<Vec<_>>()).collect()
        };
        if old.space.size != new.space.size {
            Some("the world's size")
        } else if differ(both, |m| m.species.iter().map(|it| (&it.name, it.count, table(&it.start))).collect()) {
            Some("the species or their counts")
        } else if differ(both, |m| m.species.iter().map(|it| it.on_ground).collect()) {
            Some("which species walk")
        } else if differ(both, |m| m.actors.iter().map(|actor| &actor.name).collect()) {
            Some("the actors")
        } else if differ(both, |m| m.scents.iter().map(|it| (&it.name, it.cells)).collect())
            || differ(both, |m| (0..m.scents.len()).map(|scent| m.species_emitters(scent).next().is_some()).collect())
        {
            Some("the scents, their cells or who emits them")
        } else if sorted_species(new, &self.ids) != self.search.sorted || differ(both, rules_with_memory) {
            Some("the rules")
        } else {
            None
        }
    }
}
