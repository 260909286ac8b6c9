//! Typed builders, one for each kind of rule.
//!
//! A constructor takes the keys that the kind requires, and methods set the others, so a misspelt or missing key does
//! not compile. Wherever a number goes, a `&str` names one in [`Scenario::params`](crate::Scenario::params). Ranges and
//! names are checked with the scenario.
//!
//! ```
//! use driftwing::scenario::{Boundary, Scenario, Species, World, rule};
//! let mut scenario = Scenario::new(World::new([200.0, 200.0], Boundary::Wrap));
//! scenario.params.insert("gap".into(), 3.0);
//! let birds = Species::new("birds", 500, 12.0)
//!     .rule(rule::Separation::new("gap").priority())
//!     .rule(rule::Alignment::new(12.0).nearest(7).view(270.0).weight(0.5));
//! scenario.species.push(birds);
//! scenario.validate()?;
//! # Ok::<(), driftwing::Error>(())
//! ```
//!
//! A kind has no method for a key that it does not take:
//!
//! ```compile_fail,E0599
//! driftwing::scenario::rule::Wander::new(2.0).nearest(7);
//! ```

mod common;
mod custom;
mod environment;
mod goals;
mod neighbors;
mod scent;
mod targets;

pub use common::Count;
pub use custom::{Custom, CustomWithNeighbors};
pub use environment::{Avoid, Contain, FollowPath, Wander};
pub use goals::{Direction, Seek};
pub use neighbors::{Alignment, Centering, Cohesion, Couzin, Regroup, Separation, Vicsek};
pub use scent::{FollowScent, Response};
pub use targets::{Flee, FollowLeader, Pursue};
