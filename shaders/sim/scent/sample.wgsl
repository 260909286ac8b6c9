// Reading a scent. Float32 textures cannot be filtered everywhere, so this interpolates by hand.

import package::generated::scenario::FLAT;
import package::generated::scent::TexelLayout;
import package::sim::scent::texels::texel_of;
import package::sim::world::world;

fn density_in(field: texture_2d<f32>, texels: TexelLayout, world_index: u32, position: vec3f) -> f32 {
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
