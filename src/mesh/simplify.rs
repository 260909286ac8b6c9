//! Simplifies a mesh by collapsing edges, cheapest first, with Garland and Heckbert's quadrics as the cost.
//!
//! An edge collapses onto one of its ends, so every vertex that is left still has its place in every frame.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap, HashMap};

use glam::{Mat4, Vec3};

use super::animated::AnimatedMesh;

/// The cost is summed over this many frames, so that a flat wing keeps the vertices where it bends.
const POSES: usize = 3;
/// Quadrics do not mind when a thin wing shrinks within its plane, so lost area has a cost of its own.
const AREA_WEIGHT: f32 = 0.3;
/// A slight cost for length keeps the triangles of a flat part even.
const LENGTH_WEIGHT: f32 = 2e-3;
/// A collapse that turns a triangle over costs this many times more.
const FLIP_WEIGHT: f32 = 30.0;

/// The vertices that move as one, though they may differ in color, normal or texture coordinates.
struct Point {
    /// One of those vertices.
    vertex: u32,
    places: [Vec3; POSES],
    quadrics: [Mat4; POSES],
    area: f32,
    triangles: Vec<u32>,
    /// The point that it collapsed onto, or itself.
    merged_into: u32,
}

#[derive(Clone, Copy)]
struct Triangle {
    points: [u32; 3],
    /// The vertices whose surface its corners have.
    surfaces: [u32; 3],
    is_gone: bool,
}

/// A corner of a simplified mesh, as two vertices of the original.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Corner {
    /// The vertex whose place it has.
    pub place: u32,
    /// The vertex whose color, normal and texture coordinates it has.
    pub surface: u32,
}

pub(super) struct Simplifier {
    points: Vec<Point>,
    point_of_vertex: Vec<u32>,
    triangles: Vec<Triangle>,
    triangles_left: usize,
    /// Each edge with the bits of its cost when last looked at. Costs are not negative, so the bits sort as they do.
    edges: BinaryHeap<Reverse<(u32, [u32; 2])>>,
}

impl Simplifier {
    pub fn new(mesh: &AnimatedMesh) -> Self {
        let clip = &mesh.frames[mesh.moving.frames.clone()];
        let (mut points, mut welded) = (Vec::new(), HashMap::new());
        let point_of = |vertex: u32| {
            let places = std::array::from_fn(|pose| clip[pose * clip.len() / POSES].positions[vertex as usize]);
            *welded.entry(places.map(|place| (place * 65536.0).round().as_ivec3())).or_insert_with(|| {
                let (quadrics, merged_into) = ([Mat4::ZERO; POSES], points.len() as u32);
                points.push(Point { vertex, places, quadrics, area: 0.0, triangles: Vec::new(), merged_into });
                merged_into
            })
        };
        let point_of_vertex = (0..mesh.vertices.len() as u32).map(point_of).collect();
        let mut it = Self { points, point_of_vertex, triangles: Vec::new(), triangles_left: 0, edges: [].into() };
        let mut users = BTreeMap::<_, Vec<usize>>::new();
        for &surfaces in &mesh.triangles {
            let points @ [a, b, c] = surfaces.map(|vertex| it.point_of_vertex[vertex as usize]);
            if a != b && b != c && c != a {
                for [from, to] in [[a, b], [b, c], [c, a]] {
                    users.entry([from.min(to), from.max(to)]).or_default().push(it.triangles.len());
                }
                it.add_triangle(Triangle { points, surfaces, is_gone: false });
            }
        }
        for (edge, users) in users {
            if let [only] = users[..] {
                it.hold_border(edge, it.triangles[only].points);
            }
            it.edges.push(Reverse((0, edge)));
        }
        it
    }

    /// A triangle's normal, as long as its area.
    fn face(&self, points: [u32; 3], pose: usize) -> Vec3 {
        let place = |corner: usize| self.points[points[corner] as usize].places[pose];
        (place(1) - place(0)).cross(place(2) - place(0)) / 2.0
    }

    fn add_triangle(&mut self, triangle: Triangle) {
        let faces: [Vec3; POSES] = std::array::from_fn(|pose| self.face(triangle.points, pose));
        for point in triangle.points {
            let point = &mut self.points[point as usize];
            (0..POSES).for_each(|pose| point.add_plane(pose, faces[pose], faces[pose].length() / 3.0));
            point.area += faces[0].length() / 3.0;
            point.triangles.push(self.triangles.len() as u32);
        }
        self.triangles.push(triangle);
        self.triangles_left += 1;
    }

    /// Keeps the open edge of a sheet where it is, with a plane that stands on it.
    fn hold_border(&mut self, edge: [u32; 2], triangle: [u32; 3]) {
        for pose in 0..POSES {
            let [from, to] = edge.map(|point| self.points[point as usize].places[pose]);
            let across = (to - from).cross(self.face(triangle, pose));
            edge.iter().for_each(|&end| self.points[end as usize].add_plane(pose, across, from.distance_squared(to)));
        }
    }

