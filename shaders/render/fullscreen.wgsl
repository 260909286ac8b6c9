// A triangle that covers the whole target, with a view ray for each pixel.

import package::render::frame::frame;

struct FullscreenVertex {
    @builtin(position) clip: vec4<f32>,
    @location(0) uv: vec2<f32>,
    // Where the pixel's ray starts, as an offset from the eye, and its direction.
    @location(1) start: vec3<f32>,
    @location(2) ray: vec3<f32>,
}

// The triangle lies on the far plane.
fn fullscreen_vertex(index: u32) -> FullscreenVertex {
    let uv = vec2(f32(index & 1u), f32(index >> 1u)) * 2.0;
    let at = vec2(uv.x * 2.0 - 1.0, 1.0 - uv.y * 2.0);
    let near = frame.offset_from_clip * vec4(at, 1.0 - frame.far_depth, 1.0);
    let beyond = frame.offset_from_clip * vec4(at, 0.5, 1.0);
    let start = near.xyz / near.w;
    return FullscreenVertex(vec4(at, frame.far_depth, 1.0), uv, start, beyond.xyz / beyond.w - start);
}
