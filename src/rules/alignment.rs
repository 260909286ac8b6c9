use super::kind::{Kind, NEIGHBORHOOD};

pub(super) const KIND: Kind =
    Kind { keys: NEIGHBORHOOD, ..Kind::new("alignment", "Match the neighbors' heading and speed.") };
