//! The passes that step one scent, in all worlds.

use glam::{DVec3, UVec3, Vec3};

use super::emitters::{Emitters, deposit_shader};
use super::field::{Drift, Field, FieldState, Geometry, ScentParams, column_depth, pitch};
use super::heat;
use super::plan::{PhysicsPlan, loss, small_ratio, spread, wind_cells};
use crate::error::Result;
use crate::gpu::{CommandList, Dispatch, Resource, Shader, WgslStruct, array_bytes};
use crate::model::{Model, Scent};
use crate::sim::builder::PassBuilder;
use crate::sim::search::Search;
use crate::sim::world::UNLIMITED;

fn physics_shader(writes_texels: bool) -> Shader {
    Shader::new("sim::scent::physics").with_feature("WRITES_TEXELS", writes_texels)
}

/// Every shader of a field, with its entry points.
pub(in crate::sim) fn kernels() -> Vec<(Shader, &'static [&'static str])> {
    vec![
        (deposit_shader(), &["deposit_one", "deposit_species"]),
        (deposit_shader().with_feature("SPREADS", true), &["deposit_species"]),
        (deposit_shader().with_feature("SPREADS", true).with_feature("IN_CELL_ORDER", true), &["deposit_species"]),
        (physics_shader(false), &["collect_deposits", "convolve", "interpolate_drift"]),
        (physics_shader(true), &["decay", "diffuse_and_decay", "blow", "store_drifted_texels"]),
    ]
}

fn scent_params(model: &Model, scent: &Scent, emitters: &Emitters<'_>) -> ScentParams {
    let dt = 1.0 / model.steps_per_second;
    ScentParams {
        spread: spread(model, scent).as_vec3(),
        loss: loss(model, scent) as f32,
        fade: (scent.fade * dt) as f32,
        saturation: scent.saturation.map_or(UNLIMITED, |most| most as f32),
        deposit_unit: emitters.deposit_unit(model) as f32,
        small_ratio: small_ratio(model, scent).unwrap_or_default() as f32,
        deposits_plain_up_to: emitters.species_plain_up_to(model),
    }
}

fn params_bytes(models: &[&Model], emitters: &Emitters<'_>) -> Vec<u8> {
    array_bytes(models.iter().map(|model| scent_params(model, &model.scents[emitters.scent], emitters)))
}

/// `HeatKernels` of `physics.wgsl`.
fn heat_kernels(models: &[&Model], scent: usize, axis: usize) -> Vec<u8> {
    let weights = |model: &&Model| {
        let scent = &model.scents[scent];
        heat::kernel(spread(model, scent)[axis], scent.cells[axis] * if model.space.wraps()[axis] { 1 } else { 2 })
    };
    let all: Vec<Vec<f32>> = models.iter().map(weights).collect();
    let stride = 1 + all.iter().map(Vec::len).max().unwrap_or_default();
    let mut bytes = bytemuck::cast_slice(&[axis as u32, stride as u32]).to_vec();
    for mut weights in all {
        weights.insert(0, weights.len() as f32);
        weights.resize(stride, 0.0);
        bytes.extend(bytemuck::cast_slice(&weights));
    }
    bytes
}

/// A pass, for each side that may hold the current densities.
struct SidedPass {
    from: [Dispatch; 2],
    /// Whether it ends on the other side.
    flips: bool,
}

fn record_sided(passes: &[SidedPass], state: &mut FieldState, commands: &mut CommandList) {
    for pass in passes {
        commands.run(&pass.from[state.side]);
        state.side ^= usize::from(pass.flips);
    }
}

pub(in crate::sim) struct FieldPasses {
    scent: usize,
    geometry: Geometry,
    field: wgpu::Buffer,
    params: wgpu::Buffer,
    before_deposits: Vec<SidedPass>,
    of_actors: [Vec<Dispatch>; 2],
    of_species: Vec<Dispatch>,
    physics: Vec<SidedPass>,
    /// Works out what the host sees of a field that has drifted.
    interpolation: Option<SidedPass>,
}

