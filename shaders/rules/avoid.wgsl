fn steer(me: Agent) -> Steering {
    let hit = first_obstacle(me.position, me.heading, params.distance);
    if !hit.found { return silent(); }
    var along = me.heading - hit.normal * dot(me.heading, hit.normal);
    if dot(along, along) < 1e-8 { along = random_perpendicular(me.heading); }
    let urgency = 1.0 - hit.range / params.distance;
    return toward(unit(along) * (1.0 + urgency) + hit.normal * urgency);
}
