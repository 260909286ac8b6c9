import package::sim::context::level;
import package::sim::species::params_of;
import super::hooks::{Agent, Steering, offset_to, time_step, toward, toward_at, unit};
import super::inputs::{context, params};

// Within this share of `arrive`, it is there.
const THERE = 0.001;

fn steer(me: Agent) -> Steering {
    let offset = level(context, offset_to(me.position, params.vector));
    if !params.arrives { return toward(unit(offset)); }
    let gap = length(offset);
    // It cannot be silent there, or nothing would ask it to stop.
    if gap <= THERE * params.arrive { return toward_at(me.heading, 0.0); }
    // One that does not face the point yet turns first, where it would otherwise circle.
    let facing = select(1.0, max(dot(me.heading, unit(offset)), 0.0), gap < params.arrive);
    let can_stop = sqrt(2.0 * min(params_of(context).speed_change, 1e18) / time_step() * gap);
    let speed = min(me.max_speed * min(gap / params.arrive, 1.0), min(can_stop, gap / time_step()));
    return toward_at(unit(offset), speed * facing);
}
