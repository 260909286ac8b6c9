//! The few shapes that every model is made of.
//!
//! A model is one unit long, faces +z with +y up, and has its left side toward +x.

use std::f32::consts::{PI, TAU};

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3};

use super::rig::{Joint, Rig};

/// The number of levels of detail.
pub(crate) const LODS: usize = 4;

/// A level of detail, from 0, the finest, to 3.
pub(crate) type Lod = usize;

/// What a surface is made of. Its color starts as the species' `color`.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Material {
    /// How much of the accent color, of ivory and of black is mixed in, and how much it glows.
    pub tint: [u8; 4],
    /// Gloss, translucency and the depth of its scales.
    pub finish: [u8; 4],
}

impl Material {
    pub const MATTE: Self = Self { tint: [0; 4], finish: [0; 4] };
    pub const GLOSSY: Self = Self { tint: [0; 4], finish: [255, 0, 0, 0] };
    pub const SCALY: Self = Self { tint: [0; 4], finish: [255, 0, 255, 0] };
    pub const MEMBRANE: Self = Self { tint: [255, 0, 0, 0], finish: [0, 255, 0, 0] };

    fn tinted(mut self, channel: usize, share: f32) -> Self {
        self.tint[channel] = (share * 255.0) as u8;
        self
    }

    pub fn accent(self, share: f32) -> Self {
        self.tinted(0, share)
    }

    pub fn ivory(self, share: f32) -> Self {
        self.tinted(1, share)
    }

    pub fn dark(self, share: f32) -> Self {
        self.tinted(2, share)
    }

    pub fn glow(self, share: f32) -> Self {
        self.tinted(3, share)
    }
}

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Vertex {
    pub position: Vec3,
    pub normal: Vec3,
    /// Texture coordinates around and along a limb, with one unit for each scale of the skin.
    pub scale_uv: Vec2,
    pub material: Material,
    /// Its joint, its model, its level of detail and which copy of a batch it belongs to.
    pub ids: [u8; 4],
}

/// A cross-section of a tube.
#[derive(Clone, Copy)]
pub(crate) struct Ring {
    pub center: Vec3,
    /// Half of its width and of its height.
    pub radii: Vec2,
    pub joint: Joint,
    /// Coarser levels of detail leave this ring out.
    pub coarsest_lod: Lod,
}

pub(crate) fn ring(center: [f32; 3], radii: [f32; 2], joint: Joint, coarsest_lod: Lod) -> Ring {
    Ring { center: center.into(), radii: radii.into(), joint, coarsest_lod }
}

pub(crate) struct Mesh {
    pub lod: Lod,
    pub vertices: Vec<Vertex>,
    pub indices: Vec<u32>,
    pub rig: Rig,
}

impl Mesh {
    pub fn new(lod: Lod) -> Self {
        Self { lod, vertices: Vec::new(), indices: Vec::new(), rig: Rig::default() }
    }

    fn vertex(&mut self, position: Vec3, normal: Vec3, scale_uv: Vec2, joint: Joint, material: Material) {
        self.vertices.push(Vertex { position, normal, scale_uv, material, ids: [joint.0, 0, 0, 0] });
    }

    /// Joins the last `rows` rows of `columns` vertices, leaving out triangles that have no area.
    fn stitch(&mut self, rows: usize, columns: usize) {
        let first = self.vertices.len() - rows * columns;
        for corner in (0..rows - 1).flat_map(|row| (0..columns - 1).map(move |column| first + row * columns + column)) {
            let above = corner + columns;
            for triangle in [[corner, corner + 1, above], [corner + 1, above + 1, above]] {
                let [a, b, c] = triangle.map(|i| self.vertices[i].position);
                if (b - a).cross(c - a).length() > 1e-8 {
                    self.indices.extend(triangle.map(|i| i as u32));
                }
            }
        }
    }

    /// A surface through rings, with `sides` sides at each level of detail. `material` gets each position and normal.
    pub fn tube(&mut self, sides: [usize; LODS], rings: &[Ring], material: impl Fn(Vec3, Vec3) -> Material) {
        let sides = sides[self.lod];
        let rings: Vec<Ring> = rings.iter().filter(|ring| ring.coarsest_lod >= self.lod).copied().collect();
        if sides == 0 || rings.len() < 2 {
            return;
        }
        // A polygon is narrower than its circle, so it is widened to the same mean width.
        let widen = PI / sides as f32 / (PI / sides as f32).sin();
        let overall = (rings[rings.len() - 1].center - rings[0].center).normalize();
        let mut left = if overall.x.abs() < 0.7 { Vec3::X } else { Vec3::Z };
        let mut along = 0.0;
        for (i, ring) in rings.iter().enumerate() {
            let (before, after) = (rings[i.saturating_sub(1)], rings[(i + 1).min(rings.len() - 1)]);
            let (tangent, span) = (after.center - before.center).normalize_and_length();
            let taper = (before.radii - after.radii).element_sum() / 2.0 / span;
            left = left.reject_from(tangent).normalize();
            along += ring.center.distance(before.center) / (ring.radii.x + before.radii.x).max(0.03) * 7.0;
            for side in 0..=sides {
                let turn = side as f32 / sides as f32;
                let (sin, cos) = (turn * TAU).sin_cos();
                let (across, up) = (left * sin, tangent.cross(left) * cos);
                let position = ring.center + (across * ring.radii.x + up * ring.radii.y) * widen;
                let normal = (across + up + tangent * taper).normalize();
                self.vertex(position, normal, Vec2::new(turn * 16.0, along), ring.joint, material(position, normal));
            }
        }
        self.stitch(rings.len(), sides + 1);
    }

