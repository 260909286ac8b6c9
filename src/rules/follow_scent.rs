use super::kind::{Key, KeyType, Kind, Range};
use super::rule::{Params, Rule, Value};

pub(super) const KIND: Kind = Kind {
    keys: &[
        Key::required("scent", KeyType::Scent, "The scent to follow."),
        Key::length("distance", "How far out the receptors sit.").optional(),
        Key::number("angle", Range::Between(0.0, 180.0), "Degrees between the heading and each receptor.").optional(),
        Key::number("threshold", Range::NotNegative, "A receptor smells when it reads above this."),
        Key::number(
            "memory",
            Range::Between(0.0, 1.0),
            "Turn around when the reading drops below this share of its peak.",
        )
        .or(0.0),
        Key::number("jitter", Range::Between(0.0, 1.0), "Scale each turn by a random factor this far from 1.").or(0.0),
        Key::required(
            "response",
            KeyType::Choice(&["strongest", "any"]),
            "Point at the strongest receptor, or add the angle of each that smells.",
        )
        .optional(),
        Key::required("receptors", KeyType::Receptors, "Receptors in place of those that `distance` and `angle` give.")
            .optional(),
    ],
    check: |rule, _| {
        let missing = ["distance", "angle"].into_iter().find(|key| !rule.keys.contains_key(*key));
        match missing {
            Some(key) if !rule.keys.contains_key("receptors") => {
                Err((key, "is needed unless `receptors` is given".into()))
            }
            _ => Ok(()),
        }
    },
    ..Kind::new("follow_scent", "Steer by what the receptors smell.")
};

impl Rule {
    /// The receptors of a `follow_scent` rule as distance, yaw, pitch and size. Other kinds have none.
    pub(crate) fn receptors(&self, params: &Params, on_ground: bool) -> Vec<[f64; 4]> {
        if self.kind != KIND.name {
            return Vec::new();
        }
        if let Some(Value::Receptors(receptors)) = self.keys.get("receptors") {
            return receptors
                .iter()
                .map(|r| [&r.distance, &r.yaw, &r.pitch, &r.size].map(|n| n.resolve(params)))
                .collect();
        }
        let (Some(distance), Some(angle)) = (self.given_number("distance", params), self.given_number("angle", params))
        else {
            return Vec::new();
        };
        let left_right_up_down = [(angle, 0.0), (-angle, 0.0), (0.0, angle), (0.0, -angle)];
        let count = if on_ground { 2 } else { 4 };
        left_right_up_down[..count].iter().map(|&(yaw, pitch)| [distance, yaw, pitch, 0.0]).collect()
    }
}
