// Moves the actors, one workgroup each, so that a chaser can look through a whole species.

import package::common::agent::{ActorState, Triple, from_triple, mark_active, mark_species};
import package::common::dispatch::Thread;
import package::generated::actors::{CHASE, JUMP_TO, Order, RUN_TO, STEER};
import package::sim::context::context_for;
import package::sim::math::{NOBODY, TINY, unit};
import package::sim::obstacles::escape;
import package::sim::random::{MOTION_STREAM, start_stream};
import package::sim::world::{confine, offset_to, world};

var<storage> positions: array<Triple>;
var<storage> marks: array<vec2u>;
var<storage> orders: array<Order>;
var<storage, read_write> actors: array<ActorState>;
// Where each one ended the last step. The host may have moved it since.
var<storage, read_write> last_positions: array<vec4f>;

const THREADS = 256u;

var<workgroup> nearest_squared: atomic<u32>;
var<workgroup> nearest_id: atomic<u32>;

fn at_most(offset: vec3f, stride: f32) -> vec3f { return unit(offset) * min(length(offset), stride); }

@compute @workgroup_size(THREADS)
fn move_actors(thread: Thread, @builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let order = orders[group.x];
    var actor = actors[group.x];

    // Distances and ids are kept inverted, so that the zeroes that a workgroup starts with mean "nobody".
    var best = vec2u(0u);
    for (var id = order.first + lane; id < order.end; id += THREADS) {
        let mark = marks[id];
        let offset = offset_to(actor.position, from_triple(positions[id]));
        let nearness = ~bitcast<u32>(dot(offset, offset));
        if mark_species(mark) == order.species && mark_active(mark) && nearness > best.x { best = vec2u(nearness, ~id); }
    }
    atomicMax(&nearest_squared, best.x);
    workgroupBarrier();
    if best.x == atomicLoad(&nearest_squared) { atomicMax(&nearest_id, best.y); }
    workgroupBarrier();
    if lane != 0u { return; }

    let prey = ~atomicLoad(&nearest_id);
    var stride = vec3f(0.0);
    if order.action == STEER { stride = order.vector * order.stride; }
    if order.action == RUN_TO { stride = at_most(order.vector - actor.position, order.stride); }
    if order.action == CHASE && prey != NOBODY {
        stride = at_most(offset_to(actor.position, from_triple(positions[prey])), order.stride);
    }
    if order.action == JUMP_TO { actor.position = order.vector; }
    if order.action >= STEER {
        var context = context_for(NOBODY - group.x, actor.position.y + stride.y <= 0.0 && world.period.y == 0.0);
        start_stream(&context, MOTION_STREAM);
        let ahead = actor.position + stride;
        let within_walls = select(clamp(ahead, world.low, world.high), ahead, world.period > vec3f(0.0));
        actor.position = escape(&context, confine(within_walls).position);
    }

    let covered = offset_to(last_positions[group.x].xyz, actor.position);
    actor.velocity = covered / world.dt;
    actor.travelled = (actor.travelled + length(covered)) % 1048576.0;
    if dot(covered, covered) > TINY { actor.heading = unit(covered); }
    actors[group.x] = actor;
    last_positions[group.x] = vec4f(actor.position, 0.0);
}
