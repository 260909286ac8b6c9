//! The user's hand in the world: the controlled actor, and scent laid with the pointer.

use glam::Vec3;

use crate::scenario::{Actor, World};
use crate::{Result, Scenario, Simulation};

/// How much stronger than the strongest source the pointer's scent is, so that it wins creatures over.
const STRENGTH: f64 = 2.0;
/// The most deposits that one frame's stroke is made of.
const DABS: usize = 32;

/// A ray's origin and unit direction.
pub(super) type Ray = (Vec3, Vec3);

/// How the user holds the scenario's first controlled actor.
#[derive(Default)]
pub(super) struct Player {
    /// The movement keys steer the actor and not the camera.
    pub has_keys: bool,
    pub removed: bool,
    steering: Vec3,
    /// Where the stroke of scent ended in the last frame.
    brush: Option<Vec3>,
}

pub(super) fn actor(scenario: &Scenario) -> Option<&Actor> {
    scenario.actors.iter().find(|actor| actor.controlled)
}

fn actor_name(simulation: &Simulation) -> Option<String> {
    actor(simulation.scenario()).map(|actor| actor.name.clone())
}

impl Player {
    pub fn hand_over(&mut self, simulation: &mut Simulation) -> Result<()> {
        self.has_keys = !self.has_keys;
        self.release(simulation)
    }

    /// Adds or removes every controlled actor.
    pub fn toggle(&mut self, simulation: &mut Simulation) -> Result<()> {
        self.removed = !self.removed;
        self.restore(simulation)
    }

    /// Tells a simulation that has started afresh how things stand.
    pub fn restore(&mut self, simulation: &mut Simulation) -> Result<()> {
        let controlled = simulation.scenario().actors.iter().filter(|actor| actor.controlled);
        let names: Vec<_> = controlled.map(|actor| actor.name.clone()).collect();
        self.has_keys &= !names.is_empty();
        names.iter().try_for_each(|name| simulation.set_actor_active(name, !self.removed))?;
        self.release(simulation)
    }

    /// Lets the actor chase or follow its path again, unless the keys have it.
    pub fn release(&mut self, simulation: &mut Simulation) -> Result<()> {
        match actor_name(simulation) {
            Some(name) if self.has_keys => simulation.steer_actor(&name, self.steering),
            Some(name) => simulation.release_actor(&name),
            None => Ok(()),
        }
    }

    pub fn steer(&mut self, simulation: &mut Simulation, direction: Vec3) -> Result<()> {
        if std::mem::replace(&mut self.steering, direction) == direction { Ok(()) } else { self.release(simulation) }
    }

    /// Sends the actor to where the ray points. One that has no speed to get there with is put there.
    pub fn lead(&self, simulation: &mut Simulation, ray: Ray) -> Result<()> {
        let scenario = simulation.scenario();
        let Some(Actor { name, speed, .. }) = actor(scenario).cloned() else { return Ok(()) };
        let target = aim(&scenario.world, walkers_only(scenario), ray);
        if speed > 0.0 { simulation.guide_actor(&name, target) } else { simulation.move_actor(&name, target) }
    }

    /// Lays `seconds` worth of scent along the rays, without gaps however fast the pointer moves.
    pub fn lay_scent(&mut self, simulation: &mut Simulation, rays: &[Ray], seconds: f32) -> Result<()> {
        let scenario = simulation.scenario();
        let aimed = rays.iter().map(|ray| aim(&scenario.world, walkers_only(scenario), *ray));
        let points: Vec<_> = self.brush.take().into_iter().chain(aimed).collect();
        let Some((scent, rate, radius)) = brush(scenario).filter(|_| !rays.is_empty()) else { return Ok(()) };
        self.brush = points.last().copied();
        let dabs = dabs(&points, radius);
        dabs.iter().try_for_each(|at| simulation.deposit(&scent, *at, rate * seconds / dabs.len() as f32, radius))
    }
}

fn walkers_only(scenario: &Scenario) -> bool {
    scenario.species.iter().all(|species| species.ground)
}

/// The point of the world that a ray picks: on the ground, or else midway through the box.
fn aim(world: &World, on_ground: bool, (origin, direction): Ray) -> Vec3 {
    let (low, high) = world.bounds();
    let (to_low, to_high) = ((low - origin) / direction, (high - origin) / direction);
    let (enter, leave) = (to_low.min(to_high).max_element().max(0.0), to_low.max(to_high).min_element());
    let on_ground = on_ground || world.is_flat();
    let distance = match on_ground {
        true if direction.y < 0.0 => to_low.y,
        true => origin.length() + low.distance(high),
        false if enter <= leave => enter.midpoint(leave),
        false => (low.midpoint(high) - origin).dot(direction).max(0.0),
    };
    (origin + direction * distance).clamp(low, if on_ground { high.with_y(0.0) } else { high })
}

