// The held vector follows from the id and the interval's number, so it needs no memory until a bounce.
// state.x is one more than the interval of the last bounce, and state.y the heading after it.

fn interval_now(me: Agent) -> u32 {
    let phase = chance_of(me.id, NOBODY, params.stream).x;
    return u32(min(time() / params.interval + phase, 4e9));
}

fn steer(me: Agent) -> Steering {
    let interval = interval_now(me);
    if state.x == interval + 1u { return toward(unit(level(unpack_direction(state.y)))); }
    return toward(direction_from(chance_of(me.id, interval, ~params.stream).xy, FLAT || on_ground));
}

fn bounced(me: Agent) {
    state.x = interval_now(me) + 1u;
    state.y = pack_direction(me.heading);
}
