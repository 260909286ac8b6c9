// An exclusive prefix sum across the threads of one workgroup.
//
// A few threads each rake a row of the values. That takes three barriers, where doubling the stride takes sixteen.

@publish import package::generated::scan::SCAN_THREADS;

const ROW = 16u;
const ROWS = SCAN_THREADS / ROW;

// The lanes' values, then the rows' totals.
var<workgroup> sums: array<u32, SCAN_THREADS + ROWS>;

// Turns these entries into the sums before them, and returns their total.
fn rake(first: u32, count: u32) -> u32 {
    var total = 0u;
    for (var at = first; at < first + count; at++) {
        let value = sums[at];
        sums[at] = total;
        total += value;
    }
    return total;
}

// The sum of the values of the lanes before this one. Every lane must call it.
fn sum_before(lane: u32, value: u32) -> u32 {
    sums[lane] = value;
    workgroupBarrier();
    // The other lanes rake nothing. A software adapter would go through a branch that they do not take.
    let total = rake(lane * ROW, select(0u, ROW, lane < ROWS));
    if lane < ROWS { sums[SCAN_THREADS + lane] = total; }
    workgroupBarrier();
    _ = rake(SCAN_THREADS, select(0u, ROWS, lane == 0u));
    workgroupBarrier();
    return sums[SCAN_THREADS + lane / ROW] + sums[lane];
}
