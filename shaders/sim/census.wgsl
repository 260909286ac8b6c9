// Counts a species' neighbors and candidates, for the metrics. The generated `run_rules` holds one search.

@group(0) @binding(13) var<storage, read_write> census: array<atomic<u32>, 4>;

var<private> neighbors_counted: f32;

fn add_wide(counter: u32, amount: u32) {
    if atomicAdd(&census[2u * counter], amount) > ~amount { atomicAdd(&census[2u * counter + 1u], 1u); }
}

@compute @workgroup_size(GROUP_SIZE)
fn count_neighbors(thread: Thread) {
    on_ground = ON_GROUND;
    let id = claim_agent(thread_index(thread));
    if id == NOBODY { return; }
    if !is_living_member(marks[id]) { return; }
    var wish = Wish();
    run_rules(load_agent(id), &wish);
    add_wide(0u, u32(neighbors_counted));
    add_wide(1u, candidates_examined);
}
