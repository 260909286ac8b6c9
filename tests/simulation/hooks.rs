//! Every name that the manual gives a custom rule and a host's shader.

use driftwing::glam::Vec3;
use driftwing::{Error, Gpu, Result, Runner, Scenario, SimView};

#[track_caller]
fn assert_near(actual: Vec3, expected: [f32; 3]) {
    assert!(actual.distance(expected.into()) < 0.01, "{actual}, not {expected:?}");
}

#[test]
fn a_hosts_shader_finds_the_names_for_the_buffers() {
    let host = "
        const_assert MARK_ACTIVE == 0x100u && MARK_JUMPED == 0x200u && MARK_TOP_TURN_RATE == 8.0;
        fn host(mark: vec2u) {
            let triple: Triple = to_triple(vec3f(1.0));
            let place: vec3f = from_triple(Triple(triple.x, triple.y, triple.z));
            let one = ActorState(place, 1u, place, 2.0, place);
            let sum: vec3f = one.position + one.velocity * one.travelled + one.heading * f32(one.is_active);
            let species: u32 = mark_species(mark);
            let flags: bool = mark_active(mark) && mark_jumped(mark) && mark_smells(mark, 0u);
            let rate: f32 = mark_turn_rate(mark);
            let square: vec2f = mark_fold(mark_last_heading(mark));
            let direction: vec3f = mark_unfold(square);
        }";
    let module = naga::front::wgsl::parse_str(&format!("{}{host}", SimView::WGSL)).unwrap();
    naga::valid::Validator::new(naga::valid::ValidationFlags::all(), Default::default()).validate(&module).unwrap();
}

/// Two birds with a custom rule, half a step from the wall at x = 50, in an even scent of density 2.
fn with_custom_rule(params: &str, wgsl: &str) -> Result<Runner> {
    let toml = format!(
        "steps_per_second = 10
         world = {{ size = [100, 100], boundary = ['bounce', 'wrap'] }}
         params = {{ shared = 7 }}
         scent = [{{ name = 'none', cell = 50 }}, {{ name = 'even', cell = 100 }}]
         actor = [{{ name = 'first', position = [0, 0] }}, {{ name = 'second', position = [3, 4] }}]
         [[species]]
         name = 'nobody'
         count = 0
         speed = 1
         [[species]]
         name = 'birds'
         speed = [1, 40]
         inertia = 0
         spawn.file = 'start.csv'
         rule = [{{ kind = 'custom', file = 'rule.wgsl', radius = 5, view = 300, nearest = 3, of = ['birds'], params = {params} }}]"
    );
    let files = [("rule.wgsl", wgsl), ("start.csv", "x,y,vx,vy\n49.5,49,10,0\n49.5,-48,20,0\n")];
    let scenario = Scenario::from_parts(&toml, files.map(|(name, text)| (name.into(), text.as_bytes().into())).into())?;
    let mut runner = Runner::new(&Gpu::new()?, &scenario)?;
    runner.simulation_mut().deposit("even", Vec3::ZERO, 20_000.0, 0.0)?;
    Ok(runner)
}

