//! How a scenario is shown. Nothing here changes the simulation.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::limits;
use super::schema_types::{NotNegative, OneOrList, Real};
use super::serde_helpers::{is_default, one_or_list};

/// The `[camera]` table. Its points are in world space and have three numbers, also in a flat world.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct CameraSetup {
    /// Where it stands; by default, where it sees the whole world.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "[Real; 3]")]
    pub position: Option<[f64; 3]>,
    /// What it looks at.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "[Real; 3]")]
    pub look_at: Option<[f64; 3]>,
    /// Its vertical field of view, in degrees.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "f64", range(min = 1, max = 170))]
    pub fov: Option<f64>,
    /// A flight for recordings, in order of time.
    #[serde(rename = "keyframe", default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(length(max = limits::KEYFRAMES))]
    pub keyframes: Vec<Keyframe>,
}

/// A place that the camera flies through.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Keyframe {
    /// Seconds from the recording's start.
    #[schemars(with = "NotNegative")]
    pub time: f64,
    /// Where the camera is.
    #[schemars(with = "[Real; 3]")]
    pub position: [f64; 3],
    /// What it looks at.
    #[schemars(with = "[Real; 3]")]
    pub look_at: [f64; 3],
}

/// The `[sun]` table.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct SunSetup {
    /// Degrees above the horizon.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "f64", range(min = -90, max = 90))]
    pub elevation: Option<f64>,
    /// Degrees from -z toward +x.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Real")]
    pub azimuth: Option<f64>,
}

/// The `[scenery]` table.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Scenery {
    /// A PNG or JPEG file that tiles the ground.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "String")]
    pub ground: Option<String>,
    /// PNG or JPEG files for the sky: one panorama, or six faces in the order +x, -x, +y, -y, +z, -z.
    #[serde(default, skip_serializing_if = "Vec::is_empty", serialize_with = "one_or_list")]
    #[schemars(with = "OneOrList<String>")]
    pub sky: Vec<String>,
    /// Whether wings blend between their key poses instead of holding them.
    #[serde(default, skip_serializing_if = "is_default")]
    pub smooth_wings: bool,
    /// Steps that pass before the first picture, so that it opens on a formed flock.
    #[serde(default, skip_serializing_if = "is_default")]
    #[schemars(range(max = limits::WARM_UP))]
    pub warm_up: u32,
}
