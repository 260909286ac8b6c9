use super::kind::{Kind, NEIGHBORHOOD};

pub(super) const KIND: Kind =
    Kind { keys: NEIGHBORHOOD, ..Kind::new("vicsek", "Take the mean heading of oneself and the neighbors.") };
