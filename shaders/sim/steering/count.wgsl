// Stands in for the rule whose neighbors the metrics count.

import package::sim::search::neighbors::{Agent, Neighbor};

var<private> count: f32;

fn neighbor(me: Agent, other: Neighbor) {
    count += other.weight;
}

fn neighbors_counted() -> u32 { return u32(count); }
