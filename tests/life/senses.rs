//! Senses against all pairs in float64.

use crate::support::*;

const SPECIES: &str = "
[[species]]
name = 'a'
count = 300
speed = 1
vars = { mass = { uniform = [1, 2] }, total = 0, average = 0, least = 0, most = 0, near = 0 }
sense = [
  { into = 'total', radius = 3, sum = 'mass / (1 + distance)' },
  { into = 'average', radius = 2, of = ['a', 'b'], mean = 'mass + speed', otherwise = -1 },
  { into = 'least', radius = 4, of = 'b', view = 120, min = 'mass * vx + age', otherwise = 99 },
  { into = 'most', radius = 3, of = 'b', max = 'id + x' },
  { into = 'near', radius = 9, of = ['a', 'b'], nearest = 3, sum = 'mass' },
]
update = 'mass = mass * 1.5'
rule = [{ kind = 'separation', radius = 2 }]

[[species]]
name = 'b'
count = 150
speed = 2
vars = { p = 0, q = 0, r = 0, s = 0, mass = { uniform = [5, 6] } }
update = 'mass = mass + 1'
";

#[test]
fn senses_see_the_neighbors_as_the_step_began() {
    for size in [FLAT, BOX] {
        let mut sim = start(&scene(size, SPECIES)).after(2);
        let (motion, mass) = (sim.motion(), sim.var("mass"));
        sim.run(1).unwrap();
        let read = ["total", "average", "least", "most", "near"].map(|name| sim.var(name));
        for (id, &(position, velocity)) in motion[..300].iter().enumerate() {
            let apart = |other: usize| offset(size, position, motion[other].0);
            let mut others = Vec::from_iter((0..450).filter(|&other| other != id));
            others.sort_by(|&a, &b| apart(a).length().total_cmp(&apart(b).length()));
            let within = |radius: f64| others.iter().copied().filter(move |&other| apart(other).length() < radius);
            let total = within(3.0).filter(|&it| it < 300).map(|it| mass[it] / (1.0 + apart(it).length())).sum();
            let values = Vec::from_iter(within(2.0).map(|it| mass[it] + motion[it].1.length()));
            let ahead = within(4.0).filter(|&it| it >= 300 && apart(it).normalize().dot(velocity) >= 0.5);
            let least = ahead.map(|it| mass[it] * motion[it].1.x + 0.2).reduce(f64::min);
            let most = within(3.0).filter(|&it| it >= 300).map(|it| it as f64 + motion[it].0.x).reduce(f64::max);
            let expected = [
                total,
                if values.is_empty() { -1.0 } else { moments(&values).0 },
                least.unwrap_or(99.0),
                most.unwrap_or(0.0),
                within(9.0).take(3).map(|it| mass[it]).sum(),
            ];
            (0..5).for_each(|at| assert_near(read[at][id], expected[at], 3e-3, &format!("sense {at} of {id}")));
        }
    }
}

#[test]
fn a_sum_over_the_budget_is_an_unbiased_sample() {
    let keys = "neighbor_budget = 100\n[[species]]\nname = 's'\ncount = 2000\nspeed = 0\nspawn = { center = [0, 0], radius = 1 }\n\
                vars = { n = 0 }\nsense = [{ into = 'n', radius = 3, sum = 1 }]";
    let mut sim = start(&scene(FLAT, keys)).after(1);
    assert_near(moments(&sim.var("n")).0, 1999.0, 20.0, "the mean count");
    assert_eq!(sim.counters().unwrap().over_budget, 2000);
}
