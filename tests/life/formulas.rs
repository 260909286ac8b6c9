//! What the names in a formula stand for, and what becomes of a result that is not finite.

use crate::support::*;

#[test]
fn built_in_names_are_in_the_scenarios_coordinates() {
    let names = ["time", "dt", "id", "age", "speed", "x", "y", "z", "vx", "vy", "vz"];
    let vars = names.map(|name| format!("my_{name} = 0")).join(", ");
    let update = Vec::from_iter(names.map(|name| format!("my_{name} = {name}")));
    for size in [FLAT, BOX] {
        let keys =
            format!("[[species]]\nname = 's'\ncount = 70\nspeed = [1, 3]\nvars = {{ {vars} }}\nupdate = {update:?}");
        let mut sim = start(&scene(size, &keys)).after(4);
        let (read, motion) = (names.map(|name| sim.var(&format!("my_{name}"))), sim.motion());
        for (id, (p, v)) in motion.into_iter().enumerate() {
            let expected = [0.3, 0.1, id as f64, 0.3, v.length(), p.x, p.y, p.z, v.x, v.y, v.z];
            (0..names.len()).for_each(|at| assert_near(read[at][id], expected[at], 1e-6, names[at]));
        }
    }
}

#[test]
fn whole_numbers_stay_whole() {
    let keys = "[[species]]\nname = 's'\ncount = 200\nspeed = 1\nvars = { cube = 0, two = 0, share = 0, root = 0, n = 0 }\n\
                update = ['cube = pow(-id, 3)', 'two = pow(2, id % 64)', 'share = 41 * id / 41', 'root = pow(id * id, 0.5)', 'n = step']";
    let mut sim = start(&scene(FLAT, keys)).after(3);
    let read = ["cube", "two", "share", "root", "n"].map(|name| sim.var(name));
    for id in 0..200i64 {
        let expected = [-id.pow(3) as f64, (1u64 << (id % 64)) as f64, id as f64, id as f64, 2.0];
        assert_eq!(read.each_ref().map(|column| column[id as usize]), expected);
    }
}

#[test]
fn every_is_true_in_the_first_step_of_each_period() {
    // A step is a tenth of a second, and an agent's period is `id + 1` fortieths.
    let keys = "[[species]]\nname = 's'\ncount = 100\nspeed = 1\nvars = { n = 0, last = 0 }\n\
                update = ['n = n + every((id + 1) / 40)', 'last = if(every((id + 1) / 40), step, last)']";
    let mut sim = start(&scene(FLAT, keys)).after(600);
    let (counts, lasts) = (sim.var("n"), sim.var("last"));
    for (id, quarters) in (1..=100u32).enumerate() {
        // The periods that start up to step 599. Several may start within one step.
        let starts = (0..=4 * 599).step_by(quarters as usize).map(|start: u32| start.div_ceil(4));
        let steps = std::collections::BTreeSet::from_iter(starts.chain((quarters < 4).then_some(599)));
        assert_eq!(counts[id], steps.len() as f64, "{quarters} quarters of a step");
        // Where a period that is not whole ends exactly on a step, float32 may put the end just after it.
        let late = lasts[id] - f64::from(*steps.last().unwrap());
        assert!(late == 0.0 || (late == 1.0 && quarters % 4 != 0), "{quarters} quarters of a step: {late}");
    }
}

#[test]
fn variables_come_before_params_and_statements_run_in_order() {
    let keys = "[params]\na = 100\nspeed = 7\n'two words' = 3\n[[species]]\nname = 's'\ncount = 1\nspeed = 'two words'\n\
                vars = { a = 1, b = 'speed', c = 0, d = 0 }\n\
                update = ['a = a + 1/2', 'b = a * b', 'c = speed + 9 % 3 + -7 % 4', 'd = pow(-2, 3) + (2 > 1) + !5']";
    let mut sim = start(&scene(FLAT, keys)).after(1);
    assert_eq!(["a", "b", "c", "d"].map(|name| sim.var(name)[0]), [1.5, 10.5, 4.0, -7.0]);
    assert_near(sim.motion()[0].1.length(), 3.0, 1e-6, "a speed that names a param");
    assert!(!sim.counters().unwrap().not_finite);
}

