//! Statistics of a flock at one moment, whether it was simulated or measured. They need no adapter.
//!
//! Points have three coordinates, and the third is 0 for a flat flock. A point with a NaN in it is missing, as a lost
//! track or a dead agent is, and is left out.
//!
//! ```
//! use driftwing::analysis::{self, Period};
//! use driftwing::glam::DVec3;
//!
//! let points = [DVec3::new(1.0, 0.0, 0.0), DVec3::new(9.0, 0.0, 0.0)];
//! assert_eq!(analysis::nearest_neighbor_distances(&points, Period::NONE)?, [8.0, 8.0]);
//! assert_eq!(analysis::nearest_neighbor_distances(&points, Period::new(DVec3::splat(10.0))?)?, [2.0, 2.0]);
//! # Ok::<(), driftwing::Error>(())
//! ```

mod correlation;
mod nearest;
mod space;

pub use correlation::{Correlation, velocity_correlation};
pub use nearest::nearest_neighbor_distances;
pub use space::Period;
