// Quaternions, headings, easing and hashing.

fn quat_rotate(rotation: vec4<f32>, v: vec3<f32>) -> vec3<f32> {
    return v + 2.0 * cross(rotation.xyz, cross(rotation.xyz, v) + rotation.w * v);
}

// The rotation that applies `inner`, then `outer`.
fn quat_mul(outer: vec4<f32>, inner: vec4<f32>) -> vec4<f32> {
    let axis = outer.w * inner.xyz + inner.w * outer.xyz + cross(outer.xyz, inner.xyz);
    return vec4(axis, outer.w * inner.w - dot(outer.xyz, inner.xyz));
}

fn quat_from_axis_angle(axis: vec3<f32>, angle: f32) -> vec4<f32> {
    return vec4(axis * sin(angle / 2.0), cos(angle / 2.0));
}

// The left, up and forward axes of a heading. For a vertical heading, left is -z, as in the steering rules.
fn axes_along(heading: vec3<f32>) -> mat3x3<f32> {
    let level = length(heading.xz);
    let left = select(vec3(0.0, 0.0, -1.0), vec3(heading.z, 0.0, -heading.x) / level, level > 1e-6);
    return mat3x3(left, cross(heading, left), heading);
}

// Normalizes a velocity. It is scaled first, because the square of a very slow one would underflow.
fn heading_of(velocity: vec3<f32>) -> vec3<f32> {
    let largest = max(max(abs(velocity.x), abs(velocity.y)), abs(velocity.z));
    return select(vec3(1.0, 0.0, 0.0), normalize(velocity / largest), largest > 0.0);
}

// Eases from 0 at `zero` to 1 at `one`. Unlike smoothstep, it is defined whichever is the larger.
fn ease(zero: f32, one: f32, x: f32) -> f32 {
    let t = saturate((x - zero) / (one - zero));
    return t * t * (3.0 - 2.0 * t);
}

// Hashes a seed to a number from 0 to 1.
fn random_from_seed(seed: u32) -> f32 {
    var bits = (seed ^ (seed >> 16u)) * 0x045d9f3bu + 0x9e3779b9u;
    bits = (bits ^ (bits >> 15u)) * 0x2c1b3c6du;
    bits = (bits ^ (bits >> 13u)) * 0x297a2d39u;
    return f32(bits >> 8u) / 16777216.0;
}
