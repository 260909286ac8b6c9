use super::kind::{Key, Kind, NEAREST, OF, RADIUS, Range, Senses, VIEW};

pub(super) const KIND: Kind = Kind {
    keys: &[
        RADIUS,
        Key::number("beyond", Range::NotNegative, "The nearest neighbor is far when past this."),
        VIEW,
        NEAREST,
        OF,
    ],
    senses: Senses::NearestNeighbor,
    ..Kind::new(
        "regroup",
        "Close up on the nearest neighbor when it is far.",
        include_str!("../../shaders/rules/regroup.wgsl"),
    )
};
