//! Reading and writing all agents as columns.

use driftwing::glam::Vec3;

use crate::harness::*;
use crate::repeatability::everything;

#[test]
fn columns_hold_what_the_agents_do() {
    let mut sim = start(&everything());
    sim.edit().set_agent_active(5, false).unwrap();
    sim.run(3).unwrap();
    let columns = sim.columns().unwrap();
    assert_eq!(columns.positions.len(), 64);
    for (id, agent) in sim.agents().unwrap().into_iter().enumerate() {
        let row = (columns.positions[id], columns.velocities[id], columns.species[id].into(), columns.active[id]);
        assert_eq!(row, (agent.position, agent.velocity, agent.species, agent.active));
    }
}

#[test]
fn writing_back_what_was_read_changes_no_bit() {
    let [mut written, mut untouched] = [(); 2].map(|()| start(&everything()));
    written.run(20).unwrap();
    let columns = written.columns().unwrap();
    written.edit().write_positions(&columns.positions).unwrap();
    written.edit().write_velocities(&columns.velocities).unwrap();
    written.edit().write_active(&columns.active).unwrap();
    written.run(20).unwrap();
    untouched.run(40).unwrap();
    assert!(written.bits() == untouched.bits());
}

#[test]
fn written_columns_are_fitted_to_the_world_and_the_species() {
    let birds = species("birds", 3, "speed = [1, 2]", "{ kind = 'alignment', radius = 0.001 }");
    let mut sim = start(&scene(&[10.0, 10.0], "wrap", &birds));
    sim.run(1).unwrap();
    let heading = sim.bodies()[2].heading();
    sim.edit().write_positions(&[Vec3::new(1.0, 7.0, 2.0), Vec3::new(13.0, 0.0, 0.0), Vec3::ZERO]).unwrap();
    sim.edit().write_velocities(&[Vec3::X * 1.5, Vec3::Z * 9.0, Vec3::ZERO]).unwrap();
    sim.edit().write_active(&[true, false, true]).unwrap();
    let birds = sim.after(1);
    assert_at(birds[0].position, flat(1.15, -2.0), 1e-5, "on the ground, and one step on");
    assert_at(birds[1].position, flat(3.0, 0.0), 1e-5, "wrapped, and switched off");
    assert_at(birds[1].velocity, flat(0.0, -2.0), 1e-5, "at its top speed");
    assert_at(birds[2].velocity, heading, 1e-5, "its heading, at its lowest speed");
}

#[test]
fn a_wrong_column_is_refused_and_changes_nothing() {
    let mut sim = start(&everything());
    let before = sim.bits();
    let short = sim.edit().write_positions(&[Vec3::ZERO; 63]).unwrap_err().to_string();
    assert!(short.contains("63") && short.contains("64"), "{short}");
    let mut velocities = [Vec3::X; 64];
    velocities[40].y = f32::NAN;
    let not_finite = sim.edit().write_velocities(&velocities).unwrap_err().to_string();
    assert!(not_finite.contains("agent 40") && not_finite.contains("finite"), "{not_finite}");
    assert!(sim.bits() == before);
}
