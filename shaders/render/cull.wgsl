// Sorts the creatures into bins by model and level of detail, and fills in the indirect draws.
// Each bin is in order of id, whichever way the threads run, so that one state gives one picture.

import package::cast::placement::{Creature, appearances, blended_pose, gait_of, load_creature, motion_of};
import package::common::math::random_from_seed;
import package::generated::cast::Moment;
import package::generated::creatures::{BINS, CULL_GROUP_SIZE, DrawCommand, Extra, HIDDEN_BIN, Instance};
import package::generated::globals::{FULL_DETAIL, SMOOTH_WINGS};
import package::render::frame::{frame, has_flag};
import package::render::instance::{drawn_size, pack_instance, pack_pose, unpack_appearance, with_sunlight};
import package::render::samplers::{clamp_sampler, shadow_sampler};
import package::render::shadows::{flock_shadow_map, rock_shadow_map, shadow_coordinates};

const MASK_WORDS = CULL_GROUP_SIZE / 32u;
const NOT_DRAWN = 0xffu;

// Each agent's `color_by`. It is a short array of zeros if no species has one.
var<storage> colors: array<u32>;
var<storage, read_write> extras: array<Extra>;
// The number of creatures for each workgroup and bin. `sum_bins` replaces these with their prefix sums.
var<storage, read_write> bin_counts: array<u32>;
var<storage, read_write> draws: array<DrawCommand, BINS>;
var<storage, read_write> instances: array<Instance>;

// For each bin, a bit for each thread whose creature is in it.
var<workgroup> bin_members: array<atomic<u32>, BINS * MASK_WORDS>;
var<workgroup> sums: array<u32, CULL_GROUP_SIZE>;

fn shown() -> Moment {
    return Moment(frame.time, frame.lag, frame.lag_fraction, frame.agents, frame.actors);
}

fn bin_of(creature: Creature) -> u32 {
    let center = vec4(creature.center, 1.0);
    let depth = (frame.clip_from_world * center).w;
    let size = drawn_size(appearances[creature.appearance].size, depth);
    let reach = appearances[creature.appearance].reach;
    var level = HIDDEN_BIN;
    if all(center * frame.frustum > vec4(-size * reach)) {
        // A model that is much taller or wider than it is long needs its detail from farther away.
        let pixels = size * max(1.0, reach) * frame.focal_length / max(depth, 1e-9);
        level = u32(pixels < 160.0) + u32(pixels < 44.0) + u32(pixels < 13.0) + u32(pixels < 6.0);
    }
    let bin = appearances[creature.appearance].first_bin + select(level, 0u, has_flag(FULL_DETAIL));
    return select(NOT_DRAWN, bin, creature.present);
}

fn group_count() -> u32 {
    return (frame.agents + frame.actors + CULL_GROUP_SIZE - 1u) / CULL_GROUP_SIZE;
}

@compute @workgroup_size(CULL_GROUP_SIZE)
fn sort_into_bins(
    @builtin(workgroup_id) id: vec3<u32>,
    @builtin(num_workgroups) extent: vec3<u32>,
    @builtin(local_invocation_index) lane: u32,
) {
    let group = id.y * extent.x + id.x;
    let index = group * CULL_GROUP_SIZE + lane;
    let bin = bin_of(load_creature(shown(), index));
    let bit = 1u << (lane % 32u);
    if bin != NOT_DRAWN {
        atomicOr(&bin_members[bin * MASK_WORDS + lane / 32u], bit);
    }
    workgroupBarrier();
    if group >= group_count() {
        return;
    }
    var rank = 0u;
    for (var word = 0u; word < MASK_WORDS; word++) {
        let earlier = select(select(0u, bit - 1u, word == lane / 32u), 0xffffffffu, word < lane / 32u);
        rank += countOneBits(atomicLoad(&bin_members[min(bin, BINS - 1u) * MASK_WORDS + word]) & earlier);
    }
    extras[index].bin_rank = bin | (rank << 8u);
    for (var counted = lane; counted < BINS; counted += CULL_GROUP_SIZE) {
        var count = 0u;
        for (var word = 0u; word < MASK_WORDS; word++) {
            count += countOneBits(atomicLoad(&bin_members[counted * MASK_WORDS + word]));
        }
        bin_counts[group * BINS + counted] = count;
    }
}

