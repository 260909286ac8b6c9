use super::kind::{Key, Kind};

pub(super) const KIND: Kind = Kind {
    keys: &[Key::length("distance", "How far ahead it looks.")],
    ..Kind::new("avoid", "Steer around the first obstacle ahead.")
};
