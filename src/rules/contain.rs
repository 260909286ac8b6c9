use super::kind::{Key, Kind};

pub(super) const KIND: Kind = Kind {
    keys: &[Key::length("margin", "How near a face starts to push.")],
    ..Kind::new("contain", "Turn from a face of the world ahead.")
};
