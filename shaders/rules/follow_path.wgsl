import package::sim::context::level;
import package::sim::math::{FAR, TINY};
import package::sim::steering::actors::waypoint;
import super::hooks::{Agent, Steering, toward, unit};
import super::inputs::{context, params};

// The cosine below which two segments run against each other.
const DOUBLES_BACK = -0.9;

fn point(index: u32) -> vec3f {
    let past_end = select(params.points - 1u, 0u, params.closed);
    return waypoint(context, params.first_point + select(index, past_end, index >= params.points));
}

fn steer(me: Agent) -> Steering {
    var closest = FAR;
    var back = vec3f(0.0);
    var forward = vec3f(0.0);
    var at_corner = false;
    // The closest segment that is beside the agent and runs its way.
    var lane_closest = FAR;
    var lane_back = vec3f(0.0);
    var lane_forward = vec3f(0.0);
    // One segment more than there are, so that a closed path's last corner learns where the path goes on.
    for (var index = 0u; index <= params.points; index++) {
        let segment = select(index, 0u, params.closed && index == params.points);
        let start = point(segment);
        let span = point(segment + 1u) - start;
        if at_corner && dot(span, span) > TINY {
            forward = unit(span);
            at_corner = false;
        }
        let share = clamp(dot(me.position - start, span) / max(dot(span, span), TINY), 0.0, 1.0);
        let offset = level(context, start + span * share - me.position);
        if dot(offset, offset) < closest {
            closest = dot(offset, offset);
            back = offset;
            at_corner = share == 1.0 || dot(span, span) <= TINY;
            forward = select(unit(span), vec3f(0.0), at_corner);
        }
        if dot(offset, offset) < lane_closest && share > 0.0 && share < 1.0 && dot(span, me.heading) > 0.0 {
            lane_closest = dot(offset, offset);
            lane_back = offset;
            lane_forward = unit(span);
        }
    }
    // Where the path doubles back, only the heading tells which way the agent is going along it.
    let is_opposed = dot(forward, me.heading) < 0.0 && dot(forward, lane_forward) < DOUBLES_BACK;
    if is_opposed && length(lane_back) <= length(back) + params.radius {
        back = lane_back;
        forward = lane_forward;
    }
    let strayed = (length(back) - params.radius) / params.radius;
    return toward(forward + unit(back) * clamp(2.0 * strayed, 0.0, 2.0));
}
