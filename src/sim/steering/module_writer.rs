//! Writing a generated shader module that imports what it names.

use std::collections::BTreeSet;

#[derive(Default)]
pub(super) struct ModuleWriter {
    imports: BTreeSet<String>,
}

impl ModuleWriter {
    /// Imports these items under their own names.
    pub fn import(&mut self, module: &str, items: &[&str]) {
        self.imports.extend(items.iter().map(|item| format!("import package::{module}::{item};\n")));
    }

    /// Imports an item that other modules have too, and returns the name that it gets here.
    pub fn name(&mut self, module: &str, item: &str) -> String {
        let name = format!("{}_{item}", module.replace("::", "_"));
        self.imports.insert(format!("import package::{module}::{item} as {name};\n"));
        name
    }

    pub fn finish(self, body: &str) -> String {
        self.imports.into_iter().collect::<String>() + body
    }
}
