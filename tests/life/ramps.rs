//! Params that change with time.

use driftwing::glam::Vec3;

use crate::support::*;

/// The param `r` of the scenario below.
fn ramp(time: f64) -> f64 {
    if time < 0.5 { 1.0 + 10.0 * (time - 0.2).max(0.0) } else { (4.0 - 5.0 * (time - 0.5)).max(2.0) }
}

#[test]
fn every_number_that_names_the_param_has_its_value_at_the_steps_start() {
    let tables = "[params]\nr = { keyframes = [[0.2, 1], [0.5, 4], [0.9, 2]] }\n\
                  [[scent]]\nname = 'decays'\ncell = 5\nhalf_life = 'r'\n[[scent]]\nname = 'grows'\ncell = 5\n\
                  [[species]]\nname = 's'\ncount = 300\nspeed = 'r'\nvars = { seen = 0, n = 0 }\nupdate = 'seen = 2 * r'\n\
                  sense = [{ into = 'n', radius = 'r', sum = 1 }]\nemit = [{ scent = 'grows', rate = 'r' }]";
    let mut sim = start(&scene(FLAT, tables));
    sim.edit().deposit("decays", Vec3::ZERO, 1.0, 3.0).unwrap();
    let (mut step, mut left, mut emitted) = (0, 1.0, 0.0);
    for batch in [1, 3, 2, 6] {
        sim.run(batch - 1).unwrap();
        let before = sim.motion();
        sim.run(1).unwrap();
        for time in (step..step + batch).map(|step| step as f64 / 10.0) {
            (left, emitted) = (left * 0.5f64.powf(0.1 / ramp(time)), emitted + 30.0 * ramp(time));
        }
        step += batch;
        let r = ramp((step - 1) as f64 / 10.0);
        assert_near(sim.var("seen")[0], 2.0 * r, 1e-6, "in a formula");
        assert_near(sim.motion()[0].1.length(), r, 1e-5, "as a speed");
        assert_near(sim.amount("decays"), left, 1e-5, "as a half-life");
        assert_near(sim.amount("grows"), emitted, 1e-2, "as a rate");
        let near = |&(place, _): &_| {
            before.iter().filter(|other| offset(FLAT, place, other.0).length() < r).count() as f64 - 1.0
        };
        assert_eq!(sim.var("n"), Vec::from_iter(before.iter().map(near)), "as a radius");
    }
}
