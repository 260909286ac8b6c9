//! The long runs, and what each must show.

use std::fmt;

use super::measure::{Flock, Lab, least, mean, median, variant};
use super::plot::{Plot, Series};
use crate::{Result, Scenario};

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(super) enum Experiment {
    Vicsek,
    Couzin,
    Flies,
    Wolves,
    March,
    Desert,
}

pub(super) struct Outcome {
    /// What was measured, its value and its target.
    pub findings: Vec<(String, f64, Target)>,
    pub plot: Option<Plot>,
}

#[derive(Clone, Copy)]
pub(super) enum Target {
    Over(f64),
    Under(f64),
    /// The first, give or take the second.
    Near(f64, f64),
    Zero,
}

impl Target {
    pub fn is_met_by(self, value: f64) -> bool {
        match self {
            Self::Over(bound) => value > bound,
            Self::Under(bound) => value < bound,
            Self::Near(center, tolerance) => (value - center).abs() <= tolerance,
            Self::Zero => value == 0.0,
        }
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Over(bound) => write!(f, "over {bound}"),
            Self::Under(bound) => write!(f, "under {bound}"),
            Self::Near(center, tolerance) => write!(f, "{center:.3} ± {tolerance}"),
            Self::Zero => f.write_str("0"),
        }
    }
}

impl Experiment {
    pub fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }

    /// The steps of all its runs.
    pub fn steps(self) -> u64 {
        match self {
            Self::Vicsek => 6 * 7000,
            Self::Couzin => 15 * 2000,
            Self::Flies => 3 * 1800,
            Self::Wolves => 2 * 3600,
            Self::March => 7200,
            Self::Desert => 3600,
        }
    }

    pub fn run(self, lab: &mut Lab<'_>) -> Result<Outcome> {
        match self {
            Self::Vicsek => vicsek(lab),
            Self::Couzin => couzin(lab),
            Self::Flies => flies(lab),
            Self::Wolves => wolves(lab),
            Self::March => march(lab),
            Self::Desert => desert(lab),
        }
    }
}

fn vicsek(lab: &mut Lab<'_>) -> Result<Outcome> {
    // Noise in radians, and the polarization of a float64 model.
    const REFERENCE: [[f64; 2]; 6] =
        [[0.5, 0.986], [1.0, 0.944], [2.0, 0.784], [3.0, 0.540], [4.0, 0.211], [5.0, 0.061]];
    let (mut findings, mut measured) = (Vec::new(), Vec::new());
    for [noise, expected] in REFERENCE {
        let scenario = variant("vicsek", &[("species.particles.noise", &noise.to_degrees().to_string())])?;
        let [polarization, _] = lab.order(&scenario, (2010..=7000).step_by(10))?;
        findings.push((format!("polarization at a noise of {noise} rad"), polarization, Target::Near(expected, 0.03)));
        measured.push([noise, polarization]);
    }
    let series = vec![Series::line("float64 reference", REFERENCE), Series::dots("Driftwing", measured)];
    let plot = Plot { title: "Vicsek: polarization against noise", x_label: "noise (radians)", x_max: 5.0, series };
    Ok(Outcome { findings, plot: Some(plot) })
}

fn couzin(lab: &mut Lab<'_>) -> Result<Outcome> {
    let states = [
        ("swarm (1, 15)", ["1", "15"], &[Target::Under(0.35), Target::Under(0.35)][..]),
        ("torus (2, 16)", ["2", "16"], &[Target::Under(0.35), Target::Over(0.65)]),
        ("parallel (11, 25)", ["11", "25"], &[Target::Over(0.95)]),
    ];
    let (mut findings, mut series) = (Vec::new(), Vec::new());
    for (state, [orientation, attraction], targets) in states {
        let mut scenario =
            variant("couzin", &[("params.attraction", attraction), ("params.orientation", orientation)])?;
        let runs = (1..=5).map(|seed| {
            scenario.seed = seed;
            lab.order(&scenario, (1000..=2000).step_by(10))
        });
        let runs = runs.collect::<Result<Vec<_>>>()?;
        for (index, (measure, &target)) in ["polarization", "angular momentum"].into_iter().zip(targets).enumerate() {
            findings.push((format!("{state}: {measure}"), median(runs.iter().map(|run| run[index])), target));
        }
        series.push(Series::dots(state, runs));
    }
    let plot = Plot { title: "Couzin: angular momentum of five seeds", x_label: "polarization", x_max: 1.0, series };
    Ok(Outcome { findings, plot: Some(plot) })
}

