//! Does what `wasm-bindgen --target web` does. As a member of the workspace, it always has the version that the
//! module was built with, and it compiles far quicker than that program.

use std::error::Error;

use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<(), Box<dyn Error>> {
    let mut arguments = std::env::args_os().skip(1);
    let (module, folder) = arguments.next().zip(arguments.next()).ok_or("usage: driftwing-bindgen MODULE FOLDER")?;
    let mut bindgen = Bindgen::new();
    bindgen.input_path(module).out_name("driftwing").web(true)?.typescript(true).remove_name_section(true);
    bindgen.generate(folder)?;
    Ok(())
}
