//! Variables, age and wind in custom rules.

use driftwing::check_custom_rules;

use crate::support::*;

fn scenario(wgsl: &str) -> driftwing::Scenario {
    let tables = "[[scent]]\nname = 'a'\ncell = 5\n[[scent]]\nname = 'b'\ncell = 5\nwind = [2, 3]\n\
                  [[species]]\nname = 's'\ncount = 200\nspeed = 1\nvars = { mass = { uniform = [1, 2] }, sum = 0, old = 0, blown = 0, kept = 4 }\n\
                  rule = [{ kind = 'custom', file = 'r.wgsl', radius = 4 }, { kind = 'alignment', radius = 4 }]";
    scene_with(FLAT, tables, &[("r.wgsl", wgsl.as_bytes())])
}

#[test]
fn a_rule_reads_and_writes_variables() {
    let wgsl = "fn neighbor(me: Agent, other: Neighbor) { vars.sum += other.vars.mass; }\n\
                fn steer(me: Agent) -> Steering {\n\
                vars.mass *= 2.0; vars.old = me.age; vars.blown = 10.0 * wind(1u).x + wind(1u).z + wind(0u).x;\n\
                vars.kept = 1.0 / (vars.sum - vars.sum); return silent(); }";
    let mut sim = start(&scenario(wgsl)).after(2);
    let (motion, mass, sum) = (sim.motion(), sim.var("mass"), sim.var("sum"));
    let mut sim = sim.after(1);
    for (id, actual) in sim.var("sum").into_iter().enumerate() {
        let near = (0..200).filter(|&other| other != id && offset(FLAT, motion[id].0, motion[other].0).length() < 4.0);
        assert_near(actual, sum[id] + near.map(|other| mass[other]).sum::<f64>(), 1e-3, "the neighbors' masses");
    }
    assert_eq!(
        ["mass", "old", "blown", "kept"].map(|name| sim.var(name)[7]),
        [2.0 * mass[7], 0.2f32.into(), 17.0, 4.0]
    );
}

#[test]
fn a_rules_own_names_keep_their_meaning() {
    let steer = "fn steer(me: Agent) -> Steering { return toward(vec3f(own(me))); }\n";
    for own in [
        "var<private> vars: vec2f;\nconst wind = 2.0;\nfn own(me: Agent) -> f32 { return vars.x * wind; }",
        "fn own(me: Agent) -> f32 { let vars = me.heading; var wind = vars.x; return wind; }",
        "struct Note { age: f32, vars: vec2f }\nfn own(me: Agent) -> f32 { let it = Note(); return it.age + it.vars.x; }",
        "struct Note { age: f32 }\nfn of(me: Note) -> f32 { return me.age; }\nfn own(me: Agent) -> f32 { return of(Note()); }",
        "fn own(me: Agent) -> f32 { return Agent(0u, 0u, me.heading, me.heading, me.heading, 1.0, 1.0, 1.0).speed; }",
    ] {
        check_custom_rules(&scenario(&format!("{steer}{}", own.replace("of(", "years(")))).unwrap();
    }
    for (mistake, advice) in [("vars.mas", "did you mean `mass`"), ("other.vars.summ", "did you mean `sum`")] {
        let wgsl = format!(
            "{steer}fn own(me: Agent) -> f32 {{ return 0.0; }}\nfn neighbor(me: Agent, other: Neighbor) {{ _ = {mistake}; }}"
        );
        let error = check_custom_rules(&scenario(&wgsl)).unwrap_err().to_string();
        assert!(error.starts_with("r.wgsl:3:") && error.contains(advice), "{error}");
    }
}
