//! Finite-size scaling of Vicsek's model, as one sweep.

use super::finding::{Finding, Outcome, Target};
use super::measure::{Sampler, mean, variant};
use super::plot::{Plot, Series};
use super::reference::{REFERENCE, ScalingSize};
use crate::Result;
use crate::sweep::{Combinations, Plan, Row, Stat};

/// In degrees.
const NOISES: [f64; 7] = [120.0, 140.0, 160.0, 180.0, 200.0, 220.0, 240.0];
const SEEDS: u64 = 4;
const STEPS: u64 = 4000;
pub(super) const ALL_STEPS: u64 = (LABELS.len() * NOISES.len()) as u64 * SEEDS * STEPS;

/// For each size, the names of the float64 model's series and of the engine's.
const LABELS: [[&str; 2]; 3] =
    [["32, float64", "32 agents"], ["128, float64", "128 agents"], ["512, float64", "512 agents"]];

/// The susceptibility and the Binder cumulant of the polarization, over all samples of these runs.
fn fluctuations(runs: &[Row]) -> [f64; 2] {
    let [agents, first, second, fourth] = ["count", "polarization", "polarization_m2", "polarization_m4"]
        .map(|column| mean(runs.iter().filter_map(|row| row.get(column))));
    [agents * (second - first * first), 1.0 - fourth / (3.0 * second * second)]
}

pub(super) fn scaling(sampler: &mut Sampler<'_>) -> Result<Outcome> {
    let sizes = REFERENCE
        .scaling
        .each_ref()
        .map(|ScalingSize { side, .. }| [(2 * side * side).to_string(), format!("[{side}, {side}]")]);
    let plan = Plan::builder(variant("vicsek", &[("species.particles.speed", "0.5")])?, STEPS)
        .table(Combinations::new(["agents", "world.size"], sizes)?)
        .vary("species.particles.noise", NOISES);
    let rows = sampler.sweep(plan.seeds(SEEDS).burn_in(500).every(4).stats([Stat::M2, Stat::M4]))?;
    let results: Vec<[f64; 2]> = rows.chunks(SEEDS as usize).map(fluctuations).collect();

    let (mut findings, mut lines, mut dots) = (Vec::new(), Vec::new(), Vec::new());
    for ((size, [reference, name]), results) in REFERENCE.scaling.iter().zip(LABELS).zip(results.chunks(NOISES.len())) {
        let expected = size.highest_susceptibility;
        let peak = results.iter().map(|[susceptibility, _]| *susceptibility).fold(0.0, f64::max);
        let error = results.iter().zip(size.binder).map(|([_, binder], it)| (binder - it).abs()).fold(0.0, f64::max);
        let near = Target::Near(expected, (20.0 * expected).round() / 100.0);
        findings.push(Finding::new(format!("{name}: highest susceptibility"), peak, near));
        findings.push(Finding::new(format!("{name}: Binder cumulant's worst error"), error, Target::Under(0.04)));
        lines.push(Series::line(reference, NOISES.into_iter().zip(size.binder).map(Into::into)));
        dots.push(Series::dots(name, NOISES.into_iter().zip(results).map(|(noise, [_, binder])| [noise, *binder])));
    }
    let (title, series) = ("Vicsek: Binder cumulant for three sizes", lines.into_iter().chain(dots).collect());
    Ok(Outcome { findings, plot: Some(Plot { title, x_label: "noise (degrees)", x_range: 120.0..240.0, series }) })
}
