//! Exact distances from triangles to the nodes near them. All lengths are in cells.

use glam::{DVec3, USizeVec3};

/// How far from the triangles the distances are exact.
pub(super) const BAND: f32 = 2.0;

/// Each node's distance to the nearest triangle, or [`BAND`] if that is less.
pub(super) fn band_distances(triangles: impl Iterator<Item = [DVec3; 3]>, nodes: USizeVec3) -> Vec<f32> {
    let mut grid = Grid { distances: vec![BAND; nodes.element_product()], nodes };
    for [a, b, c] in triangles {
        let first = (a.min(b).min(c) - f64::from(BAND)).ceil().as_usizevec3();
        let last = (a.max(b).max(c) + f64::from(BAND)).as_usizevec3().min(nodes - 1);
        grid.lower(&Triangle::new([a, b, c]), first, last);
    }
    grid.distances
}

struct Grid {
    distances: Vec<f32>,
    nodes: USizeVec3,
}

impl Grid {
    /// Visits a block of nodes. It halves a large one, so that the work follows a triangle's area and not its bounds.
    fn lower(&mut self, triangle: &Triangle, first: USizeVec3, last: USizeVec3) {
        let span = last - first;
        if triangle.radius < 1.5 || span.max_element() < 3 {
            return self.lower_each(triangle, first, last);
        }
        let reach = span.as_dvec3().length() / 2.0 + f64::from(BAND);
        if triangle.distance((first + last).as_dvec3() / 2.0) < reach {
            let (axis, mut lower_last, mut upper_first) = (span.max_position(), last, first);
            lower_last[axis] = first[axis] + span[axis] / 2;
            upper_first[axis] = lower_last[axis] + 1;
            self.lower(triangle, first, lower_last);
            self.lower(triangle, upper_first, last);
        }
    }

    fn lower_each(&mut self, triangle: &Triangle, first: USizeVec3, last: USizeVec3) {
        let center = triangle.center;
        for z in first.z..last.z + 1 {
            for y in first.y..last.y + 1 {
                let (up, deep, row) = (y as f64 - center.y, z as f64 - center.z, self.nodes.x * (y + self.nodes.y * z));
                for x in first.x..last.x + 1 {
                    // In a fine mesh, most nodes are nearer to an earlier triangle than to this one's ball.
                    let (best, across) = (&mut self.distances[row + x], x as f64 - center.x);
                    let reach = *best as f64 + triangle.radius;
                    if across * across + up * up + deep * deep < reach * reach {
                        *best = best.min(triangle.distance(DVec3::new(x as f64, y as f64, z as f64)) as f32);
                    }
                }
            }
        }
    }
}

struct Triangle {
    edges: [Edge; 3],
    /// Zero if it has no area.
    normal: DVec3,
    /// Of a ball around it.
    center: DVec3,
    radius: f64,
}

struct Edge {
    start: DVec3,
    direction: DVec3,
    length: f64,
    /// In the triangle's plane, or zero if it has no area.
    inward: DVec3,
}

impl Triangle {
    fn new([a, b, c]: [DVec3; 3]) -> Self {
        let (across, center) = ((b - a).cross(c - a), (a + b + c) / 3.0);
        let normal = if across.length_squared() > 1e-16 { across.normalize() } else { DVec3::ZERO };
        let edges = [(a, b), (b, c), (c, a)].map(|(start, end)| {
            let direction = (end - start).normalize_or_zero();
            Edge { start, direction, length: start.distance(end), inward: normal.cross(direction) }
        });
        Self { edges, normal, center, radius: center.distance(a).max(center.distance(b)).max(center.distance(c)) }
    }

    fn distance(&self, point: DVec3) -> f64 {
        let mut least = f64::INFINITY;
        for edge in &self.edges {
            let offset = point - edge.start;
            if offset.dot(edge.inward) <= 0.0 {
                let along = offset.dot(edge.direction).clamp(0.0, edge.length);
                least = least.min(offset.distance_squared(edge.direction * along));
            }
        }
        if least < f64::INFINITY { least.sqrt() } else { (point - self.center).dot(self.normal).abs() }
    }
}
