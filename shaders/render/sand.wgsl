// The colors and lighting that the ground and the rocks share.

import package::render::frame::frame;

const SAND_COLOR = vec3(0.88, 0.43, 0.15);
// Shadows are tinted violet, for contrast with the warm light.
const SHADOW_TINT = vec3(1.3, 1.05, 2.2);

// Ambient light counts for less where direct light is strong.
fn ambient_weight(direct: f32) -> f32 {
    return 1.0 - 0.7 * min(direct * frame.light_color.g, 1.0);
}

// Sand scatters light back, so that level ground stays bright under a low sun.
fn sunlit_sand(normal: vec3<f32>) -> f32 {
    let facing = max(dot(normal, frame.light), 0.0) / (0.12 + 0.88 * frame.light.y);
    return facing * 1.45 / (1.0 + 0.62 * facing);
}
