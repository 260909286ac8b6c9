// Notes the nearest hunter within catching distance.
//
// Prey look for their hunters, not the other way round, so that each is caught once and no two threads race.

import package::sim::math::{FAR, NOBODY};
import package::sim::search::neighbors::{Agent, Neighbor};

var<private> hunter_id = NOBODY;
var<private> hunter_distance = FAR;
var<private> hunter_kills = false;

fn neighbor(me: Agent, hunter: Neighbor) { note(hunter, false); }

fn note(hunter: Neighbor, kills: bool) {
    if hunter.distance < hunter_distance {
        hunter_id = hunter.id;
        hunter_distance = hunter.distance;
        hunter_kills = kills;
    }
}

fn nearest_hunter() -> u32 { return hunter_id; }
