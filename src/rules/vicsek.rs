use super::kind::{Kind, NEIGHBORHOOD, Senses};

pub(super) const KIND: Kind = Kind {
    keys: NEIGHBORHOOD,
    senses: Senses::Neighbors,
    ..Kind::new(
        "vicsek",
        "Take the mean heading of oneself and the neighbors.",
        include_str!("../../shaders/rules/vicsek.wgsl"),
    )
};
