//! The stress suite: every workload at ever more agents, as far as the adapter and the time allow.

use std::time::{Duration, Instant};

use serde::Serialize;

use super::measure::{Row, measure, measure_drawing};
use super::workloads::Workload;
use crate::{Error, Gpu, Result, Runner};

const RUNGS: [u32; 7] = [10_000, 30_000, 100_000, 300_000, 1_000_000, 3_000_000, 10_000_000];
const FRAME_MILLISECONDS: f64 = 1000.0 / 60.0;
/// A row costs about this many of its steps: the census, the warm-up, the samples and the timed passes.
const STEPS_IN_A_ROW: f64 = 6.0;

#[derive(Debug, Default, Serialize)]
pub(crate) struct Ladder {
    pub rows: Vec<Row>,
    /// For each workload, the agents that hold 60 steps a second, read off between the rows.
    pub agents_at_60_steps_a_second: serde_json::Map<String, serde_json::Value>,
    /// Why each workload went no higher.
    pub stops: Vec<String>,
}

/// Climbs all workloads rung by rung, so that a short budget is shared between them.
pub(crate) fn climb(
    gpu: &Gpu,
    budget: Duration,
    steps: Option<u64>,
    mut report: impl FnMut(&Row) -> bool,
) -> Result<Ladder> {
    let began = Instant::now();
    let mut ladder = Ladder::default();
    let mut climbing = Workload::ALL.to_vec();
    'rungs: for agents in RUNGS {
        for workload in std::mem::take(&mut climbing) {
            let name = workload.name();
            let below = ladder.rows.iter().rfind(|row| row.name == name);
            let step = below.map_or(0.0, |row| row.ms_per_step / 1e3 * f64::from(agents) / f64::from(row.agents));
            if below.is_some()
                && began.elapsed().as_secs_f64() + step * (STEPS_IN_A_ROW + steps.unwrap_or(0) as f64)
                    > budget.as_secs_f64()
            {
                ladder.stops.push(format!("{name}: {agents} agents would not fit in the time"));
                continue;
            }
            let row = Runner::new(gpu, &workload.scenario(agents)?).and_then(|mut runner| match workload {
                Workload::Drawing => measure_drawing(&runner, name, steps),
                _ => measure(&mut runner, name, steps),
            });
            match row {
                Err(Error::TooLarge(why)) => ladder.stops.push(format!("{name}: {why}")),
                row => {
                    ladder.rows.push(row?);
                    climbing.push(workload);
                    if !ladder.rows.last().is_some_and(&mut report) {
                        break 'rungs;
                    }
                }
            }
        }
    }
    ladder.rows.sort_by_key(|row| Workload::ALL.iter().position(|workload| workload.name() == row.name));
    for rows in ladder.rows.chunk_by(|a, b| a.name == b.name) {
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
