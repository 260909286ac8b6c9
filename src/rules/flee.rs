use super::kind::{Key, KeyType, Kind, Range, VIEW};

pub(super) const KIND: Kind = Kind {
    keys: &[
        Key::required("from", KeyType::Subject, "The actor or species to run from."),
        Key::length("radius", "A threat is closer than this."),
        Key::number(
            "away",
            Range::Between(0.0, 180.0),
            "Silent when already heading within this many degrees of straight away.",
        )
        .or(45.0),
        VIEW,
    ],
    ..Kind::new("flee", "Run from the nearest threat.")
};
