//! The passes that step one field.

use glam::{DVec3, IVec3, UVec3, Vec3};

use super::emitters::{Emitters, Source, deposit_shader};
use super::field::{COLUMN_DEPTH, Drift, Field, FieldState, Geometry, field_shader, pitch};
use super::heat;
use crate::error::Result;
use crate::gpu::{CommandList, Dispatch, Groups, Shader, WgslStruct};
use crate::model::Model;
use crate::sim::builder::PassBuilder;
use crate::sim::world::UNLIMITED;

/// The sum over the axes of diffusion * dt / cell², up to which the stencil is stable and does not ring.
const STENCIL_LIMIT: f64 = 1.0 / 3.0;

/// Every shader of a field, with its entry points.
pub(in crate::sim) fn kernels(model: &Model) -> Vec<(Shader, &'static [&'static str])> {
    let physics = &["collect_deposits", "decay", "diffuse_and_decay", "convolve", "blow", "interpolate_drift"];
    vec![(deposit_shader(model), &["deposit_one", "deposit_species"]), (field_shader(model, "physics"), physics)]
}

/// A pass, for each side that may hold the current densities.
type Sided = [Dispatch; 2];

/// One field's passes.
pub(in crate::sim) struct FieldPasses {
    scent: usize,
    geometry: Geometry,
    wraps: [bool; 3],
    /// Cells that the wind blows in one step.
    wind: DVec3,
    field: wgpu::Buffer,
    drift: wgpu::Buffer,
    of_actors: [Vec<Dispatch>; 2],
    of_species: Vec<Dispatch>,
    /// Each with whether it ends on the other side.
    physics: Vec<(Sided, bool)>,
    /// Shifting by whole cells, and interpolating the rest.
    blowing: Option<[Sided; 2]>,
}

