// Where a cell is in the texture that receptors read.
//
// The cells of all worlds fill its rows one after another. It is 2D because GL writes only one slice of a 3D
// storage texture.

import package::generated::scent::TexelLayout;

fn texel_of(texels: TexelLayout, world_index: u32, cell: vec3i) -> vec2u {
    let index = u32(cell.x + texels.cells.x * (cell.y + texels.cells.y * (cell.z + texels.cells.z * i32(world_index))));
    return vec2u(index & ((1u << texels.row_bits) - 1u), index >> texels.row_bits);
}
