//! What `Simulation::inspect` reports, and that it changes nothing.

use driftwing::glam::{DVec3, Vec3};
use driftwing::{Field, Gpu, Inspection, Runner, Simulation, Tuning};

use crate::support::{FLAT, assert_near, offset, scene_with};

const BIRDS: u32 = 120;

const TABLES: &str = "[[scent]]\nname = 'food'\ncell = 2\n\
    [[actor]]\nname = 'cat'\nposition = [3, 2]\n\
    [[species]]\nname = 'birds'\ncount = 120\nspeed = 2\ninertia = 0.5\nvars = { energy = { uniform = [1, 2] }, calls = 0 }\n\
    rule = [\n\
    { kind = 'wander', interval = 1, enabled = false },\n\
    { kind = 'separation', radius = 3, weight = 'energy' },\n\
    { kind = 'flee', from = 'cat', radius = 9, away = 0, weight = 4, priority = true },\n\
    { kind = 'alignment', radius = 6, nearest = 3, weight = 0.5, if = 'energy > 1.5' },\n\
    { kind = 'follow_scent', scent = 'food', distance = 1.5, angle = 90, threshold = 30, memory = 0, weight = 0.25 },\n\
    { kind = 'custom', file = 'count.wgsl' },\n]";
const COUNT: &[u8] = b"fn steer(me: Agent) -> Steering { vars.calls += 1.0; state.x += 1.0; return silent(); }";

/// Interpolates between the centers of the field's cells, which are 2 wide, in a world that wraps.
fn density(field: &Field, at: DVec3) -> f64 {
    let (x, y) = ((at.x + FLAT[0] / 2.0) / 2.0 - 0.5, (at.y + FLAT[1] / 2.0) / 2.0 - 0.5);
    let corner = |[right, up]: [f64; 2]| {
        let (column, row) = (x.floor() + right, y.floor() + up);
        let cell = (column.rem_euclid(20.0) * 15.0 + row.rem_euclid(15.0)) as usize;
        f64::from(field.densities[cell]) * (1.0 - (x - column).abs()) * (1.0 - (y - row).abs())
    };
    [[0.0, 0.0], [0.0, 1.0], [1.0, 0.0], [1.0, 1.0]].map(corner).iter().sum()
}

fn flat(vector: Vec3) -> DVec3 {
    DVec3::new(vector.x.into(), (-vector.z).into(), 0.0)
}

fn inspect(gpu: &Gpu, runner: &mut Runner, id: u32) -> Option<Inspection> {
    let mut encoder = gpu.encoder();
    let inspection = runner.simulation_mut().inspect(&mut encoder, id).unwrap();
    gpu.submit(encoder).unwrap();
    gpu.take(inspection).unwrap()
}

#[track_caller]
fn assert_vector(actual: Option<Vec3>, expected: Option<DVec3>, what: &str) {
    assert_eq!(actual.is_some(), expected.is_some(), "{what}: {actual:?}, not {expected:?}");
    // The search for software adapters packs a neighbor's heading into 32 bits.
    assert_near(flat(actual.unwrap_or_default()).distance(expected.unwrap_or_default()), 0.0, 2e-4, what);
}

fn mean(vectors: impl ExactSizeIterator<Item = DVec3>) -> Option<DVec3> {
    let count = vectors.len();
    (count > 0).then(|| vectors.sum::<DVec3>() / count as f64)
}

