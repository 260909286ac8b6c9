//! A scenario whose results are known, and helpers that the tests share.

use std::fmt::Debug;
use std::ops::ControlFlow;
use std::path::Path;

use driftwing::{Event, Gpu, Result, Runner, Scenario};

/// Two agents that fly straight at right angles, half a unit a step, beside a puff of scent.
pub fn straight() -> Scenario {
    let toml = r#"
        steps_per_second = 4
        world = { size = [200, 100], boundary = "wrap" }
        scent = [{ name = "puff", cell = 10 }]
        actor = [{ name = "source", position = [55, -25], speed = 0, emit = [{ scent = "puff", rate = 8, radius = 0 }] }]
        species = [{ name = "pair", speed = 2, spawn = { file = "pair.csv" } }]"#;
    let spawn_file = b"x,y,vx,vy\n-10,20,2,0\n30,-5,0,2\n";
    Scenario::from_parts(toml, [("pair.csv".to_owned(), spawn_file[..].into())].into()).unwrap()
}

pub fn start(scenario: &Scenario) -> Runner {
    Runner::new(&Gpu::new().unwrap(), scenario).unwrap()
}

pub fn go_on(_: Event) -> ControlFlow<()> {
    ControlFlow::Continue(())
}

pub fn stop_if(condition: bool) -> ControlFlow<()> {
    if condition { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
}

pub fn read_array(path: impl AsRef<Path>) -> (Vec<u64>, Vec<f32>) {
    let bytes = std::fs::read(path).unwrap();
    let file = npyz::NpyFile::new(&bytes[..]).unwrap();
    (file.shape().to_vec(), file.into_vec().unwrap())
}

/// Checks that the input is blamed, with a message that holds `cause` and names no flag of the program.
#[track_caller]
pub fn assert_refused(result: Result<impl Debug>, cause: &str) {
    let error = result.unwrap_err();
    let message = error.to_string();
    assert!(error.is_bad_input() && message.contains(cause) && !message.contains("--"), "{message}");
}
