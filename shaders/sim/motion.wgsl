// Moving an agent or an actor for one step, among the world's faces, its seams and its obstacles.

import package::common::mesa::loops_were_cut;
import package::generated::counters::CONTACTS;
import package::generated::obstacles::MOST_LEGS;
import package::sim::context::Context;
import package::sim::counters::count_one;
import package::sim::math::{FAR, unit};
import package::sim::obstacles::{clamped_to_world, escape, first_obstacle};
import package::sim::random::random_direction;
import package::sim::world::{confine, world};

struct Motion {
    position: vec3f,
    heading: vec3f,
    // Off a wall or an obstacle.
    bounced: bool,
    wrapped: bool,
    touched_obstacle: bool,
}

// The least sine of the angle at which something leaves a surface. Rounding could turn a smaller one inward.
const LEAST_DEPARTURE = 1e-5;

// A heading that was mirrored at these walls, or a random one back in if any of them scatters.
fn scattered(context: ptr<function, Context>, mirrored: vec3f, walls: vec3<bool>) -> vec3f {
    if !any(walls & (world.scatters != vec3u(0u))) { return mirrored; }
    let anywhere = random_direction(context);
    let inward = abs(anywhere) * select(vec3f(1.0), vec3f(-1.0), mirrored < vec3f(0.0));
    return select(anywhere, inward, walls);
}

// Goes in straight legs from one contact to the next. What `slides` loses the part of its move that leads into a
// surface, and all else is reflected.
fn swept(context: ptr<function, Context>, start: vec3f, first_heading: vec3f, stride: f32, slides: bool) -> Motion {
    // An obstacle may have been moved onto it.
    var position = escape(context, start);
    var touched = any(position != start);
    var wrapped = any(abs(position - start) * world.frequency > vec3f(0.5));
    var met_wall = false;
    var heading = first_heading;
    var left = stride;
    let rebound = select(2.0, 1.0, slides);
    for (var leg = 0u; leg < MOST_LEGS; leg++) {
        let faces = select(world.low, world.high, heading > vec3f(0.0));
        let ranges = select(vec3f(FAR), max((faces - position) / heading, vec3f(0.0)), abs(heading) > vec3f(1e-12));
        let hit = first_obstacle(*context, position, heading, min(min(left, ranges.x), min(ranges.y, ranges.z)));
        // The ray has then missed obstacles, so the move ends here.
        if loops_were_cut(world.rows) { break; }
        position = clamp(position + heading * hit.range, world.low, world.high);
        if hit.range >= left { break; }
        left -= hit.range;

        let met = (ranges <= vec3f(hit.range)) & vec3<bool>(!hit.found);
        let seams = met & (world.period > vec3f(0.0));
        let walls = met & !seams;
        position = select(select(position, faces, walls), select(world.high, world.low, heading > vec3f(0.0)), seams);
        var onward = select(heading, heading * (1.0 - rebound), walls);
        if hit.found {
            let inward = -dot(heading, hit.normal);
            onward += hit.normal * max(rebound * inward, inward + LEAST_DEPARTURE);
        }
        if slides { left *= min(length(onward), 1.0); } else { onward = scattered(context, onward, walls); }
        heading = unit(onward);
        touched |= hit.found;
        wrapped |= any(seams);
        met_wall |= any(walls);
    }
    let confined = confine(position);
    return Motion(confined.position, heading, met_wall || touched, wrapped || confined.wrapped, touched);
}

// An agent's move. Without obstacles the order of the contacts does not matter, so it is folded in at once.
fn moved(context: ptr<function, Context>, start: vec3f, heading: vec3f, stride: f32) -> Motion {
    @if(HAS_OBSTACLES) {
        let motion = swept(context, start, heading, stride, false);
        if motion.touched_obstacle { count_one(*context, CONTACTS); }
        return motion;
    }
    @if(!HAS_OBSTACLES) {
        let confined = confine(start + heading * stride);
        let turned = scattered(context, heading * confined.mirror, confined.hit_wall);
        return Motion(confined.position, turned, any(confined.hit_wall), confined.wrapped, false);
    }
}

// Where an actor's move ends. It has no heading to reflect, so it slides along what it meets.
fn slid(context: ptr<function, Context>, start: vec3f, offset: vec3f) -> vec3f {
    @if(HAS_OBSTACLES) return swept(context, clamped_to_world(start), unit(offset), length(offset), true).position;
    @if(!HAS_OBSTACLES) return clamped_to_world(start + offset);
}
