// What a thread knows about the agent or actor that it works on.

import package::generated::scenario::FLAT;

struct Context {
    // Whether it cannot leave y = 0, because the world is flat or it keeps to the ground.
    is_level: bool,
    // Its random numbers follow from these. See random.wgsl.
    id: u32,
    draw: u32,
}

fn context_for(id: u32, on_ground: bool) -> Context { return Context(FLAT || on_ground, id, 0u); }

// The vector, without its height for one that cannot leave the ground.
fn level(context: Context, v: vec3f) -> vec3f { return vec3f(v.x, select(v.y, 0.0, context.is_level), v.z); }
