//! One cumulus cloud, as voxels that each hold a density and the direction that light comes from.

use glam::{IVec3, Vec2, Vec3, Vec3Swizzles, Vec4};

use crate::noise::{Rng, fractal_noise, smoothstep};

const CELLS: IVec3 = IVec3::new(224, 112, 128);
/// The extent of a cloud, in voxels.
pub const EXTENT: Vec3 = Vec3::new(CELLS.x as f32, CELLS.y as f32, CELLS.z as f32);
const BASE: f32 = 12.0;

pub struct Cloud {
    density: Vec<f32>,
    /// Points to where the least cloud lies between a voxel and the open sky.
    openness: Vec<Vec3>,
}

fn index(cell: IVec3) -> usize {
    ((cell.z * CELLS.y + cell.y) * CELLS.x + cell.x) as usize
}

fn cells(low: IVec3, high: IVec3) -> impl DoubleEndedIterator<Item = IVec3> {
    let (low, high) = (low.max(IVec3::ZERO), high.min(CELLS));
    (low.z..high.z)
        .flat_map(move |z| (low.y..high.y).flat_map(move |y| (low.x..high.x).map(move |x| IVec3::new(x, y, z))))
}

/// Adds a ball, and smaller ones on its upper side, to a field of depth below the surface.
fn billow(depth: &mut [f32], rng: &mut Rng, center: Vec3, radius: f32) {
    for cell in cells((center - radius - 4.0).as_ivec3(), (center + radius + 5.0).as_ivec3()) {
        let here = &mut depth[index(cell)];
        *here = here.max(radius - center.distance(cell.as_vec3()));
    }
    for _ in 0..if radius > 4.0 { 8 } else { 0 } {
        let outward = (rng.direction() + Vec3::Y * 0.25).normalize() * Vec3::new(1.0, 0.85, 1.0);
        let share = rng.between(0.28, 0.56);
        billow(depth, rng, center + outward * radius * 0.92, radius * share);
    }
}

impl Cloud {
    /// `tower` runs from 0, a flat cloud, to 1, one as tall as the voxels allow.
    pub fn new(seed: u32, tower: f32) -> Self {
        let mut rng = Rng(seed.wrapping_mul(7919));
        let mut depth = vec![-4.0; CELLS.element_product() as usize];
        let summit = rng.between(-0.3, 0.3);
        for i in 0..44 {
            let along = i as f32 / 21.5 - 1.0;
            let peak = |at: f32, narrow: f32| (-(along - at).powi(2) * narrow).exp();
            let bulk = peak(summit, 9.0).max(0.62 * peak(summit - 0.55 * summit.signum(), 14.0));
            let radius = (9.0 - 4.0 * along * along + bulk * (7.0 + 8.0 * tower)) * rng.between(0.7, 1.0);
            let rise = rng.between(0.0, 1.0) * bulk * bulk * (10.0 + 50.0 * tower);
            let across = rng.between(-24.0, 24.0) * (0.12 + 0.88 * bulk);
            let center = Vec3::new(EXTENT.x / 2.0 + along * 92.0, BASE + 2.0 + rise, EXTENT.z / 2.0 + across);
            billow(&mut depth, &mut rng, center, radius);
        }
        let density = cells(IVec3::ZERO, CELLS).zip(depth).map(|(cell, depth)| {
            if depth < -3.0 {
                return 0.0;
            }
            let at = cell.as_vec3();
            let raggedness = fractal_noise((at.xz() + Vec2::new(0.7, 0.4) * at.y) / 256.0, [16, 16], 3, seed);
            let low = smoothstep(BASE + 16.0, BASE, at.y);
            smoothstep(-1.0, 1.0 + 4.0 * low, depth + raggedness * (1.0 + 2.5 * low))
                * smoothstep(BASE - 3.0, BASE + 3.0, at.y + 2.0 * raggedness)
        });
        Self::lit(density.collect())
    }

    fn lit(density: Vec<f32>) -> Self {
        let mut openness = vec![Vec3::ZERO; density.len()];
        let mut cover = vec![0.0; density.len()];
        let diagonals = (0..8).map(|bits| IVec3::new(bits & 1, (bits >> 1) & 1, bits >> 2) * 2 - 1);
        for toward in IVec3::AXES.into_iter().flat_map(|axis| [axis, -axis]).chain(diagonals) {
            let (direction, length) = toward.as_vec3().normalize_and_length();
            let sweep = |cell: IVec3| {
                let next = cell + toward;
                let inside = next.cmpge(IVec3::ZERO).all() && next.cmplt(CELLS).all();
                let between = if inside { cover[index(next)] + density[index(next)] * length } else { 0.0 };
                cover[index(cell)] = between;
                // Light that scatters many times fades more slowly than an exponential.
                openness[index(cell)] += direction / (1.0 + 0.085 * between) / 3.0;
            };
            if index(CELLS / 2 + toward) < index(CELLS / 2) {
                cells(IVec3::ZERO, CELLS).for_each(sweep);
            } else {
                cells(IVec3::ZERO, CELLS).rev().for_each(sweep);
            }
        }
        Self { density, openness }
    }

    /// The openness seen along a ray, premultiplied by the opacity in `w`.
    pub fn trace(&self, origin: Vec3, direction: Vec3) -> Vec4 {
        let (a, b) = (-origin / direction, (EXTENT - 1.01 - origin) / direction);
        let (mut along, end) = (a.min(b).max_element().max(0.0) + 0.005, a.max(b).min_element());
        let mut seen = Vec4::ZERO;
        while along < end && seen.w < 0.995 {
            let at = origin + direction * along;
            let (cell, within) = (at.as_ivec3(), at.fract());
            let mut sum = Vec4::ZERO;
            for bits in 0..8 {
                let step = IVec3::new(bits & 1, (bits >> 1) & 1, bits >> 2);
                let i = index(cell + step);
                if self.density[i] > 0.0 {
                    let weight = (1.0 - step.as_vec3() - within).abs().element_product();
                    sum += self.openness[i].extend(1.0) * self.density[i] * weight;
                }
            }
            if sum.w > 0.0 {
                seen += sum / sum.w * (1.0 - (-0.5 * sum.w).exp()) * (1.0 - seen.w);
            }
            along += 1.0;
        }
        seen
    }
}
