// Scent for the formulas that run before a step's physics or after its `take`: of emitters, measures and colors.
//
// The texture that receptors read is out of date then, or not yet filled. So the field is copied to it as it stands,
// and these formulas allow for its drift themselves.

import package::common::dispatch::{GROUP_SIZE, Thread, thread_index};
import package::generated::scent::{Drift, TexelLayout};
import package::sim::context::Context;
import package::sim::scent::field::drifts;
import package::sim::scent::texels::texel_of;
import package::sim::scent::walls::{marked, walls_in};
import package::sim::world::world;

var<uniform> texel_layout: TexelLayout;
var<uniform> pitch: vec4u;
var<storage> resting: array<f32>;
var new_texels: texture_storage_2d<r32float, write>;

fn drift_of(scent: u32, world_index: u32) -> Drift { return drifts[scent * world.worlds + world_index]; }

// Where in the copy the density of a point is. A blocked scent is read as it stands, since a shift could cross a wall.
fn before_drift(context: Context, scent: u32, texels: TexelLayout, position: vec3f) -> vec3f {
    if texels.is_blocked != 0u { return position; }
    let cells = vec3f(texels.cells);
    let drift = drift_of(scent, context.world_index);
    @if(AFTER_STEP) return position - drift.after * (world.high - world.low) / cells;
    @if(!AFTER_STEP) return position - drift.before * (world.high - world.low) / cells;
}

@compute @workgroup_size(GROUP_SIZE)
fn copy_texels(thread: Thread) {
    let cells = vec3u(texel_layout.cells);
    let row = thread_index(thread) / cells.x;
    let cell = vec3u(thread_index(thread) % cells.x, row % cells.y, row / cells.y);
    if cell.z >= cells.z { return; }
    var density = resting[cell.x + pitch.x * (row + cells.y * cells.z * thread.id.z)];
    @if(BLOCKED) { density = marked(density, walls_in(texel_layout, thread.id.z, vec3i(cell))); }
    textureStore(new_texels, texel_of(texel_layout, thread.id.z, vec3i(cell)), vec4f(density));
}
