use super::kind::{Key, Kind, NEAREST, OF, RADIUS, Range, VIEW};

pub(super) const KIND: Kind = Kind {
    keys: &[
        RADIUS,
        Key::number("beyond", Range::NotNegative, "The nearest neighbor is far when past this."),
        VIEW,
        NEAREST,
        OF,
    ],
    ..Kind::new("regroup", "Close up on the nearest neighbor when it is far.")
};
