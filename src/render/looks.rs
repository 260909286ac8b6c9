//! How each species and actor is drawn, where the scenario leaves it open too.

use glam::Vec3;

use super::daylight::linear;
use super::models::MODELS;
use crate::Scenario;
use crate::gpu::wgsl_struct;
use crate::scenario::{Look, Model};

wgsl_struct! {
    struct Costume {
        color: Vec3,
        size: f32,
        accent: Vec3,
        /// Its place in [`MODELS`].
        model: u32,
        /// Wingbeats or strides a second.
        beat: f32,
        /// Of every five beats, how many it glides through.
        glide: f32,
        /// How far above the floor its origin stays, in sizes.
        clearance: f32,
        /// Radians that it rolls in the sharpest turn.
        bank: f32,
    }
}

/// The body and accent of species that share a model with an earlier one.
const SPARE_COLORS: [[u32; 2]; 5] =
    [[0x2a1f4a, 0x8a5cf0], [0x143c30, 0x30c090], [0x3a2410, 0xf0c030], [0x102850, 0x38a0f0], [0x401028, 0xf060a0]];

pub(super) fn of_species(scenario: &Scenario, index: usize) -> Costume {
    let model_of = |species: &crate::scenario::Species| {
        let usual = match (species.ground, scenario.world.is_flat()) {
            (_, true) => Model::Bird,
            (true, false) => Model::Wolf,
            (false, false) => Model::Dragon,
        };
        species.look.model.or(named(&species.name)).unwrap_or(usual)
    };
    let species = &scenario.species[index];
    let model = model_of(species);
    let alike = scenario.species[..index].iter().filter(|other| model_of(other) == model).count();
    dress(&species.look, model, usual_size(scenario), alike)
}

pub(super) fn of_actor(scenario: &Scenario, index: usize) -> Costume {
    let actor = &scenario.actors[index];
    let model = actor.look.model.or(named(&actor.name)).unwrap_or(Model::Orb);
    let (low, high) = scenario.world.bounds();
    dress(&actor.look, model, (high - low).max_element() / if model == Model::Orb { 36.0 } else { 16.0 }, 0)
}

fn named(name: &str) -> Option<Model> {
    match name.to_lowercase().as_str() {
        "dragon" | "dragons" => Some(Model::Dragon),
        "bird" | "birds" => Some(Model::Bird),
        "fly" | "flies" => Some(Model::Fly),
        "wolf" | "wolves" => Some(Model::Wolf),
        "cat" | "cats" => Some(Model::Cat),
        _ => None,
    }
}

/// Large enough to see, and small enough that an even crowd does not overlap.
fn usual_size(scenario: &Scenario) -> f32 {
    let sides = &scenario.world.size;
    let agents: f64 = scenario.species.iter().map(|species| f64::from(species.count)).sum();
    let spacing = (sides.iter().product::<f64>() / agents.max(1.0)).powf(1.0 / sides.len() as f64);
    let longest = sides.iter().copied().fold(0.0, f64::max);
    let share = if scenario.world.is_flat() { 0.4 } else { 0.28 };
    (share * spacing).min(longest / 40.0) as f32
}

fn dress(look: &Look, model: Model, size: f32, alike: usize) -> Costume {
    let (colors, beat, glide, clearance, bank) = match model {
        Model::Dragon => ([0x143c50, 0xcc3226], 1.25, 2.0, 0.45, 1.3),
        Model::Bird => ([0x1b2f66, 0x3f9fd8], 2.6, 1.0, 0.45, 0.8),
        Model::Fly => ([0x123a3c, 0xd02818], 7.0, 0.0, 0.35, 0.25),
        Model::Wolf => ([0x5a6072, 0xe6e0d4], 2.2, 0.0, 0.0, 0.14),
        Model::Cat => ([0xe0701c, 0xfff4e4], 2.4, 0.0, 0.0, 0.14),
        Model::Orb => ([0xfff0c0, 0x30e0d0], 0.5, 0.0, 0.45, 0.0),
    };
    let colors = alike.checked_sub(1).map_or(colors, |spare| SPARE_COLORS[spare % SPARE_COLORS.len()]);
    let [color, accent] = colors.map(|hex: u32| [16, 8, 0].map(|shift| (hex >> shift) as u8));
    Costume {
        color: linear(look.color.unwrap_or(color)),
        size: look.size.map_or(size, |size| size as f32),
        accent: linear(look.accent.unwrap_or(accent)),
        model: MODELS.iter().position(|&other| other == model).unwrap_or_default() as u32,
        beat,
        glide,
        clearance,
        bank,
    }
}
