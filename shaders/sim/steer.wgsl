// One agent's step. The generated `run_rules` and `finish_rules` come from its species' rules.

struct CatchRecord {
    position: vec3f,
    prey: u32,
    step: vec2u,
    hunter: u32,
}

// 64-bit counters as pairs of words, then the catches since they were last read.
struct Tally {
    counters: array<atomic<u32>, 2u * COUNTERS>,
    logged: atomic<u32>,
    catches: array<CatchRecord>,
}

const OVER_BUDGET_COUNTER = 0u;
const CONTACTS_COUNTER = 1u;
const FIRST_CAUGHT_COUNTER = 2u;

@group(0) @binding(13) var<storage, read_write> tally: Tally;

// The nearest hunter within catching distance.
var<private> catcher = NOBODY;
var<private> catcher_distance = FAR;

fn count_one(counter: u32) {
    if atomicAdd(&tally.counters[2u * counter], 1u) == NOBODY { atomicAdd(&tally.counters[2u * counter + 1u], 1u); }
}

fn with_noise(direction: vec3f) -> vec3f {
    if traits.noise == 0.0 { return direction; }
    let angle = traits.noise * select(random_normal(), random() - 0.5, traits.uniform_noise != 0u);
    let within_a_turn = angle - 2.0 * PI * round(angle / (2.0 * PI));
    return normalize(direction * cos(within_a_turn) + random_perpendicular(direction) * sin(within_a_turn));
}

fn turned_toward(heading: vec3f, wish: vec3f) -> vec3f {
    if distance(heading, wish) <= traits.turn_chord { return wish; }
    var side = cross(cross(heading, wish), heading);
    if dot(side, side) < 1e-12 && dot(heading, wish) < 0.0 { side = random_perpendicular(heading); }
    return normalize(heading * traits.turn_cosine + unit(side) * traits.turn_sine);
}

fn next_speed(speed: f32, asked: f32) -> f32 {
    if !SPEED_VARIES { return speed; }
    let wanted = clamp(select(speed, asked, asked >= 0.0), traits.min_speed, traits.max_speed);
    return clamp(wanted, speed - traits.speed_change, speed + traits.speed_change);
}

struct Motion {
    position: vec3f,
    heading: vec3f,
    bounced: bool,
    wrapped: bool,
}

fn within_faces(point: vec3f, heading: vec3f) -> Motion {
    let confined = confine(point);
    var turned = heading * confined.mirror;
    if any(confined.hit_wall & (world.scatters != vec3u(0u))) {
        let anywhere = random_direction();
        turned = select(anywhere, abs(anywhere) * select(vec3f(1.0), vec3f(-1.0), turned < vec3f(0.0)), confined.hit_wall);
    }
    return Motion(confined.position, turned, any(confined.hit_wall), confined.wrapped);
}

fn moved(start: vec3f, heading: vec3f, stride: f32) -> Motion {
    if OBSTACLES == 0u { return within_faces(start + heading * stride, heading); }
    let hit = first_obstacle(start, heading, stride);
    let onward = reflect(heading, hit.normal);
    var end = start + heading * hit.range;
    // Stopping at the surface would pin an agent that grazes it again in every step.
    if hit.found { end += onward * first_obstacle(end, onward, stride - hit.range).range; }
    var motion = within_faces(end, onward);
    let is_blocked = obstacle_around(motion.position) != NOBODY;
    // A face sent it into an obstacle, or one was moved onto it.
    if is_blocked { motion = Motion(escape(start), -heading, true, false); }
    if hit.found || is_blocked { count_one(CONTACTS_COUNTER); }
    motion.bounced |= hit.found;
    return motion;
}

fn be_caught(me: Agent, hunter: u32) {
    count_one(FIRST_CAUGHT_COUNTER + OWN_SPECIES);
    // The count stops short of overflow in a run that never reads its catches.
    if atomicLoad(&tally.logged) < 0x80000000u {
        let entry = atomicAdd(&tally.logged, 1u);
        if entry < arrayLength(&tally.catches) { tally.catches[entry] = CatchRecord(me.position, me.id, clock.step, hunter); }
    }
    spawn(me.id);
}

// Mesa 22 silently cuts every loop to one round after 65,535 rounds in all. That step was not exact.
fn loops_were_cut() -> bool {
    var rounds = 0u;
    for (var left = world.two; left > 0u; left >>= 1u) { rounds++; }
    return rounds < 2u;
}

@compute @workgroup_size(GROUP_SIZE)
fn step_agents(thread: Thread) {
    on_ground = ON_GROUND;
    let id = claim_agent(thread_index(thread));
    if id == NOBODY { return; }
    let mark = marks[id];
    if !is_living_member(mark) { return; }
    let me = load_agent(id);

    var wish = Wish(me.heading * traits.inertia, -1.0, 0u);
    run_rules(me, &wish);
    if was_sampled || loops_were_cut() { count_one(OVER_BUDGET_COUNTER); }

    start_stream(id, MOTION_STREAM);
    let wanted = unit(wish.vector);
    let heading = turned_toward(me.heading, with_noise(select(wanted, me.heading, all(wanted == vec3f(0.0)))));
    let speed = next_speed(me.speed, wish.speed);
    let motion = moved(me.position, level(heading), speed * world.dt);
    let velocity = motion.heading * max(speed, REST_SPEED);
    var after = me;
    after.position = motion.position;
    after.heading = motion.heading;
    after.velocity = velocity;
    after.speed = speed;
    finish_rules(after, motion.bounced);

    let turn_rate = mix(mark_turn_rate(mark), cross(me.heading, heading).y / world.dt, world.bank_smoothing);
    let flags = MARK_ACTIVE | select(0u, MARK_JUMPED, motion.wrapped) | (wish.gates << FIRST_GATE_BIT);
    positions[id] = to_triple(motion.position);
    velocities[id] = to_triple(velocity);
    marks[id] = vec2u(OWN_SPECIES | flags | (smelled << 16u), pose_bits(me.heading, turn_rate));
    if catcher != NOBODY { be_caught(me, catcher); }
}
