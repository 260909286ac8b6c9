//! The outputs of a run in which agents are born and die, against values worked out by hand.

use crate::support::{Folder, number};

/// The mayflies die in step 4. Each moth has one child in step 2, but there is room for only one.
const SWARM: &str = r#"
steps_per_second = 1
world = { size = [100, 100], boundary = "wrap" }
params = { burn = 1 }
measure = [{ name = "fuel", species = "mayflies", mean = "fuel" }, { name = "=all", species = "mayflies", sum = "1" }]

[[species]]
name = "mayflies"
count = 2
speed = 1
vars = { fuel = 4 }
update = ["fuel = fuel - burn"]
die = "fuel <= 0"

[[species]]
name = "moths"
count = 2
capacity = 3
speed = 1
vars = { steps = 0 }
update = ["steps = steps + 1"]
birth = { if = "steps == 2", child = ["steps = 100"] }
"#;

#[test]
fn a_runs_outputs_hold_the_living_and_go_on_from_a_checkpoint() {
    let folder = Folder::new();
    folder.write("swarm.toml", SWARM);
    let outputs = "--measures m.csv --metrics counts.csv --trajectory t.npy --state s.csv";
    folder.run(&format!("run swarm.toml --steps 3 {outputs} --save c"));
    let state = folder.rows("s.csv");
    assert!(folder.text("s.csv").starts_with("id,species,x,y,vx,vy,fuel,steps\n"));
    let cells = state.iter().map(|row| ["id", "fuel", "steps"].map(|column| &*row[column]).join(","));
    assert_eq!(Vec::from_iter(cells), ["0,1.0,", "1,1.0,", "2,,3.0", "3,,3.0", "4,,101.0"]);

    let summary = folder.summary(&format!("run --resume c --append --steps 2 {outputs}"));
    let totals = ["agents", "births", "deaths", "refused_births"].map(|key| summary[key].as_u64().unwrap());
    assert_eq!(totals, [3, 1, 2, 1]);
    assert_eq!(folder.text("m.csv"), "step,time,fuel,'=all\n0,0,4,2\n1,1,3,2\n2,2,2,2\n3,3,1,2\n4,4,,0\n5,5,,0\n");
    assert_eq!(Vec::from_iter(folder.rows("s.csv").iter().map(|row| number(row, "id"))), [2.0, 3.0, 4.0]);
    let counts = String::from_iter(folder.rows("counts.csv").iter().map(|row| &*row["count"]));
    assert_eq!(counts, ["22", "22", "23", "23", "03", "03"].concat());
    let (shape, positions) = folder.array("t.npy");
    let living =
        String::from_iter(positions.chunks(2).map(|at| if at.iter().all(|it| it.is_nan()) { '.' } else { 'x' }));
    assert_eq!((shape, living), (vec![6, 5, 2], ["xxxx.", "xxxx.", "xxxxx", "xxxxx", "..xxx", "..xxx"].concat()));
    folder.refuses("run flock.toml --steps 1 --measures m.csv", "needs a scenario with a [[measure]]");
}

#[test]
fn a_sweep_averages_a_measure_over_the_steps_that_have_one() {
    let folder = Folder::new();
    folder.write("swarm.toml", SWARM);
    let sweep = "sweep swarm.toml --vary params.burn=0.5,1,4 --steps 5 --burn-in 1 --stats m2,final -o s.csv";
    folder.run(sweep);
    let rows = folder.rows("s.csv");
    let columns = ["fuel", "fuel_m2", "fuel_final", "'=all", "count_final"];
    let cells = rows.iter().step_by(2).map(|row| columns.map(|column| &*row[column]).join(","));
    // The fuel after steps 2 to 5 is 3, 2.5, 2 and 1.5; then 2, 1 and none; then none at all.
    assert_eq!(Vec::from_iter(cells), ["2.25,5.375,1.5,2,2", "1.5,2.5,,1,0", ",,,0,0"]);
    assert_eq!((&rows[1]["fuel"], &*rows[1]["count_final"]), (&rows[0]["fuel"], "3"));
    assert!(folder.run(sweep).contains("3 of 3 runs"));
    folder.refuses(&format!("{sweep} --set measure[1].name=fuel_m2"), "two columns named `fuel_m2`");
    folder.refuses(&format!("{sweep} --vary measure[1].name=a,b"), "which measures");
}
