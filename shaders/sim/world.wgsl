// The shape and the clock that all worlds of a run share.

import package::generated::scenario::FLAT;
import package::generated::world::{Clock, World};

var<uniform> world: World;
var<uniform> clock: Clock;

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
