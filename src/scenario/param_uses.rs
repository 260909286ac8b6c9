//! What the numbers of species, scents and actors allow of the params that they name.

use serde_json::Value as Json;

use super::check::schema::SCHEMA;
use super::check::schema_text::members;
use super::limits::{LARGEST, SMALLEST};
use super::types::definition::Scenario;
use crate::rules::Range;

impl Scenario {
    /// A param's name and a key's range, for each such key that names a param.
    pub(super) fn param_uses(&self) -> Vec<(String, Range)> {
        let owners = (self.species.iter().map(|it| ("species", &it.expressions)))
            .chain(self.scents.iter().map(|it| ("scent", &it.expressions)))
            .chain(self.actors.iter().map(|it| ("actor", &it.expressions)));
        let texts = owners.flat_map(|(list, all)| all.iter().map(move |(key, text)| (list, key, text)));
        let uses = texts.filter_map(|(list, key, name)| {
            let number = number_at(&SCHEMA["properties"][list]["items"], &Vec::from_iter(key.split('/')))?;
            Some((name.clone(), range_of(number, *self.params.get(name)?)))
        });
        uses.collect()
    }
}

/// The schema of the number at the end of a path of keys and indices.
fn number_at<'a>(schema: &'a Json, path: &[&str]) -> Option<&'a Json> {
    let mut forms = members(&schema["anyOf"]).iter().chain([schema]);
    let Some((key, rest)) = path.split_first() else {
        return forms.find(|form| form["type"] == "number" || form["type"] == "integer");
    };
    let inner = forms.flat_map(|form| [&form["properties"][*key], &form["items"], &form["additionalProperties"]]);
    inner.filter(|form| form.is_object()).find_map(|form| number_at(form, rest))
}

fn range_of(number: &Json, value: f64) -> Range {
    let (low, high) = (number["minimum"].as_f64().unwrap_or(-LARGEST), number["maximum"].as_f64().unwrap_or(LARGEST));
    if number["type"] == "integer" {
        // A count may go to millions, where a slider could not pick one.
        Range::Whole(low as u32, high.min((4.0 * value).max(16.0)) as u32)
    } else if low == SMALLEST {
        Range::Positive
    } else {
        Range::Between(low, high)
    }
}
