import super::hooks::{Agent, Neighbor, Steering, toward, unit};

var<private> headings: vec3f;

fn neighbor(me: Agent, other: Neighbor) {
    headings += other.heading * other.weight;
}

fn steer(me: Agent) -> Steering {
    return toward(unit(me.heading + headings));
}
