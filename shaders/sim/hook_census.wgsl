// Stands in for the rule whose neighbors the metrics count.

var<private> count: f32;

fn neighbor(me: Agent, other: Neighbor) {
    count += other.weight;
}

fn steer(me: Agent) -> Steering {
    neighbors_counted = count;
    return silent();
}
