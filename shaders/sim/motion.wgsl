// Moving an agent for one step, among the world's faces and its obstacles.

import package::generated::counters::CONTACTS;
import package::generated::scenario::OBSTACLES;
import package::sim::context::Context;
import package::sim::counters::count_one;
import package::sim::math::NOBODY;
import package::sim::obstacles::{escape, first_obstacle, obstacle_around};
import package::sim::random::random_direction;
import package::sim::world::{confine, world};

struct Motion {
    position: vec3f,
    heading: vec3f,
    bounced: bool,
    wrapped: bool,
}

fn within_faces(context: ptr<function, Context>, point: vec3f, heading: vec3f) -> Motion {
    let confined = confine(point);
    var turned = heading * confined.mirror;
    if any(confined.hit_wall & (world.scatters != vec3u(0u))) {
        let anywhere = random_direction(context);
        let inward = abs(anywhere) * select(vec3f(1.0), vec3f(-1.0), turned < vec3f(0.0));
        turned = select(anywhere, inward, confined.hit_wall);
    }
    return Motion(confined.position, turned, any(confined.hit_wall), confined.wrapped);
}

fn moved(context: ptr<function, Context>, start: vec3f, heading: vec3f, stride: f32) -> Motion {
    if OBSTACLES == 0u { return within_faces(context, start + heading * stride, heading); }
    let hit = first_obstacle(*context, start, heading, stride);
    let onward = reflect(heading, hit.normal);
    var end = start + heading * hit.range;
    // Stopping at the surface would pin an agent that grazes it again in every step.
    if hit.found { end += onward * first_obstacle(*context, end, onward, stride - hit.range).range; }
    var motion = within_faces(context, end, onward);
    let is_blocked = obstacle_around(*context, motion.position) != NOBODY;
    // A face sent it into an obstacle, or one was moved onto it.
    if is_blocked { motion = Motion(escape(context, start), -heading, true, false); }
    if hit.found || is_blocked { count_one(*context, CONTACTS); }
    motion.bounced |= hit.found;
    return motion;
}
