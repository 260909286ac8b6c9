//! Scent against its physics.

use driftwing::glam::DVec3;

use crate::harness::*;
use crate::reference::{Densities, Model};

/// Sizes that cells of 2 do not divide, so that the cells are narrowed, and by another factor on each axis.
const FLAT: &[f64] = &[121.0, 90.5];
const BOX: &[f64] = &[71.0, 60.5, 65.0];

fn middle(size: &[f64]) -> DVec3 {
    DVec3::new(0.3, if size.len() == 3 { 29.0 } else { 0.0 }, -1.2)
}

fn scented(size: &[f64], boundary: &str, keys: &str, tables: &str) -> Sim {
    let scent = format!("[[scent]]\nname = 'musk'\ncell = 2\n{}\n", keys.replace(';', "\n"));
    let bystander = if tables.contains("[[species]]") { String::new() } else { species("mote", 1, "speed = 1", "") };
    start(&scene(size, boundary, &(scent + tables + &bystander)))
}

fn source(size: &[f64], name: &str, position: DVec3, rate: f64, radius: f64) -> String {
    let emit = format!("emit = [{{ scent = 'musk', rate = {rate:e}, radius = {radius} }}]");
    format!("[[actor]]\nname = '{name}'\nposition = {}\nspeed = 0\n{emit}\n", written(size, position))
}

fn musk_after(sim: &mut Sim, steps: u64) -> Densities {
    sim.run(steps).unwrap();
    let field = sim.densities("musk");
    assert!(field.values.iter().all(|density| density.is_finite() && *density >= 0.0));
    field
}

/// A field that holds one puff of 1,000, and that field a step later.
fn puff(size: &[f64], boundary: &str, keys: &str, at: DVec3) -> (Sim, Densities) {
    let mut sim = scented(size, boundary, keys, "");
    sim.edit().deposit("musk", at.as_vec3(), 1000.0, 3.0).unwrap();
    let field = musk_after(&mut sim, 1);
    (sim, field)
}

#[test]
fn a_field_has_enough_cells_to_cover_the_world() {
    for (size, shape) in [(FLAT, &[61, 46][..]), (BOX, &[36, 31, 33]), (&[8.0, 1.0], &[4, 1])] {
        let field = scented(size, "wrap", "", "").field("musk").unwrap();
        assert_eq!(field.shape, shape);
        assert!(field.densities.iter().all(|&density| density == 0.0));
    }
}

#[test]
fn the_amount_is_what_was_emitted_wherever_and_however_wide() {
    for size in [FLAT, BOX] {
        let corner = DVec3::new(size[0] / 2.0, 0.0, -size[size.len() - 1] / 2.0);
        for boundary in ["wrap", "bounce"] {
            for (at, radius) in
                [(middle(size), 0.0), (middle(size), 0.05), (corner, 0.0), (corner, 4.0), (corner, 150.0)]
            {
                let mut sim = scented(size, boundary, "diffusion = 3", &source(size, "skunk", at, 70.0, radius));
                let what = format!("radius {radius} at {at}, {boundary}");
                assert_near(musk_after(&mut sim, 5).amount(), 35.0, 0.35, &what);
            }
        }
    }
}

#[test]
fn a_deposit_is_a_gaussian_about_its_emitter() {
    for size in [FLAT, BOX] {
        let at = middle(size) + DVec3::new(7.0, 0.0, -5.0);
        let mut sim = scented(size, "bounce", "", &source(size, "skunk", at, 50.0, 4.0));
        let (center, variance) = musk_after(&mut sim, 1).moments();
        assert_at(center, at, 0.05, "the center");
        sim.space().axes().iter().for_each(|&axis| assert_near(variance[axis], 16.0, 0.8, "the variance"));
    }
}

#[test]
fn scent_reaches_across_a_seam_but_not_across_a_wall() {
    for (boundary, expected) in [("wrap", 0.5), ("bounce", 0.0)] {
        let (mut sim, _) = puff(FLAT, boundary, "diffusion = 10", flat(60.5, 0.0));
        let field = musk_after(&mut sim, 20);
        let across: f64 = field.amounts().filter(|(center, _)| center.x < 0.0).map(|(_, amount)| amount).sum();
        assert_near(across / 1000.0, expected, 0.01, boundary);
        assert_near(field.amount(), 1000.0, 1.0, boundary);
    }
}

