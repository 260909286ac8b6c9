//! Which faces of a blocked scent's cells the obstacles close.
//!
//! A face is closed if the segment between the two cells' centers touches an obstacle, so a wall of any thinness
//! holds. `walls.wgsl` has the bits.

use glam::{DVec3, UVec3};
use wgpu::{TextureDimension, TextureFormat, TextureUsages};

use crate::gpu::{Allocator, CommandList};
use crate::model::{Model, Space};
use crate::scenario::Solid;

pub(super) const SOLID_CELL: u32 = 64;
/// A copy needs rows of at least 256 bytes.
pub(super) const WALL_ROW_BITS: u32 = 8;

/// A byte for each cell of each world, in a texture, which costs no storage binding.
pub(super) struct Walls {
    staging: wgpu::Buffer,
    texture: wgpu::Texture,
    pub view: wgpu::TextureView,
    /// What the texture holds.
    faces: Vec<u8>,
    /// What each world's faces were worked out for.
    sources: Vec<(Space, Vec<Solid>)>,
}

/// The faces of all cells, by z, y and x.
fn closed_faces(model: &Model, cells: UVec3) -> Vec<u8> {
    let (solids, width, wraps) = (model.solids(), model.space.size / cells.as_dvec3(), model.space.wraps());
    let strides = [1, cells.x, cells.x * cells.y].map(|stride| stride as usize);
    let mut faces = vec![0; cells.element_product() as usize];
    for index in 0..faces.len() {
        let cell = UVec3::from(strides.map(|stride| (index / stride) as u32)) % cells;
        let center = model.space.low.as_dvec3() + (cell.as_dvec3() + 0.5) * width;
        if solids.at(center).is_some() {
            faces[index] |= SOLID_CELL as u8;
        }
        for axis in (0..3).filter(|&axis| width[axis] > 0.0) {
            let touches = |cells: f64| solids.touch_segment(center, center + DVec3::AXES[axis] * width * cells);
            let (ahead, behind, is_last) = (1 << axis, 8 << axis, cell[axis] + 1 == cells[axis]);
            // An obstacle between the outermost center and the world's face keeps the wind from blowing scent out.
            if cell[axis] == 0 && !wraps[axis] && touches(-0.5) {
                faces[index] |= behind;
            }
            if is_last && !wraps[axis] {
                faces[index] |= if touches(0.5) { ahead } else { 0 };
            } else if touches(1.0) {
                faces[index] |= ahead;
                faces[if is_last { index - cell[axis] as usize * strides[axis] } else { index + strides[axis] }] |=
                    behind;
            }
        }
    }
    faces
}

impl Walls {
    /// `row_bits` is that of the texture that receptors read.
    pub fn new(allocator: &mut Allocator<'_>, all_cells: u32, row_bits: u32) -> Self {
        let width = 1 << row_bits.max(WALL_ROW_BITS);
        let size = [width, all_cells.div_ceil(width), 1];
        let texture =
            allocator.texture("walls", size, TextureDimension::D2, TextureFormat::R8Uint, TextureUsages::COPY_DST);
        let staging = allocator.storage("walls", u64::from(size[0]) * u64::from(size[1]));
        Self {
            view: texture.create_view(&Default::default()),
            staging,
            texture,
            faces: Vec::new(),
            sources: Vec::new(),
        }
    }

    /// Follows the obstacles, if they have changed.
    pub fn record_update(&mut self, models: &[&Model], cells: UVec3, commands: &mut CommandList) {
        let fits =
            |model: &Model, (space, solids): &(Space, Vec<Solid>)| model.space == *space && model.obstacles == *solids;
        if self.sources.len() == models.len() && models.iter().zip(&self.sources).all(|(model, it)| fits(model, it)) {
            return;
        }
        let count = cells.element_product() as usize;
        (self.faces, self.sources) = (Vec::new(), Vec::new());
        for model in models {
            match self.sources.iter().rposition(|source| fits(model, source)) {
                Some(twin) => self.faces.extend_from_within(twin * count..(twin + 1) * count),
                None => self.faces.extend(closed_faces(model, cells)),
            }
            self.sources.push((model.space, model.obstacles.clone()));
        }
        self.faces.resize((self.texture.width() * self.texture.height()) as usize, 0);
        commands.write(&self.staging, 0, &self.faces);
        commands.copy_to_texture(&self.staging, self.texture.width(), &self.texture);
    }

    /// Whether a cell's center is in an obstacle. Cells are counted by world, z, y and x.
    pub fn is_solid(&self, index: usize) -> bool {
        u32::from(self.faces[index]) & SOLID_CELL != 0
    }
}
