//! What a valid scenario may do against its author's intent.

use std::collections::HashMap;

use super::location::{Segment, key_of};
use crate::error::Diagnostic;
use crate::formula::Formula;
use crate::messages::printable;
use crate::rules::custom::SELECTORS;
use crate::rules::shared::{RADIUS, Rule};
use crate::rules::source::RuleSource;
use crate::scenario::read::text::decode_text;
use crate::scenario::tables::frames::repeated_id;
use crate::scenario::types::definition::Scenario;
use crate::scenario::types::species::{Species, Speed};

/// The hooks that a custom rule may leave out, each with the stem that its misspellings keep.
const OPTIONAL_HOOKS: [(&str, &str); 2] = [("neighbor", "neighb"), ("bounced", "bounc")];
/// The share of a step that rounding may take at a species' top speed, and at its lowest.
const TOLERANCES: [f64; 2] = [0.01, 0.1];

impl Scenario {
    /// What is valid but probably not meant, each thing once. It reads the spawn files and the custom rules, and
    /// needs no adapter. Mistakes that are errors are left to [`validate`](Self::validate).
    ///
    /// ```
    /// let mut scenario = driftwing::Scenario::built_in("cat")?;
    /// assert!(scenario.warnings().is_empty());
    /// scenario.set("species.birds.rule.flee.weight", "0")?;
    /// assert!(scenario.warnings()[0].message.contains("enabled = false"));
    /// # Ok::<(), driftwing::Error>(())
    /// ```
    pub fn warnings(&self) -> Vec<Diagnostic> {
        let (tree, mut warnings) = (self.tree(), Vec::new());
        let mut add = |warning: Option<Diagnostic>| {
            let new = warning.filter(|warning| !warnings.contains(warning));
            warnings.extend(new);
        };
        for (index, species) in self.species.iter().enumerate() {
            let at = |inner: &[Segment], message: String| {
                let location = [&["species".into(), index.into()], inner].concat();
                Diagnostic { key: Some(key_of(&tree, &location)), ..Diagnostic::new(message) }
            };
            add(self.lost_step(species).map(|message| at(&["speed".into()], message)));
            if let Some(table) = species.spawn.table() {
                let empty = || format!("{} has no rows for this species, so it has no agents", printable(&table.file));
                add((self.capacity_of(species) == 0).then(|| at(&["spawn".into()], empty())));
                if self.species[..index].iter().all(|earlier| earlier.spawn != species.spawn) {
                    add(repeated_id(self, table));
                }
            }
            for (place, rule) in species.rules.iter().enumerate().filter(|(_, rule)| rule.enabled) {
                let at = |key: &str, message: &str| at(&["rule".into(), place.into(), key.into()], message.to_owned());
                let weight = match &rule.weight {
                    Formula::Text(text) if self.scope_of(species).param(text).is_none() || self.is_keyframed(text) => {
                        None
                    }
                    weight => weight.value(&self.params),
                };
                let is_fixed = rule.speed.is_some() && matches!(species.speed, Speed::Constant(_));
                add(is_fixed.then(|| at("speed", "has no effect, because the species' `speed` is not a range")));
                add((weight == Some(0.0)).then(|| {
                    at(
                        "weight",
                        "is 0, but the rule still runs: it can ask for a speed, and with `priority` it skips the rules \
                         below it; `enabled = false` switches it off",
                    )
                }));
                let Some((file, bytes)) = rule.wgsl_file().and_then(|file| self.files.get_key_value(file)) else {
                    continue;
                };
                let text = decode_text(bytes);
                let Ok(source) = RuleSource::new(&text) else { continue };
                for hook in OPTIONAL_HOOKS {
                    add(misspelt_hook(&source, hook).map(|found| Diagnostic { file: Some(file.clone()), ..found }));
                }
                add(has_idle_radius(rule, &source).then(|| {
                    at("radius", &format!("has no effect, because {} has no `fn neighbor`", printable(file)))
                }));
            }
        }
        warnings.extend(self.obstacle_warnings());
        warnings
    }

    /// Says so if float32 positions are too coarse, at the world's edge, for this species' steps.
    fn lost_step(&self, species: &Species) -> Option<String> {
        let (low, high) = self.world.bounds();
        let corner = high.max(-low);
        let far = f64::from(if species.ground { corner.with_y(0.0) } else { corner }.max_element());
        // Rounding takes up to half the gap between the float32 numbers just inside `far`.
        let share_of_range = 0.5_f64.powi(f32::MANTISSA_DIGITS as i32 + 1);
        let rounding = far.log2().ceil().exp2() * share_of_range;
        let (slowest, fastest) = species.speed.limits(&self.params);
        let moving = [fastest, slowest].into_iter().zip(TOLERANCES).filter(|&(speed, _)| speed > 0.0);
        let (speed, tolerance) = moving.min_by(|a, b| (a.0 * a.1).total_cmp(&(b.0 * b.1)))?;
        let step = speed / self.steps_per_second;
        let excess = rounding / (step * tolerance);
        (excess > 1.0 && self.count_of(species) > 0).then(|| {
            format!(
                "at {speed}, a step is {} long, and at the world's edge float32 rounds it by up to {}, so agents \
                 veer or stop; it would hold in a world that reaches {} from the origin, at a speed of {}, or with \
                 steps_per_second = {}",
                two_digits(step, f64::round),
                two_digits(rounding, f64::round),
                two_digits((step * tolerance / share_of_range).log2().floor().exp2(), f64::floor),
                two_digits(speed * excess, f64::ceil),
                two_digits(self.steps_per_second / excess, f64::floor),
            )
        })
    }
}

fn two_digits(number: f64, round: fn(f64) -> f64) -> f32 {
    let unit = 10_f64.powf(number.log10().floor() - 1.0);
    (round(number / unit) * unit) as f32
}

/// A function that nothing calls, and whose name is close to a hook that the rule lacks.
fn misspelt_hook(source: &RuleSource<'_>, (hook, stem): (&str, &str)) -> Option<Diagnostic> {
    if source.declarations.declares(hook) {
        return None;
    }
    let mut mentions = HashMap::new();
    source.tokens.iter().for_each(|token| *mentions.entry(token.text).or_insert(0) += 1);
    let is_close = |name: &str| name.contains(stem) || strsim::normalized_damerau_levenshtein(name, hook) >= 0.6;
    let mut functions = source.tokens.windows(2).filter(|pair| pair[0].text == "fn").map(|pair| &pair[1]);
    let name = functions.find(|name| mentions[name.text] == 1 && is_close(&printable(name.text).to_lowercase()))?;
    let message = format!("`fn {}` is never called; did you mean the hook `{hook}`?", printable(name.text));
    Some(Diagnostic { line: Some(source.line_of(name)), ..Diagnostic::new(message) })
}

/// Whether a custom rule has a `radius` that its WGSL has no use for.
fn has_idle_radius(rule: &Rule, source: &RuleSource<'_>) -> bool {
    let reads_it = source.tokens.windows(3).any(|run| run.iter().map(|token| token.text).eq(["params", ".", "radius"]));
    let selects = SELECTORS.iter().any(|key| rule.has(key));
    rule.has(&RADIUS) && !source.declarations.declares("neighbor") && (selects || !reads_it)
}
