// The baseline: the usual GPU flocking step. A counting sort into cells one radius wide, then one pass over
// 9 rows of three cells (3 rows when flat), with 32-byte agents. The world wraps and the speed is constant.

import package::common::dispatch::{GROUP_SIZE, Thread, thread_index};
import package::generated::textbook::{Flock, ROWS_UP};

struct Boid {
    position: vec4f,
    // The fourth number is how many neighbors it had.
    heading: vec4f,
}

var<uniform> flock: Flock;
var<storage, read_write> boids: array<Boid>;
var<storage, read_write> new_sorted: array<Boid>;
var<storage> sorted: array<Boid>;
var<storage, read_write> counts: array<atomic<u32>>;
var<storage> starts: array<u32>;
var<storage, read_write> tickets: array<u32>;

fn cell_of(position: vec3f) -> vec3i {
    return clamp(vec3i((position - flock.low) / flock.size * vec3f(flock.cells)), vec3i(0), flock.cells - 1);
}

fn index_of(cell: vec3i) -> i32 { return cell.x + flock.cells.x * (cell.y + flock.cells.y * cell.z); }

@compute @workgroup_size(GROUP_SIZE)
fn count(thread: Thread) {
    let index = thread_index(thread);
    if index < flock.agents { tickets[index] = atomicAdd(&counts[index_of(cell_of(boids[index].position.xyz))], 1u); }
}

@compute @workgroup_size(GROUP_SIZE)
fn scatter(thread: Thread) {
    let index = thread_index(thread);
    if index >= flock.agents { return; }
    let boid = boids[index];
    new_sorted[starts[index_of(cell_of(boid.position.xyz))] + tickets[index]] = boid;
}

fn wrapped(cell: vec3i) -> vec3i {
    return select(select(cell, cell - flock.cells, cell >= flock.cells), cell + flock.cells, cell < vec3i(0));
}

@compute @workgroup_size(GROUP_SIZE)
fn steer(thread: Thread) {
    let index = thread_index(thread);
    if index >= flock.agents { return; }
    let position = sorted[index].position.xyz;
    let heading = sorted[index].heading.xyz;
    let cell = cell_of(position);
    let per_size = 1.0 / flock.size;
    // Each rule's sum, and in the fourth place its count.
    var push = vec4f(0.0);
    var headings = vec4f(0.0);
    var pull = vec4f(0.0);
    for (var z = -1; z <= 1; z++) {
        for (var y = -ROWS_UP; y <= ROWS_UP; y++) {
            let left = wrapped(cell + vec3i(-1, y, z));
            let right = wrapped(cell + vec3i(1, y, z));
            var end = starts[index_of(right) + 1];
            // At the seam, the three cells are the end of the row and then its start.
            var seam = 0xffffffffu;
            var row_length = 0u;
            if right.x < left.x {
                let row = index_of(vec3i(0, left.yz));
                seam = starts[row + flock.cells.x];
                row_length = seam - starts[row];
                end += row_length;
            }
            for (var at = starts[index_of(left)]; at < end; at++) {
                let other = select(at, at - row_length, at >= seam);
                var offset = sorted[other].position.xyz - position;
                offset -= flock.size * round(offset * per_size);
                let squared = dot(offset, offset);
                if squared >= flock.radius * flock.radius || other == index { continue; }
                let distance = sqrt(squared);
                let direction = offset / max(distance, 1e-15);
                headings += vec4f(sorted[other].heading.xyz, 1.0);
                if distance < flock.separation { push += vec4f((distance / flock.separation - 1.0) * direction, 1.0); }
                if distance >= flock.inner {
                    let off_middle = abs(2.0 * distance - flock.radius - flock.inner) / (flock.radius - flock.inner);
                    pull += vec4f((1.0 - off_middle) * direction, 1.0);
                }
            }
        }
    }
    let shares = flock.weights / max(vec3f(push.w, headings.w, pull.w), vec3f(1.0));
    let turned = normalize(heading + shares.x * push.xyz + shares.y * headings.xyz + shares.z * pull.xyz);
    let ahead = position + turned * flock.stride;
    let inside = ahead - flock.size * floor((ahead - flock.low) * per_size);
    boids[index] = Boid(vec4f(inside, 0.0), vec4f(turned, headings.w));
}
