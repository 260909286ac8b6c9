use super::kind::{Key, KeyType, Kind};

pub(super) const KIND: Kind = Kind {
    keys: &[
        Key::required("point", KeyType::Vector, "The point. Its parts may be formulas.").optional(),
        Key::required("points", KeyType::Points, "A table or a picture, whose points are dealt out by id.").optional(),
        Key::length("arrive", "Within this distance it slows, and comes to rest at the point.").optional(),
    ],
    check: |rule, _| match (rule.keys.contains_key("point"), rule.keys.contains_key("points")) {
        (true, true) => Err(("points", "`point` and `points` cannot be combined".into())),
        (false, false) => Err(("point", "is missing; `seek` takes a `point` or `points`".into())),
        _ => Ok(()),
    },
    ..Kind::new("seek", "Head for a point.")
};