impl FieldPasses {
    pub fn new(builder: &mut PassBuilder<'_>, index: usize, state: &FieldState, search: &Search) -> Result<Self> {
        let model = builder.model();
        let (plan, geometry) = (PhysicsPlan::of(model, index), Geometry::new(&model.space, state.cells));
        let cells = geometry.cells;
        let field = Field {
            cells: cells.as_ivec3(),
            pitch: pitch(cells.x),
            per_unit: geometry.per_unit.as_vec3(),
            first_drift: index as u32 * builder.worlds(),
            row_bits: state.texel_layout.row_bits,
        };
        let field = builder.kernels.constants("field", &field.bytes());
        let bound = [("field", (&field).into())];
        let emitters = Emitters { scent: index, geometry: &geometry, field: &bound };
        let of_actors = [emitters.of_actors(builder, &state.sides[0])?, emitters.of_actors(builder, &state.sides[1])?];
        let of_species = emitters.of_species(builder, state, search)?;

        let params = builder.kernels.constants("scent params", &params_bytes(&builder.models, &emitters));
        let mut shared = [&bound[..], &state.words(), &[("scent_params", (&params).into())]].concat();
        shared.extend(state.texels.iter().map(|texels| ("new_texels", Resource::from(texels))));
        let pass =
            |builder: &mut PassBuilder<'_>, entry, threads: UVec3, flips, is_last, heat: Option<&wgpu::Buffer>| {
                let shader = physics_shader(is_last && state.texels.is_some());
                let mut from = |side: usize| {
                    let (before, after) =
                        ((&state.sides[side]).into(), (&state.sides[side ^ usize::from(flips)]).into());
                    let mut own =
                        vec![("before", before), ("quads_before", before), ("after", after), ("quads_after", after)];
                    own.extend(shared.iter().copied().chain(heat.map(|heat| ("heat", heat.into()))));
                    builder.dispatch(&shader, entry, &own, builder.threads(threads.element_product()))
                };
                Result::<_>::Ok(SidedPass { from: [from(0)?, from(1)?], flips })
            };

        // A field whose wind has been tuned away stays where that wind left it.
        let drifts = plan.has_wind || state.has_drifted();
        let quads = cells.with_x(cells.x.div_ceil(4));
        let (mut before_deposits, mut physics, mut interpolation) = (Vec::new(), Vec::new(), None);
        if !of_species.is_empty() {
            physics.push(pass(builder, "collect_deposits", quads, false, false, None)?);
        }
        for &axis in &plan.convolved_axes {
            let heat = builder.kernels.constants("heat kernels", &heat_kernels(&builder.models, index, axis));
            physics.push(pass(builder, "convolve", cells, true, false, Some(&heat))?);
        }
        physics.push(if plan.uses_stencil {
            let columns = quads.with_z(cells.z.div_ceil(column_depth(search.tuning)));
            pass(builder, "diffuse_and_decay", columns, true, !drifts, None)?
        } else {
            pass(builder, "decay", quads, false, !drifts, None)?
        });
        if plan.blows_first {
            before_deposits.push(pass(builder, "blow", cells, true, false, None)?);
            if state.texels.is_some() {
                physics.push(pass(builder, "store_drifted_texels", cells, false, true, None)?);
            }
        } else if drifts {
            physics.push(pass(builder, "blow", cells, true, true, None)?);
        }
        if drifts {
            interpolation = Some(pass(builder, "interpolate_drift", cells, true, false, None)?);
        }
        Ok(Self {
            scent: index,
            geometry,
            field,
            params,
            before_deposits,
            of_actors,
            of_species,
            physics,
            interpolation,
        })
    }

    /// The buffers whose numbers can change with time, each with its bytes for these worlds.
    pub fn numbers(&self, models: &[&Model]) -> Vec<(&wgpu::Buffer, Vec<u8>)> {
        vec![(
            &self.params,
            params_bytes(models, &Emitters { scent: self.scent, geometry: &self.geometry, field: &[] }),
        )]
    }

    /// Lets each world's wind blow for one step, and adds its drift to a row of the schedule.
    pub fn schedule(&self, models: &[&Model], state: &mut FieldState, row: &mut Vec<u8>) {
        let cells = self.geometry.cells.as_dvec3();
        for (model, offset) in models.iter().zip(&mut state.offsets) {
            let blown = *offset + wind_cells(model, &model.scents[self.scent]);
            let (before, whole) = (offset.as_vec3(), blown.trunc());
            *offset = blown - whole;
            let shift = DVec3::select(model.space.wraps().into(), whole % cells, whole.clamp(-cells, cells)).as_ivec3();
            row.extend(Drift { before, after: offset.as_vec3(), shift }.bytes());
        }
    }

    pub fn record_deposits(&self, state: &mut FieldState, commands: &mut CommandList) {
        record_sided(&self.before_deposits, state, commands);
        commands.run_all(&self.of_actors[state.side]);
        commands.run_all(&self.of_species);
    }

    pub fn record_physics(&self, state: &mut FieldState, commands: &mut CommandList) {
        record_sided(&self.physics, state, commands);
    }

    /// Brings [`FieldState::shown`] up to date.
    pub fn record_shown(&self, state: &FieldState, commands: &mut CommandList) {
        if let Some(pass) = self.interpolation.as_ref().filter(|_| state.has_drifted()) {
            commands.run(&pass.from[state.side]);
        }
    }

    /// Copies what is shown to the host's texture.
    pub fn record_texture(&self, state: &FieldState, commands: &mut CommandList) {
        if let Some(texture) = &state.texture {
            commands.copy_to_texture(state.shown(), pitch(state.cells[0]) * 4, texture);
        }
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
        let emitters =
            Emitters { scent: self.scent, geometry: &self.geometry, field: &[("field", (&self.field).into())] };
        emitters.of_host(builder, state.current(), position, amount, radius)
    }
}