#[test]
fn a_result_that_is_not_finite_changes_nothing_and_is_false() {
    let keys = "[params]\nzero = 0\n[[species]]\nname = 's'\ncount = 2\nspeed = 1\nvars = { a = 1, b = 2, c = 3, d = 4, e = 5 }\n\
                update = ['a = 1 / zero', 'b = sqrt(zero - 1)', 'c = log(zero)', 'd = pow(zero - 2, 0.5)', 'e = if(zero, 1 / zero, 9)']\n\
                die = '1 / zero'\nbirth = { if = 'zero / zero' }\ncapacity = 9";
    let mut sim = start(&scene(FLAT, keys)).after(3);
    assert_eq!(["a", "b", "c", "d", "e"].map(|name| sim.var(name)[0]), [1.0, 2.0, 3.0, 4.0, 9.0]);
    assert_eq!(sim.living(), [0, 1]);
    assert!(sim.counters().unwrap().not_finite);
}

#[test]
fn starting_values_and_random_numbers_have_their_distributions() {
    let keys = "[[species]]\nname = 's'\ncount = 20000\nspeed = 1\n\
                vars = { u = { uniform = [2, 5] }, n = { normal = [1, 0.25] }, r = 0, g = 0, both = 0, sum = 0 }\n\
                update = ['r = random()', 'g = random_normal()', 'both = random() - random()', 'sum = sum + r']";
    let mut sim = start(&scene(FLAT, keys)).after(4);
    let even = 12f64.sqrt().recip();
    let expected = [
        ("u", 3.5, 3.0 * even),
        ("n", 1.0, 0.25),
        ("r", 0.5, even),
        ("g", 0.0, 1.0),
        ("both", 0.0, 2f64.sqrt() * even),
        ("sum", 2.0, 2.0 * even),
    ];
    for (name, mean, deviation) in expected {
        let measured = moments(&sim.var(name));
        assert_near(measured.0, mean, 0.03 * deviation, name);
        assert_near(measured.1, deviation, 0.03 * deviation, name);
    }
}

#[test]
fn a_spawn_files_column_sets_a_variable() {
    let table = b"species,x,y,vx,vy,Body Mass (g)\nb,0,0,1,0,7\na,1,0,1,0,2.5\nb,2,0,1,0,\na,3,0,1,0,4\n";
    let keys = "[[species]]\nname = 'a'\nspeed = 1\nspawn = { file = 't.csv' }\nvars = { other = 9, body_mass = 1 }\ncapacity = 3\n\
                [[species]]\nname = 'b'\nspeed = 1\nspawn = { file = 't.csv' }\nvars = { body_mass = 3 }";
    let mut sim = start(&scene_with(FLAT, keys, &[("t.csv", table)]));
    assert_eq!(sim.var("body_mass")[..4], [7.0, 2.5, 3.0, 4.0]);
    assert_eq!(
        sim.var("other").iter().map(|value| *value == 9.0).collect::<Vec<_>>(),
        [false, true, false, true, false]
    );
    assert_eq!(sim.living(), [0, 1, 2, 3]);
}

#[test]
fn density_gives_the_count_and_other_numbers_compile_nothing() {
    let keys = "[params]\nk = 2\n[[species]]\nname = 's'\ndensity = 0.0104\nspeed = 1\nvars = { a = 0 }\nupdate = 'a = k * 3 - 1'";
    let mut sim = start(&scene(FLAT, keys)).after(1);
    assert_eq!(sim.var("a"), [5.0; 12]);
    let compiled = sim.simulation().compilations();
    sim.edit().set("params.k", -4.0).unwrap();
    let mut sim = sim.after(1);
    assert_eq!((sim.var("a")[0], sim.simulation().compilations()), (-13.0, compiled));
    assert_eq!(scene(BOX, keys).count(), 40);
}