/// Values that are `interval` seconds apart, from time 0.
fn over_time(label: &'static str, interval: f64, values: &[f64]) -> Series {
    Series::line(label, values.iter().enumerate().map(|(index, &value)| [index as f64 * interval, value]))
}

fn flies(lab: &mut Lab<'_>) -> Result<Outcome> {
    let mut near = |name, sets| lab.share_near_actor(&variant(name, sets)?, (0..=1800).step_by(10), 60.0);
    let (tracking, classic) = (near("flies", &[])?, near("flies-classic", &[])?);
    let blind = near("flies", &[("species.flies.rule.follow_scent", "none")])?;
    let settled = |shares: &[f64]| mean(shares[60..].iter().copied());
    let findings = vec![
        ("share within 60 of the player".into(), settled(&tracking), Target::Over(0.9)),
        ("the same with no scent rule".into(), settled(&blind), Target::Under(0.1)),
        ("the same in `flies-classic`".into(), settled(&classic), Target::Under(0.5)),
    ];
    let series = [("flies", tracking), ("flies-classic", classic), ("no scent rule", blind)];
    let series = series.map(|(label, shares)| over_time(label, 1.0 / 6.0, &shares)).into();
    let plot = Plot { title: "Share of flies within 60 units of the player", x_label: "seconds", x_max: 30.0, series };
    Ok(Outcome { findings, plot: Some(plot) })
}

fn wolves(lab: &mut Lab<'_>) -> Result<Outcome> {
    let mut arrived = |sets| lab.share_arrived(&variant("wolves", sets)?, (0..=3600).step_by(10), 15.0);
    let (tracking, blind) = (arrived(&[])?, arrived(&[("actor.player.emit", "none")])?);
    let findings = vec![
        ("share that comes within 15 of the player".into(), tracking[360], Target::Over(0.8)),
        ("the same with no scent".into(), blind[360], Target::Under(0.1)),
    ];
    let series = vec![over_time("with scent", 1.0 / 6.0, &tracking), over_time("no scent", 1.0 / 6.0, &blind)];
    let plot = Plot { title: "Share of wolves that have reached the player", x_label: "seconds", x_max: 60.0, series };
    Ok(Outcome { findings, plot: Some(plot) })
}

fn march(lab: &mut Lab<'_>) -> Result<Outcome> {
    let scenario = Scenario::built_in("march")?;
    let [on_path, progress] = lab.column(&scenario, (600..=7200).step_by(300), scenario.params["width"], 30.0)?;
    let findings = vec![
        ("share within the path's radius".into(), on_path, Target::Over(0.9)),
        ("least distance that anyone gains in 5 s".into(), progress, Target::Over(20.0)),
    ];
    Ok(Outcome { findings, plot: None })
}

fn desert(lab: &mut Lab<'_>) -> Result<Outcome> {
    let scenario = Scenario::built_in("desert")?;
    let second = scenario.steps_per_second as u64;
    let flocks = lab.flock(&scenario, (0..=120 * second).step_by(3 * second as usize))?;
    let late = |of: fn(&Flock) -> f64| flocks.iter().filter(|flock| flock.time > 59.0).map(of);
    let findings = vec![
        ("mean cosine with the nearest four".into(), mean(late(|f| f.local_alignment)), Target::Over(0.8)),
        ("mean polarization".into(), mean(late(|f| f.polarization)), Target::Under(0.6)),
        ("lowest median height, over the world's".into(), least(late(|f| f.median_height)), Target::Over(0.2)),
        ("speed of the slowest bird".into(), least(late(|f| f.slowest)), Target::Over(1.0)),
        ("agent-steps over budget".into(), late(|f| f.over_budget as f64).fold(0.0, f64::max), Target::Zero),
    ];
    let line = |label, of: fn(&Flock) -> f64| Series::line(label, flocks.iter().map(|f| [f.time, of(f).max(0.0)]));
    let series = vec![
        line("local alignment", |f| f.local_alignment),
        line("polarization", |f| f.polarization),
        line("median height", |f| f.median_height),
    ];
    let plot = Plot { title: "Desert: local order without global order", x_label: "seconds", x_max: 120.0, series };
    Ok(Outcome { findings, plot: Some(plot) })
}
