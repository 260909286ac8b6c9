import super::hooks::{Agent, Steering, toward};
import super::inputs::params;

fn steer(me: Agent) -> Steering {
    return toward(params.vector);
}
