//! Which parts of the desert a picture shows.

use super::settings::Frame;
use crate::Scenario;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Backdrop {
    pub sky: bool,
    pub floor: bool,
    pub landmarks: bool,
    pub teapot: bool,
    pub haze: bool,
}

impl Backdrop {
    pub fn of(scenario: &Scenario, frame: &Frame) -> Self {
        let (scenery, opaque) = (&scenario.scenery, !frame.transparent);
        // With no horizon to fade into, haze would only tint what is meant to be cut out.
        let has_horizon = opaque && (scenery.floor || scenery.background.is_none());
        Self {
            sky: opaque,
            floor: opaque && scenery.floor,
            landmarks: opaque && scenery.landmarks,
            teapot: opaque && scenery.teapot,
            haze: has_horizon || scenery.haze.is_some() || scenery.haze_distance.is_some(),
        }
    }
}
