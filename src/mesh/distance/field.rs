//! A grid of distances, and what is read from it. `shaders/sim/obstacles/field.wgsl` reads it in the same way.

use glam::{DVec3, USizeVec3};

/// Free nodes on each side of the solid.
pub(super) const PADDING: usize = 3;
/// The shortest step along a ray, in cells. Every solid is thicker.
const SHORTEST_STEP: f64 = 0.25;

/// Distances to a solid, interpolated linearly between the nodes of a grid.
///
/// They are measured in the narrowest side of a cell, are negative inside, and are never overstated.
pub(crate) struct DistanceField {
    /// Along each axis. With one node along y, the solid is the same at every height.
    pub nodes: USizeVec3,
    /// The grid's middle, in the coordinates of what it was made from.
    pub center: DVec3,
    /// Half of the grid's extent in those coordinates.
    pub half: DVec3,
    /// x runs fastest, then y.
    pub values: Vec<f32>,
}

impl DistanceField {
    /// The unit of the distances, if the grid is stretched to that half extent.
    pub fn cell(&self, half: DVec3) -> f64 {
        (2.0 * half.x / (self.nodes.x - 1) as f64).min(2.0 * half.z / (self.nodes.z - 1) as f64)
    }

    /// The share of the half extent, along each axis, that holds no face.
    #[cfg(feature = "render")]
    pub fn padding(&self) -> DVec3 {
        self.nodes
            .as_dvec3()
            .map(|nodes| if nodes > 1.0 { (2 * PADDING + 1) as f64 / (nodes - 1.0) } else { 0.0 }.min(1.0))
    }

    /// Whether the solid touches a segment inside the grid, whose ends run from -1 to 1 along each axis.
    pub fn touches(&self, from: DVec3, to: DVec3, length_in_cells: f64) -> bool {
        let scale = (self.nodes - 1).as_dvec3() / 2.0;
        let (from, step) = ((from + 1.0) * scale, (to - from) * scale);
        let mut share = 0.0;
        loop {
            let distance = self.at(from + step * share);
            if distance < 0.0 || share == 1.0 || length_in_cells == 0.0 {
                return distance < 0.0;
            }
            share = (share + (0.9 * distance).max(SHORTEST_STEP) / length_in_cells).min(1.0);
        }
    }

    /// The distance at a point in units of nodes.
    fn at(&self, point: DVec3) -> f64 {
        let locate = |along: f64, nodes: usize| {
            let before = (along as usize).min(nodes.saturating_sub(2));
            (before, (along - before as f64).clamp(0.0, 1.0))
        };
        let nodes = self.nodes;
        let ((x, across), (y, up), (z, deep)) =
            (locate(point.x, nodes.x), locate(point.y, nodes.y), locate(point.z, nodes.z));
        let mix = |a: f64, b: f64, share: f64| a + (b - a) * share;
        let row = |at: usize| mix(self.values[at].into(), self.values[at + 1].into(), across);
        let layer = |at: usize| if nodes.y == 1 { row(at) } else { mix(row(at), row(at + nodes.x), up) };
        let first = x + nodes.x * (y + nodes.y * z);
        mix(layer(first), layer(first + nodes.x * nodes.y), deep)
    }
}

/// For each node, the length of the shortest walk along the axes to a node that is a goal.
pub(super) fn walking_distances(is_goal: impl Iterator<Item = bool>, nodes: USizeVec3, steps: [f32; 3]) -> Vec<f32> {
    const NO_GOAL: f32 = 1e4;
    let mut distances: Vec<f32> = is_goal.map(|is_goal| if is_goal { 0.0 } else { NO_GOAL }).collect();
    let mut stride = 1;
    for (count, step) in nodes.to_array().into_iter().zip(steps) {
        for block in distances.chunks_exact_mut(stride * count) {
            // Iterators would be many times slower in a build that is not optimized.
            let (mut ahead, last) = (stride, block.len() - 1);
            while ahead <= last {
                let behind = last - ahead;
                if block[ahead - stride] + step < block[ahead] {
                    block[ahead] = block[ahead - stride] + step;
                }
                if block[behind + stride] + step < block[behind] {
                    block[behind] = block[behind + stride] + step;
                }
                ahead += 1;
            }
        }
        stride *= count;
    }
    distances
}
