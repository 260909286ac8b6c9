import super::hooks::{Agent, Neighbor, Steering, toward};
import super::inputs::params;

var<private> pull: vec3f;
var<private> count: f32;

fn neighbor(me: Agent, other: Neighbor) {
    if other.distance < params.inner { return; }
    let off_middle = abs(2.0 * other.distance - params.radius - params.inner) * (1.0 / (params.radius - params.inner));
    pull += other.direction * ((1.0 - off_middle) * other.weight);
    count += other.weight;
}

fn steer(me: Agent) -> Steering {
    return toward(pull / max(count, 1.0));
}
