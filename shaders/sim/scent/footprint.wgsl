// The cells that one piece of a deposit touches: a Gaussian, normalized over them.

import package::generated::emitter::Emitter;
import package::sim::scent::field::{drift_in, field, field_index, field_wraps, wrapped_cell};
import package::sim::scent::way::Piece;
import package::sim::world::{confine, world};

struct Footprint {
    world_index: u32,
    sharpness: vec3f,
    first: vec3i,
    count: vec3i,
    // In cells, from the first one's center.
    center: vec3f,
    // The exponent of the nearest cell, taken off so that a narrow Gaussian does not vanish.
    floor: vec3f,
    total: f32,
}

// The fraction of a cell by which the field's cells are displaced when the emitter deposits.
fn drift_at_deposit(world_index: u32, emitter: Emitter) -> vec3f {
    let drift = drift_in(world_index);
    return select(drift.before, drift.after, emitter.follows_wind != 0u);
}

// The Gaussian's three factors, at that many cells from the first along each axis.
fn factors(footprint: Footprint, along: vec3i) -> vec3f {
    let apart = vec3f(along) - footprint.center;
    return exp(min(footprint.floor - footprint.sharpness * apart * apart, vec3f(0.0)));
}

// It has no cells if the wind has carried the piece out through a wall.
fn footprint_of(world_index: u32, emitter: Emitter, piece: Piece) -> Footprint {
    let top = field.cells - 1;
    let cells = vec3f(field.cells);
    let source = (confine(piece.position).position - world.low) * field.per_unit;
    let blown = source + piece.blown;
    let laps = select(vec3f(0.0), floor(blown / cells), field_wraps() & (piece.blown != vec3f(0.0)));
    let unblown = source - drift_at_deposit(world_index, emitter) - 0.5;
    let exact = select(unblown + piece.blown - laps * cells, unblown, piece.blown == vec3f(0.0));
    let center = select(clamp(exact, vec3f(-0.5), vec3f(top) + 0.5), exact, field_wraps());
    let rounded = vec3i(floor(center + 0.5));
    let nearest = select(clamp(rounded, vec3i(0), top), rounded, field_wraps());
    let first = select(max(nearest - emitter.reach, vec3i(0)), nearest - min(emitter.reach, top / 2), field_wraps());
    let last = min(nearest + emitter.reach, select(top, first + top, field_wraps()));
    let off = vec3f(nearest) - center;

    let exponent = emitter.sharpness * off * off;
    let is_past_wall = select(blown > cells, blown < vec3f(0.0), emitter.wind < vec3f(0.0)) & !field_wraps();
    let is_gone = emitter.follows_wind != 0u && any(is_past_wall & (emitter.wind != vec3f(0.0)));
    let count = select(last - first + 1, vec3i(0), is_gone);
    var footprint = Footprint(world_index, emitter.sharpness, first, count, center - vec3f(first), exponent, 0.0);
    var sums = vec3f(0.0);
    for (var along = 0; any(vec3i(along) < footprint.count); along++) {
        sums += select(vec3f(0.0), factors(footprint, vec3i(along)), vec3i(along) < footprint.count);
    }
    footprint.total = sums.x * sums.y * sums.z;
    return footprint;
}

fn share_of(footprint: Footprint, along: vec3i) -> f32 {
    let each = factors(footprint, along);
    return each.x * each.y * each.z / footprint.total;
}

fn cell_of(footprint: Footprint, along: vec3i) -> vec3i { return wrapped_cell(footprint.first + along); }

fn index_of(footprint: Footprint, along: vec3i) -> u32 {
    return field_index(footprint.world_index, cell_of(footprint, along));
}
