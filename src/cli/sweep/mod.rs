//! `driftwing sweep`.

mod plan;
mod rows;

use std::fs;
use std::path::PathBuf;

use super::drive::Driver;
use super::options::{self, ScenarioOptions};
use super::{console, interrupt};
use crate::export::ledger::Ledger;
use crate::export::table::{self, MEASURES};
use crate::export::write_whole;
use crate::{Error, Result, Runner};
use plan::{Axis, Plan, Shard};
use rows::Rows;

#[derive(clap::Args)]
#[command(after_help = "\
Each row holds one run's metrics for one species, averaged over the run's second half. Started again, a sweep \
keeps the rows in its file and runs the rest.

Examples:
  driftwing sweep vicsek --vary species.particles.noise=30,120 --seeds 5 --steps 2000 -o noise.csv
  driftwing sweep cat --seeds 8 --steps 600 --shard 0/2 -o part-0.csv
  driftwing sweep cat --seeds 8 --steps 600 -o all.csv --merge part-*.csv")]
pub(super) struct Args {
    /// A scenario file, or a name from `driftwing list`
    #[arg(value_hint = clap::ValueHint::FilePath)]
    scenario: String,
    /// A key as for --set, or `agents`, and the values to try; may be repeated
    #[arg(long, value_name = "KEY=A,B,C", value_parser = Axis::parse)]
    vary: Vec<Axis>,
    /// Runs of each combination, with seeds counting up from the scenario's
    #[arg(long, value_name = "N", default_value = "1", value_parser = options::positive)]
    seeds: u64,
    /// Steps in each run
    #[arg(long, value_name = "N", value_parser = options::positive, allow_negative_numbers = true)]
    steps: u64,
    /// Average over every Kth step, counted back from the last
    #[arg(long, value_name = "K", default_value = "1", value_parser = options::positive)]
    every: u64,
    /// The CSV
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// Run only share I of N, with I from 0
    #[arg(long, value_name = "I/N", default_value = "0/1", value_parser = Shard::parse)]
    shard: Shard,
    /// Run nothing: join these shards' files, checking that no run is missing
    #[arg(long, value_name = "FILE", num_args = 1.., conflicts_with = "shard")]
    merge: Vec<PathBuf>,
    #[command(flatten)]
    options: ScenarioOptions,
}

impl Args {
    pub fn run(self) -> Result<()> {
        let base = self.options.load(&self.scenario)?;
        let plan = Plan::new(base, self.vary.clone(), self.seeds, self.steps, self.every)?;
        if self.merge.is_empty() { self.sweep(&plan) } else { self.merge(&plan) }
    }

    fn sweep(&self, plan: &Plan) -> Result<()> {
        let share: Vec<u64> = (0..plan.runs).filter(|&run| self.shard.has(run)).collect();
        // A bad value should not turn up hours in.
        for repeats in share.chunk_by(|one, next| one / plan.seeds == next / plan.seeds) {
            plan.scenario(repeats[0])?;
        }
        let (mut ledger, contents) = Ledger::open(&self.output)?;
        let (kept, length) = rows::parse(plan, &self.output, &contents)?;
        if kept.keys().any(|&(run, _)| !self.shard.has(run)) {
            return Err(Error::input(format!("{} holds rows of another shard", self.output.display())));
        }
        ledger.keep(length)?;
        if length == 0 {
            ledger.append(&rows::to_bytes([&rows::header(plan)]))?;
        }
        let pending: Vec<u64> = share.iter().copied().filter(|&run| !is_done(plan, &kept, run)).collect();
        let before = share.len() - pending.len();
        if before > 0 {
            console::note(format_args!("{before} of {} runs are already in {}", share.len(), self.output.display()));
        }

        interrupt::catch();
        let done = before + self.run_all(plan, &pending, &kept, &mut ledger)?;
        if done < share.len() {
            console::note("Interrupted; the same command runs the rest");
        }
        console::print(format_args!("{}: {done} of {} runs", self.output.display(), share.len()))
    }

