// What every neighbor search shares: the rows of cells that a sphere touches, each trimmed to the sphere.

@group(0) @binding(10) var<uniform> grids: array<Grid, SPECIES>;
@group(0) @binding(11) var<storage> starts: array<u32>;
// Each sorted agent's id and speed, which most searches never need.
@group(0) @binding(12) var<storage> tags: array<vec2u>;

// This agent's place among the sorted, if its species is searched.
var<private> own_slot: u32;
var<private> was_sampled: bool;
var<private> candidates_examined: u32;

fn grid_of(species: u32) -> Grid { return grids[species + hidden_zero]; }

// The agent that this thread works on. Threads go in sorted order, so that they share candidates.
fn claim_agent(index: u32) -> u32 {
    own_slot = NOBODY;
    if !IS_SORTED { return span_id(index); }
    own_slot = starts[grid_of(OWN_SPECIES).first_cell] + index;
    if own_slot >= starts[grid_of(OWN_SPECIES).end_cell] { return NOBODY; }
    return tags[own_slot].x;
}

fn load_agent(id: u32) -> Agent {
    let velocity = level(from_triple(velocities[id]));
    let position = level(from_triple(positions[id]));
    let speed = select(traits.max_speed, speed_of(velocity), SPEED_VARIES);
    return Agent(id, OWN_SPECIES, position, velocity, unit(velocity), speed, traits.min_speed, traits.max_speed);
}

struct Window {
    center: vec3f,
    first: vec3f,
    last: vec3f,
    reach_squared: f32,
}

// The cells from `center - extent` to `center + extent`, each of the tile at most once.
fn cells_between(grid: Grid, center: vec3f, extent: vec3f) -> array<vec3f, 2> {
    let margin = min(extent, grid.cells) + grid.slack;
    let wraps = world.period > vec3f(0.0);
    let low = floor(center - margin);
    let high = floor(center + margin);
    let first = select(clamp(low, vec3f(0.0), grid.cells - 1.0), low, wraps);
    let last = select(clamp(high, vec3f(0.0), grid.cells - 1.0), high, wraps);
    return array(first, min(last, first + grid.tile - 1.0));
}

fn window_around(grid: Grid, position: vec3f, reach: f32) -> Window {
    let center = grid_coordinates(grid, position);
    let cells = cells_between(grid, center, reach * grid.per_unit);
    return Window(center, cells[0], cells[1], reach * reach);
}

fn next_row(window: Window, row: vec2f) -> vec2f {
    return select(vec2f(row.x + 1.0, row.y), vec2f(window.first.y, row.y + 1.0), FLAT || row.x >= window.last.y);
}

// Sorted agents from `start` to `end`. Those from `seam` on continue at the row's start, `length` slots back.
struct Run {
    start: u32,
    end: u32,
    seam: u32,
    length: u32,
}

fn run_slot(run: Run, at: u32) -> u32 { return select(at, at - run.length, at >= run.seam); }

// `row` is a cell's y and z.
fn run_in_row(grid: Grid, window: Window, row: vec2f) -> Run {
    let apart = row + 0.5 - window.center.yz;
    let nearest = abs(apart - grid.tile.yz * round(apart / grid.tile.yz));
    let gap = max(nearest - 0.5 - grid.slack.yz, vec2f(0.0)) * grid.width.yz;
    let chord_squared = window.reach_squared - dot(gap, gap);
    if chord_squared < 0.0 { return Run(0u, 0u, NOBODY, 0u); }

    let cells = cells_between(grid, window.center, vec3f(sqrt(chord_squared) * grid.per_unit.x));
    let first = cell_index(grid, vec3f(cells[0].x, row));
    let end = first + u32(cells[1].x - cells[0].x) + 1u;
    let row_first = cell_index(grid, vec3f(0.0, row));
    let row_end = row_first + u32(grid.tile.x);
    var run = Run(starts[first], starts[min(end, row_end)], NOBODY, 0u);
    if end > row_end {
        run.seam = run.end;
        run.length = run.seam - starts[row_first];
        run.end = starts[end - u32(grid.tile.x)] + run.length;
    }
    return run;
}

// Past the budget a search visits every `stride`-th candidate from a random one, so each is as likely as any.
struct Sampling {
    stride: u32,
    phase: u32,
}

const EVERY_CANDIDATE = Sampling(1u, 0u);

fn sampling_of(candidates: u32) -> Sampling {
    was_sampled = true;
    let stride = (candidates - 1u) / world.neighbor_budget + 1u;
    return Sampling(stride, min(u32(random() * f32(stride)), stride - 1u));
}

fn neighbor_at(species: u32, slot: u32, record: vec4u, offset: vec3f, direction: vec3f, weight: f32) -> Neighbor {
    let heading = record_heading(record);
    let speed = bitcast<f32>(tags[slot].y);
    let distance = dot(offset, direction);
    return Neighbor(tags[slot].x, species, offset, distance, direction, heading * speed, heading, speed, weight);
}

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

fn finalist_as_neighbor(me: Agent, finalist: Finalist, species: u32) -> Neighbor {
    let record = load_record(finalist.slot);
    let offset = offset_to(me.position, record_position(record));
    return neighbor_at(species, finalist.slot, record, offset, direction_to(me, offset, finalist.id), 1.0);
}

// A reach that probably holds the `wanted` nearest, from how many agents the surrounding rows hold.
fn guess_reach(grid: Grid, position: vec3f, wanted: f32) -> f32 {
    let window = window_around(grid, position, grid.width.z);
    var nearby = 0u;
    for (var row = window.first.yz; row.y <= window.last.z; row = next_row(window, row)) {
        let run = run_in_row(grid, window, row);
        nearby += run.end - run.start;
    }
    // Those rows cover 3.5 times the sphere of that width, or 1.9 times its disc.
    let share = (wanted + 1.5 * sqrt(wanted) + 2.0) / f32(nearby + 1u);
    return grid.width.z * min(select(pow(3.5 * share, 1.0 / 3.0), sqrt(1.9 * share), grid.cells.y == 1.0), 2.0);
}
