import package::sim::obstacles::first_obstacle;
import package::sim::random::random_perpendicular;
import super::hooks::{Agent, Steering, silent, toward, unit};
import super::inputs::{context, params};

fn steer(me: Agent) -> Steering {
    let hit = first_obstacle(context, me.position, me.heading, params.distance);
    if !hit.found { return silent(); }
    var along = me.heading - hit.normal * dot(me.heading, hit.normal);
    if dot(along, along) < 1e-8 {
        var own = context;
        along = random_perpendicular(&own, me.heading);
    }
    let urgency = 1.0 - hit.range / params.distance;
    return toward(unit(along) * (1.0 + urgency) + hit.normal * urgency);
}
