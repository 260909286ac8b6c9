//! Scent fields and their emitters.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::forms::{Color, Formula, InitialForm, NotNegative, NotNegativeOrFormula, Positive, Vector};
use super::serde_helpers::{color, is_default};

/// A scent that an actor or each agent of a species gives off.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Emit {
    /// Which scent.
    pub scent: String,
    /// Amount a second.
    #[schemars(with = "NotNegativeOrFormula")]
    pub rate: f64,
    /// The standard deviation of the Gaussian that spreads it.
    #[serde(default)]
    #[schemars(with = "NotNegative")]
    pub radius: f64,
    /// One of the species' rules: an agent then emits only after a step in which that rule was not silent.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "String")]
    pub when: Option<String>,
    /// Nothing is emitted while this formula is false.
    #[serde(rename = "if", default, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Formula")]
    pub condition: Option<String>,
}

/// The densities that a scent starts with.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
#[non_exhaustive]
pub enum InitialScent {
    /// The same in every cell.
    Density(f64),
    /// The name of a param that gives that density, or else of an NPY file with a density for each cell.
    Named(String),
    /// A picture that is stretched over the world.
    Picture {
        /// A PNG or a JPEG.
        file: String,
        /// The density where it is white.
        density: f64,
    },
}

/// A field of scent.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Scent {
    /// Its name in keys and outputs.
    pub name: String,
    /// The width of a cell, at most.
    #[schemars(with = "Positive")]
    pub cell: f64,
    /// Seconds in which it halves.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Positive")]
    pub half_life: Option<f64>,
    /// Density lost a second.
    #[serde(default, skip_serializing_if = "is_default")]
    #[schemars(with = "NotNegative")]
    pub fade: f64,
    /// Square units a second.
    #[serde(default, skip_serializing_if = "is_default")]
    #[schemars(with = "NotNegative")]
    pub diffusion: f64,
    /// Units a second.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Vector")]
    pub wind: Option<Vec<f64>>,
    /// The highest density that a cell holds.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Positive")]
    pub saturation: Option<f64>,
    /// What it holds at step 0.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "InitialForm")]
    pub initial: Option<InitialScent>,
    /// Density gained a second, up to `saturation`.
    #[serde(default, skip_serializing_if = "is_default")]
    #[schemars(with = "NotNegative")]
    pub regrow: f64,
    /// Whether obstacles stop it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub blocked: bool,
    /// The sRGB color that it is drawn in.
    #[serde(default, skip_serializing_if = "Option::is_none", with = "color")]
    #[schemars(with = "Color")]
    pub color: Option<[u8; 3]>,
    /// The params' names and the formulas that stand for its numbers, by keys such as `half_life` or `wind/0`.
    ///
    /// Such a number's field holds the param's value, or 0 for a formula. Remove the entry to set the field itself.
    #[serde(default, skip_serializing_if = "is_default")]
    #[schemars(skip)]
    pub expressions: BTreeMap<String, String>,
}
