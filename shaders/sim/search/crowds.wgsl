// Ranking the agents of crowded cells, one workgroup to a cell.
//
// Plain ranking is quadratic. A crowded cell is therefore first split, by a hash of the id, into as many buckets as
// it has agents, which keeps the sort linear when everyone shares one cell. With no crowd, this does nothing.

import package::common::prefix_sum::{SCAN_THREADS, sum_before};
import package::sim::search::sorted::starts;

// How many cells are crowded, and then which.
var<storage> crowds: array<u32>;
var<storage, read_write> unordered: array<u32>;
// Two words for each slot: a bucket's count, which becomes its start and then its end; and the ids by bucket.
var<storage, read_write> scratch: array<atomic<u32>>;

fn bucket_of(id: u32, range: vec2u) -> u32 {
    let spread = id * 0x9e3779b9u;
    let hash = (spread ^ (spread >> 15u)) * 0x85ebca6bu;
    let share = f32((hash ^ (hash >> 13u)) >> 8u) / 16777216.0;
    return min(range.x + u32(share * f32(range.y - range.x)), range.y - 1u);
}

fn rank_crowd(range: vec2u, lane: u32) {
    for (var at = range.x + lane; at < range.y; at += SCAN_THREADS) { atomicStore(&scratch[2u * at], 0u); }
    storageBarrier();
    for (var at = range.x + lane; at < range.y; at += SCAN_THREADS) {
        atomicAdd(&scratch[2u * bucket_of(unordered[at], range)], 1u);
    }
    storageBarrier();

    let share = (range.y - range.x + SCAN_THREADS - 1u) / SCAN_THREADS;
    let own = min(range.x + share * vec2u(lane, lane + 1u), range.yy);
    var count = 0u;
    for (var bucket = own.x; bucket < own.y; bucket++) { count += atomicLoad(&scratch[2u * bucket]); }
    var start = range.x + sum_before(lane, count);
    for (var bucket = own.x; bucket < own.y; bucket++) { start += atomicExchange(&scratch[2u * bucket], start); }
    storageBarrier();

    for (var at = range.x + lane; at < range.y; at += SCAN_THREADS) {
        let id = unordered[at];
        atomicStore(&scratch[2u * atomicAdd(&scratch[2u * bucket_of(id, range)], 1u) + 1u], id);
    }
    storageBarrier();
    for (var at = range.x + lane; at < range.y; at += SCAN_THREADS) {
        let id = unordered[at];
        let bucket = bucket_of(id, range);
        var first = range.x;
        if bucket > range.x { first = atomicLoad(&scratch[2u * (bucket - 1u)]); }
        let end = atomicLoad(&scratch[2u * bucket]);
        var slot = first;
        for (var other = first; other < end; other++) { slot += u32(atomicLoad(&scratch[2u * other + 1u]) < id); }
        unordered[at] = slot;
    }
}

@compute @workgroup_size(SCAN_THREADS)
fn rank_crowds(
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
    @builtin(local_invocation_index) lane: u32,
) {
    for (var crowd = group.x; crowd < crowds[0]; crowd += groups.x) {
        let cell = crowds[1u + crowd];
        rank_crowd(vec2u(starts[cell], starts[cell + 1u]), lane);
    }
}
