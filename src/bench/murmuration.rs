//! Dense clumps with stragglers in a mostly empty world, and the same agents evenly spread.

use std::f64::consts::TAU;

use glam::DVec3;

use crate::Scenario;
use crate::scenario::{Boundary, Rule, Spawn, SpawnTable, Species, World};

const SIDE: f64 = 1000.0;
/// Each Gaussian clump's center and standard deviation. Their densities differ 8,000-fold.
const CLUMPS: [([f64; 3], f64); 4] = [
    ([0.0, 500.0, 0.0], 10.0),
    ([-300.0, 300.0, 200.0], 4.0),
    ([300.0, 600.0, -250.0], 20.0),
    ([20.0, 480.0, 10.0], 1.0),
];
/// One agent in this many is anywhere in the world.
const STRAGGLERS: u32 = 101;

/// The agents are slow, so that the clumps keep their shape while they are timed.
pub(super) fn even(agents: u32) -> Scenario {
    let rule = |kind| Rule::new(kind).with("radius", 2.0 * SIDE).with("nearest", 7.0).weight(0.05);
    let birds = Species::new("birds", agents, 0.1);
    let species = vec![birds.with_rule(rule("alignment")).with_rule(rule("centering"))];
    Scenario { species, ..Scenario::new(World::new([SIDE; 3], Boundary::Bounce)) }
}

pub(super) fn clumped(agents: u32) -> Scenario {
    let mut state = 1_u64;
    let mut uniform = || {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        ((state >> 11) as f64 + 0.5) / (1_u64 << 53) as f64
    };
    let mut table = String::from("x,y,z,vx,vy,vz\n");
    for row in 0..agents {
        let (center, deviation) = CLUMPS[row as usize % CLUMPS.len()];
        let [u, v] = [(); 2].map(|()| DVec3::new(uniform(), uniform(), uniform()));
        let normal = u.map(|u| (-2.0 * u.ln()).sqrt()) * v.map(|v| (TAU * v).cos());
        let anywhere = (u - DVec3::new(0.5, 0.0, 0.5)) * SIDE;
        let at = if row % STRAGGLERS == 0 { anywhere } else { DVec3::from(center) + normal * deviation };
        let heading = DVec3::new(uniform(), uniform(), uniform()) - 0.5;
        table += &format!("{:.4},{:.4},{:.4},{:.3},{:.3},{:.3}\n", at.x, at.y, at.z, heading.x, heading.y, heading.z);
    }
    let mut scenario = even(agents);
    scenario.species[0].spawn = Spawn::Table(SpawnTable::new("birds.csv"));
    scenario.files.insert("birds.csv".into(), table.into_bytes().into());
    scenario
}
