//! The long runs of the scenarios that live, and what each must show.

use super::finding::{Finding, Outcome, Target};
use super::measure::{Sampler, median};
use super::plot::{Plot, Series};
use super::populations::{
    REPRODUCTION_NUMBERS, cycles, ecosystem_counts, final_size, mixed_epidemic, piles_left, second_used_up,
};
use crate::Result;

const EPIDEMIC: (u32, u64) = (200_000, 120);
const SECONDS: u64 = 300;
const SEEDS: u64 = 10;
const ANT_SECONDS: u64 = 240;
pub(super) const EPIDEMIC_STEPS: u64 = REPRODUCTION_NUMBERS.len() as u64 * EPIDEMIC.1;
pub(super) const ECOSYSTEM_STEPS: u64 = SEEDS * SECONDS * 15;
pub(super) const ANT_STEPS: u64 = ANT_SECONDS * 30;

fn each_second(label: &'static str, values: &[f64], scale: f64) -> Series {
    Series::line(label, (1..).zip(values).map(|(second, value)| [f64::from(second), value / scale]))
}

pub(super) fn epidemic(sampler: &mut Sampler<'_>) -> Result<Outcome> {
    let (mut findings, mut measured) = (Vec::new(), Vec::new());
    for reproduction in REPRODUCTION_NUMBERS {
        let ([reached, sick], expected) =
            (mixed_epidemic(sampler, reproduction, 0.5, EPIDEMIC)?, final_size(reproduction));
        let target = Target::Near(expected, (30.0 * expected).floor() / 1000.0);
        findings.push(Finding::new(format!("share reached at R = {reproduction}"), reached, target));
        findings.push(Finding::new(format!("share still sick at R = {reproduction}"), sick, Target::Zero));
        measured.push([reproduction, reached]);
    }
    let equation = (0..=80).map(|step| f64::from(step) / 20.0).map(|number| [number, final_size(number)]);
    let series = vec![Series::line("final-size equation", equation), Series::dots("Driftwing", measured)];
    let title = "A well-mixed epidemic: the share that it reaches";
    Ok(Outcome { findings, plot: Some(Plot { title, x_label: "reproduction number", x_range: 0.0..4.0, series }) })
}

pub(super) fn ecosystem(sampler: &mut Sampler<'_>) -> Result<Outcome> {
    let runs = (1..=SEEDS).map(|seed| ecosystem_counts(sampler, seed, SECONDS)).collect::<Result<Vec<_>>>()?;
    let survived = runs.iter().filter(|run| run.iter().all(|counts| counts.last() > Some(&0.0))).count();
    let mut findings =
        vec![Finding::new("seeds of ten where both outlast five minutes", survived as f64, Target::Over(8.5))];
    let mut series = Vec::new();
    for (species, name) in ["sheep", "wolves"].into_iter().enumerate() {
        let typical = median(runs.iter().map(|run| cycles(&run[species]).into()));
        findings.push(Finding::new(format!("median cycles of the {name}"), typical, Target::Over(2.5)));
        series.push(each_second(name, &runs[0][species], runs[0][species].iter().copied().fold(1.0, f64::max)));
    }
    let title = "Ecosystem: each population as a share of its peak";
    Ok(Outcome { findings, plot: Some(Plot { title, x_label: "seconds", x_range: 0.0..SECONDS as f64, series }) })
}

pub(super) fn ants(sampler: &mut Sampler<'_>) -> Result<Outcome> {
    let piles = piles_left(sampler, ANT_SECONDS)?;
    let [near, middle, far] = [0, 1, 2].map(|pile| second_used_up(&piles[pile]));
    let findings = vec![
        Finding::new("seconds to use up the nearest pile", near, Target::Under(middle.min(far))),
        Finding::new("seconds to use up the last pile", middle.max(far), Target::Under(ANT_SECONDS as f64)),
    ];
    let series =
        ["near", "middle", "far"].into_iter().zip(&piles).map(|(name, left)| each_second(name, left, 1.0)).collect();
    let title = "Ants: the share that is left of each pile";
    Ok(Outcome { findings, plot: Some(Plot { title, x_label: "seconds", x_range: 0.0..ANT_SECONDS as f64, series }) })
}