fn inspections_agree_with_float64_and_change_nothing(tuning: Tuning) {
    let (gpu, scenario) = (Gpu::new().unwrap(), scene_with(FLAT, TABLES, &[("count.wgsl", COUNT)]));
    let simulation = Simulation::with_tuning(&gpu.device, &gpu.queue, &scenario, tuning).unwrap();
    let mut runner = Runner::from_simulation(&gpu, simulation);
    let start = |runner: &mut Runner| {
        runner.simulation_mut().restart(&scenario).unwrap();
        runner.run(3).unwrap();
        // No step has shown this scent to the receptors yet.
        runner.simulation_mut().deposit("food", Vec3::new(-4.0, 0.0, 3.0), 20_000.0, 7.0).unwrap();
    };
    start(&mut runner);
    let agents = runner.agents().unwrap();
    let (variables, field) = (runner.variables().unwrap(), runner.field("food").unwrap());
    let (mut silenced, mut smelled, mut wishes) = (0, 0, Vec::new());
    for me in &agents {
        let it = inspect(&gpu, &mut runner, me.id).unwrap();
        let [energy, calls] = [0, 1].map(|column| variables.columns[column][me.id as usize]);
        assert_eq!(it.variables, [("energy".to_owned(), energy), ("calls".to_owned(), calls)]);
        assert_eq!(Vec::from_iter(it.rules.iter().map(|rule| rule.index)), [1, 2, 3, 4, 5]);
        assert_near(it.age.into(), 0.3, 1e-6, "age");
        assert!(it.step == 3 && it.has_all_neighbors && it.agent.position.distance(me.position) < 1e-5);

        let (here, heading) = (flat(me.position), flat(me.velocity).normalize());
        let others = agents.iter().filter(|other| other.id != me.id);
        let mut others: Vec<_> = others.map(|other| (other, offset(FLAT, here, flat(other.position)))).collect();
        others.sort_by(|one, other| one.1.length().total_cmp(&other.1.length()));
        let within = |radius: f64| &others[..others.partition_point(|(_, offset)| offset.length() < radius)];
        let (close, nearest) = (within(3.0), &within(6.0)[..within(6.0).len().min(if energy > 1.5 { 3 } else { 0 })]);
        for (rule, seen) in [(1, close), (3, nearest)] {
            let listed = it.neighbors.iter().filter(|neighbor| neighbor.rules.contains(&rule));
            assert!(listed.clone().map(|it| it.id).eq(seen.iter().map(|(other, _)| Some(other.id))), "{it:?}");
            listed.zip(seen).for_each(|(listed, seen)| assert_vector(Some(listed.offset), Some(seen.1), "offset"));
        }

        let apart = close.iter().map(|(_, offset)| -(1.0 - offset.length() / 3.0) * offset.normalize());
        let apart = mean(apart).map(|mean| mean * f64::from(energy));
        let to_cat = offset(FLAT, here, DVec3::new(3.0, 2.0, 0.0));
        let away = (to_cat.length() < 9.0).then(|| -4.0 * to_cat.normalize());
        let along = mean(nearest.iter().map(|(other, _)| 0.5 * flat(other.velocity).normalize()));
        assert_vector(it.rules[0].vector, apart, "separation");
        assert_vector(it.rules[1].vector, away, "flee");
        assert_vector(it.rules[2].vector, along, "alignment");
        assert_eq!((it.rules[2].applies, it.rules[4].applies, it.rules[4].vector), (energy > 1.5, true, None));
        let by = away.map(|_| 2);
        assert_eq!(Vec::from_iter(it.rules.iter().map(|rule| rule.silenced_by)), [None, None, by, by, by]);
        assert_eq!(it.neighbors.iter().filter(|neighbor| neighbor.id.is_none()).count(), usize::from(away.is_some()));

        let sides = [1.0, -1.0].map(|sign| sign * DVec3::Z.cross(heading));
        let read = sides.map(|side| density(&field, here + 1.5 * side));
        assert_eq!(it.rules[3].receptors.len(), 2);
        for ((receptor, side), read) in it.rules[3].receptors.iter().zip(sides).zip(read) {
            assert_vector(Some(receptor.position), Some(here + 1.5 * side), "receptor");
            assert_near(receptor.density.into(), read, 2e-3, "density");
            assert_eq!(receptor.smells, read > 30.0);
        }
        let best = usize::from(read[1] > read[0]);
        let toward = (read[best] > 30.0).then_some(0.25 * sides[best]);
        assert_vector(it.rules[3].vector, toward, "follow_scent");
        let below = if away.is_some() { [None; 2] } else { [along, toward] };
        let wish = [apart, away].into_iter().chain(below).flatten().sum::<DVec3>() + 0.5 * heading;
        assert_vector(Some(it.wish), Some(wish), "wish");
        smelled += usize::from(toward.is_some());
        silenced += usize::from(away.is_some());
        wishes.push(it.wish);
    }
    assert!(silenced > 5 && smelled > 5, "{silenced}, {smelled}");

    // With no noise and no limit on turning, the next step heads where the wish points.
    runner.run(1).unwrap();
    for (agent, wish) in runner.agents().unwrap().iter().zip(wishes) {
        assert_vector(Some(agent.velocity.normalize()), Some(flat(wish).normalize()), "the next heading");
    }
    for id in 0..6 {
        inspect(&gpu, &mut runner, id).unwrap();
        runner.run(1).unwrap();
    }
    let inspected = runner.snapshot().unwrap().to_bytes();
    start(&mut runner);
    runner.run(7).unwrap();
    assert!(runner.snapshot().unwrap().to_bytes() == inspected, "inspecting changed the run");

    runner.simulation_mut().set_agent_active(7, false).unwrap();
    assert_eq!(inspect(&gpu, &mut runner, 7), None);
    assert!(runner.simulation_mut().inspect(&mut gpu.encoder(), BIRDS).is_err());
}

#[test]
fn inspecting_with_the_search_for_gpus() {
    inspections_agree_with_float64_and_change_nothing(Tuning::Gpu);
}

#[test]
fn inspecting_with_the_search_for_software_adapters() {
    inspections_agree_with_float64_and_change_nothing(Tuning::Software);
}
