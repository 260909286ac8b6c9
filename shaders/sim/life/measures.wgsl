// Reduces a measure in a fixed order, so that it repeats: with N threads a world, each takes every Nth agent or cell.

import package::common::agent::from_triple;
import package::common::dispatch::{GROUP_SIZE, Thread};
import package::generated::life::measured;
import package::generated::measures::{DEVIATION, MAX, MEAN, MIN, MeasureJob, SUM};
import package::sim::agents::{marks, positions, velocities};
import package::sim::formula::{NOT_A_NUMBER, is_finite, is_usable};
import package::sim::random::{FIRST_MEASURE_STREAM, start_stream};
import package::sim::record::load_subject;
import package::sim::span::{id_index, is_living_member, member_context, span};

var<uniform> job: MeasureJob;
var<storage> density: array<f32>;
var<storage, read_write> summaries: array<Summary>;
// For each world, each measure. One that has no value is not a number.
var<storage, read_write> results: array<u32>;

struct Summary {
    count: u32,
    sum: f32,
    mean: f32,
    // The sum of the squared distances from the mean, which keeps its digits where a sum of squares would not.
    scatter: f32,
    least: f32,
    most: f32,
}

// The formulas of Chan, Golub and LeVeque.
fn merged(a: Summary, b: Summary) -> Summary {
    if a.count == 0u { return b; }
    if b.count == 0u { return a; }
    let apart = b.mean - a.mean;
    let share = f32(b.count) / f32(a.count + b.count);
    let scatter = a.scatter + b.scatter + apart * apart * share * f32(a.count);
    let ends = vec2f(min(a.least, b.least), max(a.most, b.most));
    return Summary(a.count + b.count, a.sum + b.sum, a.mean + apart * share, scatter, ends.x, ends.y);
}

@compute @workgroup_size(GROUP_SIZE)
fn sum_agents(thread: Thread) {
    var summary = Summary();
    for (var place = thread.id.x; place < span.length; place += job.threads) {
        var context = member_context(thread.id.z, span.first + place);
        let index = id_index(context);
        if !is_living_member(marks[index].x) { continue; }
        let subject = load_subject(&context, from_triple(positions[index]), from_triple(velocities[index]));
        start_stream(&context, FIRST_MEASURE_STREAM + job.measure);
        let value = measured(&context, subject, job.measure);
        if is_usable(value) { summary = merged(summary, Summary(1u, value, value, 0.0, value, value)); }
    }
    summaries[thread.id.z * job.threads + thread.id.x] = summary;
}

@compute @workgroup_size(GROUP_SIZE)
fn sum_cells(thread: Thread) {
    var sum = 0.0;
    for (var cell = thread.id.x; cell < job.row_length * job.rows; cell += job.threads) {
        sum += density[cell % job.row_length + job.pitch * (cell / job.row_length + job.rows * thread.id.z)];
    }
    summaries[thread.id.z * job.threads + thread.id.x] = Summary(1u, sum * job.cell_volume, 0.0, 0.0, 0.0, 0.0);
}

// Summing in two levels loses fewer digits.
@compute @workgroup_size(1)
fn finish_measure(thread: Thread) {
    var whole = Summary();
    for (var first = 0u; first < job.threads; first += GROUP_SIZE) {
        var part = Summary();
        for (var at = first; at < first + GROUP_SIZE; at++) {
            part = merged(part, summaries[thread.id.z * job.threads + at]);
        }
        whole = merged(whole, part);
    }
    var value = whole.sum;
    if job.reduction == MEAN { value = clamp(whole.sum / f32(max(whole.count, 1u)), whole.least, whole.most); }
    if job.reduction == MIN { value = whole.least; }
    if job.reduction == MAX { value = whole.most; }
    if job.reduction == DEVIATION { value = sqrt(whole.scatter / f32(max(whole.count, 1u))); }
    let is_empty = (whole.count == 0u && job.reduction != SUM) || !is_finite(value);
    results[thread.id.z * job.measures + job.measure] = select(bitcast<u32>(value), NOT_A_NUMBER, is_empty);
}