/// The scent that the pointer lays, with its rate and radius: one that attracts, if there is one.
fn brush(scenario: &Scenario) -> Option<(String, f32, f32)> {
    let rules =
        || scenario.species.iter().flat_map(|species| &species.rules).filter(|rule| rule.kind == "follow_scent");
    let follower = rules().find(|rule| rule.weight.resolve(&scenario.params) > 0.0).or_else(|| rules().next());
    let followed = follower.and_then(|rule| rule.text("scent"));
    let scent = scenario.scents.iter().find(|scent| followed.is_none_or(|name| name == scent.name))?;

    let of_actors = scenario.actors.iter().flat_map(|actor| &actor.emit).filter(|emit| emit.scent == scent.name);
    let source = of_actors.max_by(|a, b| a.rate.total_cmp(&b.rate));
    let radius = source.map_or(0.0, |emit| emit.radius).max(2.0 * scent.cell);
    let rate = source.map(|emit| emit.rate).unwrap_or_else(|| {
        // With no actor to match, outweigh the crowd's own scent and what its receptors need.
        let area = (radius * std::f64::consts::TAU.sqrt()).powi(scenario.world.size.len() as i32);
        let threshold = follower.and_then(|rule| rule.number("threshold", &scenario.params)).unwrap_or_default();
        let crowd = scenario.species.iter().flat_map(|species| {
            species.emit.iter().filter(|emit| emit.scent == scent.name).map(|emit| emit.rate * f64::from(species.count))
        });
        let crowd_density = crowd.sum::<f64>() / scenario.world.size.iter().product::<f64>();
        area * 200.0 * threshold.max(crowd_density).max(scent.fade / 10.0).max(0.01)
    });
    Some((scent.name.clone(), (rate * STRENGTH) as f32, radius as f32))
}

/// Points along a line through `points`, about `spacing` apart and ending on the last one.
fn dabs(points: &[Vec3], spacing: f32) -> Vec<Vec3> {
    let length: f32 = points.windows(2).map(|pair| pair[0].distance(pair[1])).sum();
    let spacing = spacing.max(length / DABS as f32);
    let mut dabs = Vec::from_iter(points.last().copied());
    let mut ahead = spacing;
    for pair in points.windows(2).rev() {
        let length = pair[0].distance(pair[1]);
        while ahead < length {
            dabs.push(pair[1].lerp(pair[0], ahead / length));
            ahead += spacing;
        }
        ahead -= length;
    }
    dabs
}

#[cfg(test)]
mod tests {
    use super::*;

    fn world(size: &str) -> World {
        Scenario::from_toml(&format!(
            "[world]\nsize = {size}\nboundary = 'wrap'\n[[species]]\nname = 'a'\ncount = 1\nspeed = 1"
        ))
        .unwrap()
        .world
    }

    #[test]
    fn the_pointer_picks_the_ground_or_the_middle_of_the_box() {
        let down = (Vec3::new(0.0, 40.0, 40.0), Vec3::new(0.0, -0.8, -0.6));
        assert!(aim(&world("[100, 100]"), false, down).abs_diff_eq(Vec3::new(0.0, 0.0, 10.0), 1e-4));
        assert!(aim(&world("[100, 60, 100]"), true, down).abs_diff_eq(Vec3::new(0.0, 0.0, 10.0), 1e-4));
        let level = (Vec3::new(10.0, 20.0, 300.0), Vec3::NEG_Z);
        assert_eq!(aim(&world("[100, 60, 100]"), false, level), Vec3::new(10.0, 20.0, 0.0));
    }

    #[test]
    fn a_pointer_that_misses_the_world_picks_its_edge() {
        let high = (Vec3::new(10.0, 500.0, 300.0), Vec3::NEG_Z);
        assert_eq!(aim(&world("[100, 60, 100]"), false, high), Vec3::new(10.0, 60.0, 0.0));
        assert_eq!(aim(&world("[100, 100]"), false, high), Vec3::new(10.0, 0.0, -50.0));
    }

    #[test]
    fn a_stroke_has_no_gaps_and_a_bounded_cost() {
        let corner = [Vec3::ZERO, Vec3::X * 3.0, Vec3::new(3.0, 0.0, 3.0)];
        let rounded: Vec<_> = dabs(&corner, 2.0).into_iter().map(|at| (at * 1000.0).round() / 1000.0).collect();
        assert_eq!(rounded, [corner[2], Vec3::new(3.0, 0.0, 1.0), Vec3::X * 2.0]);
        assert!(dabs(&[Vec3::ZERO, Vec3::X * 1e6], 1.0).len() <= DABS + 1);
    }
}
