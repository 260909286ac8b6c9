// An exclusive prefix sum across the threads of one workgroup.

@publish import package::generated::scan::SCAN_THREADS;

var<workgroup> partial_sums: array<u32, SCAN_THREADS>;

// The sum of the values of the lanes before this one. Every lane must call it.
fn sum_before(lane: u32, value: u32) -> u32 {
    var sum = value;
    partial_sums[lane] = sum;
    for (var apart = 1u; apart < SCAN_THREADS; apart *= 2u) {
        workgroupBarrier();
        if lane >= apart { sum += partial_sums[lane - apart]; }
        workgroupBarrier();
        partial_sums[lane] = sum;
    }
    return sum - value;
}
