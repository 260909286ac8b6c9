// Writing an agent's state, and giving it a new one.

@group(0) @binding(4) var<storage, read_write> positions: array<Triple>;
@group(0) @binding(5) var<storage, read_write> velocities: array<Triple>;
@group(0) @binding(6) var<storage, read_write> marks: array<vec2u>;
// What its rules keep between steps.
@group(0) @binding(7) var<storage, read_write> memory: array<u32>;

fn memory_index(id: u32) -> u32 { return (id - traits.first) * traits.memory_words; }

fn pose_bits(last_heading: vec3f, turn_rate: f32) -> u32 {
    let square = vec2u(round(mark_fold(last_heading) * 511.0 + 511.0));
    let turn = i32(round(clamp(turn_rate / MARK_TOP_TURN_RATE, -1.0, 1.0) * 2047.0));
    return square.x | (square.y << 10u) | (bitcast<u32>(turn) << 20u);
}

// Puts an agent there with no memory. A velocity within the species' range keeps its exact bits.
fn place(id: u32, position: vec3f, wanted: vec3f, flags: u32) {
    var velocity = level(wanted);
    let speed = speed_of(velocity);
    let allowed = clamp(speed, traits.min_speed, traits.max_speed);
    var heading = unit(velocity);
    if dot(heading, heading) == 0.0 { heading = random_direction(); }
    if speed == 0.0 || abs(allowed - speed) > 1e-6 * speed { velocity = heading * max(allowed, REST_SPEED); }
    positions[id] = to_triple(escape(confine(level(position)).position));
    velocities[id] = to_triple(velocity);
    marks[id] = vec2u(traits.species | MARK_JUMPED | flags, pose_bits(heading, 0.0));
    for (var word = 0u; word < traits.memory_words; word++) { memory[memory_index(id) + word] = 0u; }
}

fn spawn_point() -> vec3f {
    if traits.spawn_radius < 0.0 { return random_point(); }
    let share = pow(random(), select(1.0 / 3.0, 0.5, FLAT || on_ground));
    return level(traits.spawn_center) + random_direction() * (traits.spawn_radius * share);
}

fn spawn(id: u32) {
    start_stream(id, SPAWN_STREAM);
    // Drawing again keeps the spread even where a wall or an obstacle cuts the ball.
    var point = vec3f(0.0);
    for (var attempt = 0u; attempt < 8u; attempt++) {
        point = spawn_point();
        let confined = confine(point);
        if !any(confined.hit_wall) && obstacle_around(confined.position) == NOBODY { break; }
    }
    let speed = mix(traits.min_speed, traits.max_speed, random());
    place(id, point, random_direction() * speed, MARK_ACTIVE);
}