    /// A horn, claw or bone through `points` that tapers from `radius` to nothing.
    pub fn spike(
        &mut self,
        sides: [usize; LODS],
        points: &[[f32; 3]],
        radius: [f32; 2],
        joint: Joint,
        material: Material,
    ) {
        let last = points.len() - 1;
        let section = |(i, &point): (usize, &[f32; 3])| {
            let left = (1.0 - i as f32 / last as f32).powf(0.7);
            ring(point, radius.map(|r| r * left), joint, if i % last == 0 { 3 } else { 0 })
        };
        self.tube(sides, &points.iter().enumerate().map(section).collect::<Vec<_>>(), |_, _| material);
    }

    /// An ellipsoid with these half-extents.
    pub fn ball(&mut self, sides: [usize; LODS], center: [f32; 3], radii: [f32; 3], joint: Joint, material: Material) {
        let bands = (sides[self.lod] * 2 / 3).max(2);
        let section = |band| {
            let (sin, cos) = (band as f32 / bands as f32 * PI).sin_cos();
            ring([center[0], center[1], center[2] - cos * radii[2]], [radii[0] * sin, radii[1] * sin], joint, 3)
        };
        self.tube(sides, &(0..=bands).map(section).collect::<Vec<_>>(), |_, _| material);
    }

    /// A two-sided parametric surface over the unit square.
    pub fn sheet(&mut self, [columns, rows]: [usize; 2], point: impl Fn(f32, f32) -> (Vec3, Joint, Material)) {
        for (row, column) in (0..=rows).flat_map(|row| (0..=columns).map(move |column| (row, column))) {
            let (u, v) = (column as f32 / columns as f32, row as f32 / rows as f32);
            let (position, joint, material) = point(u, v);
            // The normal is sampled a little inside the square, because an edge may shrink to a point.
            let (u, v) = (0.02 + 0.95 * u, 0.02 + 0.95 * v);
            let base = point(u, v).0;
            let normal = (point(u + 0.01, v).0 - base).cross(point(u, v + 0.01).0 - base).normalize_or(Vec3::Y);
            self.vertex(position, normal, Vec2::ZERO, joint, material);
        }
        self.stitch(rows + 1, columns + 1);
    }

    /// A flat, two-sided triangle fan around the first corner.
    pub fn fan(&mut self, corners: &[([f32; 3], Joint, Material)]) {
        let first = self.vertices.len() as u32;
        let [a, b, c] = [0, 1, 2].map(|i| Vec3::from(corners[i].0));
        for &(position, joint, material) in corners {
            self.vertex(position.into(), (b - a).cross(c - a).normalize(), Vec2::ZERO, joint, material);
        }
        self.indices.extend((2..corners.len() as u32).flat_map(|i| [first, first + i - 1, first + i]));
    }

    /// Builds something on the left, and its mirror image on the right.
    pub fn both_sides(&mut self, build: impl FnOnce(&mut Self)) {
        let (vertices, indices) = (self.vertices.len(), self.indices.len());
        build(self);
        let added = self.vertices.len() - vertices;
        self.vertices.extend_from_within(vertices..);
        for vertex in &mut self.vertices[vertices + added..] {
            (vertex.position.x, vertex.normal.x) = (-vertex.position.x, -vertex.normal.x);
            vertex.ids[0] = self.rig.mirrored(Joint(vertex.ids[0])).0;
        }
        for i in indices..self.indices.len() {
            self.indices.push(self.indices[i] + added as u32);
        }
    }
}

impl Vertex {
    pub const LAYOUT: wgpu::VertexBufferLayout<'static> = wgpu::VertexBufferLayout {
        array_stride: size_of::<Self>() as u64,
        step_mode: wgpu::VertexStepMode::Vertex,
        attributes: &wgpu::vertex_attr_array![
            0 => Float32x3, 1 => Float32x3, 2 => Float32x2, 3 => Unorm8x4, 4 => Unorm8x4, 5 => Uint8x4
        ],
    };
}
