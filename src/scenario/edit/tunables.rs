//! The numbers that a slider can change while a simulation runs.

use crate::rules::{KeyType, Number, Range, Rule, Value};
use crate::scenario::check::location::{Segment, key_of};
use crate::scenario::limits::{self, LARGEST};
use crate::scenario::types::definition::Scenario;
use crate::scenario::types::forms::{REAL, RECEPTOR_KEYS};

/// A number that can change while a simulation runs, with what a slider for it needs.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Tunable {
    /// The key that [`Scenario::set`] takes, such as `species.birds.rule.flee.weight`.
    pub key: String,
    /// A short name for it within its group, such as `weight`.
    pub label: String,
    /// `params`, or the species and its rule, such as `birds: flee`.
    pub group: String,
    /// Its current value.
    pub value: f64,
    /// The low end of a useful range around the value. The key may allow less.
    pub min: f64,
    /// The high end of that range. The key may allow more.
    pub max: f64,
    /// Whether it takes only whole numbers.
    pub whole: bool,
}

/// A number of a rule: its location in the rule, its label, what was written, and what it allows.
type RuleNumber = (Vec<Segment>, String, Number, Range);

impl Scenario {
    /// The numbers in `[params]`, then every number that an enabled rule gives directly instead of naming a param.
    /// A param with keyframes has its value at time 0, and setting it replaces them.
    ///
    /// ```
    /// let mut scenario = driftwing::Scenario::built_in("cat")?;
    /// let first = scenario.tunables().remove(0);
    /// scenario.set(&first.key, &first.max.to_string())?;
    /// assert_eq!(scenario.params[&first.label], first.max);
    /// # Ok::<(), driftwing::Error>(())
    /// ```
    pub fn tunables(&self) -> Vec<Tunable> {
        let tree = self.tree();
        let mut of_rules = Vec::new();
        let mut uses = self.param_uses();
        for (index, species) in self.species.iter().enumerate() {
            for (at, rule) in species.rules.iter().enumerate() {
                let same_name = species.rules[..at].iter().filter(|earlier| earlier.name() == rule.name()).count();
                let ordinal = if same_name > 0 { format!(" {}", same_name + 1) } else { String::new() };
                let group = format!("{}: {}{ordinal}", species.name, rule.name());
                for (inner, label, number, range) in self.numbers_of(rule) {
                    let location = [vec!["species".into(), index.into(), "rule".into(), at.into()], inner].concat();
                    match number {
                        Number::Fixed(_) if !rule.enabled => {}
                        Number::Fixed(value) => {
                            of_rules.push(slider(key_of(&tree, &location), label, group.clone(), value, &[range]));
                        }
                        Number::Param(name) => uses.push((name, range)),
                    }
                }
            }
        }
        let params = self.params.iter().map(|(name, &value)| {
            let ranges: Vec<Range> = uses.iter().filter(|(used, _)| used == name).map(|&(_, range)| range).collect();
            let around = |value| slider(format!("params.{name}"), name.clone(), "params".to_owned(), value, &ranges);
            let keyframes = self.ramps.get(name).into_iter().flatten();
            keyframes.fold(around(value), |all, &[_, it]| Tunable { min: all.min.min(it), max: all.max.max(it), ..all })
        });
        params.chain(of_rules).collect()
    }

