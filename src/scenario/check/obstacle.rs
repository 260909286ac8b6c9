//! Checks an obstacle's keys against its shape and its world.

use super::error::{CheckResult, Within, invalid};
use crate::scenario::types::definition::Scenario;
use crate::scenario::types::obstacle::{Obstacle, Shape};

impl Scenario {
    pub(in crate::scenario) fn check_obstacle(&self, obstacle: &Obstacle) -> CheckResult {
        let is_flat = self.world.is_flat();
        let (shape, needed, optional): (_, &[_], &[_]) = match obstacle.shape {
            Shape::Sphere => ("sphere", &["radius"], &[]),
            Shape::Box => ("box", &["size"], &[]),
            Shape::Cylinder if is_flat => ("cylinder", &["radius"], &["height"]),
            Shape::Cylinder => ("cylinder", &["radius", "height"], &[]),
            Shape::Mesh => ("mesh", &["file"], &["scale", "resolution", "hollow"]),
            Shape::Picture => ("picture", &["file"], &["height"]),
        };
        let keys = [
            ("radius", obstacle.radius.is_some()),
            ("size", obstacle.size.is_some()),
            ("height", obstacle.height.is_some()),
            ("file", obstacle.file.is_some()),
            ("scale", obstacle.scale.is_some()),
            ("resolution", obstacle.resolution.is_some()),
            ("hollow", obstacle.hollow),
        ];
        for (key, given) in keys {
            if given != needed.contains(&key) && !optional.contains(&key) {
                let problem = if given { "does not apply" } else { "is missing" };
                let taken = [needed, optional].concat().join("` and `");
                return invalid(format!("{problem}; a {shape} takes `{taken}`")).within(key);
            }
        }
        match (&obstacle.center[..], &obstacle.file) {
            ([], None) => return invalid("is missing").within("center"),
            ([], Some(_)) => {}
            (center, _) => self.check_vector("center", Some(center))?,
        }
        self.check_vector("size", obstacle.size.as_deref())?;
        match (obstacle.rotation.len(), is_flat) {
            (0, _) | (1, true) | (3, false) => Ok(()),
            // A file whose z is up must be stood on its feet there too.
            (3, true) if obstacle.shape == Shape::Mesh => Ok(()),
            (_, true) => invalid("must be one angle in a flat world").within("rotation"),
            (_, false) => invalid("must have 3 angles in a box: about x, y and z").within("rotation"),
        }
    }
}
