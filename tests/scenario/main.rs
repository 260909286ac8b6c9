//! Reading, checking, changing and writing scenarios and spawn tables.

mod builders;
mod changes;
mod formulas;
mod generated;
mod limits;
mod manual;
mod mistakes;
mod models;
mod overrides;
mod rule_limits;
mod saved;
mod warnings;

use std::collections::BTreeMap;

use driftwing::{Diagnostic, Error, Result, Scenario};

/// A box with one of every table. Tests refer to its lines.
const BOX: &str = r##"steps_per_second = 60.0

[world]
size = [100.0, 50.0, 100.0]
boundary = "wrap"

[params]
sight = 7.0

[[scent]]
name = "trail"
cell = 4.0

[[path]]
name = "loop"
points = [[0, 10, 0], [20, 10, 0]]

[[actor]]
name = "cat"
path = "loop"
emit = [{ scent = "trail", rate = 5, radius = 1 }]

[[obstacle]]
shape = "sphere"
center = [0, 0, 0]
radius = 3

[[species]]
name = "birds"
count = 40
speed = 12.0
color = "#ff8800"
rule = [
  { kind = "flee", from = "cat", radius = 20 },
  { kind = "cohesion", radius = 6.0, weight = 0.1 },
  { kind = "alignment", radius = "sight", of = ["birds"] },
]

[[species]]
name = "hawks"
count = 2
speed = [5, 9]

[[species.rule]]
kind = "follow_scent"
scent = "trail"
distance = 4
angle = 45
threshold = 0.01
response = "any"
"##;

fn clean() -> Scenario {
    Scenario::from_toml(BOX).unwrap()
}

/// `BOX` with the first `from` replaced.
fn edited(from: &str, to: &str) -> String {
    assert!(BOX.contains(from), "`{from}` is not in the scenario");
    BOX.replacen(from, to, 1)
}

#[track_caller]
fn refusal<T: std::fmt::Debug>(result: Result<T>) -> Diagnostic {
    match result {
        Err(Error::Input(diagnostic)) => *diagnostic,
        other => panic!("expected a refusal of the input, got {other:?}"),
    }
}

/// A flat world whose birds start from `table`.
fn with_table(table: &[u8]) -> Result<Scenario> {
    let toml = "[world]\nsize = [8000, 100]\nboundary = 'wrap'\n\
                [[species]]\nname = 'birds'\nspeed = [0, 50]\nspawn = { file = 'start.csv' }";
    Scenario::from_parts(toml, BTreeMap::from([("start.csv".to_owned(), table.into())]))
}

/// A flat world whose birds have one custom rule, with these further keys.
fn with_rule(wgsl: &str, keys: &str) -> Scenario {
    let toml = format!(
        "[world]\nsize = [100, 100]\nboundary = 'wrap'\n[[species]]\nname = 'birds'\ncount = 2\nspeed = 5\n\
         [[species.rule]]\nkind = 'custom'\nfile = 'rule.wgsl'\n{keys}"
    );
    Scenario::from_parts(&toml, BTreeMap::from([("rule.wgsl".to_owned(), wgsl.as_bytes().into())])).unwrap()
}

fn utf16(text: &str, to_bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(to_bytes).collect()
}
