//! Distances in a space that may wrap, and the checks of its points.

use glam::DVec3;

use crate::scenario::limits::LARGEST;
use crate::{Error, Result};

/// The length after which each axis repeats. It is infinite for an axis that does not wrap.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Period(pub(super) DVec3);

impl Period {
    /// Open space, as for a measured flock.
    pub const NONE: Self = Self(DVec3::INFINITY);

    /// Refuses a length that is not positive.
    pub fn new(lengths: DVec3) -> Result<Self> {
        match lengths.to_array().into_iter().find(|length| length.is_nan() || *length <= 0.0) {
            Some(length) => Err(Error::input(format!("a period must be positive, not {length}"))),
            None => Ok(Self(lengths)),
        }
    }

    /// The same point in the tile that starts at the origin.
    pub(super) fn wrap(self, point: DVec3) -> DVec3 {
        DVec3::select(self.0.is_finite_mask(), point.rem_euclid(self.0), point)
    }

    /// The shortest distance between two points of one tile.
    pub(super) fn distance(self, from: DVec3, to: DVec3) -> f64 {
        let gap = (to - from).abs();
        gap.min(self.0 - gap).length()
    }
}

/// Refuses vectors whose squares could overflow. A NaN passes, since it marks a missing point.
pub(super) fn check_vectors(what: &str, vectors: &[DVec3]) -> Result<()> {
    match vectors.iter().position(|vector| vector.abs().cmpgt(DVec3::splat(LARGEST)).any()) {
        Some(row) => Err(Error::input(format!("row {row} of the {what} is not within ±{LARGEST:e}"))),
        None => Ok(()),
    }
}
