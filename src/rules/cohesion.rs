use super::kind::{Key, Kind, NEAREST, OF, RADIUS, Range, VIEW};

pub(super) const KIND: Kind = Kind {
    keys: &[
        RADIUS,
        Key::number("inner", Range::NotNegative, "Neighbors closer than this do not attract.").or(0.0),
        VIEW,
        NEAREST,
        OF,
    ],
    ..Kind::new("cohesion", "Move toward neighbors, most strongly those midway out.")
};
