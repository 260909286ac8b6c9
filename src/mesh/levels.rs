//! Makes a mesh's levels of detail.

use std::collections::HashMap;

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::animated::{AnimatedMesh, Frame, Vertex};
use super::simplify::{Corner, Simplifier};

/// The number of a creature's levels of detail.
pub(crate) const LEVELS: usize = 5;
/// The most triangles at each level.
const TRIANGLES: [usize; LEVELS] = [usize::MAX, 2400, 300, 48, 12];
/// From this level on a creature covers a few pixels, so its texture is averaged into its vertices.
const FIRST_AVERAGED: usize = 3;
/// Pixels along a side of the pictures in which silhouettes are compared.
const SILHOUETTE_SIDE: usize = 40;

/// The mesh at each level, from the finest. Their frames match, and only the first holds the textures.
pub(crate) fn levels_of_detail(mesh: &AnimatedMesh) -> Vec<AnimatedMesh> {
    let (mut simplifier, mut levels) = (Simplifier::new(mesh), vec![mesh.clone()]);
    let shown = shown_colors(mesh);
    for (level, most) in TRIANGLES.into_iter().enumerate().skip(1) {
        let triangles = simplifier.reduce_to(most);
        levels.push(if level < FIRST_AVERAGED || mesh.triangles.len() <= most {
            with_own_surfaces(mesh, &triangles)
        } else {
            let mut coarse = with_mean_surfaces(mesh, &triangles, &shown, &mut simplifier);
            // A simplified shape lies inside the full one, so a distant flock would look thinner than it is.
            let growth = (silhouette(&levels[FIRST_AVERAGED - 1]) / silhouette(&coarse)).sqrt().clamp(1.0, 1.4);
            coarse.frames.iter_mut().flat_map(|frame| &mut frame.positions).for_each(|position| *position *= growth);
            coarse
        });
    }
    levels
}

/// The different keys among the corners, in order of their first use, and the triangles as indices into them.
fn share<K: Copy + Eq + std::hash::Hash>(triangles: &[[Corner; 3]], key: fn(Corner) -> K) -> (Vec<K>, Vec<[u32; 3]>) {
    let (mut keys, mut indices) = (Vec::new(), HashMap::new());
    let mut index_of = |corner| {
        *indices.entry(key(corner)).or_insert_with(|| {
            keys.push(key(corner));
            keys.len() as u32 - 1
        })
    };
    let triangles = triangles.iter().map(|corners| corners.map(&mut index_of)).collect();
    (keys, triangles)
}

fn with_own_surfaces(mesh: &AnimatedMesh, triangles: &[[Corner; 3]]) -> AnimatedMesh {
    let (corners, triangles) = share(triangles, |corner| corner);
    let frame = |full: &Frame| Frame {
        positions: corners.iter().map(|corner| full.positions[corner.place as usize]).collect(),
        normals: corners.iter().map(|corner| full.normals[corner.surface as usize]).collect(),
    };
    let vertices = corners.iter().map(|corner| mesh.vertices[corner.surface as usize]).collect();
    AnimatedMesh { vertices, triangles, ..reframed(mesh, frame) }
}

/// Each vertex gets the mean surface of all that collapsed onto it.
fn with_mean_surfaces(
    mesh: &AnimatedMesh,
    triangles: &[[Corner; 3]],
    shown: &[(Vec3, f32)],
    simplifier: &mut Simplifier,
) -> AnimatedMesh {
    let (places, triangles) = share(triangles, |corner| corner.place);
    let mut sums = vec![(Vertex::default(), 0.0); places.len()];
    for (index, (vertex, &(color, area))) in mesh.vertices.iter().zip(shown).enumerate() {
        let place = simplifier.place_of(index);
        let Some((sum, total)) = places.iter().position(|&other| other == place).map(|at| &mut sums[at]) else {
            continue;
        };
        sum.body += vertex.body * color;
        sum.gloss += vertex.gloss * area;
        sum.translucency += vertex.translucency * area;
        sum.glow += vertex.glow * area;
        *total += area;
    }
    let mean = |(sum, total): (Vertex, f32)| {
        let share = total.max(1e-20).recip();
        let (gloss, translucency, glow) = (sum.gloss * share, sum.translucency * share, sum.glow * share);
        Vertex { body: sum.body * share, gloss, translucency, glow, two_sided: true, ..sum }
    };
    let frame = |full: &Frame| {
        let positions: Vec<Vec3> = places.iter().map(|&place| full.positions[place as usize]).collect();
        Frame { normals: two_sided_normals(&positions, &triangles), positions }
    };
    let animation = reframed(mesh, frame);
    AnimatedMesh { vertices: sums.into_iter().map(mean).collect(), triangles, ..animation }
}