/// Each check that fails raises the speed that the rule asks for by a different amount.
const EVERY_NAME: &str = "
    var<private> seen: Neighbor;
    var<private> count: u32;

    fn neighbor(me: Agent, other: Neighbor) {
        seen = other;
        count += 1u;
    }

    fn same(a: vec3f, b: vec3f) -> bool { return distance(a, b) < 0.01; }

    fn steer(me: Agent) -> Steering {
        if me.id == 1u { return silent(); }
        if time() > 0.15 { return toward(vec3f(0.0, 0.0, 1.0)); }
        if time() > 0.05 { return toward_at(me.heading, state.x + state.y + state.z + state.w + f32(count)); }
        let x = vec3f(1.0, 0.0, 0.0);
        let z = vec3f(0.0, 0.0, 1.0);
        let draws = vec2f(random(), random());
        var checks = array<bool, 13>(
            me.species == 1u && same(me.position, vec3f(49.5, 0.0, -49.0)) && same(me.velocity, 10.0 * x),
            same(me.heading, x) && same(vec3f(me.speed, me.min_speed, me.max_speed), vec3f(10.0, 1.0, 40.0)),
            count == 1u && seen.id == 1u && seen.species == 1u && same(seen.offset, -3.0 * z),
            same(seen.direction, -z) && same(seen.velocity, 20.0 * x) && same(seen.heading, x),
            same(vec3f(seen.distance, seen.speed, seen.weight), vec3f(3.0, 20.0, 1.0)),
            same(vec3f(params.fixed, params.named, params.radius), vec3f(0.5, 7.0, 5.0)),
            all(state == vec4f(0.0)),
            same(vec3f(scent_at(0u, me.position), scent_at(1u, me.position), 10.0 * time_step()), vec3f(0.0, 2.0, 1.0)),
            same(actor(1u).position, vec3f(3.0, 0.0, -4.0)) && same(actor(1u).velocity, vec3f(0.0)),
            actor(1u).is_active == 1u && abs(length(actor(1u).heading) - 1.0) < 0.01,
            same(offset_to(45.0 * z, -45.0 * z), 10.0 * z) && same(unit(3.0 * x), x) && same(unit(vec3f(0.0)), vec3f(0.0)),
            all(draws > vec2f(0.0)) && all(draws < vec2f(1.0)) && draws.x != draws.y && abs(random_normal()) < 7.0,
            abs(length(random_direction().xz) - 1.0) < 0.01,
        );
        for (var index = 0u; index < 13u; index++) {
            if !checks[index] { return toward_at(x, 20.0 + f32(index)); }
        }
        state.x = 1.0;
        state.y = 2.0;
        return toward_at(x, 15.0);
    }

    fn bounced(me: Agent) {
        state.z = -3.0 * me.heading.x;
        state.w = 50.0 - me.position.x;
    }";

#[test]
fn a_custom_rule_has_every_hook_and_name() -> Result<()> {
    let mut runner = with_custom_rule("{ fixed = 0.5, named = 'shared' }", EVERY_NAME)?;
    runner.run(1)?;
    let agents = runner.agents()?;
    assert_near(agents[0].velocity, [-15.0, 0.0, 0.0]);
    assert_near(agents[1].velocity, [-20.0, 0.0, 0.0]);
    // The state is now (1, 2, 3, 1), and the count of neighbors starts again from 0 and reaches 1.
    runner.run(1)?;
    assert_near(runner.agents()?[0].velocity, [-8.0, 0.0, 0.0]);
    runner.run(1)?;
    assert_near(runner.agents()?[0].velocity, [0.0, 0.0, 8.0]);
    Ok(())
}

/// Its names are also documented ones, ones inside the engine, and words that WGSL reserves.
const OWN_NAMES: &str = "
    const target = 2.0;
    const PI = 3.0;
    const package = 1.0;
    alias Wish = f32;
    struct World { speed: Wish, world: f32 }
    var<private> world: World;
    var<private> positions = 4.0;
    var<private> import: f32;

    fn unit(number: f32) -> f32 { return number + package; }
    fn random() -> f32 { return 5.0; }
    fn filter(number: f32) -> f32 { return number * target; }
    fn step_agents() -> f32 { return params.world + params.steer; }

    fn neighbor(me: Agent, other: Neighbor) {
        world.speed = other.speed;
        import += 1.0;
    }

    fn steer(me: Agent) -> Steering {
        let clock = filter(unit(PI)) + positions + random() + step_agents() + import;
        return toward_at(vec3f(-1.0, 0.0, 0.0), clock + world.speed / 10.0 + world.world);
    }";

#[test]
fn a_custom_rules_own_names_may_be_any() -> Result<()> {
    let mut runner = with_custom_rule("{ world = 0.5, steer = 0.25 }", OWN_NAMES)?;
    runner.run(1)?;
    // (3 + 1) * 2 + 4 + 5 + 0.75 + 1, and a tenth of the neighbor's speed of 20.
    assert_near(runner.agents()?[0].velocity, [-20.75, 0.0, 0.0]);
    Ok(())
}

#[test]
fn a_mistake_in_a_custom_rule_has_its_file_and_line() {
    let wgsl = "fn steer(me: Agent) -> Steering {\n    return toward(me.absent);\n}";
    let Err(Error::Input(mistake)) = with_custom_rule("{}", wgsl) else { panic!("the rule was accepted") };
    assert_eq!((mistake.file.as_deref(), mistake.line), (Some("rule.wgsl"), Some(2)));
}
