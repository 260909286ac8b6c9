//! Changes to a scent that are smaller in one step than float32 can hold.

use crate::harness::*;

const STEPS: u64 = 1000;
const SECONDS: f64 = 100.0;

/// A field of 8 by 8 unit cells with these keys, whose cell [4, 4] holds a density of 1.9.
fn one_cell(keys: &str, tables: &str) -> Sim {
    let scent = format!("[[scent]]\nname = 'musk'\ncell = 1\n{}\n{tables}", keys.replace(';', "\n"));
    let bystander = if tables.contains("[[species]]") { String::new() } else { species("mote", 1, "speed = 1", "") };
    let mut sim = start(&scene(&[8.0, 8.0], "wrap", &(scent + &bystander)));
    sim.edit().deposit("musk", flat(0.5, 0.5).as_vec3(), 1.9, 0.0).unwrap();
    sim
}

/// What that cell has lost after all the steps.
fn lost(keys: &str, tables: &str) -> f64 {
    let mut sim = one_cell(keys, tables);
    sim.run(STEPS).unwrap();
    f64::from(1.9_f32) - sim.densities("musk").peak()
}

#[test]
fn slow_decay_fade_and_diffusion_keep_their_rates() {
    // A step changes the density by a tenth of its last bit, or by about one and a half.
    for rate in [6e-8, 9e-7] {
        let expected = 1.9 * -f64::exp_m1(-rate * SECONDS);
        let half_life = format!("half_life = {:e}", std::f64::consts::LN_2 / rate);
        for keys in [half_life, format!("fade = {:e}", 1.9 * rate), format!("diffusion = {:e}", rate / 4.0)] {
            assert_near(lost(&keys, ""), expected, 3e-7, &keys);
        }
    }
}

#[test]
fn slow_decay_holds_beside_diffusion_of_any_speed() {
    for diffusion in [0.02, 50.0] {
        let mut sim = one_cell(&format!("half_life = 2e6;diffusion = {diffusion}"), "");
        sim.run(STEPS).unwrap();
        let expected = 1.9 * (1.0 - 0.5_f64.powf(SECONDS / 2e6));
        assert_near(1.9 - sim.densities("musk").amount(), expected, expected / 20.0, "the amount lost");
    }
}

#[test]
fn a_faint_emitter_adds_to_a_dense_cell() {
    let emit = "emit = [{ scent = 'musk', rate = 2e-7 }]";
    let actor = format!("[[actor]]\nname = 'skunk'\nposition = [0.5, 0.5]\n{emit}\n");
    let agent = species("ant", 1, &format!("speed = 0;spawn = {{ center = [0.5, 0.5], radius = 0 }};{emit}"), "");
    for tables in [actor, agent] {
        assert_near(-lost("", &tables), 2e-7 * SECONDS, 3e-7, &tables);
    }
}

#[test]
fn a_slow_wind_keeps_its_speed() {
    let mut sim = one_cell("wind = [1e-7, 0]", "");
    sim.run(STEPS).unwrap();
    assert_near(sim.densities("musk").moments().0.x - 0.5, 1e-7 * SECONDS, 1e-7, "the drift");
}
