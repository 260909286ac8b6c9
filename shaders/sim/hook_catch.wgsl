// Prey look for their hunters, not the other way round, so that each is caught once and no two threads race.

fn neighbor(me: Agent, hunter: Neighbor) {
    if hunter.distance < catcher_distance {
        catcher = hunter.id;
        catcher_distance = hunter.distance;
    }
}

fn steer(me: Agent) -> Steering {
    return silent();
}
