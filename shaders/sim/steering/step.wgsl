// One agent's step. `generated::rules` is made from its species' rules.

import package::common::agent::{MARK_ACTIVE, MARK_JUMPED, mark_turn_rate, to_triple};
import package::common::dispatch::{GROUP_SIZE, Thread, thread_index};
import package::common::mesa::loops_were_cut;
import package::generated::counters::OVER_BUDGET;
import package::generated::kernel::{OWN_SPECIES, SPEED_VARIES};
import package::generated::rules::{finish_rules, run_rules, run_watchers};
import package::generated::species::REST_SPEED;
import package::sim::agents::{marks, pose_bits, positions, spawn, velocities};
import package::sim::context::{Context, level};
import package::sim::counters::{count_one, log_catch};
import package::sim::math::{NOBODY, PI, unit};
import package::sim::motion::moved;
import package::sim::random::{MOTION_STREAM, random, random_normal, random_perpendicular, start_stream};
import package::sim::species::{FIRST_GATE_BIT, is_living_member, species};
import package::sim::steering::hunters::nearest_hunter;
import package::sim::steering::own_agent::{claim_agent, load_agent};
import package::sim::steering::wish::Wish;
import package::sim::world::world;

fn with_noise(context: ptr<function, Context>, direction: vec3f) -> vec3f {
    if species.noise == 0.0 { return direction; }
    let angle = species.noise * select(random_normal(context), random(context) - 0.5, species.uniform_noise != 0u);
    let within_a_turn = angle - 2.0 * PI * round(angle / (2.0 * PI));
    let side = random_perpendicular(context, direction);
    return normalize(direction * cos(within_a_turn) + side * sin(within_a_turn));
}

fn turned_toward(context: ptr<function, Context>, heading: vec3f, wish: vec3f) -> vec3f {
    if distance(heading, wish) <= species.turn_chord { return wish; }
    var side = cross(cross(heading, wish), heading);
    if dot(side, side) < 1e-12 && dot(heading, wish) < 0.0 { side = random_perpendicular(context, heading); }
    return normalize(heading * species.turn_cosine + unit(side) * species.turn_sine);
}

fn next_speed(speed: f32, asked: f32) -> f32 {
    if !SPEED_VARIES { return speed; }
    let wanted = clamp(select(speed, asked, asked >= 0.0), species.min_speed, species.max_speed);
    return clamp(wanted, speed - species.speed_change, speed + species.speed_change);
}

@compute @workgroup_size(GROUP_SIZE)
fn step_agents(thread: Thread) {
    let claim = claim_agent(thread_index(thread));
    var context = claim.context;
    var searcher = claim.searcher;
    let id = context.id;
    if id == NOBODY { return; }
    let mark = marks[id];
    if !is_living_member(mark) { return; }
    let me = load_agent(context, searcher.own_slot);

    var wish = Wish(me.heading * species.inertia, -1.0, 0u, 0u);
    run_watchers(&context, &searcher, me);
    run_rules(&context, &searcher, me, &wish);
    if searcher.was_sampled || loops_were_cut(thread.groups.x) { count_one(context, OVER_BUDGET); }

    start_stream(&context, MOTION_STREAM);
    let wanted = unit(wish.vector);
    let noisy = with_noise(&context, select(wanted, me.heading, all(wanted == vec3f(0.0))));
    let heading = turned_toward(&context, me.heading, noisy);
    let speed = next_speed(me.speed, wish.speed);
    let motion = moved(&context, me.position, level(context, heading), speed * world.dt);
    let velocity = motion.heading * max(speed, REST_SPEED);
    var after = me;
    after.position = motion.position;
    after.heading = motion.heading;
    after.velocity = velocity;
    after.speed = speed;
    finish_rules(&context, after, motion.bounced);

    let turn_rate = mix(mark_turn_rate(mark), cross(me.heading, heading).y / world.dt, world.bank_smoothing);
    let flags = MARK_ACTIVE | select(0u, MARK_JUMPED, motion.wrapped) | (wish.gates << FIRST_GATE_BIT);
    positions[id] = to_triple(motion.position);
    velocities[id] = to_triple(velocity);
    marks[id] = vec2u(OWN_SPECIES | flags | (wish.smelled << 16u), pose_bits(me.heading, turn_rate));
    if nearest_hunter() != NOBODY {
        log_catch(context, OWN_SPECIES, me.position, nearest_hunter());
        spawn(&context);
    }
}
