// The list that a search for the nearest keeps.

// One of the nearest so far.
struct Finalist {
    squared: f32,
    id: u32,
    slot: u32,
}

// A list that keeps fewer than it has room for starts with blanks, so that its last entry is always the one to beat.
fn unfilled_finalist(is_blank: bool) -> Finalist { return Finalist(select(FAR, -1.0, is_blank), NOBODY, NOBODY); }

fn is_nearer(a: Finalist, b: Finalist) -> bool { return a.squared < b.squared || (a.squared == b.squared && a.id < b.id); }

fn either_finalist(a: Finalist, b: Finalist, take_b: bool) -> Finalist {
    return Finalist(select(a.squared, b.squared, take_b), select(a.id, b.id, take_b), select(a.slot, b.slot, take_b));
}

// What a place in the list holds after an insertion, given what it and the place before it held.
fn after_insertion(before: Finalist, held: Finalist, inserted: Finalist) -> Finalist {
    return either_finalist(held, either_finalist(inserted, before, is_nearer(inserted, before)), is_nearer(inserted, held));
}

fn finalist_as_neighbor(me: Agent, grid: Grid, finalist: Finalist, species: u32) -> Neighbor {
    let record = load_record(grid, finalist.slot);
    let offset = offset_to(me.position, record_position(record));
    return neighbor_at(species, finalist.slot, record, offset, direction_to(me, offset, finalist.id), 1.0);
}

// A reach that probably holds the `wanted` nearest, from how many agents the surrounding rows hold.
fn guess_reach(grid: Grid, position: vec3f, wanted: f32) -> f32 {
    let window = window_around(grid, position, grid.width.z);
    var nearby = 0u;
    var row = vec3u(0u);
    loop {
        let run = run_in_row(grid, window, row);
        nearby += run.y - run.x;
        row = next_row(window, row);
        if is_past_end(window, row) { break; }
    }
    // Those rows cover 3.5 times the sphere of that width, or 1.9 times its disc.
    let share = (wanted + 1.5 * sqrt(wanted) + 2.0) / f32(nearby + 1u);
    return grid.width.z * min(select(pow(3.5 * share, 1.0 / 3.0), sqrt(1.9 * share), grid.cells.y == 1.0), 2.0);
}
