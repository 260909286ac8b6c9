//! All the kernels of one scenario, wired to its numbers.

use super::actors::actors_shader;
use super::grid::{self, Records, Sort};
use super::metrics::{MetricPasses, metrics_shader};
use super::scent::{self, FieldPasses};
use super::state::State;
use super::steering::Subject;
use super::uniforms::{obstacles_wgsl, shader, wgsl};
use super::wiring::{Constants, Wiring};
use crate::gpu::{Dispatch, Groups, JoinedShader, Kernels, Scan};
use crate::{Result, Scenario};

pub(super) fn populate_shader(scenario: &Scenario) -> JoinedShader {
    shader("populate", scenario, &[&obstacles_wgsl(scenario), wgsl!("birth"), wgsl!("populate")])
}

/// Every shader that the scenario can need; those with custom rules are validated. This takes no adapter.
#[doc(hidden)]
pub fn shader_sources(scenario: &Scenario, records: Records) -> Result<Vec<String>> {
    let mut shaders =
        vec![Scan::shader(), populate_shader(scenario), actors_shader(scenario), metrics_shader(scenario)];
    shaders.extend([scent::deposit_shader(scenario), scent::physics_shader(scenario)]);
    shaders.extend(grid::shaders(scenario, records));
    for species in 0..scenario.species.len() {
        let subject = Subject { scenario, species, is_sorted: true, records };
        shaders.push(subject.step()?.shader);
        shaders.extend(subject.census()?.map(|census| census.shader));
    }
    Ok(shaders.iter().map(|shader| shader.source.to_string()).collect())
}

/// Finds the mistakes in a scenario's custom rules.
#[cfg(feature = "app")]
pub(crate) fn check_shaders(scenario: &Scenario) -> Result<()> {
    shader_sources(scenario, Records::Buffer).map(drop)
}

pub(super) struct Passes {
    pub constants: Constants,
    pub actors: Option<Dispatch>,
    pub fields: Vec<FieldPasses>,
    pub sort: Sort,
    pub steering: Vec<Dispatch>,
    /// For each species; made when first needed, as are the metrics.
    pub editors: Vec<Option<Dispatch>>,
    pub metrics: Option<MetricPasses>,
}

impl Passes {
    pub fn new(kernels: &mut Kernels, scenario: &Scenario, state: &State) -> Result<Self> {
        let constants = Constants::new(kernels, scenario, state);
        let wiring = &mut Wiring { kernels, scenario, state, constants: &constants };
        let steering = |species| state.subject(scenario, species).step()?.wire(wiring, "step_agents", &[]);
        let steering = (0..scenario.species.len()).map(steering).collect::<Result<_>>()?;
        let one_each = Groups::Direct([scenario.actors.len() as u32, 1, 1]);
        let actors = || wiring.dispatch(&actors_shader(scenario), "move_actors", &[], one_each);
        let actors = (!scenario.actors.is_empty()).then(actors).transpose()?;
        let fields = (0..scenario.scents.len()).map(|scent| FieldPasses::new(wiring, scent)).collect::<Result<_>>()?;
        let sort = Sort::new(wiring)?;
        Ok(Self {
            constants,
            actors,
            fields,
            sort,
            steering,
            editors: vec![None; scenario.species.len()],
            metrics: None,
        })
    }
}

impl State {
    pub fn subject<'a>(&self, scenario: &'a Scenario, species: usize) -> Subject<'a> {
        Subject { scenario, species, is_sorted: self.sorted[species], records: self.records }
    }
}
