use super::kind::{Kind, NEIGHBORHOOD, Senses};

pub(super) const KIND: Kind = Kind {
    keys: NEIGHBORHOOD,
    senses: Senses::Neighbors,
    ..Kind::new("centering", "Head for the neighbors' center.", include_str!("../../shaders/rules/centering.wgsl"))
};
