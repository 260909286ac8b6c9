//! How groups decide and remember. It uses only the public API, so that the behavior tests can share this file.

use super::measure::{Sampler, mean, variant};
use crate::Result;
use crate::sweep::{Combinations, Plan};

pub const LEADERS_STEPS: u64 = 600;

/// The mean accuracy of `leaders` with a fixed way, for each group's size and its number of informed birds.
pub fn accuracy(sampler: &Sampler<'_>, groups: &[[u32; 2]], seeds: u64) -> Result<Vec<f64>> {
    // The world is too wide for a group that splits to meet again.
    let scenario = variant(
        "leaders",
        &[("params.veer", "0"), ("world.size", "[300, 300]"), ("species.birds.spawn.center", "[-20, 0]")],
    )?;
    let rows = groups.iter().map(|&[size, informed]| [size.into(), informed.into(), 0.6 * f64::from(size).sqrt()]);
    let table = Combinations::new(["agents", "params.informed", "species.birds.spawn.radius"], rows)?;
    let rows = sampler.sweep(Plan::builder(scenario, LEADERS_STEPS).table(table).seeds(seeds).every(20))?;
    Ok(rows.chunks(seeds as usize).map(|runs| mean(runs.iter().filter_map(|row| row.get("accuracy")))).collect())
}

/// The steps in which the zone of orientation widens. It takes as many to narrow again.
pub const RAMP_STEPS: u64 = 3600;
pub const RADII: [f64; 2] = [1.5, 7.5];

/// The radius of orientation, the polarization and the angular momentum.
pub type RampPoint = [f64; 3];

/// One run of `couzin`, while its zone of orientation widens and then while it narrows.
pub fn ramp(sampler: &mut Sampler<'_>, seed: u64) -> Result<[Vec<RampPoint>; 2]> {
    let mut scenario = variant("couzin", &[("seed", &seed.to_string())])?;
    let ([narrow, wide], turn) = (RADII, RAMP_STEPS as f64 / scenario.steps_per_second);
    let keyframes = format!("{{ keyframes = {:?} }}", [[0.0, narrow], [turn, wide], [2.0 * turn, narrow]]);
    scenario.set("params.orientation", &keyframes)?;
    let points = sampler.sample(&scenario, (0..=2 * RAMP_STEPS).step_by(30), |runner| {
        let radius = wide - (wide - narrow) * (runner.simulation().time() / turn - 1.0).abs();
        runner.metrics().map(|metrics| [radius, metrics[0].polarization, metrics[0].angular_momentum])
    })?;
    let widest = points.len() / 2;
    Ok([points[..=widest].to_vec(), points[widest..].to_vec()])
}

/// The mean polarization and angular momentum at radii from 2.25 to 3, where a torus and a parallel group both last.
pub fn order_where_bistable(points: &[RampPoint]) -> [f64; 2] {
    [1, 2].map(|column| mean(points.iter().filter(|point| (2.25..=3.0).contains(&point[0])).map(|point| point[column])))
}
