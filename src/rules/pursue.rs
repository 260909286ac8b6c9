use super::kind::{Key, KeyType, Kind, Range, VIEW};

pub(super) const KIND: Kind = Kind {
    keys: &[
        Key::required("target", KeyType::Subject, "The actor or species to run at."),
        Key::length("radius", "A target is closer than this."),
        Key::number("catch", Range::NotNegative, "Prey closer than this is counted and respawns.").optional(),
        Key::required("kill", KeyType::Switch, "Whether caught prey dies instead of respawning.").optional(),
        VIEW,
    ],
    check: |rule, context| {
        let targets_species = rule.text("target").is_some_and(|target| context.species_names.contains(&target));
        if rule.keys.contains_key("catch") && !targets_species {
            return Err(("catch", "only agents can be caught, and the target is an actor".into()));
        }
        if rule.is_on("kill") && !rule.keys.contains_key("catch") {
            return Err(("kill", "needs a `catch`, the distance within which prey is caught".into()));
        }
        Ok(())
    },
    ..Kind::new("pursue", "Run at where the nearest target is going.")
};
