import super::hooks::{Agent, Neighbor, Steering, toward};
import super::inputs::params;

var<private> way: vec3f;

fn neighbor(me: Agent, other: Neighbor) {
    if other.distance > params.beyond { way = other.direction; }
}

fn steer(me: Agent) -> Steering {
    return toward(way);
}