impl FieldPasses {
    pub fn new(builder: &mut PassBuilder<'_>, index: usize, state: &FieldState) -> Result<Self> {
        let model = builder.model;
        let (scent, dt) = (&model.scents[index], 1.0 / model.steps_per_second);
        let geometry = Geometry::new(&model.space, state.cells);
        let (cells, wraps) = (geometry.cells, model.space.wraps());
        let spread = geometry.per_unit * geometry.per_unit * scent.diffusion * dt;
        let wind = scent.wind.unwrap_or_default() * geometry.per_unit * dt;
        let field = Field {
            cells: cells.as_ivec3(),
            pitch: pitch(cells.x),
            per_unit: geometry.per_unit.as_vec3(),
            spread: spread.as_vec3(),
            loss: scent.half_life.map_or(0.0, |half_life| -(-std::f64::consts::LN_2 * dt / half_life).exp_m1() as f32),
            fade: (scent.fade * dt) as f32,
            saturation: scent.saturation.map_or(UNLIMITED, |most| most as f32),
        };
        let field = builder.kernels.constants("field", &field.bytes());
        let drift =
            builder.kernels.constants("drift", &Drift { offset: state.offset.as_vec3(), shift: IVec3::ZERO }.bytes());
        let shared = [("field", (&field).into()), ("drift", (&drift).into())];

        let emitters = Emitters { scent: index, geometry: &geometry, field: &shared };
        let of_actors = [emitters.of_actors(builder, &state.sides[0])?, emitters.of_actors(builder, &state.sides[1])?];
        let (of_species, unit) = emitters.of_species(builder, state)?;
        let unit = builder.kernels.constants("deposit unit", &(unit as f32).to_le_bytes());

        let shader = field_shader(model, "physics");
        let shared = [&shared[..], &state.words(), &[("deposit_unit", (&unit).into())]].concat();
        let pass = |builder: &mut PassBuilder<'_>, entry, threads: UVec3, flips: bool, heat: Option<&wgpu::Buffer>| {
            let mut from = |side: usize| {
                let (before, after) = ((&state.sides[side]).into(), (&state.sides[side ^ usize::from(flips)]).into());
                let mut resources =
                    vec![("before", before), ("quads_before", before), ("after", after), ("quads_after", after)];
                resources.extend(shared.iter().copied().chain(heat.map(|heat| ("heat", heat.into()))));
                builder.dispatch(&shader, entry, &resources, Groups::threads(threads.element_product()))
            };
            Result::<_>::Ok(([from(0)?, from(1)?], flips))
        };
        let quads = cells.with_x(cells.x.div_ceil(4));
        let mut physics = Vec::new();
        if !of_species.is_empty() {
            physics.push(pass(builder, "collect_deposits", quads, false, None)?);
        }
        if scent.diffusion > 0.0 && spread.element_sum() <= STENCIL_LIMIT {
            physics.push(pass(builder, "diffuse_and_decay", quads.with_z(cells.z.div_ceil(COLUMN_DEPTH)), true, None)?);
        } else {
            for axis in (0..3).filter(|&axis| spread[axis] > 0.0 && cells[axis] > 1) {
                let weights = heat::kernel(spread[axis], cells[axis] * if wraps[axis] { 1 } else { 2 });
                let header = [axis as u32, weights.len() as u32];
                let bytes = [bytemuck::cast_slice::<_, u8>(&header), bytemuck::cast_slice(&weights)].concat();
                let heat = builder.kernels.constants("heat kernel", &bytes);
                physics.push(pass(builder, "convolve", cells, true, Some(&heat))?);
            }
            physics.push(pass(builder, "decay", quads, false, None)?);
        }
        let mut blowing = None;
        if scent.wind.is_some() || state.offset != DVec3::ZERO {
            blowing = Some([
                pass(builder, "blow", cells, true, None)?.0,
                pass(builder, "interpolate_drift", cells, true, None)?.0,
            ]);
        }
        Ok(Self { scent: index, geometry, wraps, wind, field, drift, of_actors, of_species, physics, blowing })
    }

    pub fn record_deposits(&self, state: &FieldState, commands: &mut CommandList) {
        state.deposits.iter().flatten().for_each(|words| commands.clear(words));
        commands.run_all(&self.of_actors[state.side]);
        commands.run_all(&self.of_species);
    }

    pub fn record_physics(&self, state: &mut FieldState, commands: &mut CommandList) {
        for (pass, flips) in &self.physics {
            commands.run(&pass[state.side]);
            state.side ^= usize::from(*flips);
        }
        if let Some([blow, _]) = &self.blowing {
            let (blown, cells) = (state.offset + self.wind, self.geometry.cells.as_dvec3());
            let whole = blown.trunc();
            state.offset = blown - whole;
            let shift = DVec3::select(self.wraps.into(), whole % cells, whole.clamp(-cells, cells)).as_ivec3();
            commands.write(&self.drift, 0, &Drift { offset: state.offset.as_vec3(), shift }.bytes());
            if shift != IVec3::ZERO {
                commands.run(&blow[state.side]);
                state.side ^= 1;
            }
        }
        self.record_texture(state, commands);
    }

    pub fn record_texture(&self, state: &FieldState, commands: &mut CommandList) {
        if let Some([_, interpolate]) = self.blowing.as_ref().filter(|_| state.offset != DVec3::ZERO) {
            commands.run(&interpolate[state.side]);
        }
        commands.copy_to_texture(state.shown(), pitch(state.cells[0]) * 4, &state.texture);
    }

    /// The host's deposit of an amount around a point.
    pub fn deposit(
        &self,
        builder: &mut PassBuilder<'_>,
        state: &FieldState,
        position: Vec3,
        amount: f64,
        radius: f64,
    ) -> Result<Dispatch> {
        let field = [("field", (&self.field).into()), ("drift", (&self.drift).into())];
        Emitters { scent: self.scent, geometry: &self.geometry, field: &field }.one(
            builder,
            state.current(),
            &Source::Point(position),
            amount,
            radius,
        )
    }
}
