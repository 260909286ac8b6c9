//! A series of each species' metrics.

use crate::export::formats::table;
use crate::export::run::layout::{Layout, in_memory};
use crate::export::run::output::{Asked, Contents, Output, sample_of};
use crate::{Result, Simulation};

pub(super) const OUTPUT: Output = Output {
    flag: "metrics",
    value: "FILE.csv",
    help: "A series of each species' order, speed, neighbors and losses",
    plan,
};

fn plan(asked: &Asked<'_>) -> Result<Contents> {
    let header = in_memory(|out| table::encode_metrics_header(out));
    Contents::series("metrics", Layout::Table { header, rows: asked.scenario.species.len() }, |runner| {
        sample_of(runner, Simulation::read_metrics, |out, scenario, metrics| {
            table::encode_metrics(out, scenario, &metrics)
        })
    })
}
