use super::kind::{Key, KeyType, Kind};

pub(super) const KIND: Kind = Kind {
    keys: &[
        Key::required("path", KeyType::Path, "The path to follow."),
        Key::length("radius", "Farther from the path than this, it turns back."),
    ],
    ..Kind::new("follow_path", "Move along a path.")
};
