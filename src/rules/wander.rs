use super::kind::{Key, Kind};

pub(super) const KIND: Kind = Kind {
    keys: &[Key::length("interval", "Seconds for which a direction is held.")],
    state_words: 2,
    ..Kind::new("wander", "Hold a random direction for a while.", include_str!("../../shaders/rules/wander.wgsl"))
};
