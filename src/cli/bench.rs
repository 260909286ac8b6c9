//! `driftwing bench`.

use std::time::{Duration, Instant};

use serde_json::json;

use super::options::ScenarioOptions;
use super::values::{positive, within};
use super::{console, interrupt};
use crate::bench::{self, Ladder, Ratio, Row};
use crate::gpu::Work;
use crate::{Error, Gpu, Result, Runner};

const EXAMPLES: &str = "\
Examples:
  driftwing bench                    what this machine can do, in about two minutes
  driftwing bench hunt --agents 1e5  one scenario
  driftwing bench --ratios           the engine against its baselines
  driftwing bench --json > gpu.json";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// A file or a built-in name; without one, the stress suite
    scenario: Option<String>,
    /// Steps to time in each row, after the warm-up
    #[arg(long, value_name = "N", value_parser = positive, allow_negative_numbers = true)]
    steps: Option<u64>,
    /// The time that the suite may take
    #[arg(long, value_name = "S", default_value_t = 120.0, value_parser = within(0.0, 86_400.0))]
    seconds: f64,
    /// Measure ratios to baselines instead; only those whose names hold TEXT, if given
    #[arg(long, value_name = "TEXT", num_args = 0..=1, default_missing_value = "", conflicts_with_all = ["scenario", "steps"])]
    ratios: Option<String>,
    /// Time the textbook GPU step on the scenario, instead of the engine
    #[arg(long, requires = "scenario")]
    textbook: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    options: ScenarioOptions,
}

impl Args {
    pub fn run(self) -> Result<()> {
        let scenario = self.scenario.as_deref().map(|name| self.options.load(name)).transpose()?;
        if scenario.is_none()
            && (self.options.seed.is_some() || self.options.agents.is_some() || !self.options.sets.is_empty())
        {
            return Err(Error::input("--seed, --agents and --set change a scenario, so name one"));
        }
        let gpu = self.options.gpu()?;
        let (results, text) = match (scenario, &self.scenario, &self.ratios) {
            (Some(scenario), Some(name), _) => {
                let row = if self.textbook {
                    bench::measure_textbook(&gpu, &scenario, name, self.steps)?
                } else {
                    bench::measure(Runner::new(&gpu, &scenario)?, name, self.steps)?
                };
                (json!(row), table(&[row]))
            }
            (_, _, Some(wanted)) => {
                let bar = console::progress(bench::RATIOS, "ratios");
                let ratios = bench::ratios(&gpu, wanted, |_| bar.inc(1))?;
                (json!({ "ratios": ratios }), ratios.iter().map(ratio_line).collect())
            }
            _ => {
                let ladder = self.climb(&gpu)?;
                (json!(ladder), table(&ladder.rows) + &summary(&ladder))
            }
        };

        let info = gpu.adapter.get_info();
        let driver = format!("{} {}", info.driver, info.driver_info).trim().to_owned();
        if !self.json {
            return console::print(format_args!("{} ({}, {driver})\n\n{}", info.name, info.backend, text.trim_end()));
        }
        let mut report = json!({ "adapter": info.name, "backend": info.backend.to_str(), "driver": driver });
        for (key, value) in results.as_object().into_iter().flatten() {
            report[key] = value.clone();
        }
        console::print(format_args!("{report:#}"))
    }

    fn climb(&self, gpu: &Gpu) -> Result<Ladder> {
        interrupt::catch();
        let (began, bar) = (Instant::now(), console::progress(self.seconds as u64, "seconds"));
        bench::climb(gpu, Duration::from_secs_f64(self.seconds), self.steps, |row| {
            bar.set_position(began.elapsed().as_secs());
            bar.set_message(format!("{}, {} agents", row.name, row.agents));
            !interrupt::requested()
        })
    }
}

fn table(rows: &[Row]) -> String {
    let width = rows.iter().map(|row| row.name.chars().count()).max().unwrap_or_default();
    let header = [
        "agents",
        "median ms",
        "best ms",
        "textbook",
        "agent-steps/s",
        "neighbors",
        "candidates",
        "MiB",
        "over budget",
        "dispatches",
        "passes",
        "copies",
        "clears",
    ];
    let line = |name: &str, cells: [&str; 13], times: &str| {
        let columns = cells.iter().zip(header).map(|(cell, title)| format!(" {cell:>0$}", title.len().max(9)));
        format!("{name:width$}{}  {times}\n", columns.collect::<String>())
    };
    let mut table = line("", header, "ms by stage");
    for row in rows {
        let figure = |number: Option<f64>| number.map_or("-".to_owned(), |number| format!("{number:.1}"));
        let bytes = row.memory_bytes.map(|bytes| bytes + row.scent_bytes.unwrap_or_default());
        let passes = row.passes.iter().map(|(name, ms)| format!("{name} {:.2}", ms.as_f64().unwrap_or_default()));
        let count = |of: fn(Work) -> u32| row.work.map_or("-".to_owned(), |work| of(work).to_string());
        let cells = [
            row.agents.to_string(),
            format!("{:.3}", row.ms_per_step),
            format!("{:.3}", row.best_ms_per_step),
            row.textbook_ms_per_step.map_or("-".to_owned(), |ms| format!("{ms:.3}")),
            format!("{:.2} M", row.agent_steps_per_second / 1e6),
            figure(row.neighbors),
            figure(row.candidates),
            figure(bytes.map(|bytes| bytes as f64 / f64::from(1 << 20))),
            row.over_budget.to_string(),
            count(|work| work.dispatches),
            count(|work| work.compute_passes),
            count(|work| work.copies),
            count(|work| work.clears),
        ];
        table += &line(&row.name, cells.each_ref().map(String::as_str), &passes.collect::<Vec<_>>().join(", "));
    }
    table
}

fn summary(ladder: &Ladder) -> String {
    let mut text = "\nThe largest flock that holds 60 steps a second:\n".to_owned();
    for (name, agents) in &ladder.agents_at_60_steps_a_second {
        text +=
            &format!("  {name}: {}\n", agents.as_u64().map_or("under 10000".to_owned(), |agents| agents.to_string()));
    }
    ladder.stops.iter().fold(text + "\n", |text, stop| text + "Stopped at " + stop + "\n")
}

fn ratio_line(ratio: &Ratio) -> String {
    let Ratio { name, ratio, of: [first, second], unit, over_budget } = ratio;
    format!("{name:46} {ratio:6.2}  ({first:.1} / {second:.1} {unit}; {over_budget} over budget)\n")
}
