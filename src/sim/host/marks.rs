//! Reads back all that drawing a creature takes, for files that show what a picture does.

use bytemuck::pod_collect_to_vec;
use glam::{Vec2, Vec3};

use super::read::{Agent, visible_velocity};
use super::simulation::Simulation;
use crate::gpu::Readback;
#[cfg(feature = "render")]
use crate::sim::state::actors;
use crate::sim::state::agents::{MARK_ACTIVE, is_alive};

// As in `common/agent.wgsl`, which hosts rely on.
const MARK_JUMPED: u32 = 0x200;
const MARK_TOP_TURN_RATE: f32 = 8.0;

/// An agent, with what its mark says of the last step.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(not(feature = "render"), expect(dead_code))]
pub(crate) struct MarkedAgent {
    pub agent: Agent,
    /// A unit vector, also at rest.
    pub heading: Vec3,
    /// Its heading when the last step began.
    pub last_heading: Vec3,
    /// Radians a second to its left.
    pub turn_rate: f32,
    /// Whether it wrapped, respawned or was placed in the last step.
    pub jumped: bool,
}

/// `mark_last_heading` of `common/agent.wgsl`.
fn last_heading(pose: u32) -> Vec3 {
    let square = Vec2::from([pose, pose >> 10].map(|bits| (bits & 1023) as f32 / 511.0 - 1.0));
    let y = 1.0 - square.abs().element_sum();
    let level = square - square.signum() * (-y).max(0.0);
    Vec3::new(level.x, y, level.y).normalize()
}

impl Simulation {
    /// Every agent, by id.
    pub(crate) fn read_marked_agents(&mut self, encoder: &mut wgpu::CommandEncoder) -> Readback<Vec<MarkedAgent>> {
        self.encode_id_order(encoder);
        let regions = self.run.state.agents.regions(0, self.agent_count());
        Readback::new(&self.kernels.device, encoder, &regions, |parts| {
            let [positions, velocities] = [parts[0], parts[1]].map(pod_collect_to_vec::<u8, Vec3>);
            let marked = |(id, [flags, pose]): (usize, [u32; 2])| MarkedAgent {
                agent: Agent {
                    id: id as u32,
                    species: (flags & 0xff) as usize,
                    active: flags & MARK_ACTIVE != 0,
                    alive: is_alive([flags, pose]),
                    position: positions[id],
                    velocity: visible_velocity(velocities[id]),
                },
                heading: velocities[id].as_dvec3().normalize_or(glam::DVec3::X).as_vec3(),
                last_heading: last_heading(pose),
                turn_rate: (pose as i32 >> 20) as f32 * (MARK_TOP_TURN_RATE / 2047.0),
                jumped: flags & MARK_JUMPED != 0,
            };
            pod_collect_to_vec(parts[2]).into_iter().enumerate().map(marked).collect()
        })
    }

    /// Every actor's whole record, in the scenario's order.
    #[cfg(feature = "render")]
    pub(crate) fn read_actor_records(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
    ) -> Readback<Vec<actors::ActorRecord>> {
        self.encode_changes(encoder);
        let bytes = self.run.model().actors.len() as u64 * actors::ACTOR_BYTES;
        let region = crate::gpu::Region::first(&self.run.state.actors.states, bytes);
        Readback::new(&self.kernels.device, encoder, &[region], |parts| pod_collect_to_vec(parts[0]))
    }
}
