use super::kind::{Kind, NEIGHBORHOOD};

pub(super) const KIND: Kind = Kind { keys: NEIGHBORHOOD, ..Kind::new("separation", "Move away from close neighbors.") };
