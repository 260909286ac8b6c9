//! The CSV tables of a run.

use std::io::{self, Write};

use crate::{Agent, Metrics, Scenario};

/// The columns that `measures` fills.
pub(crate) const MEASURES: [&str; 6] =
    ["count", "polarization", "angular_momentum", "mean_speed", "mean_neighbors", "caught"];

pub(crate) fn measures(metrics: &Metrics) -> [f64; 6] {
    let Metrics { count, polarization, angular_momentum, mean_speed, mean_neighbors, caught, .. } = *metrics;
    [count.into(), polarization, angular_momentum, mean_speed, mean_neighbors, caught as f64]
}

/// Text that a spreadsheet would run as a formula gets an apostrophe, as does text that starts with one, so
/// that a reader can always remove the first.
pub(crate) fn text_cell(text: &str) -> String {
    let guard = if text.starts_with(['=', '+', '-', '@', '\'', '\t', '\r']) { "'" } else { "" };
    format!("{guard}{text}")
}

/// Writes rows, quoting the cells that need it.
pub(crate) fn write_rows<Row>(out: &mut dyn Write, rows: impl IntoIterator<Item = Row>) -> io::Result<()>
where
    Row: IntoIterator<Item: AsRef<[u8]>>,
{
    let mut writer = csv::Writer::from_writer(out);
    rows.into_iter().try_for_each(|row| writer.write_record(row))?;
    writer.flush()
}

/// Writes the agents as a table that is also a spawn file.
pub(crate) fn write_state(out: &mut dyn Write, scenario: &Scenario, agents: &[Agent]) -> io::Result<()> {
    let world = &scenario.world;
    writeln!(out, "id,species,{}", if world.is_flat() { "x,y,vx,vy" } else { "x,y,z,vx,vy,vz" })?;
    let rows = agents.iter().map(|agent| {
        let floats = world.to_scenario(agent.position).into_iter().chain(world.to_scenario(agent.velocity));
        let labels = [agent.id.to_string(), text_cell(&scenario.species[agent.species].name)];
        // `Debug` gives the shortest text that reads back as the same bits.
        labels.into_iter().chain(floats.map(|float| format!("{float:?}")))
    });
    write_rows(out, rows)
}

pub(crate) fn write_metrics_header(out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "step,time,species,{}", MEASURES.join(","))
}

/// Writes one sample: a row for each species.
pub(crate) fn write_metrics(out: &mut dyn Write, scenario: &Scenario, sample: &[Metrics]) -> io::Result<()> {
    let rows = scenario.species.iter().zip(sample).map(|(species, metrics)| {
        let time = metrics.step as f64 / scenario.steps_per_second;
        let labels = [metrics.step.to_string(), time.to_string(), text_cell(&species.name)];
        labels.into_iter().chain(measures(metrics).map(|measure| measure.to_string()))
    });
    write_rows(out, rows)
}
