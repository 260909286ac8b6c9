use super::kind::{Key, Kind, NEAREST, OF, VIEW};

pub(super) const KIND: Kind = Kind {
    keys: &[
        Key::length("repulsion", "Outer radius of the zone of repulsion."),
        Key::length("orientation", "Outer radius of the zone of orientation."),
        Key::length("attraction", "Outer radius of the zone of attraction."),
        VIEW,
        NEAREST,
        OF,
    ],
    check: |rule, context| {
        let radius = |key| rule.given_number(key, context.params).unwrap_or_default();
        for (inner, outer) in [("repulsion", "orientation"), ("orientation", "attraction")] {
            if radius(outer) < radius(inner) {
                return Err((
                    outer,
                    format!("is an outer radius, so it must be at least `{inner}` ({})", radius(inner)),
                ));
            }
        }
        Ok(())
    },
    ..Kind::new("couzin", "The three zones of Couzin et al. 2002.")
};
