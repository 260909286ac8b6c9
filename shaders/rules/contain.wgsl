import package::sim::world::world;
import super::hooks::{Agent, Steering, toward};
import super::inputs::params;

fn steer(me: Agent) -> Steering {
    let gap = select(me.position - world.low, world.high - me.position, me.heading > vec3f(0.0));
    return toward(-sign(me.heading) * max(1.0 - gap / params.margin, vec3f(0.0)));
}
