//! The list of models.

use super::mesh::{Lod, Mesh};
use super::{dragon, quadrupeds, small};
use crate::scenario::Model;

/// Every model, in the order that the GPU numbers them.
pub(crate) const MODELS: [Model; 6] = [Model::Dragon, Model::Bird, Model::Fly, Model::Wolf, Model::Cat, Model::Orb];

pub(crate) fn build(model: Model, lod: Lod) -> Mesh {
    let mut mesh = Mesh::new(lod);
    match model {
        Model::Dragon => dragon::build(&mut mesh),
        Model::Bird => small::bird(&mut mesh),
        Model::Fly => small::fly(&mut mesh),
        Model::Wolf => quadrupeds::wolf(&mut mesh),
        Model::Cat => quadrupeds::cat(&mut mesh),
        Model::Orb => small::orb(&mut mesh),
    }
    mesh
}
