//! Builders for the rules that react to neighbors.

use super::common::{builder, neighbor_setters, number, number_setter};
use crate::rules::{Number, Rule};

builder! {
    /// `separation`: move away from close neighbors.
    Separation
}

impl Separation {
    /// Neighbors are closer than `radius`.
    pub fn new(radius: impl Into<Number>) -> Self {
        Self(Rule::new("separation").with("radius", number(radius)))
    }

    neighbor_setters!();
}

builder! {
    /// `alignment`: match the neighbors' heading and speed.
    Alignment
}

impl Alignment {
    /// Neighbors are closer than `radius`.
    pub fn new(radius: impl Into<Number>) -> Self {
        Self(Rule::new("alignment").with("radius", number(radius)))
    }

    neighbor_setters!();
}

builder! {
    /// `cohesion`: move toward neighbors, most strongly those midway out.
    Cohesion
}

impl Cohesion {
    /// Neighbors are closer than `radius`.
    pub fn new(radius: impl Into<Number>) -> Self {
        Self(Rule::new("cohesion").with("radius", number(radius)))
    }

    number_setter! {
        /// Sets the distance within which neighbors do not attract. The default is 0.
        inner
    }

    neighbor_setters!();
}

builder! {
    /// `centering`: head for the neighbors' center.
    Centering
}

impl Centering {
    /// Neighbors are closer than `radius`.
    pub fn new(radius: impl Into<Number>) -> Self {
        Self(Rule::new("centering").with("radius", number(radius)))
    }

    neighbor_setters!();
}

builder! {
    /// `regroup`: close up on the nearest neighbor when it is far.
    Regroup
}

impl Regroup {
    /// Neighbors are closer than `radius`. The nearest is far when it is past `beyond`.
    pub fn new(radius: impl Into<Number>, beyond: impl Into<Number>) -> Self {
        Self(Rule::new("regroup").with("radius", number(radius)).with("beyond", number(beyond)))
    }

    neighbor_setters!();
}

builder! {
    /// `vicsek`: take the mean heading of oneself and the neighbors.
    Vicsek
}

impl Vicsek {
    /// Neighbors are closer than `radius`.
    pub fn new(radius: impl Into<Number>) -> Self {
        Self(Rule::new("vicsek").with("radius", number(radius)))
    }

    neighbor_setters!();
}

builder! {
    /// `couzin`: the three zones of Couzin et al. 2002.
    Couzin
}

impl Couzin {
    /// Takes the outer radius of each zone, from the inside out.
    pub fn new(repulsion: impl Into<Number>, orientation: impl Into<Number>, attraction: impl Into<Number>) -> Self {
        Self(
            Rule::new("couzin")
                .with("repulsion", number(repulsion))
                .with("orientation", number(orientation))
                .with("attraction", number(attraction)),
        )
    }

    neighbor_setters!();
}
