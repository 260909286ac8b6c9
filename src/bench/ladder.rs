//! The stress suite: sweeps, the built-in scenarios, and every workload at ever more agents,
//! as far as the adapter and the time allow.

use std::time::{Duration, Instant};

use serde::Serialize;

use super::measure::{Row, measure, measure_drawing, measure_sweep};
use super::workloads::{Workload, vicsek_runs};
use crate::{Error, Gpu, Result, Runner, Scenario};

const RUNGS: [u32; 7] = [10_000, 30_000, 100_000, 300_000, 1_000_000, 3_000_000, 10_000_000];
/// The runs of `vicsek` in each sweep.
const SWEEPS: [u32; 2] = [256, 1024];
const FRAME_MILLISECONDS: f64 = 1000.0 / 60.0;
/// A row costs about this many of its steps: the census, the warm-up, the samples and the timed passes.
const STEPS_IN_A_ROW: f64 = 20.0;

#[derive(Debug, Default, Serialize)]
pub(crate) struct Ladder {
    pub rows: Vec<Row>,
    /// For each workload, the agents that hold 60 steps a second, read off between the rows.
    pub agents_at_60_steps_a_second: serde_json::Map<String, serde_json::Value>,
    /// Why each workload went no higher.
    pub stops: Vec<String>,
}

/// A row that the suite may measure.
enum Planned {
    Rung(Workload, u32),
    Sweep(u32),
    BuiltIn(&'static str),
}

impl Planned {
    /// Every workload's lowest rung comes first, and the higher ones last, so that a short budget is shared.
    fn all() -> Vec<Self> {
        let rung = |agents| Workload::ALL.map(|workload| Self::Rung(workload, agents));
        let mut all = Vec::from(rung(RUNGS[0]));
        all.extend(SWEEPS.map(Self::Sweep));
        all.extend(Scenario::built_in_names().map(Self::BuiltIn));
        all.extend(RUNGS[1..].iter().copied().flat_map(rung));
        all
    }

    fn name(&self) -> String {
        match self {
            Self::Rung(workload, _) => workload.name().to_owned(),
            Self::Sweep(runs) => format!("sweep of {runs}"),
            Self::BuiltIn(name) => (*name).to_owned(),
        }
    }

    fn measure(&self, gpu: &Gpu, steps: Option<u64>) -> Result<Row> {
        let name = &self.name();
        match *self {
            Self::Rung(Workload::Drawing, agents) => {
                measure_drawing(&Runner::new(gpu, &Workload::Drawing.scenario(agents)?)?, name, steps)
            }
            Self::Rung(workload, agents) => measure(Runner::new(gpu, &workload.scenario(agents)?)?, name, steps),
            Self::Sweep(runs) => measure_sweep(gpu, vicsek_runs(runs)?, name, steps),
            Self::BuiltIn(name) => measure(Runner::new(gpu, &Scenario::built_in(name)?)?, name, steps),
        }
    }
}

/// Measures the rows that fit in the time. `report` hears of each, and returns whether to go on.
pub(crate) fn climb(
    gpu: &Gpu,
    budget: Duration,
    steps: Option<u64>,
    mut report: impl FnMut(&Row) -> bool,
) -> Result<Ladder> {
    let (began, mut ladder, mut stopped) = (Instant::now(), Ladder::default(), Vec::new());
    for planned in Planned::all() {
        let name = planned.name();
        if stopped.contains(&name) {
            continue;
        }
        let (what, seconds) = match (&planned, ladder.rows.iter().rfind(|row| row.name == name)) {
            (Planned::Rung(..), None) => (String::new(), f64::NEG_INFINITY),
            (Planned::Rung(_, agents), Some(below)) => {
                let both = below.ms_per_step + below.textbook_ms_per_step.unwrap_or_default();
                let step = both / 1e3 * f64::from(*agents) / f64::from(below.agents);
                (format!("{agents} agents"), step * (STEPS_IN_A_ROW + 1.5 * steps.unwrap_or(0) as f64))
            }
            _ => ("it".to_owned(), 0.0),
        };
        let fits = began.elapsed().as_secs_f64() + seconds <= budget.as_secs_f64();
        let why = match fits.then(|| planned.measure(gpu, steps)) {
            None => format!("{what} would not fit in the time"),
            Some(Err(Error::TooLarge(why))) => why,
            Some(row) => {
                ladder.rows.push(row?);
                if ladder.rows.last().is_some_and(&mut report) {
                    continue;
                }
                break;
            }
        };
        ladder.stops.push(format!("{name}: {why}"));
        stopped.push(name);
    }
    let place = |row: &Row| Workload::ALL.iter().position(|workload| workload.name() == row.name);
    ladder.rows.sort_by_key(|row| place(row).unwrap_or(usize::MAX));
    for rows in ladder.rows.chunk_by(|a, b| a.name == b.name).filter(|rows| place(&rows[0]).is_some()) {
        let points: Vec<_> = rows.iter().map(|row| (f64::from(row.agents), row.ms_per_step)).collect();
        ladder.agents_at_60_steps_a_second.insert(rows[0].name.clone(), agents_within_a_frame(&points).into());
    }
    Ok(ladder)
}

/// Interpolates between (agents, milliseconds), and never beyond them.
fn agents_within_a_frame(points: &[(f64, f64)]) -> Option<u64> {
    let last_within = points.iter().rposition(|&(_, ms)| ms <= FRAME_MILLISECONDS)?;
    let (agents, ms) = points[last_within];
    let more =
        points.get(last_within + 1).map(|(next, next_ms)| (next - agents) * (FRAME_MILLISECONDS - ms) / (next_ms - ms));
    Some((agents + more.unwrap_or(0.0)) as u64 / 100 * 100)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_largest_flock_lies_between_the_rows_around_a_frame() {
        // 1 ms for each 1,000 agents passes 16.67 ms at 16,667.
        assert_eq!(agents_within_a_frame(&[(1e4, 10.0), (3e4, 30.0), (1e5, 100.0)]), Some(16_600));
        assert_eq!(agents_within_a_frame(&[(1e4, 1.0), (3e4, 3.0)]), Some(30_000));
        assert_eq!(agents_within_a_frame(&[(1e4, 20.0)]), None);
    }
}
