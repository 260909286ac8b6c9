// What a rule can use. docs/custom-rules.md promises these names.

struct Agent {
    id: u32,
    species: u32,
    position: vec3f,
    velocity: vec3f,
    heading: vec3f,
    speed: f32,
    min_speed: f32,
    max_speed: f32,
}

struct Neighbor {
    id: u32,
    species: u32,
    offset: vec3f,
    distance: f32,
    // The unit offset. Two agents in one spot get opposite ones from their ids.
    direction: vec3f,
    velocity: vec3f,
    heading: vec3f,
    speed: f32,
    // How many neighbors this one stands for: 1, or more when the search is over budget.
    weight: f32,
}

struct Steering {
    vector: vec3f,
    // Negative when it asks for no speed.
    speed: f32,
}

@group(0) @binding(8) var<uniform> actors: array<ActorState, max(ACTORS, 1u)>;
@group(0) @binding(9) var<uniform> waypoints: array<vec4f, max(WAYPOINTS, 1u)>;

// One bit for each receptor that smelled, for the overlay.
var<private> smelled: u32;

fn silent() -> Steering { return Steering(vec3f(0.0), -1.0); }
fn toward(vector: vec3f) -> Steering { return Steering(vector, -1.0); }
fn toward_at(vector: vec3f, speed: f32) -> Steering { return Steering(vector, max(speed, 0.0)); }

fn time() -> f32 { return clock.time; }
fn time_step() -> f32 { return world.dt; }
fn actor(index: u32) -> ActorState { return actors[min(index, max(ACTORS, 1u) - 1u) + hidden_zero]; }
fn waypoint(index: u32) -> vec3f { return waypoints[index + hidden_zero].xyz; }

// `half_cosine` is the cosine of half the cone's full angle.
fn in_view(me: Agent, direction: vec3f, half_cosine: f32) -> bool { return dot(me.heading, direction) >= half_cosine; }

fn parting_direction(me: Agent, other: u32) -> vec3f {
    let draw = chance_of(min(me.id, other), max(me.id, other), NOBODY);
    return direction_from(draw.xy, FLAT || me.position.y == 0.0) * select(-1.0, 1.0, me.id < other);
}

fn direction_to(me: Agent, offset: vec3f, other: u32) -> vec3f {
    if dot(offset, offset) > TINY { return unit(offset); }
    return parting_direction(me, other);
}

fn actor_as_neighbor(me: Agent, index: u32) -> Neighbor {
    let it = actor(index);
    let offset = offset_to(me.position, it.position);
    let direction = direction_to(me, offset, NOBODY);
    let distance = length(offset);
    return Neighbor(NOBODY, NOBODY, offset, distance, direction, it.velocity, it.heading, length(it.velocity), 1.0);
}
