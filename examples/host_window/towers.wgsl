// The host's own geometry: three towers, each a box made from the vertex index.

@group(0) @binding(0) var<uniform> clip_from_world: mat4x4f;

struct Vertex {
    @builtin(position) clip: vec4f,
    @location(0) color: vec3f,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) tower: u32) -> Vertex {
    var corners = array(vec2f(-1, -1), vec2f(1, -1), vec2f(1, 1), vec2f(-1, -1), vec2f(1, 1), vec2f(-1, 1));
    let face = index / 6u;
    let on_face = vec3f(corners[index % 6u], f32(face % 2u) * 2.0 - 1.0);
    var on_cube = array(on_face.zxy, on_face.yzx, on_face);
    let center = vec3f((f32(tower) - 1.0) * 90.0, 60.0, 0.0);
    let position = center + on_cube[face / 2u] * vec3f(18.0, 60.0, 18.0);
    var light = array(0.45, 1.0, 0.75);
    return Vertex(clip_from_world * vec4f(position, 1.0), vec3f(0.05, 0.3, 0.4) * light[face / 2u]);
}

@fragment
fn fragment(vertex: Vertex) -> @location(0) vec4f {
    return vec4f(vertex.color, 1.0);
}
