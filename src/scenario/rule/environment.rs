//! Builders for the rules that look at no other creature: at faces, obstacles, paths or nothing.

use super::common::{builder, number, text};
use crate::rules::{Number, Rule};

builder! {
    /// `contain`: turn from a face of the world ahead.
    Contain
}

impl Contain {
    /// A face starts to push when it is closer than `margin`.
    pub fn new(margin: impl Into<Number>) -> Self {
        Self(Rule::new("contain").with("margin", number(margin)))
    }
}

builder! {
    /// `wander`: hold a random direction for a while.
    Wander
}

impl Wander {
    /// Holds each direction for `interval` seconds.
    pub fn new(interval: impl Into<Number>) -> Self {
        Self(Rule::new("wander").with("interval", number(interval)))
    }
}

builder! {
    /// `avoid`: steer around the first obstacle ahead.
    Avoid
}

impl Avoid {
    /// Looks `distance` ahead.
    pub fn new(distance: impl Into<Number>) -> Self {
        Self(Rule::new("avoid").with("distance", number(distance)))
    }
}

builder! {
    /// `follow_path`: move along a path.
    FollowPath
}

impl FollowPath {
    /// Follows the path of that name, and turns back when farther from it than `radius`.
    pub fn new(path: impl Into<String>, radius: impl Into<Number>) -> Self {
        Self(Rule::new("follow_path").with("path", text(path)).with("radius", number(radius)))
    }
}
