// Numbering the threads of a kernel.

@publish import package::generated::dispatch::GROUP_SIZE;
import package::generated::dispatch::{GROUPS_IN_A_ROW, MOST_GROUPS_ALONG_AN_AXIS};

// Every kernel that reads a uniform takes this as its first parameter, named `thread`.
struct Thread {
    @builtin(global_invocation_id) id: vec3u,
    @builtin(num_workgroups) groups: vec3u,
}

// A dispatch stops at 65,535 workgroups along x, so long ones continue along y. The rows have a fixed
// length because HLSL has the true `thread.groups` only in the entry point itself.
fn thread_index(thread: Thread) -> u32 {
    return thread.id.x + thread.id.y * (GROUPS_IN_A_ROW * GROUP_SIZE);
}

// The arguments of an indirect dispatch of that many threads in each layer.
fn groups_for(threads: u32, layers: u32) -> vec4u {
    let groups = (threads + GROUP_SIZE - 1u) / GROUP_SIZE;
    let rows = vec2u(GROUPS_IN_A_ROW, (groups + GROUPS_IN_A_ROW - 1u) / GROUPS_IN_A_ROW);
    return vec4u(select(vec2u(groups, 1u), rows, groups > MOST_GROUPS_ALONG_AN_AXIS), layers, 0u);
}

fn group_index(group: vec3u) -> u32 { return group.x + group.y * GROUPS_IN_A_ROW; }
