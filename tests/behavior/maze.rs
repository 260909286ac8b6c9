//! The followers of a blocked scent find their way through the built-in maze.

use driftwing::{Gpu, Runner};

use crate::measure::variant;

/// The flies that have not reached the fruit after each of these times, of the 60 that start together.
fn still_searching(blocked: &str, seconds: [u64; 2]) -> [u32; 2] {
    let scenario = variant("maze", &[("species.flies.inflow", "0"), ("scent.odor.blocked", blocked)]).unwrap();
    let mut runner = Runner::new(&Gpu::new().unwrap(), &scenario).unwrap();
    seconds.map(|seconds| {
        runner.run(60 * seconds - runner.simulation().step()).unwrap();
        runner.metrics().unwrap()[0].count
    })
}

#[test]
fn flies_take_the_long_way_round_only_if_walls_block_the_scent() {
    // The shortest way is over 500 long, and they fly 40 a second.
    let [early, late] = still_searching("true", [12, 35]);
    assert!(early == 60 && late <= 3, "{early}, then {late}");
    let [_, late] = still_searching("false", [12, 35]);
    assert!(late >= 54, "{late}");
}
