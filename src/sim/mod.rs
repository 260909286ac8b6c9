//! The simulation. It only encodes work: it never submits, blocks or reads a clock.

mod actors;
mod agents;
mod builder;
mod capacity;
mod columns;
mod counters;
mod edit;
mod metrics;
mod obstacles;
mod passes;
mod populate;
mod read;
mod run;
mod scent;
mod search;
mod shaders;
mod simulation;
mod snapshot;
mod species;
mod state;
mod steering;
mod view;
mod world;

pub use columns::Columns;
pub use counters::{Catch, Catches, Counters};
pub use metrics::Metrics;
pub use passes::{check_custom_rules, shader_sources};
pub use read::{ActorState, Agent, Field};
pub use search::Records;
pub use simulation::Simulation;
pub use snapshot::Snapshot;
pub use view::SimView;
