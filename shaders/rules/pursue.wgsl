import super::hooks::{Agent, Neighbor, Steering, toward_at, unit};

// Seconds ahead that a hunter looks, at most.
const LONGEST_LEAD = 1.0;

var<private> aim: vec3f;

fn neighbor(me: Agent, prey: Neighbor) {
    let lead = select(0.0, min(prey.distance / me.max_speed, LONGEST_LEAD), me.max_speed > 0.0);
    aim = prey.offset + prey.velocity * lead;
}

fn steer(me: Agent) -> Steering {
    return toward_at(unit(aim), me.max_speed);
}
