//! Checks an obstacle's keys against its shape and its world.

use super::shape::Solid;
use crate::scenario::check_error::{CheckResult, Within, invalid};
use crate::scenario::definition::Scenario;
use crate::scenario::limits;
use crate::scenario::obstacle::{Obstacle, Shape};

impl Scenario {
    pub(in crate::scenario) fn check_obstacle(&self, obstacle: &Obstacle) -> CheckResult {
        let is_flat = self.world.is_flat();
        let (shape, needed): (_, &[_]) = match obstacle.shape {
            Shape::Sphere => ("sphere", &["radius"]),
            Shape::Box => ("box", &["size"]),
            Shape::Cylinder if is_flat && obstacle.height.is_none() => ("cylinder", &["radius"]),
            Shape::Cylinder => ("cylinder", &["radius", "height"]),
        };
        let given = [obstacle.radius.is_some(), obstacle.size.is_some(), obstacle.height.is_some()];
        for (key, given) in ["radius", "size", "height"].into_iter().zip(given) {
            if given != needed.contains(&key) {
                let problem = if given { "does not apply" } else { "is missing" };
                return invalid(format!("{problem}; a {shape} takes `{}`", needed.join("` and `"))).within(key);
            }
        }
        self.check_vector("center", Some(&obstacle.center))?;
        self.check_vector("size", obstacle.size.as_deref())?;
        match (obstacle.rotation.len(), is_flat) {
            (0, _) | (1, true) | (3, false) => self.check_laps(&Solid::of(obstacle, &self.world)),
            (_, true) => invalid("must be one angle in a flat world").within("rotation"),
            (_, false) => invalid("must have 3 angles in a box: about x, y and z").within("rotation"),
        }
    }

    /// Every copy across a seam costs each agent time.
    fn check_laps(&self, solid: &Solid) -> CheckResult {
        let (period, limit) = (self.world.period(), limits::OBSTACLE_LAPS);
        let laps = |axis: usize| if period[axis] > 0.0 { 2.0 * solid.reach(period)[axis] / period[axis] } else { 0.0 };
        match (0..3).map(laps).fold(0.0, f64::max) {
            most if most <= limit => Ok(()),
            most => invalid(format!("goes {most:.1} times around the wrapped world, past the limit of {limit}")),
        }
    }
}
