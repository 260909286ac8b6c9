//! A series of point clouds.

use crate::Result;
use crate::cast::Cast;
use crate::export::files::pattern::CLOUDS;
use crate::export::formats::cloud::RequestedCloud;
use crate::export::formats::ply;
use crate::export::run::layout::{Layout, in_memory};
use crate::export::run::output::{Asked, Contents, Output};

pub(super) const OUTPUT: Output =
    Output { flag: "ply", value: "DIR", help: "A series of point clouds, one file a sample", plan };

fn plan(asked: &Asked<'_>) -> Result<Contents> {
    let cast = Cast::of(asked.scenario, &[])?;
    Contents::series("ply", Layout::Files(CLOUDS), move |runner| {
        let (step, cloud) = (runner.simulation().step(), RequestedCloud::new(runner, &cast)?);
        Ok(Box::new(move |runner| {
            let (cloud, scenario) = (cloud.take(runner.gpu())?, runner.simulation().scenario());
            Ok(in_memory(|out| ply::encode(out, scenario, step, &cloud.agents, &cloud.properties)))
        }))
    })
}
