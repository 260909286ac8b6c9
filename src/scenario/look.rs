//! How a species or an actor is drawn. Nothing here changes the simulation.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::schema_types::{Color, Positive};
use super::serde_helpers::color;

/// How a species or an actor is drawn. In a file, these keys stand in the species' or actor's own table.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Look {
    /// Its model.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Model")]
    pub model: Option<Model>,
    /// Its length from nose to tail.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Positive")]
    pub size: Option<f64>,
    /// The sRGB color of its body.
    #[serde(default, skip_serializing_if = "Option::is_none", with = "color")]
    #[schemars(with = "Color")]
    pub color: Option<[u8; 3]>,
    /// The sRGB color of its wings or markings.
    #[serde(default, skip_serializing_if = "Option::is_none", with = "color")]
    #[schemars(with = "Color")]
    pub accent: Option<[u8; 3]>,
}

/// The built-in models.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Model {
    /// A dragon-bird.
    Dragon,
    /// A small bird.
    Bird,
    /// A fly.
    Fly,
    /// A wolf.
    Wolf,
    /// A cat.
    Cat,
    /// A glowing ball, for players and scent sources.
    Orb,
}
