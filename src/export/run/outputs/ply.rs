//! A series of point clouds.

use std::rc::Rc;

use crate::Result;
use crate::cast::Cast;
use crate::export::files::sequence::CLOUDS;
use crate::export::formats::cloud::RequestedCloud;
use crate::export::formats::ply;
use crate::export::run::layout::{Layout, in_memory};
use crate::export::run::output::{Asked, Contents, Output};

pub(super) const OUTPUT: Output =
    Output { flag: "ply", value: "DIR", help: "A series of point clouds, one file a sample", plan };

fn plan(asked: &Asked<'_>) -> Result<Contents> {
    let cast = Rc::new(Cast::of(asked.scenario, &[])?);
    Contents::series("ply", Layout::Files(CLOUDS), move |runner| {
        let (cast, step, cloud) = (Rc::clone(&cast), runner.simulation().step(), RequestedCloud::new(runner)?);
        Ok(Box::new(move |runner| {
            let (cloud, scenario) = (cloud.take(runner.gpu(), &cast)?, runner.simulation().scenario());
            Ok(in_memory(|out| ply::encode(out, scenario, step, &cloud.agents, &cloud.properties)))
        }))
    })
}
