// What posing, culling and drawing the creatures share. `Costume` and `Draw` are declared in Rust.

const KEYS = 8u;
// Poses from one key to the next, for wings that blend.
const BETWEEN = 16u;
const POSES = KEYS * BETWEEN;
const JOINTS = 16u;
const DETAILS = 4u;
// Each model has a bin for each level of detail, then one for those out of view.
const BINS_EACH = DETAILS + 1u;
const BINS = 6u * BINS_EACH;
const FIRST_ACTOR = 64u;
const COSTUMES = 320u;


// Takes a point of the model at rest to where a joint carries it.
struct Pose {
    turn: vec4<f32>,
    shift: vec4<f32>,
}

// One creature as it is drawn.
struct Instance {
    x: f32,
    y: f32,
    z: f32,
    turn_xy: u32,
    turn_zw: u32,
    // From the lowest bit: its look (9), its pose (7), its sunlight (8) and its own shade (8).
    rest: u32,
}

// Nothing is drawn shorter than a few pixels, unless there are so many that they would then fill the picture.
fn drawn_size(size: f32, away: f32) -> f32 {
    let room = 0.4 * sqrt(frame.pixels.x * frame.pixels.y / f32(frame.agents + 1u));
    return max(size, min(2.5, room) * away / frame.focal);
}

fn pose_index(model: u32, pose: u32, joint: u32) -> u32 {
    return (model * POSES + pose) * JOINTS + joint;
}

// Its left, up and forward. Straight up or down, left is -z, as the rules have it.
fn axes_along(heading: vec3<f32>) -> mat3x3<f32> {
    let level = length(heading.xz);
    let left = select(vec3(0.0, 0.0, -1.0), vec3(heading.z, 0.0, -heading.x) / level, level > 1e-6);
    return mat3x3(left, cross(heading, left), heading);
}

// Scaled first, because the square of a very slow velocity would vanish.
fn heading_of(velocity: vec3<f32>) -> vec3<f32> {
    let largest = max(max(abs(velocity.x), abs(velocity.y)), abs(velocity.z));
    return select(vec3(1.0, 0.0, 0.0), normalize(velocity / largest), largest > 0.0);
}

// The turn `inner`, then `outer`.
fn compose(outer: vec4<f32>, inner: vec4<f32>) -> vec4<f32> {
    let axis = outer.w * inner.xyz + inner.w * outer.xyz + cross(outer.xyz, inner.xyz);
    return vec4(axis, outer.w * inner.w - dot(outer.xyz, inner.xyz));
}
