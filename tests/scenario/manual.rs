//! Every scenario that ships, or that the manual shows, is valid.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use driftwing::Scenario;

fn files(folder: &str, extension: &str) -> Vec<PathBuf> {
    let entries = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join(folder)).unwrap();
    entries.map(|entry| entry.unwrap().path()).filter(|path| path.extension().is_some_and(|e| e == extension)).collect()
}

#[test]
fn scenario_files_read_and_survive_writing() {
    let built_ins = files("assets/scenarios", "toml");
    assert_eq!(built_ins.len(), Scenario::built_in_names().count());
    for path in &built_ins {
        let name = path.file_stem().unwrap().to_str().unwrap();
        assert_eq!(Scenario::built_in(name).unwrap(), Scenario::from_file(path).unwrap());
    }
    for path in built_ins.into_iter().chain(files("tests/scenarios", "toml")) {
        let scenario = Scenario::from_file(&path).unwrap_or_else(|error| panic!("{error}"));
        assert_eq!(Scenario::from_parts(&scenario.to_toml(), scenario.files.clone()).unwrap(), scenario);
    }
}

/// A block with no `[world]` is a fragment, which must at least be TOML.
#[test]
fn scenarios_in_the_manual_are_valid() {
    let mut whole_scenarios = 0;
    for page in [files("", "md"), files("docs", "md")].concat() {
        let text = fs::read_to_string(&page).unwrap();
        let blocks = |fence| text.split(fence).skip(1).map(|rest: &str| rest.split("```").next().unwrap());
        for toml in blocks("```toml\n") {
            if let Err(error) = toml.parse::<toml_edit::DocumentMut>() {
                panic!("{}: {error}", page.display());
            }
            if !toml.contains("[world]") {
                continue;
            }
            // The page's first block of each kind stands for the files that the scenario names.
            let shown = |name: &str| {
                let fence =
                    [(".csv", "```csv\n"), (".wgsl", "```wgsl\n")].into_iter().find(|(end, _)| name.ends_with(end));
                Some((name.to_owned(), blocks(fence?.1).next()?.as_bytes().into()))
            };
            let named: BTreeMap<_, _> = toml.split('"').filter_map(shown).collect();
            if let Err(error) = Scenario::from_parts(toml, named) {
                panic!("{}: {error}\n{toml}", page.display());
            }
            whole_scenarios += 1;
        }
    }
    assert!(whole_scenarios >= 2, "the manual's scenarios were not found");
}
