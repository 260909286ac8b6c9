// Each agent asks for what it wants of the scents where it has moved to.

import package::common::agent::mark_alive;
import package::common::dispatch::{GROUP_SIZE, Thread};
import package::generated::life::ask_all;
import package::sim::life::member::{claim_member, load_body};
import package::sim::math::NOBODY;
import package::sim::random::{TAKE_STREAM, start_stream};
import package::sim::record::load_subject;
import package::sim::tallies::catches_so_far;

@compute @workgroup_size(GROUP_SIZE)
fn ask(thread: Thread) {
    let member = claim_member(thread);
    var context = member.context;
    if context.id == NOBODY { return; }
    let body = load_body(member);
    if !mark_alive(body.mark) { return; }
    var subject = load_subject(&context, body.position, body.velocity);
    @if(COUNTS_CATCHES) subject.catches = f32(catches_so_far(context));
    start_stream(&context, TAKE_STREAM);
    ask_all(&context, subject);
}
