use super::kind::{Key, KeyType, Kind, NEAREST, OF, RADIUS, VIEW};

pub(super) const KIND: Kind = Kind {
    keys: &[
        Key::required("file", KeyType::File, "The rule's WGSL, relative to the scenario."),
        Key::required("params", KeyType::Numbers, "Numbers that the WGSL reads as `params.NAME`.").optional(),
        RADIUS.optional(),
        VIEW,
        NEAREST,
        OF,
    ],
    check: |rule, _| match ["view", "nearest", "of"].into_iter().find(|key| rule.keys.contains_key(*key)) {
        Some(key) if !rule.keys.contains_key("radius") => {
            Err((key, "selects neighbors, so it needs a `radius`".into()))
        }
        _ => Ok(()),
    },
    ..Kind::new("custom", "A rule in your own WGSL.")
};
