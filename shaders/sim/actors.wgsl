// Moves the actors, one workgroup each, so that a chaser can look through a whole species.

const HOLD = 0u;
const JUMP_TO = 1u;
const STEER = 2u;
const RUN_TO = 3u;
const CHASE = 4u;
const LOOKOUTS = 256u;

@group(0) @binding(4) var<storage> positions: array<Triple>;
@group(0) @binding(5) var<storage> marks: array<vec2u>;
@group(0) @binding(6) var<storage> orders: array<Order>;
@group(0) @binding(7) var<storage, read_write> actors: array<ActorState>;
// Where each one ended the last step. The host may have moved it since.
@group(0) @binding(8) var<storage, read_write> departures: array<vec4f>;

var<workgroup> nearest_squared: atomic<u32>;
var<workgroup> nearest_id: atomic<u32>;

fn at_most(offset: vec3f, stride: f32) -> vec3f { return unit(offset) * min(length(offset), stride); }

@compute @workgroup_size(LOOKOUTS)
fn move_actors(thread: Thread, @builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lookout: u32) {
    let order = orders[group.x];
    var it = actors[group.x];

    // Distances and ids are kept inverted, so that the zeroes that a workgroup starts with mean "nobody".
    var best = vec2u(0u);
    for (var id = order.first + lookout; id < order.end; id += LOOKOUTS) {
        let mark = marks[id];
        let offset = offset_to(it.position, from_triple(positions[id]));
        let nearness = ~bitcast<u32>(dot(offset, offset));
        if mark_species(mark) == order.species && mark_active(mark) && nearness > best.x { best = vec2u(nearness, ~id); }
    }
    atomicMax(&nearest_squared, best.x);
    workgroupBarrier();
    if best.x == atomicLoad(&nearest_squared) { atomicMax(&nearest_id, best.y); }
    workgroupBarrier();
    if lookout != 0u { return; }

    let prey = ~atomicLoad(&nearest_id);
    var stride = vec3f(0.0);
    if order.action == STEER { stride = order.vector * order.stride; }
    if order.action == RUN_TO { stride = at_most(order.vector - it.position, order.stride); }
    if order.action == CHASE && prey != NOBODY {
        stride = at_most(offset_to(it.position, from_triple(positions[prey])), order.stride);
    }
    if order.action == JUMP_TO { it.position = order.vector; }
    if order.action >= STEER {
        on_ground = it.position.y + stride.y <= 0.0 && world.period.y == 0.0;
        start_stream(NOBODY - group.x, MOTION_STREAM);
        let ahead = it.position + stride;
        let within_walls = select(clamp(ahead, world.low, world.high), ahead, world.period > vec3f(0.0));
        it.position = escape(confine(within_walls).position);
    }

    let covered = offset_to(departures[group.x].xyz, it.position);
    it.velocity = covered / world.dt;
    it.travelled = (it.travelled + length(covered)) % 1048576.0;
    if dot(covered, covered) > TINY { it.heading = unit(covered); }
    actors[group.x] = it;
    departures[group.x] = vec4f(it.position, 0.0);
}
