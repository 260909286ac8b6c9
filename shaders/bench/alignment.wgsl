// Alignment as a user would write it, to time against the built-in rule.

var<private> headings: vec3f;
var<private> speeds: f32;
var<private> count: f32;

fn neighbor(me: Agent, other: Neighbor) {
    headings += other.heading;
    speeds += other.speed;
    count += 1.0;
}

fn steer(me: Agent) -> Steering {
    if count == 0.0 { return silent(); }
    return toward_at(headings / count, speeds / count);
}
