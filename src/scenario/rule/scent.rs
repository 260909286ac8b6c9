//! The builder for the rule that follows a scent.

use super::common::{builder, number, number_setter, text};
use crate::rules::{Number, Receptor, Rule};

builder! {
    /// `follow_scent`: steer by what the receptors smell.
    FollowScent
}

impl FollowScent {
    /// Puts the receptors `distance` out and `angle` degrees off the heading: left and right, and for fliers in a box
    /// also up and down. A receptor smells when the density there is above `threshold`.
    pub fn new(
        scent: impl Into<String>,
        distance: impl Into<Number>,
        angle: impl Into<Number>,
        threshold: impl Into<Number>,
    ) -> Self {
        Self(
            Rule::new("follow_scent")
                .with("scent", text(scent))
                .with("distance", number(distance))
                .with("angle", number(angle))
                .with("threshold", number(threshold)),
        )
    }

    /// Like [`new`](Self::new), but with receptors that you place.
    pub fn with_receptors(
        scent: impl Into<String>,
        receptors: impl IntoIterator<Item = Receptor>,
        threshold: impl Into<Number>,
    ) -> Self {
        let rule = Rule::new("follow_scent").with("scent", text(scent)).with("threshold", number(threshold));
        Self(rule.with("receptors", Vec::from_iter(receptors)))
    }

    number_setter! {
        /// Turns around when the reading drops below this share of its peak. The default is 0, for never.
        memory
    }

    number_setter! {
        /// Scales each turn by a random factor that is at most this far from 1. The default is 0.
        jitter
    }

    /// Sets how the readings become a direction.
    pub fn response(self, response: Response) -> Self {
        let word = match response {
            Response::Strongest => "strongest",
            Response::Any => "any",
        };
        Self(self.0.with("response", word))
    }
}

/// How [`FollowScent`] turns its receptors' readings into a direction.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Response {
    /// Point at the receptor with the highest reading.
    #[default]
    Strongest,
    /// Turn by the angle of each receptor that smells.
    Any,
}
