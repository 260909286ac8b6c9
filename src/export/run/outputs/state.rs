//! The last state, as a CSV.

use crate::Result;
use crate::export::formats::table;
use crate::export::run::output::{Asked, Contents, Output};

pub(super) const OUTPUT: Output = Output {
    flag: "state",
    value: "FILE.csv",
    help: "The last position, velocity and variables of each living agent; also a spawn file",
    plan,
};

fn plan(_: &Asked<'_>) -> Result<Contents> {
    Contents::last(|runner, file| {
        let (agents, variables) = (runner.agents()?, runner.variables()?);
        file.write(|out| table::encode_state(out, runner.simulation().scenario(), &agents, &variables))
    })
}
