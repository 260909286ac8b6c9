use super::kind::{Key, Kind};

pub(super) const KIND: Kind = Kind {
    keys: &[Key::length("interval", "Seconds for which a direction is held.")],
    ..Kind::new("wander", "Hold a random direction for a while.")
};
