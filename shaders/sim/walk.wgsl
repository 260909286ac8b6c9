// Walking through a window's candidates in two phases.
//
// Most candidates are too far away. The first phase rules those out from their sketches, four to a load, and
// notes the rest as bits. The second reads a full record for each bit. Threads that run in lockstep then spend
// their time on neighbors, instead of all waiting whenever any one of them has found one.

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

struct Walk {
    window: Window,
    phase: vec3u,
    // Units in one step of a phase.
    scale: vec3f,
    blurred_reach_squared: f32,
    stride: u32,
    row: vec3u,
    // What is left of the row before.
    at: u32,
    end: u32,
    // In the rows so far. An exact walk only counts those past the budget.
    candidates: u32,
}

fn start_walk(grid: Grid, position: vec3f, reach: f32, sampling: Sampling) -> Walk {
    // A sketch is rounded down, so half a step less here centers its error.
    let phase = phase_of(grid, position) - vec3u(0u, 1u << 21u, 0u);
    let blurred = reach + grid.sketch_blur;
    let scale = (1.0 / 4294967296.0) / grid.sketch_frequency;
    let window = window_around(grid, position, reach);
    return Walk(window, phase, scale, blurred * blurred, sampling.stride, vec3u(0u), sampling.phase, 0u, 0u);
}

fn is_finished(walk: Walk) -> bool { return walk.at >= walk.end && is_past_end(walk.window, walk.row); }

fn is_over_budget(walk: Walk) -> bool { return walk.stride == 1u && walk.candidates > world.neighbor_budget; }

// One bit for each of four sketches that may be within reach.
fn sift_four(walk: Walk, four: vec4u) -> u32 {
    let x = vec4f(bitcast<vec4i>(four - walk.phase.x)) * walk.scale.x;
    let y = vec4f(bitcast<vec4i>((four << vec4u(22u)) - walk.phase.y)) * walk.scale.y;
    let z = vec4f(bitcast<vec4i>((four << vec4u(11u)) - walk.phase.z)) * walk.scale.z;
    let squared = select(x * x + z * z + y * y, x * x + z * z, FLAT);
    let bits = select(vec4u(0u), vec4u(1u, 2u, 4u, 8u), squared <= vec4f(walk.blurred_reach_squared));
    return bits.x | bits.y | bits.z | bits.w;
}

// Sifts up to 32 candidates of one row. Returns the first slot, and a bit for each slot from there that passed.
fn sift_stretch(grid: Grid, walk: ptr<function, Walk>) -> vec2u {
    if (*walk).at >= (*walk).end && !is_past_end((*walk).window, (*walk).row) {
        let run = run_in_row(grid, (*walk).window, (*walk).row);
        (*walk).row = next_row((*walk).window, (*walk).row);
        (*walk).candidates += run.y - run.x;
        (*walk).at = select(run.x + (*walk).at - (*walk).end, run.y, is_over_budget(*walk));
        (*walk).end = run.y;
    }
    let start = (*walk).at;
    if start >= (*walk).end { return vec2u(0u); }
    let first = start & ~3u;
    let is_exact = (*walk).stride == 1u;
    let stop = select(start + 1u, min((*walk).end, first + 32u), is_exact);
    (*walk).at = select(start + (*walk).stride, stop, is_exact);

    // Two loads a round, so that they overlap. What they read past the stretch is masked off below.
    var bits = 0u;
    var done = 0u;
    loop {
        let quad = (first + done) / 4u;
        let low = load_sketches(quad);
        let high = load_sketches(quad + 1u);
        bits |= (sift_four(*walk, low) | (sift_four(*walk, high) << 4u)) << done;
        done += 8u;
        if first + done >= stop { break; }
    }
    let own = select(0u, 1u << ((own_slot - first) & 31u), own_slot - first < 32u);
    return vec2u(first, bits & (NOBODY << (start - first)) & (NOBODY >> (32u - (stop - first))) & ~own);
}

// Eight words in registers, which an array that is indexed at run time would not stay in.
struct Eight {
    low: vec4u,
    high: vec4u,
}

fn pushed(eight: Eight, word: u32) -> Eight { return Eight(vec4u(word, eight.low.xyz), vec4u(eight.low.w, eight.high.xyz)); }

fn word_of(eight: Eight, index: u32) -> u32 {
    let four = select(eight.low, eight.high, (index & 4u) != 0u);
    let two = select(four.xy, four.zw, (index & 2u) != 0u);
    return select(two.x, two.y, (index & 1u) != 0u);
}

// Sifted stretches. Rows differ far more between threads than whole spheres do, so a sphere's are read in one loop.
struct Hits {
    firsts: Eight,
    bits: Eight,
    waiting: u32,
    // What is left of the stretch after those.
    unread: u32,
}

fn sift(grid: Grid, walk: ptr<function, Walk>) -> Hits {
    var hits = Hits();
    loop {
        let stretch = sift_stretch(grid, walk);
        if stretch.y != 0u {
            hits.firsts = pushed(hits.firsts, stretch.x);
            hits.bits = pushed(hits.bits, stretch.y);
            hits.waiting++;
        }
        if hits.waiting == 8u || is_finished(*walk) { break; }
    }
    return hits;
}

fn has_hits(hits: Hits) -> bool { return (hits.waiting | hits.unread) != 0u; }

// The next hit's slot, or NOBODY.
fn take_hit(hits: ptr<function, Hits>) -> u32 {
    let is_spent = ((*hits).unread == 0u) & ((*hits).waiting != 0u);
    (*hits).waiting -= u32(is_spent);
    let unread = select((*hits).unread, word_of((*hits).bits, (*hits).waiting), is_spent);
    (*hits).unread = unread & (unread - 1u);
    return select(word_of((*hits).firsts, (*hits).waiting) + firstTrailingBit(unread), NOBODY, unread == 0u);
}
