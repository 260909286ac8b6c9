// Grows restless in company, and dives when it is.

fn neighbor(me: Agent, other: Neighbor) {
    state.x += 0.01 * other.weight * random();
}

fn steer(me: Agent) -> Steering {
    state.x *= params.calm;
    return toward(vec3f(0.0, -state.x, 0.0));
}
