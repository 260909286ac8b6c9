//! `driftwing run`.

mod outputs;

use serde_json::json;

use super::digest::Digest;
use super::drive::Driver;
use super::options::{self, StartOptions};
use super::{console, interrupt};
use crate::{Agent, Error, Result};
use outputs::{OutputOptions, Outputs};

#[derive(clap::Args)]
#[command(after_help = "\
Ctrl-C stops at the next step and writes every output up to it.

Examples:
  driftwing run vicsek --steps 2000 --metrics order.csv --every 10
  driftwing run flies --steps 600 --state flies.csv --field trail=trail.npy --json
  driftwing run desert --steps 100000 --save long.ckpt --save-every 5000
  driftwing run --resume long.ckpt --steps 240 --ply points --every 2")]
pub(super) struct Args {
    /// How many more steps to simulate
    #[arg(long, value_name = "N", value_parser = options::whole::<u64>, allow_negative_numbers = true)]
    steps: u64,
    /// Print the summary as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    start: StartOptions,
    #[command(flatten)]
    outputs: OutputOptions,
}

impl Args {
    pub fn run(self) -> Result<()> {
        if self.start.scenario.is_none() && self.start.resume.is_none() {
            return Err(Error::input("run needs a SCENARIO, or --resume with a checkpoint"));
        }
        interrupt::catch();
        let start = self.start.load()?;
        let (first, last) = (start.step(), start.step() + self.steps);
        let outputs = self.outputs.open(&self.start, &start.scenario, first..=last)?;
        let gpu = self.start.options.gpu()?;
        let mut driver = Driver::new(start.runner(&gpu)?, console::progress(self.steps, "steps"));
        let agents = simulate(&mut driver, outputs, last)?;

        let (step, hash, adapter) = (driver.step(), hash(&agents), gpu.adapter.get_info());
        let ms_per_step = driver.ms_per_step();
        let over_budget = driver.over_budget()?;
        if step < last {
            console::note(format_args!("Interrupted at step {step}; the outputs end there"));
        }
        if self.json {
            console::print(json!({
                "step": step,
                "agents": agents.len(),
                "hash": hash,
                "adapter": adapter.name,
                "backend": adapter.backend.to_str(),
                "ms_per_step": ms_per_step,
                "over_budget": over_budget,
            }))
        } else {
            console::print(format_args!(
                "step {step}, {} agents, hash {hash}, {ms_per_step:.3} ms a step on {} ({})",
                agents.len(),
                adapter.name,
                adapter.backend
            ))
        }
    }
}

/// Runs to the last step or to Ctrl-C, writes the outputs and gives the agents as they end.
fn simulate(driver: &mut Driver, mut outputs: Outputs, last: u64) -> Result<Vec<Agent>> {
    outputs.sample(&mut driver.runner)?;
    while driver.step() < last && driver.reach(outputs.next_stop(driver.step()).min(last))? {
        outputs.sample(&mut driver.runner)?;
        if driver.step() < last {
            outputs.save_if_due(&mut driver.runner)?;
        }
    }
    driver.progress.finish_and_clear();
    let agents = driver.runner.agents()?;
    outputs.finish(&mut driver.runner, &agents)?;
    Ok(agents)
}

/// Names the bits of every agent's position and velocity.
fn hash(agents: &[Agent]) -> String {
    let mut digest = Digest::new();
    for agent in agents {
        for float in [agent.position.to_array(), agent.velocity.to_array()].as_flattened() {
            digest.add(&float.to_le_bytes());
        }
    }
    digest.to_string()
}

#[cfg(test)]
mod tests {
    use std::fs;

    use clap::Parser;

    use super::*;
    use crate::cli::{Cli, Command};

    #[test]
    fn a_lost_device_is_an_error_and_keeps_the_older_files() {
        let folder = tempfile::tempdir().unwrap();
        let older = ["metrics", "state", "save"].map(|name| (format!("--{name}"), folder.path().join(name)));
        let mut words = ["driftwing", "run", "vicsek", "--steps", "20"].map(String::from).to_vec();
        for (flag, path) in &older {
            fs::write(path, "older").unwrap();
            words.extend([flag.clone(), path.display().to_string()]);
        }
        let Some(Command::Run(args)) = Cli::parse_from(words).command else { panic!("not a run") };
        let start = args.start.load().unwrap();
        let outputs = args.outputs.open(&args.start, &start.scenario, 0..=20).unwrap();
        let gpu = args.start.options.gpu().unwrap();
        let mut driver = Driver::new(start.runner(&gpu).unwrap(), indicatif::ProgressBar::hidden());
        assert!(driver.reach(5).unwrap());

        gpu.device.destroy();
        let error = simulate(&mut driver, outputs, 20).unwrap_err();
        assert!(matches!(&error, Error::Device(cause) if cause.contains("lost")), "{error}");
        assert!(older.iter().all(|(_, path)| fs::read(path).unwrap() == b"older"));
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), older.len());
    }
}
