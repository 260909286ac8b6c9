// Circles the world's center, and sprints when crowded until it is out of breath.

var<private> company: f32;

fn neighbor(me: Agent, other: Neighbor) {
    company += other.weight;
}

fn steer(me: Agent) -> Steering {
    let outward = vec3f(me.position.x, 0.0, me.position.z);
    let around = cross(vec3f(0.0, 1.0, 0.0), outward) / params.ring;
    let back_to_ring = outward * (params.ring - length(outward)) / (params.ring * params.ring);

    // `state` stays with the agent from step to step. Its x is how tired it is, in seconds.
    let sprinting = company > params.crowd && state.x < 1.0;
    state.x = max(state.x + select(-0.25, 1.0, sprinting) * time_step(), 0.0);
    return toward_at(around + 2.0 * back_to_ring, select(me.min_speed, me.max_speed, sprinting));
}
