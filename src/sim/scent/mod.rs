//! Scent fields: float32 buffers that take deposits, diffuse, drift and decay, and are then copied to a texture.

mod emitters;
mod heat;

pub(super) use emitters::deposit_shader;
use emitters::{Emitters, Source};
use glam::{DVec3, IVec3, UVec3, Vec3};

use super::uniforms::{Drift, Field, UNLIMITED, extent, shader, wgsl, wrapped_axes};
use super::wiring::Wiring;
use crate::gpu::{Allocator, CommandList, Dispatch, Groups, JoinedShader, Resource, WgslStruct};
use crate::{Result, Scenario};

/// Cells along z that one thread of the stencil walks.
const COLUMN_DEPTH: u32 = 16;
/// The sum over the axes of diffusion * dt / cell², up to which the stencil is stable and does not ring.
const STENCIL_LIMIT: f64 = 1.0 / 3.0;

/// Cells from one row's start to the next.
pub(super) fn pitch(cells_along_x: u32) -> u32 {
    cells_along_x.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT / 4)
}

pub(super) fn field_bytes([x, y, z]: [u32; 3]) -> u64 {
    u64::from(pitch(x)) * u64::from(y) * u64::from(z) * 4
}

pub(super) fn has_species_emitters(scenario: &Scenario, scent: usize) -> bool {
    scenario.species.iter().flat_map(|species| &species.emit).any(|emit| emit.scent == scenario.scents[scent].name)
}

pub(super) fn physics_shader(scenario: &Scenario) -> JoinedShader {
    shader("scent", scenario, &[&format!("const COLUMN_DEPTH = {COLUMN_DEPTH};"), wgsl!("field"), wgsl!("scent")])
}

/// One field's memory.
pub(super) struct FieldState {
    pub cells: [u32; 3],
    /// Passes go from one to the other.
    sides: [wgpu::Buffer; 2],
    side: usize,
    /// The fraction of a cell that the wind has blown since the last whole shift.
    pub offset: DVec3,
    deposits: Option<[wgpu::Buffer; 2]>,
    texture: wgpu::Texture,
}

impl FieldState {
    pub fn new(allocator: &mut Allocator<'_>, scenario: &Scenario, scent: usize) -> Self {
        let cells = scenario.world.scent_cells(scenario.scents[scent].cell);
        let (format, usage) = (wgpu::TextureFormat::R32Float, wgpu::TextureUsages::COPY_DST);
        let texture = allocator.texture("scent", cells, wgpu::TextureDimension::D3, format, usage);
        let mut pair = |label| [(); 2].map(|()| allocator.storage(label, field_bytes(cells)));
        let deposits = has_species_emitters(scenario, scent).then(|| pair("deposits"));
        Self { cells, sides: pair("scent"), side: 0, offset: DVec3::ZERO, deposits, texture }
    }

    pub fn view(&self) -> wgpu::TextureView {
        self.texture.create_view(&wgpu::TextureViewDescriptor::default())
    }

    /// The densities that the next step starts from.
    pub fn current(&self) -> &wgpu::Buffer {
        &self.sides[self.side]
    }

    /// The densities that the texture shows.
    pub fn shown(&self) -> &wgpu::Buffer {
        &self.sides[self.side ^ usize::from(self.offset != DVec3::ZERO)]
    }

    fn words(&self) -> Vec<(&'static str, Resource<'_>)> {
        ["low_words", "high_words"].into_iter().zip(self.deposits.iter().flatten().map(Resource::from)).collect()
    }
}

struct Geometry {
    cells: UVec3,
    /// Cells in a unit of length; 0 up a flat world.
    per_unit: DVec3,
    cell_volume: f64,
}

impl Geometry {
    fn new(scenario: &Scenario, cells: [u32; 3]) -> Self {
        let (size, cells) = (extent(&scenario.world), UVec3::from(cells));
        let (is_real, per_unit) = (size.cmpgt(DVec3::ZERO), cells.as_dvec3() / size);
        let cell_volume = DVec3::select(is_real, per_unit.recip(), DVec3::ONE).element_product();
        Self { cells, per_unit: DVec3::select(is_real, per_unit, DVec3::ZERO), cell_volume }
    }
}

/// A pass, for each side that may hold the current densities.
type Sided = [Dispatch; 2];

