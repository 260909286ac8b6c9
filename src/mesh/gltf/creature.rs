//! Makes a creature of a glTF file's scene: turned, scaled to one unit, and sampled through its clips.

use glam::{Mat3, Vec3};

use super::animation::Animation;
use super::document::{Gltf, Read, past_limit};
use super::geometry::Part;
use super::material::TextureUse;
use super::nodes::Nodes;
use crate::error::Result;
use crate::mesh::animated::{AnimatedMesh, Clip, Frame, Vertex};
use crate::mesh::limits;

const FRAMES_PER_SECOND: f32 = 30.0;
/// A short clip may be played slowly, so it gets at least this many frames.
const FEWEST_FRAMES: usize = 32;
/// A clip that ends this many body lengths ahead of its start carries the creature along, and is made to run in place.
const TRAVELLING: f32 = 0.25;

/// How to make a creature of a file.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct CreatureOptions<'a> {
    /// The animation that it plays while it moves; by default the first.
    pub clip: Option<&'a str>,
    /// The animation that it plays at rest; by default it stands as the file has it.
    pub rest_clip: Option<&'a str>,
    /// The axis of its nose, +z by default. Its back is toward +y, or toward +z if its nose is along y.
    pub forward: Vec3,
}

impl Default for CreatureOptions<'_> {
    fn default() -> Self {
        Self { clip: None, rest_clip: None, forward: Vec3::Z }
    }
}

/// All that is read from the file, before the costly work of sampling clips and decoding images.
struct Rigged<'a> {
    nodes: Nodes,
    parts: Vec<Part<'a>>,
    /// The moving clip and the resting one.
    clips: [Animation; 2],
    vertices: Vec<Vertex>,
    triangles: Vec<[u32; 3]>,
    textures: Vec<TextureUse>,
    turn: Mat3,
    /// The middle and the length of the turned model, in the file's own pose.
    center: Vec3,
    length: f32,
}

impl Gltf<'_> {
    /// The scene as a creature.
    pub fn creature(&self, options: &CreatureOptions<'_>) -> Result<AnimatedMesh> {
        self.reading(|| {
            let rigged = Rigged::read(self, options)?;
            let textures = rigged.textures.iter().map(|texture| self.decode_texture(texture)).collect::<Read<_>>()?;
            let animated = rigged.clips.iter().filter(|clip| clip.span().0 < clip.span().1).count().max(1);
            let room = (limits::POSED_VERTICES / rigged.vertices.len() - 1) / animated;
            let mut frames = Vec::new();
            let moving = rigged.sample(&rigged.clips[0], room, &mut frames)?;
            let resting = rigged.sample(&rigged.clips[1], room, &mut frames)?;
            let Rigged { vertices, triangles, .. } = rigged;
            Ok(AnimatedMesh { vertices, triangles, frames, moving, resting, textures })
        })
    }

    /// Finds what [`creature`](Self::creature) would refuse, short of damage inside an image, in much less time.
    pub(crate) fn check_creature(&self, options: &CreatureOptions<'_>) -> Result<()> {
        self.reading(|| Rigged::read(self, options).map(drop))
    }
}

