// One agent's step. `generated::rules` is made from its species' rules.

import package::common::agent::{MARK_ACTIVE, MARK_EMPTY, MARK_JUMPED, mark_turn_rate};
import package::common::dispatch::{GROUP_SIZE, Thread};
import package::common::mesa::loops_were_cut;
import package::generated::counters::OVER_BUDGET;
import package::generated::kernel::{OWN_SPECIES, SPEED_VARIES};
import package::generated::rules::{finish_rules, run_rules, run_watchers};
import package::generated::species::REST_SPEED;
import package::sim::agents::{Body, clear_memory, pose_bits};
import package::sim::context::{Context, level};
import package::sim::counters::{CUT_SHORT, count_inexact, count_one, log_catch};
import package::sim::math::{NOBODY, PI, unit};
import package::sim::motion::moved;
import package::sim::placement::spawned;
import package::sim::random::{MOTION_STREAM, random, random_normal, random_perpendicular, start_stream};
import package::sim::record::{draw_variables, load_subject, next_generation, save_variables};
import package::sim::species::{FIRST_GATE_BIT, own_params, params_of, within_pitch};
import package::sim::steering::hunters::{hunter_kills, nearest_hunter};
import package::sim::steering::own_agent::{claim_agent, load_agent, load_pose, store_agent, store_nobody};
import package::sim::steering::subject::subject;
import package::sim::steering::wish::Wish;
import package::sim::table::table;
import package::sim::tallies::add_catch;
import package::sim::world::world;

fn with_noise(context: ptr<function, Context>, direction: vec3f) -> vec3f {
    let species = params_of(*context);
    if species.noise == 0.0 { return direction; }
    let angle = species.noise * select(random_normal(context), random(context) - 0.5, species.uniform_noise != 0u);
    let within_a_turn = angle - 2.0 * PI * round(angle / (2.0 * PI));
    let side = random_perpendicular(context, direction);
    return normalize(direction * cos(within_a_turn) + side * sin(within_a_turn));
}

fn turned_toward(context: ptr<function, Context>, heading: vec3f, wish: vec3f) -> vec3f {
    let species = params_of(*context);
    if distance(heading, wish) <= species.turn_chord { return wish; }
    var side = cross(cross(heading, wish), heading);
    if dot(side, side) < 1e-12 && dot(heading, wish) < 0.0 { side = random_perpendicular(context, heading); }
    return normalize(heading * species.turn_cosine + unit(side) * species.turn_sine);
}

fn next_speed(context: Context, speed: f32, asked: f32) -> f32 {
    if !SPEED_VARIES { return speed; }
    let species = params_of(context);
    let wanted = clamp(select(speed, asked, asked >= 0.0), species.min_speed, species.max_speed);
    return clamp(wanted, speed - species.speed_change, speed + species.speed_change);
}

fn pitched(context: Context, heading: vec3f, ahead: vec3f) -> vec3f {
    @if(HAS_MAX_PITCH) return within_pitch(context, heading, ahead);
    @if(!HAS_MAX_PITCH) return heading;
}

// Prey that is killed is left for `life/live.wgsl` to bury. Prey that respawns is a new agent.
fn caught(context: ptr<function, Context>, body: Body) -> Body {
    @if(CAN_BE_KILLED) if hunter_kills { return Body(body.position, body.velocity, vec2u(body.mark.x, MARK_EMPTY)); }
    @if(HAS_RECORD) {
        var next = next_generation(context);
        next.variables = draw_variables(context);
        save_variables(*context, next);
    }
    clear_memory(*context);
    return spawned(context);
}

@compute @workgroup_size(GROUP_SIZE)
fn step_agents(thread: Thread) {
    let claim = claim_agent(thread);
    var context = claim.context;
    var searcher = claim.searcher;
    if context.id == NOBODY {
        store_nobody(thread, context);
        return;
    }
    @if(OWN_PARAMS) own_params = table[context.row].params;
    let me = load_agent(context, searcher.own_slot);
    @if(HAS_SUBJECT) subject = load_subject(&context, me.position, me.velocity);

    var wish = Wish(me.heading * params_of(context).inertia, -1.0, 0u, 0u);
    run_watchers(&context, &searcher, me);
    run_rules(&context, &searcher, me, &wish);
    let was_cut = loops_were_cut(thread.groups.x);
    if searcher.was_sampled || was_cut { count_one(context, OVER_BUDGET); }
    if was_cut { count_inexact(CUT_SHORT); }

    start_stream(&context, MOTION_STREAM);
    let wanted = unit(wish.vector);
    let noisy = with_noise(&context, select(wanted, me.heading, all(wanted == vec3f(0.0))));
    let heading = pitched(context, turned_toward(&context, me.heading, pitched(context, noisy, me.heading)), me.heading);
    let speed = next_speed(context, me.speed, wish.speed);
    var motion = moved(&context, me.position, level(context, heading), speed * world.dt);
    @if(HAS_MAX_PITCH) motion.heading = within_pitch(context, motion.heading, heading);
    let velocity = motion.heading * max(speed, REST_SPEED);
    var after = me;
    after.position = motion.position;
    after.heading = motion.heading;
    after.velocity = velocity;
    after.speed = speed;
    finish_rules(&context, after, motion.bounced);
    @if(SETS_VARIABLES) save_variables(context, subject);

    let last_turn_rate = mark_turn_rate(vec2u(0u, load_pose(context, searcher.own_slot)));
    let turn_rate = mix(last_turn_rate, cross(me.heading, heading).y / world.dt, world.bank_smoothing);
    let flags = MARK_ACTIVE | select(0u, MARK_JUMPED, motion.wrapped) | (wish.gates << FIRST_GATE_BIT);
    let mark = vec2u(OWN_SPECIES | flags | (wish.smelled << 16u), pose_bits(me.heading, turn_rate));
    var body = Body(motion.position, velocity, mark);
    if nearest_hunter() != NOBODY {
        log_catch(context, OWN_SPECIES, me.position, nearest_hunter());
        @if(IS_COUNTED_PREY) add_catch(context.world_index, nearest_hunter());
        body = caught(&context, Body(me.position, velocity, mark));
    }
    store_agent(thread, context, body);
}