/// Only the mesh's clips, with a new frame for each of its own.
fn reframed(mesh: &AnimatedMesh, frame: impl Fn(&Frame) -> Frame) -> AnimatedMesh {
    let frames = mesh.frames.iter().map(frame).collect();
    AnimatedMesh { frames, moving: mesh.moving.clone(), resting: mesh.resting.clone(), ..AnimatedMesh::default() }
}

/// For each vertex: the texture's color summed over its share of the surface, and that share's area. Holes count for nothing.
fn shown_colors(mesh: &AnimatedMesh) -> Vec<(Vec3, f32)> {
    let (mut shown, positions) = (vec![(Vec3::ZERO, 0.0); mesh.vertices.len()], &mesh.frames[0].positions);
    for corners in mesh.triangles.iter().map(|corners| corners.map(|corner| corner as usize)) {
        let [a, b, c] = corners.map(|corner| positions[corner]);
        let area = (b - a).cross(c - a).length();
        let middle = corners.iter().map(|&corner| mesh.vertices[corner].uv).sum::<Vec2>() / 3.0;
        for corner in corners {
            let Vertex { texture, uv, .. } = mesh.vertices[corner];
            let color =
                texture.map_or(Some(Vec3::ONE), |it| mesh.textures[usize::from(it)].color_at(uv.midpoint(middle)));
            if let Some(color) = color {
                shown[corner] = (shown[corner].0 + color * area, shown[corner].1 + area);
            }
        }
    }
    shown
}

/// A fin may have collapsed to two faces back to back, whose normals must not cancel.
fn two_sided_normals(positions: &[Vec3], triangles: &[[u32; 3]]) -> Vec<Vec3> {
    let mut sums = vec![Vec3::ZERO; positions.len()];
    for corners in triangles {
        let [a, b, c] = corners.map(|corner| positions[corner as usize]);
        let face = (b - a).cross(c - a);
        for &corner in corners {
            let sum = &mut sums[corner as usize];
            *sum += if sum.dot(face) < -0.9 * sum.length() * face.length() { -face } else { face };
        }
    }
    sums.into_iter().map(|sum| sum.normalize_or(Vec3::Y)).collect()
}

/// The area that its first frame covers from the side, from above and from the front.
fn silhouette(mesh: &AnimatedMesh) -> f32 {
    let (low, high) = mesh.frames[0].bounds();
    let views: [fn(Vec3) -> Vec2; 3] = [Vec3::zy, Vec3::xz, Vec3::xy];
    let covered_in = |view: fn(Vec3) -> Vec2| {
        let pixel = (view(high - low) / SILHOUETTE_SIDE as f32).max(Vec2::splat(1e-9));
        let mut covered = [[false; SILHOUETTE_SIDE]; SILHOUETTE_SIDE];
        for corners in &mesh.triangles {
            let [a, b, c] = corners.map(|corner| view(mesh.frames[0].positions[corner as usize] - low) / pixel);
            let (first, last) = (a.min(b).min(c).as_usizevec2(), a.max(b).max(c).as_usizevec2());
            for (y, row) in covered.iter_mut().enumerate().take(last.y + 1).skip(first.y) {
                for (x, is_covered) in row.iter_mut().enumerate().take(last.x + 1).skip(first.x) {
                    let at = Vec2::new(x as f32, y as f32) + 0.5;
                    let sides = Vec3::from([(a, b), (b, c), (c, a)].map(|(from, to)| (to - from).perp_dot(at - from)));
                    *is_covered |= sides.min_element() > 0.0 || sides.max_element() < 0.0;
                }
            }
        }
        covered.as_flattened().iter().filter(|&&is_covered| is_covered).count() as f32 * pixel.element_product()
    };
    views.into_iter().map(covered_in).sum::<f32>().max(1e-12)
}
