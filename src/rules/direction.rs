use super::kind::{Key, KeyType, Kind};

pub(super) const KIND: Kind = Kind {
    keys: &[Key::required("vector", KeyType::Vector, "The vector. Its parts may be formulas.")],
    ..Kind::new("direction", "Head along a vector.")
};
