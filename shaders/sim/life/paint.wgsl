// Works out each agent's `color_by`.

import package::common::dispatch::{GROUP_SIZE, Thread};
import package::generated::life::color_of;
import package::sim::life::member::{claim_member, load_body};
import package::sim::math::NOBODY;
import package::sim::random::{COLOR_STREAM, start_stream};
import package::sim::record::load_subject;

var<storage, read_write> colors: array<u32>;

@compute @workgroup_size(GROUP_SIZE)
fn paint(thread: Thread) {
    let member = claim_member(thread);
    var context = member.context;
    if context.id == NOBODY { return; }
    let body = load_body(member);
    let subject = load_subject(&context, body.position, body.velocity);
    start_stream(&context, COLOR_STREAM);
    colors[context.id] = pack4x8unorm(vec4f(color_of(&context, subject), 1.0));
}
