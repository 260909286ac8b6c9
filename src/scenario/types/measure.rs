//! A number that sums up a species or a scent.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::forms::FormulaForm;
use super::life::{Aggregate, Reduced, Reduction};
use crate::formula::{Formula, quoted};

/// A scent's whole amount, or a formula over the living agents of a species.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Measure {
    /// Its name in keys and outputs.
    pub name: String,
    /// The scent whose whole amount it is.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "String")]
    pub scent: Option<String>,
    /// The species that its formula is about.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "String")]
    pub species: Option<String>,
    /// The formula, and how its values are put together.
    #[serde(flatten)]
    pub over: Aggregate,
    /// The standard deviation of this formula, over the whole population.
    #[serde(default, skip_serializing_if = "Option::is_none", serialize_with = "quoted::if_any")]
    #[schemars(with = "FormulaForm")]
    pub std: Option<Formula>,
}

impl Measure {
    /// The keys with a formula that are given. A valid measure of a species has one.
    pub(crate) fn given(&self) -> impl Iterator<Item = Reduced<'_>> {
        self.over.given().chain(self.std.as_ref().map(|formula| ("std", Reduction::Deviation, formula)))
    }
}
