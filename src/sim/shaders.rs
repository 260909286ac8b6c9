//! The generated modules that every kernel of a scenario can import.

use super::{counters, obstacles, species, world};
use crate::gpu::{Shader, kernel_shader};
use crate::model::Model;

/// The module `sim::NAME`, for this scenario. Nothing in it depends on a number that can be tuned.
pub(super) fn scenario_shader(model: &Model, name: &str) -> Shader {
    let counts = [
        ("SPECIES", model.species.len()),
        ("ACTORS", model.actors.len()),
        ("OBSTACLES", model.obstacles.len()),
        ("WAYPOINTS", model.paths.iter().map(|path| path.points.len()).sum()),
    ];
    let counts = counts.map(|(name, count)| format!("const {name} = {count}u;\n")).concat();
    kernel_shader(&format!("sim::{name}"))
        .with_module("generated::scenario", format!("const FLAT = {};\n{counts}", model.space.is_flat))
        .with_module("generated::world", world::wgsl())
        .with_module("generated::species", species::wgsl())
        .with_module("generated::obstacles", obstacles::wgsl())
        .with_module("generated::counters", counters::wgsl())
}
