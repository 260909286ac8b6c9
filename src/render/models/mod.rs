//! The creatures' shapes and skeletons, each at four levels of detail.

mod beasts;
mod dragon;
mod mesh;
mod rig;
mod small;
mod store;

pub(crate) use mesh::{Detail, Mesh, Paint, Vertex, ring};
pub(crate) use rig::{Bone, JOINTS, Joint, KEYS};
pub(crate) use store::Store;

use crate::scenario::Model;

/// Every model, in the order that the GPU numbers them.
pub(crate) const MODELS: [Model; 6] = [Model::Dragon, Model::Bird, Model::Fly, Model::Wolf, Model::Cat, Model::Orb];
/// Levels of detail for each.
pub(crate) const DETAILS: usize = 4;

pub(crate) fn build(model: Model, detail: Detail) -> Mesh {
    let mut mesh = Mesh::new(detail);
    match model {
        Model::Dragon => dragon::build(&mut mesh),
        Model::Bird => small::bird(&mut mesh),
        Model::Fly => small::fly(&mut mesh),
        Model::Wolf => beasts::wolf(&mut mesh),
        Model::Cat => beasts::cat(&mut mesh),
        Model::Orb => small::orb(&mut mesh),
    }
    mesh
}
