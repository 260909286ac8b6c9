// Mixes the scent fields into one small, filterable volume of color. Its axes are x, z, y.

import package::generated::scent::{FIRST_PEAK, SCENT_GROUP_SIZE, ScentSource};

var<uniform> source: ScentSource;
var field: texture_3d<f32>;
// The bounding box of the visible cells, then each scent's peak density. The box is two vec4, measured from opposite
// ends of each axis, so that all zeros mean an empty box.
var<storage, read_write> maxima: array<atomic<u32>>;
var<storage, read_write> densities: array<f32>;
var<storage, read_write> colors: array<u32>;

fn cell_index(cell: vec3<u32>) -> u32 {
    return (cell.z * source.cells.y + cell.y) * source.row_length + cell.x;
}

fn store_max(index: u32, value: u32) {
    if value > atomicLoad(&maxima[index]) {
        atomicMax(&maxima[index], value);
    }
}

@compute @workgroup_size(SCENT_GROUP_SIZE)
fn resample(@builtin(global_invocation_id) cell: vec3<u32>) {
    if cell.x >= source.cells.x {
        return;
    }
    let size = textureDimensions(field);
    var density = 0.0;
    if all(size == source.cells.xzy) {
        density = textureLoad(field, cell.xzy, 0).r;
    } else {
        let at = max((vec3<f32>(cell.xzy) + 0.5) / vec3<f32>(source.cells.xzy) * vec3<f32>(size) - 0.5, vec3(0.0));
        for (var corner = 0u; corner < 8u; corner++) {
            let step = (vec3(corner) >> vec3(0u, 1u, 2u)) & vec3(1u);
            let weight = abs(1.0 - vec3<f32>(step) - fract(at));
            density += textureLoad(field, min(vec3<u32>(at) + step, size - 1u), 0).r * weight.x * weight.y * weight.z;
        }
    }
    density = max(density, 0.0);
    densities[cell_index(cell)] = density;
    store_max(FIRST_PEAK + source.index, bitcast<u32>(density) & 0x7fffffffu);
}

@compute @workgroup_size(SCENT_GROUP_SIZE)
fn colorize(@builtin(global_invocation_id) cell: vec3<u32>) {
    if cell.x >= source.cells.x {
        return;
    }
    let peak = max(bitcast<f32>(atomicLoad(&maxima[FIRST_PEAK + source.index])), source.min_peak);
    // Scent spans orders of magnitude: a five-hundredth of the peak still shows.
    let strength = log2(1.0 + densities[cell_index(cell)] / peak * 63.0) / 6.0;
    let before = select(vec4(0.0), unpack4x8unorm(colors[cell_index(cell)]), source.index > 0u);
    colors[cell_index(cell)] = pack4x8unorm(mix(before, vec4(source.color, 1.0), strength));
    if strength > 0.1 {
        for (var axis = 0u; axis < 3u; axis++) {
            store_max(axis, cell[axis] + 1u);
            store_max(4u + axis, source.cells[axis] - cell[axis]);
        }
    }
}
