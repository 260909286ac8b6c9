//! Lays scent along the pointer's path.

use glam::Vec3;

use super::picking::{Ray, pick};
use crate::scenario::Emit;
use crate::{Result, Scenario, Simulation};

/// The pointer's scent is this many times as strong as the strongest source, so that creatures prefer it.
const STRENGTH: f64 = 2.0;
/// The most deposits that one frame's stroke is made of.
const MAX_DEPOSITS: usize = 32;

/// Joins each frame's stroke to the one before, so that the trail has no gaps however fast the pointer moves.
#[derive(Default)]
pub(super) struct ScentBrush {
    /// Where the stroke ended in the last frame.
    last_point: Option<Vec3>,
}

impl ScentBrush {
    /// Lays `seconds` worth of scent along the points that the rays pick. An empty list ends the stroke.
    pub fn stroke(&mut self, simulation: &mut Simulation, rays: &[Ray], seconds: f32) -> Result<()> {
        let scenario = simulation.scenario();
        let picked = rays.iter().map(|ray| pick(scenario, *ray));
        let points: Vec<_> = self.last_point.take().into_iter().chain(picked).collect();
        let Some((scent, rate, radius)) = emission(scenario).filter(|_| !rays.is_empty()) else { return Ok(()) };
        self.last_point = points.last().copied();
        let deposits = resample(&points, radius);
        let amount = rate * seconds / deposits.len() as f32;
        deposits.iter().try_for_each(|at| simulation.deposit(&scent, *at, amount, radius))
    }
}

/// The scent that the pointer lays, with its rate and radius. A scent that attracts a species is preferred.
fn emission(scenario: &Scenario) -> Option<(String, f32, f32)> {
    let params = &scenario.params;
    let rules = scenario.species.iter().flat_map(|species| species.enabled_rules());
    let followers = rules.filter_map(|rule| Some((rule.weight.value(params), rule.followed_scent(params)?)));
    let (followed, threshold) = followers.min_by_key(|(weight, _)| *weight <= Some(0.0)).map(|(_, it)| it).unzip();
    let scent = scenario.scents.iter().find(|scent| followed.is_none_or(|name| name == scent.name))?;

    let of_actors = scenario.actors.iter().flat_map(|actor| &actor.emit).filter(|emit| emit.scent == scent.name);
    let rate_of = |emit: &Emit| emit.rate.value(params).unwrap_or_default();
    let source = of_actors.max_by(|a, b| rate_of(a).total_cmp(&rate_of(b)));
    let radius = source.map_or(0.0, |emit| emit.radius.value(params)).max(2.0 * scent.cell.value(params));
    let rate = source.map(rate_of).unwrap_or_else(|| {
        // With no actor to match, the rate must exceed both the agents' own scent and their receptors' threshold.
        let area = (radius * std::f64::consts::TAU.sqrt()).powi(scenario.world.size.len() as i32);
        let crowd = scenario.species.iter().flat_map(|species| {
            species
                .emit
                .iter()
                .filter(|emit| emit.scent == scent.name)
                .map(|emit| rate_of(emit) * f64::from(scenario.count_of(species)))
        });
        let crowd_density = crowd.sum::<f64>() / scenario.world.size.iter().product::<f64>();
        area * 200.0 * threshold.unwrap_or_default().max(crowd_density).max(scent.fade.value(params) / 10.0).max(0.01)
    });
    Some((scent.name.clone(), (rate * STRENGTH) as f32, radius as f32))
}

/// Points along a line through `points`, about `spacing` apart and ending on the last one.
fn resample(points: &[Vec3], spacing: f32) -> Vec<Vec3> {
    let length: f32 = points.windows(2).map(|pair| pair[0].distance(pair[1])).sum();
    let spacing = spacing.max(length / MAX_DEPOSITS as f32);
    let mut samples = Vec::from_iter(points.last().copied());
    let mut ahead = spacing;
    for pair in points.windows(2).rev() {
        let length = pair[0].distance(pair[1]);
        while ahead < length {
            samples.push(pair[1].lerp(pair[0], ahead / length));
            ahead += spacing;
        }
        ahead -= length;
    }
    samples
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stroke_has_no_gaps_and_a_bounded_cost() {
        let corner = [Vec3::ZERO, Vec3::X * 3.0, Vec3::new(3.0, 0.0, 3.0)];
        let rounded: Vec<_> = resample(&corner, 2.0).into_iter().map(|at| (at * 1000.0).round() / 1000.0).collect();
        assert_eq!(rounded, [corner[2], Vec3::new(3.0, 0.0, 1.0), Vec3::X * 2.0]);
        assert!(resample(&[Vec3::ZERO, Vec3::X * 1e6], 1.0).len() <= MAX_DEPOSITS + 1);
    }
}
