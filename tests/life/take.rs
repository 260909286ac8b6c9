//! Taking scent, and emitting by formula.

use driftwing::glam::Vec3;

use crate::support::*;

fn crowd(size: &[f64]) -> Sim {
    let center = &[1.0, 1.0, 1.0][..size.len()];
    let eater = |name, count, rate| {
        format!(
            "[[species]]\nname = '{name}'\ncount = {count}\nspeed = 0\nspawn = {{ center = {center:?}, radius = 0.5 }}\n\
             vars = {{ greed = {{ uniform = [0, 2] }}, got = 0 }}\n\
             take = [{{ scent = 'food', rate = '{rate} * greed', into = 'got', if = 'id % 10 != 0' }}]\n"
        )
    };
    let tables = format!(
        "[[scent]]\nname = 'other'\ncell = 4\n[[scent]]\nname = 'food'\ncell = 2\n{}{}",
        eater("a", 9000, 0.5),
        eater("b", 1000, 3.0)
    );
    let mut sim = start(&scene(size, &tables));
    let place = if size.len() == 2 { Vec3::new(1.0, 0.0, -1.0) } else { Vec3::ONE };
    sim.edit().deposit("food", place, 1000.0, 0.0).unwrap();
    sim
}

#[test]
fn ten_thousand_in_one_cell_get_what_it_loses_in_proportion() {
    for size in [&[40.0, 32.0][..], BOX] {
        let mut sim = crowd(size);
        let rate =
            |(id, greed): (usize, f64)| if id % 10 == 0 { 0.0 } else { greed * if id < 9000 { 0.5 } else { 3.0 } };
        let asks = Vec::from_iter(sim.var("greed").into_iter().enumerate().map(|it| 0.1 * rate(it)));
        let asked: f64 = asks.iter().sum();
        assert!((501.0..999.0).contains(&asked), "the first step must find enough and the second not");
        for steps in [1.0, 1000.0 / asked, 1000.0 / asked] {
            sim.run(1).unwrap();
            let got = sim.var("got");
            got.iter().zip(&asks).for_each(|(&got, ask)| assert_near(got, ask * steps, 1e-5 * ask, "an agent's share"));
            assert_near(got.iter().sum::<f64>() + sim.amount("food"), 1000.0, 0.01, "what was got and what is left");
        }
    }
}

#[test]
fn grazers_in_a_wind_conserve_the_amount() {
    let tables = "[[scent]]\nname = 'food'\ncell = 1\nwind = [3.3, -1.7]\ndiffusion = 1\n\
                  [[species]]\nname = 's'\ncount = 500\nspeed = 4\nvars = { got = 0, met = 0 }\n\
                  take = [{ scent = 'food', rate = 2, into = 'got' }, { scent = 'food', rate = 'scent(food)', into = 'got' }]";
    let mut sim = start(&scene(FLAT, tables));
    sim.edit().deposit("food", Vec3::ZERO, 5000.0, 6.0).unwrap();
    let mut sim = sim.after(20);
    let (got, left) = (sim.var("got").iter().sum::<f64>(), sim.amount("food"));
    assert!(got > 1000.0 && left > 500.0, "{got} and {left}");
    assert_near(got + left, 5000.0, 0.5, "what was got and what is left");
}

#[test]
fn emitters_follow_their_formulas() {
    let tables = "[[scent]]\nname = 'a'\ncell = 2\n[[scent]]\nname = 'b'\ncell = 2\n[[scent]]\nname = 'c'\ncell = 2\n\
                  [[actor]]\nname = 'tap'\nposition = [3, 4]\nemit = [{ scent = 'c', rate = 'x * y + time', if = 'time < 0.25' }]\n\
                  [[species]]\nname = 's'\ncount = 100\nspeed = 1\nvars = { load = { uniform = [-1, 3] } }\n\
                  emit = [{ scent = 'a', rate = 'load', radius = 1 }, { scent = 'b', rate = 7, if = 'id < 30 && load > 1' }]\n\
                  rule = [{ kind = 'separation', radius = 1 }]";
    let mut sim = start(&scene(FLAT, tables)).after(5);
    let load = sim.var("load");
    assert_near(sim.amount("a"), 0.5 * load.iter().map(|load| load.max(0.0)).sum::<f64>(), 1e-3, "by a formula");
    assert_near(
        sim.amount("b"),
        3.5 * load[..30].iter().filter(|&&load| load > 1.0).count() as f64,
        1e-3,
        "by a condition",
    );
    assert_near(sim.amount("c"), 0.1 * (12.0 + 12.1 + 12.2), 1e-4, "of an actor");
}
