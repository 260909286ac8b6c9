// Copies a canvas's finished picture to its target, darkening the corners a little.

var picture: texture_2d<f32>;

@vertex
fn present_vertex(@builtin(vertex_index) index: u32) -> @builtin(position) vec4<f32> {
    return vec4(f32(index & 1u) * 4.0 - 1.0, f32(index >> 1u) * 4.0 - 1.0, 0.0, 1.0);
}

fn encoded(pixel: vec2<f32>) -> vec3<f32> {
    let off_center = pixel / vec2<f32>(textureDimensions(picture)) - 0.5;
    let corner = dot(off_center, off_center);
    return textureLoad(picture, vec2<i32>(pixel), 0).rgb * (1.0 - corner * corner * vec3(0.42, 0.45, 0.32));
}

@fragment
fn present_encoded(@builtin(position) pixel: vec4<f32>) -> @location(0) vec4<f32> {
    return vec4(encoded(pixel.xy), 1.0);
}

@fragment
fn present_linear(@builtin(position) pixel: vec4<f32>) -> @location(0) vec4<f32> {
    let color = encoded(pixel.xy);
    return vec4(select(pow((color + 0.055) / 1.055, vec3(2.4)), color / 12.92, color < vec3(0.04045)), 1.0);
}
