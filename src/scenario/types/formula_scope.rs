//! The names that a scenario's formulas can use.

use super::definition::Scenario;
use super::species::Species;
use crate::formula::{Scope, Subject};

impl Scenario {
    /// For formulas about an agent of this species.
    pub(crate) fn scope_of<'a>(&'a self, species: &'a Species) -> Scope<'a> {
        let variables = species.life.vars.iter().map(|(name, _)| name.as_str()).collect();
        Scope { subject: Subject::Agent, variables, ..self.scope_of_actors() }
    }

    /// For formulas about a neighbor of this species.
    pub(crate) fn scope_of_neighbor<'a>(&'a self, species: &'a Species) -> Scope<'a> {
        Scope { subject: Subject::Neighbor, ..self.scope_of(species) }
    }

    pub(crate) fn scope_of_actors(&self) -> Scope<'_> {
        let scents = self.scents.iter().map(|scent| scent.name.as_str()).collect();
        Scope { subject: Subject::Actor, variables: Vec::new(), params: &self.params, scents }
    }
}
