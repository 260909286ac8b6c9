// Going through a window's candidates one row at a time.

import package::generated::grid::Grid;
import package::sim::search::rows::{Window, is_past_end, next_row, run_in_row, window_around};
import package::sim::search::sorted::Sampling;

struct CandidateCursor {
    window: Window,
    sampling: Sampling,
    row: vec3u,
    // In the rows so far. An exact search only counts those past the budget.
    candidates: u32,
}

// The slots of one row that are still to come.
struct Hits {
    at: u32,
    end: u32,
    stride: u32,
}

fn start_cursor(grid: Grid, position: vec3f, own_slot: u32, reach: f32, sampling: Sampling) -> CandidateCursor {
    return CandidateCursor(window_around(grid, position, reach), sampling, vec3u(0u), 0u);
}

fn is_finished(cursor: CandidateCursor) -> bool { return is_past_end(cursor.window, cursor.row); }

fn is_over_budget(cursor: CandidateCursor) -> bool {
    return cursor.sampling.stride == 1u && cursor.candidates > cursor.sampling.budget;
}

fn next_hits(grid: Grid, cursor: ptr<function, CandidateCursor>) -> Hits {
    let run = run_in_row(grid, (*cursor).window, (*cursor).row);
    let sampling = (*cursor).sampling;
    // A sample goes on from row to row as if they were one.
    var skipped = 0u;
    if sampling.stride > 1u {
        skipped = (sampling.phase + sampling.stride - (*cursor).candidates % sampling.stride) % sampling.stride;
    }
    (*cursor).row = next_row((*cursor).window, (*cursor).row);
    (*cursor).candidates += run.y - run.x;
    return Hits(select(run.x + skipped, run.y, is_over_budget(*cursor)), run.y, sampling.stride);
}

fn has_hits(hits: Hits) -> bool { return hits.at < hits.end; }

fn take_hit(hits: ptr<function, Hits>) -> u32 {
    let slot = (*hits).at;
    (*hits).at += (*hits).stride;
    return slot;
}
