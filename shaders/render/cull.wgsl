// Sorts the creatures into bins by model and level of detail, and fills in the indirect draws.
// Each bin is in order of id, whichever way the threads run, so that one state gives one picture.

const GROUP = 128u;
const WORDS = GROUP / 32u;
const NOT_DRAWN = 0xffu;

@group(1) @binding(0) var<uniform> looks: array<Costume, COSTUMES>;
@group(1) @binding(1) var<uniform> actors: array<ActorState, 256>;
@group(1) @binding(2) var<storage, read> positions: array<Triple>;
@group(1) @binding(3) var<storage, read> velocities: array<Triple>;
@group(1) @binding(4) var<storage, read> marks: array<vec2<u32>>;
// For each creature, its bin and its rank there among those of its workgroup.
@group(1) @binding(5) var<storage, read_write> tickets: array<u32>;
// For each workgroup and bin, how many it has; then how many come before it.
@group(1) @binding(6) var<storage, read_write> tallies: array<u32>;
@group(1) @binding(7) var<storage, read_write> draws: array<Draw, BINS>;
@group(1) @binding(8) var<storage, read_write> instances: array<Instance>;
@group(1) @binding(9) var compared: sampler_comparison;
@group(1) @binding(10) var rock_shadows: texture_depth_2d;
@group(1) @binding(11) var clamped: sampler;
@group(1) @binding(12) var flock_shadows: texture_2d<f32>;

var<workgroup> members: array<atomic<u32>, BINS * WORDS>;
var<workgroup> sums: array<u32, GROUP>;

// An agent, or after the last of them an actor.
struct Creature {
    center: vec3<f32>,
    velocity: vec3<f32>,
    look: u32,
    present: bool,
}

fn creature(index: u32) -> Creature {
    var it: Creature;
    if index < frame.agents {
        let mark = marks[index];
        let velocity = from_triple(velocities[index]);
        it = Creature(from_triple(positions[index]), velocity, mark_species(mark), mark_active(mark));
    } else if index - frame.agents < frame.actors {
        let actor = actors[index - frame.agents];
        it = Creature(actor.position, actor.velocity, FIRST_ACTOR + index - frame.agents, actor.is_active != 0u);
    }
    // Going back along the velocity, and not to the last position, leaves no streak after a wrap or a respawn.
    it.center -= it.velocity * frame.lag;
    let floor = looks[it.look].clearance * looks[it.look].size;
    // Those that share a flat world fly at slightly different heights, so that they do not cut through each other.
    it.center.y = max(it.center.y, floor * select(1.0, 1.0 + 0.6 * scramble(index), has(FLAT)));
    return it;
}

fn bin_of(it: Creature) -> u32 {
    let center = vec4(it.center, 1.0);
    let away = (frame.clip_from_world * center).w;
    let size = drawn_size(looks[it.look].size, away);
    var detail = DETAILS;
    if all(center * frame.sides > vec4(-size)) {
        let pixels = size * frame.focal / max(away, 1e-9);
        detail = u32(pixels < 44.0) + u32(pixels < 13.0) + u32(pixels < 6.0);
    }
    return select(NOT_DRAWN, looks[it.look].model * BINS_EACH + select(detail, 0u, has(FULL_DETAIL)), it.present);
}

fn group_count() -> u32 {
    return (frame.agents + frame.actors + GROUP - 1u) / GROUP;
}

@compute @workgroup_size(GROUP)
fn sort_into_bins(
    @builtin(workgroup_id) id: vec3<u32>,
    @builtin(num_workgroups) extent: vec3<u32>,
    @builtin(local_invocation_index) lane: u32,
) {
    let group = id.y * extent.x + id.x;
    let index = group * GROUP + lane;
    let bin = bin_of(creature(index));
    let bit = 1u << (lane % 32u);
    if bin != NOT_DRAWN {
        atomicOr(&members[bin * WORDS + lane / 32u], bit);
    }
    workgroupBarrier();
    if group >= group_count() {
        return;
    }
    var rank = 0u;
    var tally = 0u;
    for (var word = 0u; word < WORDS; word++) {
        let earlier = select(select(0u, bit - 1u, word == lane / 32u), 0xffffffffu, word < lane / 32u);
        rank += countOneBits(atomicLoad(&members[min(bin, BINS - 1u) * WORDS + word]) & earlier);
        tally += countOneBits(atomicLoad(&members[min(lane, BINS - 1u) * WORDS + word]));
    }
    tickets[index] = bin | rank << 8u;
    if lane < BINS {
        tallies[group * BINS + lane] = tally;
    }
}

// One workgroup for each bin.
@compute @workgroup_size(GROUP)
fn sum_bins(@builtin(workgroup_id) id: vec3<u32>, @builtin(local_invocation_index) lane: u32) {
    let share = (group_count() + GROUP - 1u) / GROUP;
    let end = min((lane + 1u) * share, group_count());
    var sum = 0u;
    for (var group = lane * share; group < end; group++) {
        sum += tallies[group * BINS + id.x];
    }
    sums[lane] = sum;
    workgroupBarrier();
    var before = 0u;
    for (var other = 0u; other < lane; other++) {
        before += sums[other];
    }
    for (var group = lane * share; group < end; group++) {
        let tally = tallies[group * BINS + id.x];
        tallies[group * BINS + id.x] = before;
        before += tally;
    }
    if lane == GROUP - 1u {
        draws[id.x].count = before;
    }
}

