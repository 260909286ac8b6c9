import package::sim::search::neighbors::in_view;
import super::hooks::{Agent, Neighbor, Steering, toward, unit};
import super::inputs::params;

var<private> too_close: vec3f;
var<private> is_crowded: bool;
var<private> headings: vec3f;
var<private> has_company: bool;
var<private> far_off: vec3f;

fn neighbor(me: Agent, other: Neighbor) {
    if other.distance < params.repulsion {
        too_close += other.direction * other.weight;
        is_crowded = true;
    } else if in_view(me, other.direction, params.half_cosine) {
        if other.distance < params.orientation {
            headings += other.heading * other.weight;
            has_company = true;
        } else {
            far_off += other.direction * other.weight;
        }
    }
}

fn steer(me: Agent) -> Steering {
    if is_crowded { return toward(-unit(too_close)); }
    let orientation = select(vec3f(0.0), unit(me.heading + headings), has_company);
    return toward(unit(orientation + unit(far_off)));
}
