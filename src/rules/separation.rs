use super::kind::{Kind, NEIGHBORHOOD, Senses};

pub(super) const KIND: Kind = Kind {
    keys: NEIGHBORHOOD,
    senses: Senses::Neighbors,
    ..Kind::new("separation", "Move away from close neighbors.", include_str!("../../shaders/rules/separation.wgsl"))
};
