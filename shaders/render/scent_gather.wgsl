// Mixes the scent fields into one small, filterable volume of color. Its axes are x, z, y.
// `Source` is declared in src/render/scent.rs.

@group(1) @binding(0) var<uniform> source: Source;
@group(1) @binding(1) var field: texture_3d<f32>;
// The box around what is visible (counted from each end of each axis, so that zero is empty), then each peak.
@group(1) @binding(2) var<storage, read_write> extremes: array<atomic<u32>>;
@group(1) @binding(3) var<storage, read_write> densities: array<f32>;
@group(1) @binding(4) var<storage, read_write> colors: array<u32>;

fn slot(cell: vec3<u32>) -> u32 {
    return (cell.z * source.cells.y + cell.y) * ((source.cells.x + 63u) / 64u * 64u) + cell.x;
}

fn raise(index: u32, value: u32) {
    if value > atomicLoad(&extremes[index]) {
        atomicMax(&extremes[index], value);
    }
}

@compute @workgroup_size(64)
fn measure(@builtin(global_invocation_id) cell: vec3<u32>) {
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
    densities[slot(cell)] = density;
    raise(8u + source.index, bitcast<u32>(density) & 0x7fffffffu);
}

@compute @workgroup_size(64)
fn tint(@builtin(global_invocation_id) cell: vec3<u32>) {
    if cell.x >= source.cells.x {
        return;
    }
    let peak = max(bitcast<f32>(atomicLoad(&extremes[8u + source.index])), source.least_peak);
    // Scent spans orders of magnitude: a five-hundredth of the peak still shows.
    let strength = log2(1.0 + densities[slot(cell)] / peak * 63.0) / 6.0;
    let before = select(vec4(0.0), unpack4x8unorm(colors[slot(cell)]), source.index > 0u);
    colors[slot(cell)] = pack4x8unorm(mix(before, vec4(source.color, 1.0), strength));
    if strength > 0.1 {
        for (var axis = 0u; axis < 3u; axis++) {
            raise(axis, cell[axis] + 1u);
            raise(4u + axis, source.cells[axis] - cell[axis]);
        }
    }
}
