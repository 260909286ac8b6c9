use super::kind::{Kind, NEIGHBORHOOD};

pub(super) const KIND: Kind = Kind { keys: NEIGHBORHOOD, ..Kind::new("centering", "Head for the neighbors' center.") };
