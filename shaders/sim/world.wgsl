// The world's shape, its clock and its faces. `FLAT` and the structs come from src/sim/uniforms.rs.

const PI = 3.14159265358979;
const UP = vec3f(0.0, 1.0, 0.0);
const NOBODY = 0xffffffffu;
const FAR = 1e37;
// Squared lengths up to this count as zero.
const TINY = 1e-30;

@group(0) @binding(0) var<uniform> world: World;
@group(0) @binding(1) var<uniform> clock: Clock;

// Whether the thing that this thread moves keeps to the ground.
var<private> on_ground: bool;

fn unit(v: vec3f) -> vec3f {
    let squared = dot(v, v);
    return select(vec3f(0.0), v * inverseSqrt(squared), squared > TINY);
}

fn level(v: vec3f) -> vec3f { return vec3f(v.x, select(v.y, 0.0, FLAT || on_ground), v.z); }

// The shortest offset between two points. Moving the far point first keeps it exact across the seam.
fn offset_to(origin: vec3f, to: vec3f) -> vec3f {
    let offset = (to - world.period * round((to - origin) * world.frequency)) - origin;
    return vec3f(offset.x, select(offset.y, 0.0, FLAT), offset.z);
}

struct Confined {
    position: vec3f,
    // -1 along the axes where the motion was reflected, else 1.
    mirror: vec3f,
    hit_wall: vec3<bool>,
    wrapped: bool,
}

// Brings a point back inside, from however far out.
fn confine(point: vec3f) -> Confined {
    // A flat world's y is -z, and it is that axis whose high edge wraps to the low one.
    let axes = vec3f(1.0, 1.0, select(1.0, -1.0, FLAT));
    let p = point * axes;
    let wraps = world.period > vec3f(0.0);
    let outside = (p < world.low) | select(p > world.high, p >= world.high, wraps);
    let size = max(world.high - world.low, vec3f(1e-20));
    let laps = floor((p - world.low) / size);
    let inside = clamp(p - laps * size, world.low, world.high);
    let mirrored = outside & !wraps & (fract(laps * 0.5) > vec3f(0.25));
    let wrapped = select(inside, world.low, inside >= world.high);
    let walled = select(inside, world.low + world.high - inside, mirrored);
    let position = select(p, select(walled, wrapped, wraps), outside) * axes;
    return Confined(position, select(vec3f(1.0), vec3f(-1.0), mirrored), outside & !wraps, any(outside & wraps));
}
