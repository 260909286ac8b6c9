//! Builders for the rules that react to one actor, or to the nearest agent of a species.

use super::common::{builder, number, number_setter, text, view_setter};
use crate::rules::{Number, Rule, Value};

builder! {
    /// `flee`: run from the nearest threat.
    Flee
}

impl Flee {
    /// Runs from the actor or species `from` when it is closer than `radius`.
    pub fn new(from: impl Into<String>, radius: impl Into<Number>) -> Self {
        Self(Rule::new("flee").with("from", text(from)).with("radius", number(radius)))
    }

    number_setter! {
        /// Does nothing when already heading within this many degrees of straight away. The default is 45.
        away
    }

    view_setter!();
}

builder! {
    /// `pursue`: run at where the nearest target is going.
    Pursue
}

impl Pursue {
    /// Runs at the actor or species `target` when it is closer than `radius`.
    pub fn new(target: impl Into<String>, radius: impl Into<Number>) -> Self {
        Self(Rule::new("pursue").with("target", text(target)).with("radius", number(radius)))
    }

    number_setter! {
        /// Catches prey that is closer than this. The prey is counted and respawns.
        catch
    }

    /// Makes caught prey die instead of respawning.
    pub fn kill(self) -> Self {
        Self(self.0.with("kill", Value::Switch(true)))
    }

    view_setter!();
}

builder! {
    /// `follow_leader`: keep behind a leader, and out of its way.
    FollowLeader
}

impl FollowLeader {
    /// Gathers `distance` behind the actor or species `leader`.
    pub fn new(leader: impl Into<String>, distance: impl Into<Number>) -> Self {
        Self(Rule::new("follow_leader").with("leader", text(leader)).with("distance", number(distance)))
    }
}
