//! How a kind of rule describes itself. Checks, sliders, and the schema all read this.

use super::rule::{Params, Rule};

/// A mistake in a rule: the key, and a message about it.
pub(crate) type KeyError = (&'static str, String);

/// What a kind's own check may know about the scenario around the rule.
pub(crate) struct CheckContext<'a> {
    pub params: &'a Params,
    pub species_names: &'a [&'a str],
}

pub(crate) struct Kind {
    pub name: &'static str,
    pub summary: &'static str,
    /// Its keys, besides `kind`, `name`, `weight`, `if`, `speed`, `priority` and `enabled`.
    pub keys: &'static [Key],
    /// Checks keys against each other, after each has been checked by itself.
    pub check: fn(&Rule, &CheckContext<'_>) -> Result<(), KeyError>,
}

impl Kind {
    pub const fn new(name: &'static str, summary: &'static str) -> Self {
        let check = |_: &Rule, _: &CheckContext<'_>| Ok(());
        Self { name, summary, keys: &[], check }
    }

    pub fn key(&self, name: &str) -> Option<&'static Key> {
        self.keys.iter().find(|key| key.name == name)
    }
}

pub(crate) struct Key {
    pub name: &'static str,
    pub doc: &'static str,
    pub holds: KeyType,
    pub absent: Absent,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum KeyType {
    /// A number, or the name of one in `[params]`.
    Number(Range),
    /// One of these words. The first is the default.
    Choice(&'static [&'static str]),
    Scent,
    Path,
    /// The name of an actor or a species.
    Subject,
    SpeciesList,
    Receptors,
    /// A WGSL file.
    File,
    /// A table of named numbers.
    Numbers,
    /// True or false.
    Switch,
    /// A number or a formula for each axis.
    Vector,
    /// A table or a picture of points.
    Points,
}

/// What a missing key means.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Absent {
    Required,
    Optional,
    Default(f64),
}

/// The finite numbers that a key allows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Range {
    Positive,
    NotNegative,
    /// From the first to the second, both included.
    Between(f64, f64),
    /// A whole number from the first to the second.
    Whole(u32, u32),
}

impl Key {
    pub const fn required(name: &'static str, holds: KeyType, doc: &'static str) -> Self {
        Self { name, doc, holds, absent: Absent::Required }
    }

    pub const fn length(name: &'static str, doc: &'static str) -> Self {
        Self::required(name, KeyType::Number(Range::Positive), doc)
    }

    pub const fn number(name: &'static str, range: Range, doc: &'static str) -> Self {
        Self::required(name, KeyType::Number(range), doc)
    }

    pub const fn or(self, default: f64) -> Self {
        Self { absent: Absent::Default(default), ..self }
    }

    pub const fn optional(self) -> Self {
        Self { absent: Absent::Optional, ..self }
    }
}

pub(super) const RADIUS: Key = Key::length("radius", "A neighbor is closer than this.");
pub(super) const VIEW: Key =
    Key::number("view", Range::Between(0.0, 360.0), "The full angle of the cone of sight, in degrees.").or(360.0);
pub(super) const NEAREST: Key =
    Key::number("nearest", Range::Whole(1, 16), "Keep only this many of the closest neighbors.").optional();
pub(super) const OF: Key =
    Key::required("of", KeyType::SpeciesList, "The species that count as neighbors; by default its own.").optional();
pub(super) const NEIGHBORHOOD: &[Key] = &[RADIUS, VIEW, NEAREST, OF];
