//! The rule `pursue`.

use super::shared::{Catch, Key, KeyType, Kind, Range, Rule, VIEW, Value, kind, number_setter, view_setter};
use crate::formula::Number;

kind!(Pursue, "pursue", "Run at where the nearest target is going.");

const TARGET: Key = Key::required("target", KeyType::Subject, "The actor or species to run at.");
const RADIUS: Key = Key::length("radius", "A target is closer than this.");
const CATCH: Key =
    Key::number("catch", Range::NotNegative, "Prey closer than this is counted and respawns.").optional();
const KILL: Key = Key::required("kill", KeyType::Switch, "Whether caught prey dies instead of respawning.").optional();

pub(crate) const KIND: Kind = Kind {
    keys: &[TARGET, RADIUS, CATCH, KILL, VIEW],
    check: |rule, context| {
        if rule.has(&CATCH) && !rule.text(&TARGET).is_some_and(context.is_species) {
            return Err((CATCH.name, "only agents can be caught, and the target is an actor".into()));
        }
        if rule.is_on(&KILL) && !rule.has(&CATCH) {
            return Err((KILL.name, "needs a `catch`, the distance within which prey is caught".into()));
        }
        Ok(())
    },
    bind: |rule| {
        rule.behavior.catch = rule.given(&CATCH).map(|radius| Catch { radius, kills: rule.rule.is_on(&KILL) });
        rule.see_nearest(&TARGET)
    },
    ..Pursue::NAMED
};

impl Pursue {
    /// Runs at the actor or species `target` when it is closer than `radius`.
    pub fn new(target: impl Into<String>, radius: impl Into<Number>) -> Self {
        Self(KIND.rule().with_text(&TARGET, target).with_number(&RADIUS, radius))
    }

    number_setter! {
        /// Catches prey that is closer than this. The prey is counted and respawns.
        catch = CATCH
    }

    /// Makes caught prey die instead of respawning.
    pub fn kill(self) -> Self {
        Self(self.0.with_value(&KILL, Value::Switch(true)))
    }

    view_setter!();
}

impl Rule {
    /// Whether it is a `pursue` that can catch its prey.
    #[cfg(feature = "render")]
    pub(crate) fn catches(&self) -> bool {
        KIND.is_kind_of(self) && self.has(&CATCH)
    }
}