// The draw of a model's last bin is that of its shadows, which those in view cast too.
@compute @workgroup_size(1)
fn plan_draws() {
    var first = 0u;
    for (var bin = 0u; bin < BINS; bin++) {
        draws[bin].start = first;
        draws[bin].first = first;
        first += draws[bin].count;
        if bin % BINS_EACH == DETAILS {
            draws[bin].first = draws[bin - DETAILS].first;
            draws[bin].count = first - draws[bin].first;
        }
        draws[bin].batches = (draws[bin].count + draws[bin].copies - 1u) / draws[bin].copies;
    }
}

fn about(axis: vec3<f32>, angle: f32) -> vec4<f32> {
    return vec4(axis * sin(angle / 2.0), cos(angle / 2.0));
}

@compute @workgroup_size(GROUP)
fn write_instances(
    @builtin(workgroup_id) id: vec3<u32>,
    @builtin(num_workgroups) extent: vec3<u32>,
    @builtin(local_invocation_index) lane: u32,
) {
    let group = id.y * extent.x + id.x;
    let index = group * GROUP + lane;
    if group >= group_count() || (tickets[index] & 0xffu) == NOT_DRAWN {
        return;
    }
    let it = creature(index);
    let look = looks[it.look];
    var heading = heading_of(it.velocity);
    var roll = 0.0;
    var beats = frame.time * look.beat * (0.9 + 0.2 * scramble(index ^ 0x40000000u)) + 5.0 * scramble(~index);
    if index < frame.agents {
        let mark = marks[index];
        heading = heading_of(mix(heading, mark_last_heading(mark), frame.lag_share));
        let lean = mark_turn_rate(mark) * 0.8;
        roll = -look.bank * lean / (1.0 + abs(lean));
    } else {
        let actor = actors[index - frame.agents];
        heading = heading_of(actor.heading);
        // What walks stands still when it does not move.
        beats *= f32(look.clearance > 0.0 || any(actor.velocity != vec3(0.0)));
    }
    let forward = axes_along(heading);
    let yaw = about(vec3(0.0, 1.0, 0.0), atan2(-forward[0].z, forward[0].x));
    let pitch = about(vec3(1.0, 0.0, 0.0), -asin(clamp(heading.y, -1.0, 1.0)));
    let turn = compose(yaw, compose(pitch, about(vec3(0.0, 0.0, 1.0), roll)));

    let gliding = beats % 5.0 < look.glide;
    let moment = u32(select(fract(beats), 0.0, gliding) * f32(POSES)) % POSES;
    let pose = select(moment / BETWEEN * BETWEEN, moment, has(SMOOTH_WINGS));
    
    let rest = it.look | pose << 9u | pack4x8unorm(vec4(0.0, 0.0, 0.0, scramble(index ^ 0x20000000u)));

    let bin = tickets[index] & 0xffu;
    let slot = draws[bin].start + tallies[group * BINS + bin] + (tickets[index] >> 8u);
    let at = it.center;
    instances[slot] = Instance(at.x, at.y, at.z, pack2x16snorm(turn.xy), pack2x16snorm(turn.zw), rest);
}

// Runs once the flock's shadows are drawn. A dense flock shades its own far side, which gives it form.
@compute @workgroup_size(GROUP)
fn light_instances(
    @builtin(workgroup_id) id: vec3<u32>,
    @builtin(num_workgroups) extent: vec3<u32>,
    @builtin(local_invocation_index) lane: u32,
) {
    let slot = (id.y * extent.x + id.x) * GROUP + lane;
    if slot >= draws[BINS - 1u].first + draws[BINS - 1u].count {
        return;
    }
    let it = instances[slot];
    let size = looks[it.rest & 511u].size;
    let at = (frame.shadow_from_world * vec4(it.x, it.y + 0.3 * size, it.z, 1.0)).xyz;
    let own = (frame.shadow_from_world * vec4(frame.light * size, 0.0)).z;
    var hidden = 0.0;
    for (var tap = 0u; tap < 6u; tap++) {
        let aside = vec2(cos(f32(tap) * 2.4), sin(f32(tap) * 2.4)) * own * 0.4 * sqrt(f32(tap));
        let flock = textureSampleLevel(flock_shadows, clamped, at.xy + aside, 0.0);
        hidden += (1.0 - flock.r) * saturate((at.z + own - flock.a - 0.008) * 45.0) / 6.0;
    }
    let open = textureSampleCompareLevel(rock_shadows, compared, at.xy, min(at.z, 0.9999));
    let sunlight = mix(0.2, 1.0, open * saturate(1.0 - 1.25 * hidden));
    instances[slot].rest = it.rest | pack4x8unorm(vec4(0.0, 0.0, sunlight, 0.0));
}
