import package::sim::context::level;
import package::sim::math::NOBODY;
import package::sim::random::{direction_from, hash_to_unit};
import package::sim::species::{pack_direction, unpack_direction};
import super::hooks::{Agent, Steering, time, toward, unit};
import super::inputs::{context, params};

// The held vector follows from the id and the interval's number, so it needs no memory until a bounce.
// x is one more than the interval of the last bounce, and y the heading after it.
var<private> state: vec4u;

fn interval_now(me: Agent) -> u32 {
    let phase = hash_to_unit(context.seed, me.id, NOBODY, params.stream).x;
    return u32(min(time() / params.interval + phase, 4e9));
}

fn steer(me: Agent) -> Steering {
    let interval = interval_now(me);
    if state.x == interval + 1u { return toward(unit(level(context, unpack_direction(state.y)))); }
    let draw = hash_to_unit(context.seed, me.id, interval, ~params.stream);
    return toward(direction_from(draw.xy, context.is_level));
}

fn bounced(me: Agent) {
    state.x = interval_now(me) + 1u;
    state.y = pack_direction(me.heading);
}
