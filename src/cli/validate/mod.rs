//! `driftwing validate`.

mod experiments;
mod measure;
mod plot;

use std::path::PathBuf;

use clap::ValueEnum;

use self::experiments::Experiment;
use self::measure::Lab;
use super::console;
use crate::export::{path_error, write_whole};
use crate::{Error, Gpu, Result};

#[derive(clap::Args)]
#[command(after_help = "\
It prints a Markdown table, and exits with status 1 if a result misses its target.

Examples:
  driftwing validate vicsek couzin
  driftwing validate --plots plots")]
pub(super) struct Args {
    /// The experiments to run; by default, all of them
    #[arg(ignore_case = true)]
    experiments: Vec<Experiment>,
    /// Write each experiment's plot into this folder, as SVG
    #[arg(long, value_name = "DIR")]
    plots: Option<PathBuf>,
    /// Use the adapter whose name holds this text; see `driftwing adapters`
    #[arg(long, value_name = "TEXT")]
    adapter: Option<String>,
}

impl Args {
    pub fn run(self) -> Result<()> {
        if let Some(folder) = self.plots.as_ref().filter(|folder| !folder.is_dir()) {
            std::fs::create_dir(folder).map_err(path_error(folder))?;
        }
        let gpu = self.adapter.as_deref().map_or_else(Gpu::new, Gpu::named)?;
        let adapter = gpu.adapter.get_info();
        console::note(format_args!("{} ({}, {})", adapter.name, adapter.backend, adapter.driver_info));

        let experiments = if self.experiments.is_empty() { Experiment::value_variants() } else { &self.experiments };
        let progress = console::progress(experiments.iter().map(|experiment| experiment.steps()).sum(), "steps");
        let watch = |steps| progress.inc(steps);
        let mut lab = Lab::new(gpu, &watch);
        let row = |[name, measure, result, target, verdict]: [&str; 5]| {
            let line = format!("| {name:<10} | {measure:<42} | {result:>7} | {target:<12} | {verdict:<6} |");
            progress.suspend(|| console::print(line))
        };
        row(["Experiment", "Measure", "Result", "Target", "Met"])?;
        row([10, 42, 7, 12, 6].map(|width| "-".repeat(width)).each_ref().map(String::as_str))?;
        let mut missed = 0;
        for experiment in experiments {
            let (name, outcome) = (experiment.name(), experiment.run(&mut lab)?);
            for (measure, value, target) in outcome.findings {
                let met = target.is_met_by(value);
                missed += usize::from(!met);
                row([&name, &measure, &format!("{value:.3}"), &target.to_string(), if met { "yes" } else { "NO" }])?;
            }
            if let (Some(folder), Some(plot)) = (&self.plots, outcome.plot) {
                write_whole(&folder.join(format!("{name}.svg")), |file| file.write_all(plot.to_svg().as_bytes()))?;
            }
        }
        match missed {
            0 => Ok(()),
            _ => Err(Error::Device(format!("{missed} of the results missed their targets on {}", adapter.name))),
        }
    }
}
