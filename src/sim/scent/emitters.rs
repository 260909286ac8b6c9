//! Putting scent into a field.

use glam::{DVec3, IVec3, Vec3};

use super::field::{FieldState, Geometry, field_shader};
use crate::error::{Error, Result};
use crate::gpu::{Dispatch, Groups, Resource, Shader, WgslStruct, wgsl_struct};
use crate::model::Model;
use crate::sim::builder::PassBuilder;

/// Standard deviations that a Gaussian is followed out to. Cutting it here costs 0.6% of its variance at most.
const REACH: f64 = 3.5;
/// Fixed-point units in the smallest amount that one agent emits in one step...
const UNITS: f64 = (1u32 << 26) as f64;
/// ...unless all agents together could then put more than this in one cell.
const MOST_UNITS: f64 = (1u64 << 62) as f64;
/// Cells that one thread fills before a footprint is shared out by layers.
const CELLS_A_THREAD: i32 = 512;
/// Mesa 22 ends a thread's loops after 65,535 rounds.
const MOST_CELLS_IN_A_LAYER: i64 = 50_000;

wgsl_struct! {
    struct Emitter {
        position: Vec3,
        actor: u32,
        reach: IVec3,
        gate: u32,
        sharpness: Vec3,
        amount: f32,
    }
}

pub(super) fn deposit_shader(model: &Model) -> Shader {
    field_shader(model, "deposit").with_module("generated::emitter", Emitter::wgsl())
}

impl Geometry {
    /// An emitter of that much, and the cells that it touches along each axis.
    fn emitter(&self, amount: f64, radius: f64) -> (Emitter, IVec3) {
        let spread = self.per_unit * radius;
        let cells = self.cells.as_ivec3();
        let reach = (spread * REACH).ceil().as_ivec3().min(cells);
        let emitter = Emitter {
            actor: u32::MAX,
            reach,
            sharpness: (0.5 / (spread * spread)).min(DVec3::splat(1e4)).as_vec3(),
            amount: amount as f32,
            ..Emitter::default()
        };
        (emitter, (2 * reach + 1).min(cells))
    }
}

/// Where one deposit comes from.
pub(super) enum Source {
    Actor(usize),
    Point(Vec3),
}

/// The emitters of one field, and what they are bound to.
pub(super) struct Emitters<'a> {
    pub scent: usize,
    pub geometry: &'a Geometry,
    pub field: &'a [(&'static str, Resource<'a>)],
}

impl Emitters<'_> {
    /// One deposit into one of the field's buffers.
    pub fn one(
        &self,
        builder: &mut PassBuilder<'_>,
        density: &wgpu::Buffer,
        from: &Source,
        amount: f64,
        radius: f64,
    ) -> Result<Dispatch> {
        let (mut emitter, footprint) = self.geometry.emitter(amount / self.geometry.cell_volume, radius);
        match *from {
            Source::Actor(actor) => emitter.actor = actor as u32,
            Source::Point(position) => emitter.position = position,
        }
        let emitter = builder.kernels.constants("emitter", &emitter.bytes());
        let own = [("emitter", (&emitter).into()), ("density", density.into())];
        let rows = Groups::threads((footprint.y * footprint.z) as u32);
        builder.dispatch(&deposit_shader(builder.model), "deposit_one", &[&own, self.field].concat(), rows)
    }

    pub fn of_actors(&self, builder: &mut PassBuilder<'_>, density: &wgpu::Buffer) -> Result<Vec<Dispatch>> {
        let model = builder.model;
        let mut dispatches = Vec::new();
        for (index, actor) in model.actors.iter().enumerate() {
            for emit in actor.emitters.iter().filter(|emit| emit.scent == self.scent) {
                let amount = emit.rate / model.steps_per_second;
                dispatches.push(self.one(builder, density, &Source::Actor(index), amount, emit.radius)?);
            }
        }
        Ok(dispatches)
    }

    /// The species' deposits into the fixed-point words, and the density that one unit stands for.
    pub fn of_species(&self, builder: &mut PassBuilder<'_>, state: &FieldState) -> Result<(Vec<Dispatch>, f64)> {
        let model = builder.model;
        let emits: Vec<_> = model.species_emitters(self.scent).collect();
        let faintest = emits.iter().map(|(_, emit)| emit.rate).filter(|&rate| rate > 0.0).reduce(f64::min);
        let together = emits.iter().map(|(by, emit)| emit.rate * f64::from(model.species[*by].count));
        let unit_rate = (faintest.unwrap_or(1.0) / UNITS).max(together.sum::<f64>() / MOST_UNITS);
        let mut dispatches = Vec::new();
        for (species, emit) in emits {
            let (emitter, footprint) = self.geometry.emitter(emit.rate / unit_rate, emit.radius);
            if i64::from(footprint.x) * i64::from(footprint.y) > MOST_CELLS_IN_A_LAYER {
                let widest = 110.0 / REACH / self.geometry.per_unit.max_element();
                let name = &model.species[species].name;
                return Err(Error::TooLarge(format!(
                    "each of `{name}` emits over more than {MOST_CELLS_IN_A_LAYER} cells a layer; a radius of {widest:.3} would fit"
                )));
            }
            let emitter = builder.kernels.constants("emitter", &Emitter { gate: emit.gate, ..emitter }.bytes());
            let resources = [&[("emitter", (&emitter).into())], &state.words()[..], self.field].concat();
            let mut dispatch = builder.over_species(species, &deposit_shader(model), "deposit_species", &resources)?;
            let layers = (footprint.element_product() / CELLS_A_THREAD).clamp(1, footprint.z);
            dispatch.groups = Groups::layers(builder.ids.spans[species].len(), layers as u32);
            dispatches.push(dispatch);
        }
        Ok((dispatches, unit_rate / model.steps_per_second / self.geometry.cell_volume))
    }
}
