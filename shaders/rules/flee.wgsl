import super::hooks::{Agent, Neighbor, Steering, silent, toward_at};
import super::inputs::params;

var<private> away: vec3f;

fn neighbor(me: Agent, threat: Neighbor) {
    away = -threat.direction;
}

fn steer(me: Agent) -> Steering {
    if dot(me.heading, away) > cos(radians(params.away)) && params.away > 0.0 { return silent(); }
    return toward_at(away, me.max_speed);
}
