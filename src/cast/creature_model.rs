//! A creature's mesh, built in or read from a file, with what drawing needs to know of its shape.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::appearance::BuiltIn;
use crate::error::Result;
use crate::mesh::built_in;
use crate::mesh::{self, AnimatedMesh, Gltf, LEVELS};
use crate::scenario::{Axis, Look, Model, Scenario};

/// What a model is made from.
#[derive(Debug, PartialEq)]
enum Source {
    BuiltIn(Model),
    File { name: String, clips: [Option<String>; 2], forward: Option<Axis> },
}

impl Source {
    fn of(model: Option<Model>, look: &Look) -> Self {
        let (name, clips) = (look.model_file.clone().unwrap_or_default(), [look.clip.clone(), look.rest_clip.clone()]);
        model.map_or(Self::File { name, clips, forward: look.forward }, Self::BuiltIn)
    }
}

#[derive(Debug)]
pub(crate) struct CreatureModel {
    source: Source,
    /// The files that it was read from.
    files: BTreeMap<String, Arc<[u8]>>,
    /// Its finest level of detail.
    pub mesh: AnimatedMesh,
    /// How far its origin is above the floor, in body lengths: at least while it moves, and while it stands.
    pub clearance: f32,
    pub standing: f32,
    /// How far any vertex gets from its origin, in body lengths.
    pub reach: f32,
}

impl CreatureModel {
    /// Builds the `model`, or if there is none, reads the file that `look` names.
    pub(super) fn new(scenario: &Scenario, model: Option<Model>, look: &Look) -> Result<Self> {
        let (built_in, mut files) = (model.map(BuiltIn::of), BTreeMap::new());
        let mesh = if let Some(built_in) = &built_in {
            built_in::at_level(built_in.shape, 0)
        } else {
            let (name, options) = look.creature().unwrap_or_default();
            let mesh = Gltf::open(name, &scenario.files)?.creature(&options)?;
            let beside = mesh::side_files(name, &scenario.files[name], true).unwrap_or_default();
            files = scenario.files.clone();
            files.retain(|other, _| other == name || beside.contains(other));
            mesh
        };
        let depth = |clip: &mesh::Clip| {
            -mesh.frames[clip.frames.clone()].iter().map(|it| it.bounds().0.y).fold(f32::MAX, f32::min)
        };
        let (clearance, standing) = match &built_in {
            Some(it) if it.clearance == 0.0 => (0.0, 0.0),
            Some(it) => (it.clearance, depth(&mesh.resting)),
            None => (depth(&mesh.moving), depth(&mesh.resting)),
        };
        let reach = mesh.frames.iter().flat_map(|frame| &frame.positions).map(|at| at.length()).fold(0.5, f32::max);
        Ok(Self { source: Source::of(model, look), files, mesh, clearance, standing, reach })
    }

    /// Whether [`new`](Self::new) would make this again.
    pub(super) fn is(&self, scenario: &Scenario, model: Option<Model>, look: &Look) -> bool {
        // Equal pointers settle it without reading the bytes.
        let is_kept =
            |(name, bytes)| scenario.files.get::<String>(name).is_some_and(|it| Arc::ptr_eq(it, bytes) || it == bytes);
        self.source == Source::of(model, look) && self.files.iter().all(is_kept)
    }

    pub fn is_built_in(&self) -> bool {
        matches!(self.source, Source::BuiltIn(_))
    }

    /// Its mesh at each level of detail, from the finest. Their frames match.
    pub fn levels(&self) -> Vec<AnimatedMesh> {
        let Source::BuiltIn(model) = self.source else { return mesh::levels_of_detail(&self.mesh) };
        let coarser = (1..LEVELS).map(|level| built_in::at_level(BuiltIn::of(model).shape, level));
        [self.mesh.clone()].into_iter().chain(coarser).collect()
    }
}
