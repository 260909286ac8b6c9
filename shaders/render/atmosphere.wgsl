// The sky's color, the haze and the ambient light.

import package::render::frame::frame;
import package::render::math::ease;

// The clear sky, for a unit direction. Under the horizon it is the color of the haze.
fn clear_sky(direction: vec3<f32>) -> vec3<f32> {
    let up = max(direction.y, 0.0);
    let toward = 0.5 + 0.5 * dot(direction, frame.sun);
    let near = toward * toward * toward * toward;
    let low = 1.0 / (1.0 + up * (6.0 + 45.0 * up) * (1.0 - 0.5 * near));
    let above = mix(frame.sky, frame.zenith, ease(0.05, 0.7, up));
    // The horizon's own color lies between the blue and the glow, which would mix to gray.
    let band = mix(above, frame.horizon, low);
    let halo = frame.sun_glow * frame.sun_glow * 0.005 / (1.015 - toward) * near * low;
    return mix(band, frame.sun_glow, near * low * low) + halo;
}

// The color of the air between the eye and a point, and in alpha how much of the point it hides.
fn haze(point: vec3<f32>) -> vec4<f32> {
    let offset = (point - frame.eye) / frame.scale;
    let reach = dot(offset.xz, offset.xz) / (length(offset.xz) + 1.2);
    let thickness = 0.12 + 0.07 / (1.0 + max(point.y, 0.0) / frame.scale * 10.0);
    let amount = 1.0 - exp(-reach * thickness);
    let air = clear_sky(normalize(vec3(offset.x, 1e-6, offset.z)));
    // Thin haze is bluer than the horizon.
    return vec4(mix(mix(frame.sky, frame.horizon, 0.6), air, amount), amount);
}

// Light from the whole sky and from the sunlit sand.
fn ambient(normal: vec3<f32>) -> vec3<f32> {
    let bounce = frame.ambient * 0.45 + frame.light_color * vec3(0.30, 0.17, 0.09) * (0.35 + frame.light.y);
    return mix(bounce, frame.ambient, 0.55 + 0.45 * normal.y);
}
