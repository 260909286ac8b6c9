//! One field's memory and cells.

use glam::{DVec3, IVec3, UVec3, Vec3};

use crate::gpu::{Allocator, Resource, Shader, WgslStruct, wgsl_struct};
use crate::model::{Model, Space};
use crate::sim::shaders::scenario_shader;

/// Cells along z that one thread of the stencil walks.
pub(super) const COLUMN_DEPTH: u32 = 16;

wgsl_struct! {
    struct Field {
        cells: IVec3,
        pitch: u32,
        per_unit: Vec3,
        /// The share that decays in one step.
        loss: f32,
        /// Diffusion times dt over the cell's width squared.
        spread: Vec3,
        fade: f32,
        saturation: f32,
    }

    struct Drift {
        offset: Vec3,
        shift: IVec3,
    }
}

/// The module `sim::scent::NAME`.
pub(super) fn field_shader(model: &Model, name: &str) -> Shader {
    let generated = [Field::wgsl(), Drift::wgsl(), format!("const COLUMN_DEPTH = {COLUMN_DEPTH};")];
    scenario_shader(model, &format!("scent::{name}")).with_module("generated::scent", generated.concat())
}

/// Cells from one row's start to the next.
pub(in crate::sim) fn pitch(cells_along_x: u32) -> u32 {
    cells_along_x.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT / 4)
}

pub(in crate::sim) fn field_bytes([x, y, z]: [u32; 3]) -> u64 {
    u64::from(pitch(x)) * u64::from(y) * u64::from(z) * 4
}

/// One field's memory.
pub(in crate::sim) struct FieldState {
    pub cells: [u32; 3],
    /// Passes go from one to the other.
    pub(super) sides: [wgpu::Buffer; 2],
    pub(super) side: usize,
    /// The fraction of a cell that the wind has blown since the last whole shift.
    pub offset: DVec3,
    /// The low and the high words of what species deposit in a step.
    pub(super) deposits: Option<[wgpu::Buffer; 2]>,
    pub(super) texture: wgpu::Texture,
}

impl FieldState {
    pub fn new(allocator: &mut Allocator<'_>, model: &Model, scent: usize) -> Self {
        let cells = model.scents[scent].cells;
        let (format, usage) = (wgpu::TextureFormat::R32Float, wgpu::TextureUsages::COPY_DST);
        let texture = allocator.texture("scent", cells, wgpu::TextureDimension::D3, format, usage);
        let mut pair = |label| [(); 2].map(|()| allocator.storage(label, field_bytes(cells)));
        let deposits = model.species_emitters(scent).next().map(|_| pair("deposits"));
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

    pub(super) fn words(&self) -> Vec<(&'static str, Resource<'_>)> {
        ["low_words", "high_words"].into_iter().zip(self.deposits.iter().flatten().map(Resource::from)).collect()
    }
}

pub(super) struct Geometry {
    pub cells: UVec3,
    /// Cells in a unit of length; 0 up a flat world.
    pub per_unit: DVec3,
    pub cell_volume: f64,
}

impl Geometry {
    pub fn new(space: &Space, cells: [u32; 3]) -> Self {
        let (size, cells) = (space.size, UVec3::from(cells));
        let (is_real, per_unit) = (size.cmpgt(DVec3::ZERO), cells.as_dvec3() / size);
        let cell_volume = DVec3::select(is_real, per_unit.recip(), DVec3::ONE).element_product();
        Self { cells, per_unit: DVec3::select(is_real, per_unit, DVec3::ZERO), cell_volume }
    }
}