#[test]
fn whole_species_emit_into_their_own_fields() {
    let emit = "emit = [{ scent = 'musk', rate = 2, radius = 1.5 }, { scent = 'mint', rate = 0.25, radius = 0 }]";
    let tables = species("ants", 300, &format!("speed = 9;{emit}"), "")
        + &species("moths", 50, "speed = 3;emit = [{ scent = 'mint', rate = 7, radius = 5 }]", "")
        + "[[scent]]\nname = 'mint'\ncell = 5\n";
    for size in [FLAT, BOX] {
        let mut sim = scented(size, "wrap", "", &tables);
        assert_near(musk_after(&mut sim, 20).amount(), 1200.0, 12.0, "musk");
        assert_near(sim.densities("mint").amount(), 850.0, 8.5, "mint");
    }
}

#[test]
fn faint_and_strong_emitters_share_a_field() {
    let actor = |name: &str, x: f64, rate: f64| source(FLAT, name, flat(x, 0.0), rate, 3.0);
    let ten_agents = |name: &str, x: f64, rate: f64| {
        let emit = format!("emit = [{{ scent = 'musk', rate = {:e}, radius = 3 }}]", rate / 10.0);
        species(name, 10, &format!("speed = 1;spawn = {{ center = [{x}, 0], radius = 2 }};{emit}"), "")
    };
    for (faint, strong) in [(1e-9, 1e-9), (1e11, 1e11), (1.0, 1e4), (1e-4, 1e7)] {
        for emitter in [&actor as &dyn Fn(&str, f64, f64) -> String, &ten_agents] {
            let tables = emitter("faint", -30.0, faint) + &emitter("strong", 30.0, strong);
            let field = musk_after(&mut scented(FLAT, "bounce", "", &tables), 10);
            for (side, rate) in [(-1.0, faint), (1.0, strong)] {
                let amount: f64 = field.amounts().filter(|(at, _)| at.x * side > 0.0).map(|(_, amount)| amount).sum();
                assert_near(amount, rate, rate / 100.0, &tables);
            }
        }
    }
}

#[test]
fn ten_thousand_agents_emit_into_one_cell() {
    for rate in [0.001, 1e6] {
        let keys = format!(
            "speed = 0;spawn = {{ center = [0, 1], radius = 0 }};emit = [{{ scent = 'musk', rate = {rate}, radius = 0 }}]"
        );
        let mut sim = scented(FLAT, "wrap", "", &species("ants", 10_000, &keys, ""));
        assert_near(musk_after(&mut sim, 10).amount(), rate * 10_000.0, rate, "the amount");
    }
}

#[test]
fn it_halves_in_one_half_life() {
    for (size, half_life, steps) in [(FLAT, 0.1, 1), (FLAT, 60.0, 600), (BOX, 2.0, 20)] {
        let (mut sim, first) = puff(size, "bounce", &format!("half_life = {half_life};diffusion = 5"), middle(size));
        assert_near(musk_after(&mut sim, steps).amount() / first.amount(), 0.5, 0.001, "the share left");
    }
}

#[test]
fn fade_takes_the_same_density_from_every_cell_and_stops_at_zero() {
    let (mut sim, first) = puff(FLAT, "wrap", "fade = 2", middle(FLAT));
    let later = musk_after(&mut sim, 30);
    assert!(later.peak() > 5.0);
    for (&first, &later) in first.values.iter().zip(&later.values) {
        assert_near(later.into(), f64::from(first - 6.0).max(0.0), 1e-3, "a density");
    }
    assert_eq!(musk_after(&mut sim, 100).peak(), 0.0);
}

#[test]
fn saturation_caps_each_cell_and_leaves_the_others() {
    let skunk = source(FLAT, "skunk", middle(FLAT), 500.0, 4.0);
    let free = musk_after(&mut scented(FLAT, "wrap", "", &skunk), 10);
    let capped = musk_after(&mut scented(FLAT, "wrap", "saturation = 1.5", &skunk), 10);
    assert!(free.peak() > 4.0);
    for (&free, &capped) in free.values.iter().zip(&capped.values) {
        assert_near(capped.into(), free.min(1.5).into(), 1e-4, "a density");
    }
}

#[test]
fn a_puffs_variance_grows_by_twice_the_diffusion() {
    // From far below the explicit scheme's limit of diffusion * dt / cell² = 1/6 to far above it.
    for (diffusion, steps) in [(0.3, 100), (6.0, 20), (25.0, 5), (200.0, 1)] {
        for size in [FLAT, BOX] {
            let mut sim = scented(size, "wrap", "", "");
            sim.edit().deposit("musk", middle(size).as_vec3(), 1000.0, 3.0).unwrap();
            let (_, before) = musk_after(&mut sim, 1).moments();
            sim.edit().set("scent.musk.diffusion", diffusion).unwrap();
            let field = musk_after(&mut sim, steps);
            let (expected, growth) = (2.0 * diffusion * steps as f64 / 10.0, field.moments().1 - before);
            for &axis in sim.space().axes() {
                assert_near(growth[axis], expected, 0.05 * expected, &format!("diffusion {diffusion}, axis {axis}"));
            }
            assert_near(field.amount(), 1000.0, 1.0, "the amount");
        }
    }
}