impl<'a> Rigged<'a> {
    fn read(file: &'a Gltf<'_>, options: &CreatureOptions<'_>) -> Read<Self> {
        let nodes = Nodes::of(file)?;
        let parts = file.parts(&nodes, limits::CREATURE_TRIANGLES)?;
        let count =
            parts.iter().map(|it| if it.normals.is_empty() { 3 * it.triangles.len() } else { it.positions.len() });
        let count = count.sum();
        if count > limits::CREATURE_VERTICES {
            return Err(past_limit(count, "vertices", limits::CREATURE_VERTICES));
        }
        let (mut vertices, mut triangles, mut textures) = (Vec::new(), Vec::new(), Vec::new());
        for part in &parts {
            let (first, surface) = (vertices.len() as u32, file.surface(part, &mut textures)?);
            if part.normals.is_empty() {
                // Without normals the format asks for flat faces, so no two triangles share a vertex.
                let corners = part.triangles.as_flattened().iter().map(|&corner| surface[corner as usize]);
                vertices.extend(corners.map(|vertex| Vertex { two_sided: true, ..vertex }));
                triangles.extend((first..vertices.len() as u32).step_by(3).map(|at| [at, at + 1, at + 2]));
            } else {
                vertices.extend(surface);
                triangles.extend(part.triangles.iter().map(|corners| corners.map(|corner| first + corner)));
            }
        }
        textures.iter().try_for_each(|texture| file.check_texture(texture))?;
        let first = &file.root.animations[..file.root.animations.len().min(1)];
        let moving = options.clip.map_or_else(|| Animation::of(file, first), |name| Animation::named(file, name))?;
        let resting = options.rest_clip.map(|name| Animation::named(file, name)).transpose()?.unwrap_or_default();

        let forward = options.forward.normalize_or(Vec3::Z);
        let left = if forward.y.abs() > 0.9 { Vec3::Z } else { Vec3::Y }.cross(forward).normalize();
        let turn = Mat3::from_cols(left, forward.cross(left), forward).transpose();
        let (clips, center, length) = ([moving, resting], Vec3::ZERO, 1.0);
        let unscaled = Self { nodes, parts, clips, vertices, triangles, textures, turn, center, length };
        let (low, high) = unscaled.frame(&Animation::default(), 0.0)?.bounds();
        let extent = high - low;
        if !extent.is_finite() || extent.z <= 1e-3 * extent.max_element() {
            return Err("has no length from nose to tail; set `forward` to the axis of its nose".into());
        }
        Ok(Self { center: (low + high) / 2.0, length: extent.z, ..unscaled })
    }

    fn frame(&self, clip: &Animation, time: f32) -> Read<Frame> {
        let poses = clip.poses_at(time, &self.nodes.poses);
        let (transforms, mut frame) = (self.nodes.transforms(&poses), Frame::default());
        for part in &self.parts {
            let Frame { positions, normals } = part.posed(&poses, &transforms)?;
            let place = |at: Vec3| (self.turn * at - self.center) / self.length;
            if normals.is_empty() {
                for corners in &part.triangles {
                    let [a, b, c] = corners.map(|corner| place(positions[corner as usize]));
                    frame.positions.extend([a, b, c]);
                    frame.normals.extend([(b - a).cross(c - a).normalize_or(Vec3::Y); 3]);
                }
            } else {
                frame.positions.extend(positions.into_iter().map(place));
                frame.normals.extend(normals.into_iter().map(|normal| self.turn * normal));
            }
        }
        Ok(frame)
    }

    /// Adds one loop of a clip to `frames`, in at most `room` of them.
    fn sample(&self, clip: &Animation, room: usize, frames: &mut Vec<Frame>) -> Read<Clip> {
        let ((start, end), first) = (clip.span(), frames.len());
        let seconds = end - start;
        let wanted = ((seconds * FRAMES_PER_SECOND).round() as usize).clamp(FEWEST_FRAMES, limits::CLIP_FRAMES);
        let count = if seconds > 0.0 { wanted.min(room) } else { 1 };
        let ([from_low, from_high], [to_low, to_high]) = (self.ends(clip, start)?, self.ends(clip, end)?);
        let travel = (to_low - from_low).min(to_high - from_high);
        for index in 0..count {
            let share = index as f32 / count as f32;
            let mut frame = self.frame(clip, start + seconds * share)?;
            if travel > TRAVELLING {
                frame.positions.iter_mut().for_each(|position| position.z -= travel * share);
            }
            frames.push(frame);
        }
        Ok(Clip { frames: first..frames.len(), seconds })
    }

    /// Where its tail and its nose are along its length.
    fn ends(&self, clip: &Animation, time: f32) -> Read<[f32; 2]> {
        let (low, high) = self.frame(clip, time)?.bounds();
        Ok([low.z, high.z])
    }
}
