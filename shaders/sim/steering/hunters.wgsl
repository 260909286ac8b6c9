// Notes the nearest hunter within catching distance.
//
// Prey look for their hunters, not the other way round, so that each is caught once and no two threads race.

import package::sim::math::{FAR, NOBODY};
import package::sim::search::neighbors::{Agent, Neighbor};

var<private> hunter_id = NOBODY;
var<private> hunter_distance = FAR;

fn neighbor(me: Agent, hunter: Neighbor) {
    if hunter.distance < hunter_distance {
        hunter_id = hunter.id;
        hunter_distance = hunter.distance;
    }
}

fn nearest_hunter() -> u32 { return hunter_id; }