// Turns the counts into prefix sums, with one workgroup for each bin.
@compute @workgroup_size(CULL_GROUP_SIZE)
fn sum_bins(@builtin(workgroup_id) id: vec3<u32>, @builtin(local_invocation_index) lane: u32) {
    let span = (group_count() + CULL_GROUP_SIZE - 1u) / CULL_GROUP_SIZE;
    let end = min((lane + 1u) * span, group_count());
    var sum = 0u;
    for (var group = lane * span; group < end; group++) {
        sum += bin_counts[group * BINS + id.x];
    }
    sums[lane] = sum;
    workgroupBarrier();
    var before = 0u;
    for (var other = 0u; other < lane; other++) {
        before += sums[other];
    }
    for (var group = lane * span; group < end; group++) {
        let count = bin_counts[group * BINS + id.x];
        bin_counts[group * BINS + id.x] = before;
        before += count;
    }
    if lane == CULL_GROUP_SIZE - 1u {
        draws[id.x].count = before;
    }
}

// Fills in the draw commands.
@compute @workgroup_size(1)
fn plan_draws() {
    var first = 0u;
    for (var bin = 0u; bin < BINS; bin++) {
        draws[bin].start = first;
        draws[bin].first = draws[bin - draws[bin].covers].start;
        first += draws[bin].count;
        draws[bin].count = first - draws[bin].first;
        draws[bin].batches = (draws[bin].count + draws[bin].copies - 1u) / max(draws[bin].copies, 1u);
    }
}

@compute @workgroup_size(CULL_GROUP_SIZE)
fn write_instances(
    @builtin(workgroup_id) id: vec3<u32>,
    @builtin(num_workgroups) extent: vec3<u32>,
    @builtin(local_invocation_index) lane: u32,
) {
    let group = id.y * extent.x + id.x;
    let index = group * CULL_GROUP_SIZE + lane;
    if group >= group_count() || (extras[index].bin_rank & 0xffu) == NOT_DRAWN {
        return;
    }
    let creature = load_creature(shown(), index);
    let motion = motion_of(shown(), index, creature, extras[index].drift);
    extras[index].drift = motion.drift;
    let gait = gait_of(shown(), appearances[creature.appearance], index, motion.drift, has_flag(SMOOTH_WINGS));
    let rotation = motion.rotation;
    let packed = pack_instance(creature.appearance, random_from_seed(index ^ 0x20000000u));

    let bin = extras[index].bin_rank & 0xffu;
    let slot = draws[bin].start + bin_counts[group * BINS + bin] + (extras[index].bin_rank >> 8u);
    let at = creature.center;
    instances[slot] = Instance(at.x, at.y, at.z, pack2x16snorm(rotation.xy), pack2x16snorm(rotation.zw), packed);
    extras[slot].pose = pack_pose(blended_pose(gait, creature.rest));
    extras[slot].color = select(0u, colors[min(index, arrayLength(&colors) - 1u)], index < frame.agents);
}

// Runs once the flock's shadows are drawn. A dense flock shades its own far side, which gives it form.
@compute @workgroup_size(CULL_GROUP_SIZE)
fn light_instances(
    @builtin(workgroup_id) id: vec3<u32>,
    @builtin(num_workgroups) extent: vec3<u32>,
    @builtin(local_invocation_index) lane: u32,
) {
    let slot = (id.y * extent.x + id.x) * CULL_GROUP_SIZE + lane;
    if slot >= draws[BINS - 1u].start {
        return;
    }
    let instance = instances[slot];
    let size = appearances[unpack_appearance(instance.packed)].size;
    let at = shadow_coordinates(vec3(instance.x, instance.y + 0.3 * size, instance.z));
    let own_depth = (frame.shadow_from_world * vec4(frame.light * size, 0.0)).z;
    var occlusion = 0.0;
    for (var tap = 0u; tap < 6u; tap++) {
        let offset = vec2(cos(f32(tap) * 2.4), sin(f32(tap) * 2.4)) * own_depth * 0.4 * sqrt(f32(tap));
        let flock = textureSampleLevel(flock_shadow_map, clamp_sampler, at.xy + offset, 0.0);
        occlusion += (1.0 - flock.r) * saturate((at.z + own_depth - flock.a - 0.008) * 45.0) / 6.0;
    }
    let visible = textureSampleCompareLevel(rock_shadow_map, shadow_sampler, at.xy, min(at.z, 0.9999));
    let sunlight = mix(0.2, 1.0, visible * saturate(1.0 - 1.25 * occlusion));
    instances[slot].packed = with_sunlight(instance.packed, sunlight);
}
