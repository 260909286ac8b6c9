// Reading a scent. Float32 textures cannot be filtered everywhere, so this interpolates by hand.

import package::generated::scenario::FLAT;
import package::generated::scent::TexelLayout;
import package::sim::obstacles::clamped_to_world;
import package::sim::scent::sight::{CORNERS, corner_offset, is_enclosed, sees_center};
import package::sim::scent::texels::texel_of;
import package::sim::world::world;

fn density_in(field: texture_2d<f32>, texels: TexelLayout, world_index: u32, position: vec3f) -> f32 {
    @if(HAS_WALLS) if texels.is_blocked != 0u { return density_in_sight(field, texels, world_index, position); }
    let cells = vec3f(texels.cells);
    let at = (position - world.low) / max(world.high - world.low, vec3f(1e-20)) * cells - 0.5;
    let corner = floor(at);
    let t = at - corner;
    let a = field_cell(corner, cells);
    let b = field_cell(corner + 1.0, cells);
    let below = density_in_layer(field, texels, world_index, a.xz, b.xz, t.xz, select(a.y, 0, FLAT));
    if FLAT { return below; }
    return mix(below, density_in_layer(field, texels, world_index, a.xz, b.xz, t.xz, b.y), t.y);
}

// A blocked scent is interpolated among the cells that the point can see. A negative texel says that a wall is near.
fn density_in_sight(field: texture_2d<f32>, texels: TexelLayout, world_index: u32, position: vec3f) -> f32 {
    let cells = vec3f(texels.cells);
    let point = clamped_to_world(position);
    var at = (point - world.low) / max(world.high - world.low, vec3f(1e-20)) * cells - 0.5;
    if FLAT { at.y = 0.0; }
    let lowest = floor(at);
    // The sum of the weighted densities, and that of the weights.
    var sums = vec2f(0.0);
    var is_near_wall = false;
    for (var round = 0u; round < CORNERS << u32(is_near_wall); round++) {
        let offset = vec3f(corner_offset(round % CORNERS));
        let cell = field_cell(lowest + offset, cells);
        let texel = textureLoad(field, texel_of(texels, world_index, cell), 0).r;
        is_near_wall |= texel < 0.0;
        // Near a wall it goes round a second time, and looks.
        if round == CORNERS {
            if is_enclosed(world_index, point) { return 0.0; }
            sums = vec2f(0.0);
        }
        let beside = select(cell, vec3i(lowest + offset), world.period > vec3f(0.0));
        if round < CORNERS || sees_center(world_index, point, beside, texels.cells) {
            let weights = abs(1.0 - offset - (at - lowest));
            let density = select(texel, select(-texel, 0.0, -texel <= 1e-37), texel < 0.0);
            sums += weights.x * weights.y * weights.z * vec2f(density, 1.0);
        }
    }
    return select(0.0, sums.x / sums.y, sums.y > 0.0);
}

fn field_cell(cell: vec3f, cells: vec3f) -> vec3i {
    let wrapped = cell - cells * floor((cell + 0.5) / cells);
    return vec3i(clamp(select(cell, wrapped, world.period > vec3f(0.0)), vec3f(0.0), cells - 1.0));
}

fn density_in_layer(
    field: texture_2d<f32>,
    texels: TexelLayout,
    world_index: u32,
    a: vec2i,
    b: vec2i,
    t: vec2f,
    y: i32,
) -> f32 {
    let near_left = textureLoad(field, texel_of(texels, world_index, vec3i(a.x, y, a.y)), 0).r;
    let near_right = textureLoad(field, texel_of(texels, world_index, vec3i(b.x, y, a.y)), 0).r;
    let far_left = textureLoad(field, texel_of(texels, world_index, vec3i(a.x, y, b.y)), 0).r;
    let far_right = textureLoad(field, texel_of(texels, world_index, vec3i(b.x, y, b.y)), 0).r;
    return mix(mix(near_left, near_right, t.x), mix(far_left, far_right, t.x), t.y);
}
