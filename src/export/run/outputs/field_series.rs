//! A series of a scent's densities.

use crate::Result;
use crate::export::formats::npy;
use crate::export::run::layout::Layout;
use crate::export::run::output::{Asked, Contents, Output, sample_of};

pub(super) const OUTPUT: Output = Output {
    flag: "fields",
    value: "NAME=FILE.npy",
    help: "A series of a scent's densities, indexed by sample and cell; may be repeated",
    plan,
};

fn plan(asked: &Asked<'_>) -> Result<Contents> {
    let (name, world) = (asked.scent.to_owned(), &asked.scenario.world);
    let scent = asked.scenario.scents.iter().find(|scent| scent.name == name).expect("the scent was checked");
    let [x, y, z] = asked.scenario.cells_of(scent).map(u64::from);
    let shape = if world.is_flat() { vec![x, z] } else { vec![x, y, z] };
    Contents::series(&format!("field.{name}"), Layout::Array(shape), move |runner| {
        sample_of(
            runner,
            |simulation, encoder| simulation.read_field(encoder, &name),
            |out, _, field| npy::encode_floats(out, &field.densities),
        )
    })
}
