import package::sim::random::random_perpendicular;
import super::hooks::{Agent, Neighbor, Steering, toward_at, unit};
import super::inputs::{context, params};

var<private> way: vec3f;
var<private> pace: f32;

fn neighbor(me: Agent, leader: Neighbor) {
    let to_place = leader.offset - leader.heading * params.distance;
    way = to_place / max(length(to_place), params.distance);
    pace = leader.speed + dot(to_place, leader.heading) / params.distance * (me.max_speed - me.min_speed);

    let ahead = -dot(leader.offset, leader.heading);
    let aside = -leader.offset - leader.heading * ahead;
    if ahead > 0.0 && leader.distance < 2.0 * params.distance && length(aside) < params.distance {
        var out = unit(aside);
        if all(out == vec3f(0.0)) {
            var own = context;
            out = random_perpendicular(&own, leader.heading);
            context = own;
        }
        way += out * (2.0 * (1.0 - length(aside) / params.distance));
    }
}

fn steer(me: Agent) -> Steering {
    return toward_at(way, pace);
}
