//! Connecting kernels to a scenario's numbers and to the state.

use super::state::State;
use super::uniforms::{Grid, Obstacle, Traits, World, array_bytes};
use crate::gpu::{Dispatch, Groups, JoinedShader, Kernels, Resource, WgslStruct};
use crate::{Result, Scenario};

/// A scenario's numbers on the GPU. Tuning makes new ones, so work already encoded keeps the old.
pub(super) struct Constants {
    world: wgpu::Buffer,
    pub obstacles: wgpu::Buffer,
    waypoints: wgpu::Buffer,
    traits: Vec<wgpu::Buffer>,
    pub grids: Vec<Vec<Grid>>,
    all_grids: wgpu::Buffer,
}

impl Constants {
    pub fn new(kernels: &Kernels, scenario: &Scenario, state: &State) -> Self {
        let world = &scenario.world;
        let obstacles = scenario.obstacles.iter().map(|obstacle| Obstacle::of(obstacle, world));
        let points = scenario.paths.iter().flat_map(|path| &path.points);
        let waypoints: Vec<_> = points.map(|point| world.to_world(point).extend(0.0)).collect();
        let traits = state.roster.spans.iter().enumerate().map(|(index, &span)| Traits::of(scenario, index, span));
        let grids = super::grid::grids(scenario, state);
        Self {
            world: kernels.constants("world", &World::of(scenario).bytes()),
            obstacles: kernels.constants("obstacles", &array_bytes(obstacles)),
            waypoints: kernels.constants("waypoints", bytemuck::cast_slice(&waypoints)),
            traits: traits.map(|traits| kernels.constants("traits", &traits.bytes())).collect(),
            all_grids: kernels.constants("grids", &array_bytes(grids.iter().map(|zooms| zooms[0]))),
            grids,
        }
    }
}

pub(super) struct Wiring<'a> {
    pub kernels: &'a mut Kernels,
    pub scenario: &'a Scenario,
    pub state: &'a State,
    pub constants: &'a Constants,
}

impl Wiring<'_> {
    /// Binds a kernel to `extra` and to whatever it uses of the state and the constants.
    pub fn dispatch(
        &mut self,
        shader: &JoinedShader,
        entry: &'static str,
        extra: &[(&str, Resource<'_>)],
        groups: Groups,
    ) -> Result<Dispatch> {
        let (state, constants) = (self.state, self.constants);
        let buffers = [
            ("world", &constants.world),
            ("obstacles", &constants.obstacles),
            ("waypoints", &constants.waypoints),
            ("grids", &constants.all_grids),
            ("clock", &state.clock),
            ("positions", &state.positions),
            ("velocities", &state.velocities),
            ("marks", &state.marks),
            ("actors", &state.actors),
            ("departures", &state.departures),
            ("orders", &state.orders),
            ("tally", &state.tally),
            ("edits", &state.edits),
        ];
        let resources = [extra, &buffers.map(|(name, buffer)| (name, buffer.into())), &state.sort.resources()];
        self.kernels.dispatch(shader, entry, &resources.concat(), groups)
    }

    /// The same, with a thread for each id in a species' span.
    pub fn over_species(
        &mut self,
        species: usize,
        shader: &JoinedShader,
        entry: &'static str,
        extra: &[(&str, Resource<'_>)],
    ) -> Result<Dispatch> {
        let own =
            [("traits", (&self.constants.traits[species]).into()), ("memory", (&self.state.memories[species]).into())];
        self.dispatch(shader, entry, &[extra, &own].concat(), Groups::threads(self.state.roster.spans[species].len()))
    }
}
