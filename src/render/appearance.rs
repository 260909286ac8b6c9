//! Chooses the model, size and colors of each species and actor, with defaults for what the scenario leaves out.

use super::color::{from_hex, linear};
use super::models::MODELS;
use super::shader_data::Appearance;
use crate::Scenario;
use crate::scenario::{Look, Model};

/// The body and accent colors of species that share a model with an earlier one.
const ALTERNATE_COLORS: [[u32; 2]; 5] =
    [[0x2a1f4a, 0x8a5cf0], [0x143c30, 0x30c090], [0x3a2410, 0xf0c030], [0x102850, 0x38a0f0], [0x401028, 0xf060a0]];

pub(super) fn of_species(scenario: &Scenario, index: usize) -> Appearance {
    let model_of = |species: &crate::scenario::Species| {
        let fallback = match (species.ground, scenario.world.is_flat()) {
            (_, true) => Model::Bird,
            (true, false) => Model::Wolf,
            (false, false) => Model::Dragon,
        };
        species.look.model.or(model_named(&species.name)).unwrap_or(fallback)
    };
    let species = &scenario.species[index];
    let model = model_of(species);
    let repeats = scenario.species[..index].iter().filter(|other| model_of(other) == model).count();
    with_defaults(&species.look, model, default_size(scenario), repeats)
}

pub(super) fn of_actor(scenario: &Scenario, index: usize) -> Appearance {
    let actor = &scenario.actors[index];
    let model = actor.look.model.or(model_named(&actor.name)).unwrap_or(Model::Orb);
    let (low, high) = scenario.world.bounds();
    with_defaults(&actor.look, model, (high - low).max_element() / if model == Model::Orb { 36.0 } else { 16.0 }, 0)
}

fn model_named(name: &str) -> Option<Model> {
    match name.to_lowercase().as_str() {
        "dragon" | "dragons" => Some(Model::Dragon),
        "bird" | "birds" => Some(Model::Bird),
        "fly" | "flies" => Some(Model::Fly),
        "wolf" | "wolves" => Some(Model::Wolf),
        "cat" | "cats" => Some(Model::Cat),
        _ => None,
    }
}

/// Large enough to see, and small enough that evenly spread agents do not overlap.
fn default_size(scenario: &Scenario) -> f32 {
    let sides = &scenario.world.size;
    let agents: f64 = scenario.species.iter().map(|species| f64::from(species.count)).sum();
    let spacing = (sides.iter().product::<f64>() / agents.max(1.0)).powf(1.0 / sides.len() as f64);
    let longest = sides.iter().copied().fold(0.0, f64::max);
    let fraction = if scenario.world.is_flat() { 0.4 } else { 0.28 };
    (fraction * spacing).min(longest / 40.0) as f32
}

/// `repeats` is the number of earlier species with the same model.
fn with_defaults(look: &Look, model: Model, size: f32, repeats: usize) -> Appearance {
    let (colors, beat_rate, glide_beats, clearance, max_bank) = match model {
        Model::Dragon => ([0x143c50, 0xcc3226], 1.25, 2.0, 0.45, 1.3),
        Model::Bird => ([0x1b2f66, 0x3f9fd8], 2.6, 1.0, 0.45, 0.8),
        Model::Fly => ([0x123a3c, 0xd02818], 7.0, 0.0, 0.35, 0.25),
        Model::Wolf => ([0x5a6072, 0xe6e0d4], 2.2, 0.0, 0.0, 0.14),
        Model::Cat => ([0xe0701c, 0xfff4e4], 2.4, 0.0, 0.0, 0.14),
        Model::Orb => ([0xfff0c0, 0x30e0d0], 0.5, 0.0, 0.45, 0.0),
    };
    let colors = repeats.checked_sub(1).map_or(colors, |index| ALTERNATE_COLORS[index % ALTERNATE_COLORS.len()]);
    let [color, accent] = colors.map(from_hex);
    Appearance {
        color: linear(look.color.unwrap_or(color)),
        size: look.size.map_or(size, |size| size as f32),
        accent: linear(look.accent.unwrap_or(accent)),
        model: MODELS.iter().position(|&other| other == model).unwrap_or_default() as u32,
        beat_rate,
        glide_beats,
        clearance,
        max_bank,
    }
}