#[test]
fn any_diffusion_is_stable_and_keeps_the_amount() {
    for (size, boundary) in [(FLAT, "bounce"), (BOX, "wrap bounce wrap")] {
        for diffusion in [2e4, 1e9] {
            let (mut sim, _) =
                puff(size, boundary, &format!("diffusion = {diffusion:e}"), middle(size) + DVec3::X * 25.0);
            let field = musk_after(&mut sim, 10);
            assert_near(field.amount(), 1000.0, 10.0, &format!("the amount at diffusion {diffusion}"));
            let level = 1000.0 / size.iter().product::<f64>();
            assert_near(field.peak(), level, level / 50.0, "the highest density");
        }
    }
}

#[test]
fn wind_carries_a_puff_at_its_speed() {
    // Both a small part of a cell and several cells in a step.
    for (wind, steps) in [(DVec3::new(1.3, 0.6, -0.9), 80), (DVec3::new(-55.0, 30.0, 47.0), 2)] {
        for size in [FLAT, BOX] {
            let wind = if size == FLAT { wind.with_y(0.0) } else { wind };
            let origin = middle(size) - wind * 0.1;
            let (mut sim, first) = puff(size, "wrap", &format!("wind = {}", written(size, wind)), origin);
            let field = musk_after(&mut sim, steps);
            let expected = wind * steps as f64 / 10.0;
            assert_at(field.moments().0 - first.moments().0, expected, expected.length() / 100.0, "the drift");
            assert_near(field.amount(), 1000.0, 1.0, "the amount");
        }
    }
}

#[test]
fn diffusion_keeps_its_rate_in_a_wind() {
    let (mut sim, first) = puff(FLAT, "wrap", "wind = [4, -3];diffusion = 6", flat(-8.0, 6.0));
    let growth = musk_after(&mut sim, 40).moments().1 - first.moments().1;
    [growth.x, growth.z].into_iter().for_each(|growth| assert_near(growth, 48.0, 2.4, "the variance's growth"));
}

#[test]
fn wind_blows_scent_out_through_a_wall_and_around_a_seam() {
    let (mut sim, _) = puff(FLAT, "bounce", "wind = [10, 0]", flat(30.5, 0.0));
    assert_near(musk_after(&mut sim, 29).amount(), 500.0, 40.0, "the amount when the puff's center is at the wall");
    assert_near(musk_after(&mut sim, 50).amount(), 0.0, 0.1, "the amount when it has passed");

    let (mut sim, _) = puff(FLAT, "wrap", "wind = [10, 0]", flat(30.5, 0.0));
    let field = musk_after(&mut sim, 79);
    assert_near(field.amount(), 1000.0, 1.0, "the amount after the seam");
    assert_at(field.moments().0, flat(110.5 - 121.0, 0.0), 0.8, "the center after the seam");

    let (mut sim, _) = puff(FLAT, "bounce", "wind = [10, 0]", flat(-60.0, 0.0));
    assert_near(musk_after(&mut sim, 30).amount(), 1000.0, 1.0, "the amount that left the upwind wall");
}

#[test]
fn an_agent_emits_when_the_named_rule_spoke_in_the_step_before() {
    let keys = "speed = 1;emit = [{ scent = 'musk', rate = 10, radius = 0, when = 'alarm' }]";
    let rules = "{ kind = 'contain', margin = 8, priority = true },
                 { kind = 'flee', name = 'alarm', from = 'cat', radius = 40, weight = 0.01 }";
    let tables = species("mice", 400, keys, rules) + "[[actor]]\nname = 'cat'\nposition = [25, 0]\nspeed = 0\n";
    let mut sim = scented(FLAT, "wrap", "", &tables);
    let (scenario, mice) = (sim.scenario(), sim.bodies());
    let mut model = Model::new(&scenario, &mice);
    model.actors = sim.actor_bodies();
    let alarmed = (0..400).filter(|&id| model.step(id, &mut Default::default()).active_rules[1]).count() as f64;
    assert!((50.0..300.0).contains(&alarmed));
    assert_eq!(musk_after(&mut sim, 1).amount(), 0.0);
    sim.edit().set_actor_active("cat", false).unwrap();
    assert_near(musk_after(&mut sim, 1).amount(), alarmed, 0.01, "the amount after the fright");
    assert_near(musk_after(&mut sim, 5).amount(), alarmed, 0.01, "the amount once the cat is gone");
}
