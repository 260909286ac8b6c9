use super::kind::{Kind, NEIGHBORHOOD, Senses};

pub(super) const KIND: Kind = Kind {
    keys: NEIGHBORHOOD,
    senses: Senses::Neighbors,
    ..Kind::new(
        "alignment",
        "Match the neighbors' heading and speed.",
        include_str!("../../shaders/rules/alignment.wgsl"),
    )
};
