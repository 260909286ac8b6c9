// The way that an emitter came in one step, through air that may move too.
//
// It is traced backward from where the emitter is, and cut at the cells' borders. Each piece gets its share of the
// step's amount, so a trail is even however many cells a step covers.

import package::common::agent::mark_last_heading;
import package::generated::emitter::Emitter;
import package::sim::context::{Context, level};
import package::sim::math::{FAR, unit};
import package::sim::obstacles::first_obstacle;
import package::sim::scent::field::{field, field_wraps};
import package::sim::world::{confine, world};

// Pieces kept in reserve for the ends of the way and for its bounces.
const SPARE_PIECES = 8.0;
// A border this near, in spacings, counts as passed, so that rounding cannot stall the tracing.
const PASSED = 0.004;

struct Way {
    // How far back it has been traced, as a share of the step, and to where.
    age: f32,
    position: vec3f,
    // The motion of a whole step, reversed.
    back: vec3f,
    // The age at which the emitter last bounced, and its `back` before that.
    bounce_age: f32,
    back_before: vec3f,
    // Cells between two cuts.
    spacing: vec3f,
    pieces_left: u32,
    // False if it is too short to leave gaps. The whole amount is then one piece, where the emitter is.
    is_spread: bool,
}

struct Piece {
    position: vec3f,
    // Cells that the wind carries it from there, apart from the field's own next shift.
    blown: vec3f,
    share: f32,
}

fn way_to(emitter: Emitter, position: vec3f, stride: vec3f) -> Way {
    let cells = stride * field.per_unit;
    let is_spread = length((cells - emitter.wind) / emitter.spacing) > 1.0 || emitter.follows_wind != 0u;
    let most_borders = sqrt(3.0) * (length(cells) + length(emitter.wind));
    let narrowest = max(most_borders / max(f32(emitter.most_pieces) - SPARE_PIECES, 1.0), 1.0);
    let spacing = max(0.5 * emitter.spacing, vec3f(narrowest));
    return Way(0.0, position, -stride, 1.0, -stride, spacing, emitter.most_pieces, is_spread);
}

// Finds the next face or obstacle behind an agent. `pose` is the second word of its mark.
fn find_bounce(context: Context, way: ptr<function, Way>, pose: u32) {
    let back = (*way).back;
    let to_faces = (select(world.low, world.high, back > vec3f(0.0)) - (*way).position) / back;
    let faces = select(to_faces, vec3f(FAR), field_wraps() | (abs(back) < vec3f(1e-20)));
    var duration = max(min(min(faces.x, faces.y), min(faces.z, 1.0 - (*way).age)), 0.0);
    let is_met = faces <= vec3f(duration);
    var before = select(back, -back, is_met);
    if any(is_met & (world.scatters != vec3u(0u))) {
        let came_from = -unit(level(context, mark_last_heading(vec2u(0u, pose)))) * length(back);
        before = select(came_from, abs(came_from) * sign(before), is_met);
    }
    let hit = first_obstacle(context, (*way).position, unit(back), duration * length(back));
    if hit.found {
        duration = hit.range / length(back);
        before = reflect(back, hit.normal);
    }
    (*way).bounce_age = (*way).age + duration;
    (*way).back_before = before;
}

fn is_at_bounce(way: Way) -> bool { return way.age >= way.bounce_age; }

fn is_traced(way: Way) -> bool { return way.pieces_left == 0u || way.age >= 1.0; }

fn blown_at(emitter: Emitter, age: f32) -> vec3f { return emitter.wind * (age - 1.0 + f32(emitter.follows_wind)); }

// `drift` is the fraction of a cell by which the field's cells are displaced.
fn next_piece(emitter: Emitter, way: ptr<function, Way>, drift: vec3f) -> Piece {
    let now = *way;
    if !now.is_spread {
        (*way).pieces_left = 0u;
        return Piece(now.position, vec3f(0.0), 1.0);
    }
    let pace = (now.back * field.per_unit + emitter.wind) / now.spacing;
    let at = ((now.position - world.low) * field.per_unit + blown_at(emitter, now.age) - drift) / now.spacing;
    let along = at * sign(pace);
    let borders = (floor(along + PASSED) + 1.0 - along) / max(abs(pace), vec3f(1e-20));
    let age = min(now.age + min(min(borders.x, borders.y), borders.z), now.bounce_age);
    let duration = age - now.age;
    (*way).age = age;
    (*way).position = confine(now.position + now.back * duration).position;
    (*way).pieces_left--;
    if is_at_bounce(*way) { (*way).back = now.back_before; }
    let share = select(duration, 1.0 - now.age, now.pieces_left == 1u);
    return Piece(now.position + now.back * (0.5 * duration), blown_at(emitter, now.age + 0.5 * duration), share);
}
