//! A scent's last densities, as an array.

use crate::Result;
use crate::export::formats::npy;
use crate::export::run::output::{Asked, Contents, Output};

pub(super) const OUTPUT: Output =
    Output { flag: "field", value: "NAME=FILE.npy", help: "A scent's last densities; may be repeated", plan };

fn plan(asked: &Asked<'_>) -> Result<Contents> {
    let scent = asked.scent.to_owned();
    Contents::last(move |runner, file| {
        let field = runner.field(&scent)?;
        file.write(|out| npy::encode(out, &field.shape, &field.densities))
    })
}
