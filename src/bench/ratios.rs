//! Ratios that do not depend on how fast the machine is. Both sides of each are timed in turn, again and again.

use serde::Serialize;

use super::baselines::Baseline;
use super::measure::{Stopwatch, census};
use super::workloads::{self, RADIUS, Workload};
use crate::scenario::Rule;
use crate::{Gpu, Records, Result, Runner, Scenario, Simulation};

/// How many there are.
pub(crate) const RATIOS: u64 = 13;
const ROUNDS: u32 = 16;
const BOX_AGENTS: u32 = 200_000;
const FLAT_AGENTS: u32 = 80_000;
const FIELD_CELLS: u32 = 128;

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Ratio {
    pub name: String,
    pub ratio: f64,
    /// What was divided by what, in `unit`.
    pub of: [f64; 2],
    pub unit: &'static str,
    pub over_budget: u64,
}

enum Side {
    Engine(Box<Runner>),
    Baseline(Baseline),
}

/// Makes the two sides of a race.
type Sides<'a> = dyn Fn() -> Result<[Side; 2]> + 'a;

impl Side {
    fn stopwatch(&mut self) -> Result<Stopwatch<'_>> {
        match self {
            Self::Engine(runner) => Stopwatch::of_runner(runner),
            Self::Baseline(baseline) => Stopwatch::new(|steps| baseline.run(steps)),
        }
    }

    fn over_budget(&mut self) -> Result<u64> {
        match self {
            Self::Engine(runner) => Ok(runner.counters()?.over_budget),
            Self::Baseline(_) => Ok(0),
        }
    }
}

fn race(name: &str, mut first: Side, mut second: Side) -> Result<Ratio> {
    let mut watches = [first.stopwatch()?, second.stopwatch()?];
    for _ in 0..ROUNDS {
        watches.iter_mut().try_for_each(Stopwatch::sample)?;
    }
    let of = watches.map(|watch| watch.best());
    let over_budget = first.over_budget()? + second.over_budget()?;
    Ok(Ratio { name: name.to_owned(), ratio: of[0] / of[1], of, unit: "ms", over_budget })
}

fn custom_alignment() -> Scenario {
    let rule = Rule::new("custom").with("file", "alignment.wgsl").with("radius", RADIUS).weight(0.05);
    let mut scenario = workloads::box_with(BOX_AGENTS, vec![rule]);
    scenario.files.insert("alignment.wgsl".into(), include_bytes!("../../shaders/bench/alignment.wgsl")[..].into());
    scenario
}

/// Measures the ratios whose names contain `wanted`. `report` hears of each as it comes.
pub(crate) fn ratios(gpu: &Gpu, wanted: &str, mut report: impl FnMut(&Ratio)) -> Result<Vec<Ratio>> {
    let engine = |scenario: Scenario| Runner::new(gpu, &scenario).map(|runner| Side::Engine(Box::new(runner)));
    let even = |agents| engine(Workload::Box.scenario(agents)?);
    let against_textbook = |workload: Workload, agents, records: Option<Records>| {
        let scenario = workload.scenario(agents)?;
        let mut runner = match records {
            Some(records) => {
                Runner::from_simulation(gpu, Simulation::with_records(&gpu.device, &gpu.queue, &scenario, records)?)
            }
            None => Runner::new(gpu, &scenario)?,
        };
        Ok([Side::Baseline(Baseline::textbook(gpu, &scenario, &runner.agents()?)?), Side::Engine(Box::new(runner))])
    };
    let nearest = |radius| engine(workloads::nearest_seven(BOX_AGENTS, radius));
    let alignment =
        || workloads::box_with(BOX_AGENTS, vec![Rule::new("alignment").with("radius", RADIUS).weight(0.05)]);
    let copy = || Baseline::copy(gpu, FIELD_CELLS.pow(3)).map(Side::Baseline);
    let (buffer, texture) = (Some(Records::Buffer), Some(Records::Texture));
    let races: [(&str, &Sides<'_>); 11] = [
        ("textbook / engine, box, records in a texture", &|| against_textbook(Workload::Box, BOX_AGENTS, texture)),
        ("textbook / engine, box, records in a buffer", &|| against_textbook(Workload::Box, BOX_AGENTS, buffer)),
        ("textbook / engine, flat, records in a texture", &|| against_textbook(Workload::Flat, FLAT_AGENTS, texture)),
        ("textbook / engine, flat, records in a buffer", &|| against_textbook(Workload::Flat, FLAT_AGENTS, buffer)),
        ("200,000 / 20,000 agents", &|| Ok([even(BOX_AGENTS)?, even(BOX_AGENTS / 10)?])),
        ("2,000,000 / 200,000 agents", &|| Ok([even(10 * BOX_AGENTS)?, even(BOX_AGENTS)?])),
        ("40,000 / 10,000 agents in one spot", &|| {
            Ok([engine(workloads::one_spot(40_000))?, engine(workloads::one_spot(10_000))?])
        }),
        ("nearest 7 within 100 / nearest 7 within 5", &|| Ok([nearest(100.0)?, nearest(RADIUS)?])),
        ("nearest 7 within 100 / all 31 within 5", &|| Ok([nearest(100.0)?, even(BOX_AGENTS)?])),
        ("scent step / copy kernel, 128³ cells", &|| Ok([engine(workloads::bare_field(FIELD_CELLS))?, copy()?])),
        ("custom / built-in alignment", &|| Ok([engine(custom_alignment())?, engine(alignment())?])),
    ];

    let mut all = Vec::new();
    let mut keep = |ratio: Ratio| {
        report(&ratio);
        all.push(ratio);
    };
    for (name, sides) in races.into_iter().filter(|(name, _)| name.contains(wanted)) {
        let [first, second] = sides()?;
        keep(race(name, first, second)?);
    }
    let mut runner = Runner::new(gpu, &Workload::Box.scenario(BOX_AGENTS)?)?;
    let [neighbors, candidates] = census(&mut runner)?;
    let counts = [
        ("candidates / neighbors, box", [candidates, neighbors], "an agent"),
        ("bytes / agents, box", [runner.simulation().memory().0 as f64, BOX_AGENTS.into()], "in all"),
    ];
    for (name, of, unit) in counts.into_iter().filter(|(name, ..)| name.contains(wanted)) {
        keep(Ratio { name: name.to_owned(), ratio: of[0] / of[1], of, unit, over_budget: 0 });
    }
    Ok(all)
}