    fn numbers_of(&self, rule: &Rule) -> Vec<RuleNumber> {
        let slot = |key: &str, number: Number, range| (vec![key.into()], key.to_owned(), number, range);
        let mut slots = vec![slot("weight", rule.weight.clone(), REAL)];
        for key in rule.declared_keys() {
            match (key.holds, rule.keys.get(key.name)) {
                (KeyType::Number(range), Some(Value::Text(name))) => {
                    slots.push(slot(key.name, name.as_str().into(), range))
                }
                (KeyType::Number(range), _) => {
                    slots.extend(rule.number(key.name, &self.params).map(|value| slot(key.name, value.into(), range)));
                }
                (_, Some(Value::Numbers(numbers))) => slots.extend(numbers.iter().map(|(name, number)| {
                    (vec![key.name.into(), name.as_str().into()], name.clone(), number.clone(), REAL)
                })),
                (_, Some(Value::Receptors(receptors))) => {
                    for (index, r) in receptors.iter().enumerate() {
                        let numbers = [&r.distance, &r.yaw, &r.pitch, &r.size].into_iter().zip(RECEPTOR_KEYS);
                        slots.extend(numbers.map(|(number, (name, range, _))| {
                            let location = vec![key.name.into(), index.into(), name.into()];
                            (location, format!("receptor {} {name}", index + 1), number.clone(), range)
                        }));
                    }
                }
                _ => {}
            }
        }
        slots
    }
}

fn slider(key: String, label: String, group: String, value: f64, ranges: &[Range]) -> Tunable {
    let reach = if value == 0.0 { 10.0 } else { (4.0 * value.abs()).min(LARGEST) };
    let (mut low, mut high) = (-LARGEST, LARGEST);
    for range in ranges {
        let (from, to) = match *range {
            Range::Positive => ((value / 20.0).max(limits::SMALLEST), LARGEST),
            Range::NotNegative => (0.0, LARGEST),
            Range::Between(from, to) => (from, to),
            Range::Whole(from, to) => (from.into(), to.into()),
        };
        (low, high) = (low.max(from), high.min(to));
    }
    let unbounded_min = if value < 0.0 { -reach } else { 0.0 };
    let (min, max) = (if low > -LARGEST { low } else { unbounded_min }, if high < LARGEST { high } else { reach });
    let whole = ranges.iter().any(|range| matches!(range, Range::Whole(..)));
    Tunable { key, label, group, value, min, max, whole }
}

#[cfg(test)]
mod tests {
    use crate::scenario::edit::tunables::Scenario;

    #[test]
    fn params_come_first_and_stand_for_the_numbers_that_name_them() {
        let keys: Vec<String> = Scenario::built_in("cat").unwrap().tunables().into_iter().map(|t| t.key).collect();
        assert_eq!(keys[..3], ["params.detection", "params.separation", "species.birds.rule.flee.weight"]);
        assert!(!keys.iter().any(|key| key.ends_with("radius")), "{keys:?}");
    }

    #[test]
    fn a_params_slider_keeps_to_the_keys_that_name_it_and_spans_its_keyframes() {
        let toml = r#"
            world = { size = [9, 9], boundary = "wrap" }
            params = { fade = 2, free = -1, many = 50, pace = { keyframes = [[0, 1], [9, 30]] }, sight = 200 }
            scent = [{ name = "s", cell = 1, half_life = "fade" }]
            [[species]]
            name = "a"
            count = "many"
            speed = [0, "pace"]
            vars = { v = 0 }
            sense = [{ into = "v", radius = 1, view = "sight", sum = "free" }]"#;
        let sliders = Scenario::from_toml(toml).unwrap().tunables();
        assert_eq!(
            Vec::from_iter(sliders.iter().map(|it| (it.min, it.max, it.whole))),
            [(0.1, 8.0, false), (-4.0, 4.0, false), (0.0, 200.0, true), (0.0, 30.0, false), (0.0, 360.0, false)]
        );
    }

    #[test]
    fn every_slider_can_go_to_both_ends() {
        // The radii of `couzin` limit each other.
        for name in Scenario::built_in_names().filter(|name| *name != "couzin") {
            let scenario = Scenario::built_in(name).unwrap();
            for (index, slider) in scenario.tunables().into_iter().enumerate() {
                assert!((slider.min..=slider.max).contains(&slider.value), "{slider:?}");
                for end in [slider.min, slider.max] {
                    let mut tuned = scenario.clone();
                    tuned.set(&slider.key, &end.to_string()).unwrap();
                    assert_eq!(tuned.tunables()[index].value, end, "{slider:?}");
                }
            }
        }
    }
}