    /// Goes on until at most this many triangles are left, and returns them.
    pub fn reduce_to(&mut self, most: usize) -> Vec<[Corner; 3]> {
        while self.triangles_left > most {
            let Some(Reverse((known_cost, edge))) = self.edges.pop() else { break };
            let [a, b] = edge.map(|point| self.survivor(point));
            if a == b {
                continue;
            }
            let ((cost, from, to), other) = ((self.cost(a, b), a, b), (self.cost(b, a), b, a));
            let (cost, from, to) = if other.0 < cost { other } else { (cost, from, to) };
            // Costs grow as points merge, and are brought up to date only when an edge comes first.
            if cost.to_bits() > known_cost {
                self.edges.push(Reverse((cost.to_bits(), [a, b])));
            } else {
                self.collapse(from, to);
            }
        }
        let corners = |it: &Triangle| {
            [0, 1, 2].map(|i| Corner { place: self.points[it.points[i] as usize].vertex, surface: it.surfaces[i] })
        };
        self.triangles.iter().filter(|triangle| !triangle.is_gone).map(corners).collect()
    }

    /// The vertex whose place has taken over from this one's.
    pub fn place_of(&mut self, vertex: usize) -> u32 {
        let point = self.survivor(self.point_of_vertex[vertex]);
        self.points[point as usize].vertex
    }

    fn survivor(&mut self, start: u32) -> u32 {
        let mut point = start;
        while self.points[point as usize].merged_into != point {
            point = self.points[point as usize].merged_into;
        }
        self.points[start as usize].merged_into = point;
        point
    }

    fn cost(&self, from: u32, to: u32) -> f32 {
        let (moved, kept) = (&self.points[from as usize], &self.points[to as usize]);
        let mut error = LENGTH_WEIGHT * moved.area * moved.places[0].distance_squared(kept.places[0]);
        for pose in 0..POSES {
            let place = kept.places[pose].extend(1.0);
            error += place.dot(moved.quadrics[pose] * place + kept.quadrics[pose] * place).abs() / POSES as f32;
        }
        let (mut lost_area, mut flips) = (0.0, false);
        for &triangle in &moved.triangles {
            let Triangle { points: [a, b, c], is_gone: false, .. } = self.triangles[triangle as usize] else {
                continue;
            };
            let after = |point| if point == from { to } else { point };
            let (old, new) = (self.face([a, b, c], 0), self.face([after(a), after(b), after(c)], 0));
            lost_area += old.length() - new.length();
            flips |= old.dot(new) < 0.0;
        }
        (error + AREA_WEIGHT * lost_area * lost_area) * if flips { FLIP_WEIGHT } else { 1.0 }
    }

    fn collapse(&mut self, from: u32, to: u32) {
        let mut around = std::mem::take(&mut self.points[from as usize].triangles);
        let corner_at = |triangle: &Triangle, point| triangle.points.iter().position(|&other| other == point);
        // The triangles on the edge say which surface takes over from which, so that a texture's seams stay apart.
        let mut takes_over = Vec::new();
        for &index in &around {
            let triangle = &mut self.triangles[index as usize];
            if let (false, Some(old), Some(new)) =
                (triangle.is_gone, corner_at(triangle, from), corner_at(triangle, to))
            {
                takes_over.push((triangle.surfaces[old], triangle.surfaces[new]));
                triangle.is_gone = true;
                self.triangles_left -= 1;
            }
        }
        around.retain(|&index| !self.triangles[index as usize].is_gone);
        for &index in &around {
            let triangle = &mut self.triangles[index as usize];
            let Some(corner) = corner_at(triangle, from) else { continue };
            let surface = &mut triangle.surfaces[corner];
            *surface = takes_over.iter().find(|(old, _)| old == surface).map_or(*surface, |&(_, new)| new);
            triangle.points[corner] = to;
        }
        let Point { quadrics, area, .. } = self.points[from as usize];
        self.points[from as usize].merged_into = to;
        let kept = &mut self.points[to as usize];
        (0..POSES).for_each(|pose| kept.quadrics[pose] += quadrics[pose]);
        kept.area += area;
        kept.triangles.retain(|&index| !self.triangles[index as usize].is_gone);
        kept.triangles.extend(around);
    }
}

impl Point {
    /// Adds the squared distance from a plane through the point to its cost.
    fn add_plane(&mut self, pose: usize, normal: Vec3, weight: f32) {
        let normal = normal.normalize_or_zero();
        let plane = normal.extend(-normal.dot(self.places[pose]));
        let scaled = plane * weight;
        self.quadrics[pose] += Mat4::from_cols(scaled * plane.x, scaled * plane.y, scaled * plane.z, scaled * plane.w);
    }
}