/// One field's passes.
pub(super) struct FieldPasses {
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
    pub fn new(wiring: &mut Wiring<'_>, index: usize) -> Result<Self> {
        let (scenario, state) = (wiring.scenario, &wiring.state.fields[index]);
        let (scent, dt) = (&scenario.scents[index], 1.0 / scenario.steps_per_second);
        let geometry = Geometry::new(scenario, state.cells);
        let (cells, wraps) = (geometry.cells, wrapped_axes(&scenario.world));
        let spread = geometry.per_unit * geometry.per_unit * scent.diffusion * dt;
        let wind = scenario.world.vector(scent.wind.as_deref().unwrap_or_default()) * geometry.per_unit * dt;
        let field = Field {
            cells: cells.as_ivec3(),
            pitch: pitch(cells.x),
            per_unit: geometry.per_unit.as_vec3(),
            spread: spread.as_vec3(),
            loss: scent.half_life.map_or(0.0, |half_life| -(-std::f64::consts::LN_2 * dt / half_life).exp_m1() as f32),
            fade: (scent.fade * dt) as f32,
            saturation: scent.saturation.map_or(UNLIMITED, |most| most as f32),
        };
        let field = wiring.kernels.constants("field", &field.bytes());
        let drift =
            wiring.kernels.constants("drift", &Drift { offset: state.offset.as_vec3(), shift: IVec3::ZERO }.bytes());
        let shared = [("field", (&field).into()), ("drift", (&drift).into())];

        let emitters = Emitters { scent: index, geometry: &geometry, field: &shared };
        let of_actors = [emitters.of_actors(wiring, 0)?, emitters.of_actors(wiring, 1)?];
        let (of_species, unit) = emitters.of_species(wiring, state)?;
        let unit = wiring.kernels.constants("deposit unit", &(unit as f32).to_le_bytes());

        let shader = physics_shader(scenario);
        let shared = [&shared[..], &state.words(), &[("deposit_unit", (&unit).into())]].concat();
        let pass = |wiring: &mut Wiring<'_>, entry, threads: UVec3, flips: bool, heat: Option<&wgpu::Buffer>| {
            let mut from = |side: usize| {
                let (before, after) = ((&state.sides[side]).into(), (&state.sides[side ^ usize::from(flips)]).into());
                let mut resources =
                    vec![("before", before), ("quads_before", before), ("after", after), ("quads_after", after)];
                resources.extend(shared.iter().copied().chain(heat.map(|heat| ("heat", heat.into()))));
                wiring.dispatch(&shader, entry, &resources, Groups::threads(threads.element_product()))
            };
            Result::<_>::Ok(([from(0)?, from(1)?], flips))
        };
        let quads = cells.with_x(cells.x.div_ceil(4));
        let mut physics = Vec::new();
        if !of_species.is_empty() {
            physics.push(pass(wiring, "collect_deposits", quads, false, None)?);
        }
        if scent.diffusion > 0.0 && spread.element_sum() <= STENCIL_LIMIT {
            physics.push(pass(wiring, "diffuse_and_decay", quads.with_z(cells.z.div_ceil(COLUMN_DEPTH)), true, None)?);
        } else {
            for axis in (0..3).filter(|&axis| spread[axis] > 0.0 && cells[axis] > 1) {
                let weights = heat::kernel(spread[axis], cells[axis] * if wraps[axis] { 1 } else { 2 });
                let header = [axis as u32, weights.len() as u32];
                let bytes = [bytemuck::cast_slice::<_, u8>(&header), bytemuck::cast_slice(&weights)].concat();
                let heat = wiring.kernels.constants("heat kernel", &bytes);
                physics.push(pass(wiring, "convolve", cells, true, Some(&heat))?);
            }
            physics.push(pass(wiring, "decay", quads, false, None)?);
        }
        let mut blowing = None;
        if scent.wind.is_some() || state.offset != DVec3::ZERO {
            blowing = Some([
                pass(wiring, "blow", cells, true, None)?.0,
                pass(wiring, "interpolate_drift", cells, true, None)?.0,
            ]);
        }
        Ok(Self { scent: index, geometry, wraps, wind, field, drift, of_actors, of_species, physics, blowing })
    }

    pub fn write_deposits(&self, state: &FieldState, script: &mut CommandList) {
        state.deposits.iter().flatten().for_each(|words| script.clear(words));
        script.run_all(&self.of_actors[state.side]);
        script.run_all(&self.of_species);
    }

    pub fn write_physics(&self, state: &mut FieldState, script: &mut CommandList) {
        for (pass, flips) in &self.physics {
            script.run(&pass[state.side]);
            state.side ^= usize::from(*flips);
        }
        if let Some([blow, _]) = &self.blowing {
            let (blown, cells) = (state.offset + self.wind, self.geometry.cells.as_dvec3());
            let whole = blown.trunc();
            state.offset = blown - whole;
            let shift = DVec3::select(self.wraps.into(), whole % cells, whole.clamp(-cells, cells)).as_ivec3();
            script.write(&self.drift, 0, &Drift { offset: state.offset.as_vec3(), shift }.bytes());
            if shift != IVec3::ZERO {
                script.run(&blow[state.side]);
                state.side ^= 1;
            }
        }
        self.write_texture(state, script);
    }

    pub fn write_texture(&self, state: &FieldState, script: &mut CommandList) {
        if let Some([_, interpolate]) = self.blowing.as_ref().filter(|_| state.offset != DVec3::ZERO) {
            script.run(&interpolate[state.side]);
        }
        script.publish(state.shown(), pitch(state.cells[0]) * 4, &state.texture);
    }

    /// The host's deposit of an amount around a point.
    pub fn deposit(&self, wiring: &mut Wiring<'_>, position: Vec3, amount: f64, radius: f64) -> Result<Dispatch> {
        let field = [("field", (&self.field).into()), ("drift", (&self.drift).into())];
        let side = wiring.state.fields[self.scent].side;
        Emitters { scent: self.scent, geometry: &self.geometry, field: &field }.one(
            wiring,
            side,
            &Source::Point(position),
            amount,
            radius,
        )
    }
}