    /// Gives how many of the runs were done before Ctrl-C.
    fn run_all(&self, plan: &Plan, runs: &[u64], kept: &Rows, ledger: &mut Ledger) -> Result<usize> {
        let Some(&first) = runs.first() else { return Ok(0) };
        let runner = Runner::new(&self.options.gpu()?, &plan.scenario(first)?)?;
        let mut driver = Driver::new(runner, console::progress(runs.len() as u64 * plan.steps, "steps"));
        for (done, &run) in runs.iter().enumerate() {
            driver.progress.set_message(format!("(run {} of {})", done + 1, runs.len()));
            let Some(means) = measure(&mut driver, plan, run)? else { return Ok(done) };
            let missing = means.into_iter().enumerate().filter(|&(species, _)| !kept.contains_key(&(run, species)));
            let new: Vec<_> = missing.map(|(species, means)| rows::row(plan, run, species, means)).collect();
            ledger.append(&rows::to_bytes(&new))?;
        }
        Ok(runs.len())
    }

    fn merge(&self, plan: &Plan) -> Result<()> {
        let mut all = Rows::new();
        // An older output is read too: if it is another sweep's, it must not be replaced.
        for path in self.merge.iter().chain(self.output.is_file().then_some(&self.output)) {
            let unreadable = |error| Error::input(format!("cannot read {}: {error}", path.display()));
            all.extend(rows::parse(plan, path, &fs::read(path).map_err(unreadable)?)?.0);
        }
        let missing = (0..plan.runs).filter(|&run| !is_done(plan, &all, run)).count();
        if missing > 0 {
            return Err(Error::input(format!(
                "{missing} of {} runs are in none of these files: start the unfinished shards again",
                plan.runs
            )));
        }
        write_whole(&self.output, |out| table::write_rows(out, [&rows::header(plan)].into_iter().chain(all.values())))?;
        console::print(format_args!("{}: {runs} of {runs} runs", self.output.display(), runs = plan.runs))
    }
}

fn is_done(plan: &Plan, rows: &Rows, run: u64) -> bool {
    (0..plan.base.species.len()).all(|species| rows.contains_key(&(run, species)))
}

/// Each species' means over the second half of a run; nothing if Ctrl-C came first.
fn measure(driver: &mut Driver, plan: &Plan, run: u64) -> Result<Option<Vec<[f64; MEASURES.len()]>>> {
    // A restart keeps the compiled shaders.
    driver.runner.simulation_mut().restart(&plan.scenario(run)?)?;
    let samples = (plan.steps - plan.steps / 2).div_ceil(plan.every);
    let mut sums = vec![[0.0; MEASURES.len()]; plan.base.species.len()];
    for remaining in (0..samples).rev() {
        if !driver.reach(plan.steps - remaining * plan.every)? {
            return Ok(None);
        }
        for (sums, metrics) in sums.iter_mut().zip(driver.runner.metrics()?) {
            sums.iter_mut().zip(table::measures(&metrics)).for_each(|(sum, measure)| *sum += measure);
        }
    }
    driver.over_budget()?;
    Ok(Some(sums.into_iter().map(|sums| sums.map(|sum| sum / samples as f64)).collect()))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Gpu, Scenario};

    #[test]
    fn runs_that_differ_only_in_numbers_compile_nothing() {
        let axes = ["species.particles.noise=20,200", "species.particles.rule.vicsek.radius=0.5,1", "agents=300,500"];
        let axes = axes.map(|axis| Axis::parse(axis).unwrap()).to_vec();
        let base = Scenario::from_toml(include_str!("../../../tests/scenarios/vicsek.toml")).unwrap();
        let plan = Plan::new(base, axes, 2, 4, 1).unwrap();
        let runner = Runner::new(&Gpu::new().unwrap(), &plan.scenario(0).unwrap()).unwrap();
        let mut driver = Driver::new(runner, indicatif::ProgressBar::hidden());
        let compilations_after = |run| {
            measure(&mut driver, &plan, run).unwrap().unwrap();
            driver.runner.simulation().compilations()
        };
        let counts: Vec<usize> = (0..plan.runs).map(compilations_after).collect();
        assert!(counts[0] > 0);
        assert_eq!(counts, [counts[0]; 16]);
    }
}
