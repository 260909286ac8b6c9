const GROUP_SIZE = 64u;
const GROUPS_IN_A_ROW = 16384u;

struct Thread {
    @builtin(global_invocation_id) id: vec3u,
    @builtin(num_workgroups) groups: vec3u,
}

// A dispatch stops at 65,535 workgroups along x, so long ones continue along y. The rows have a fixed
// length because HLSL has the true `thread.groups` only in the entry point itself.
fn thread_index(thread: Thread) -> u32 {
    return thread.id.x + thread.id.y * (GROUPS_IN_A_ROW * GROUP_SIZE);
}

// Always 0. Add it to every index into a uniform array: src/gpu/lavapipe.rs says why.
var<private> hidden_zero: u32;
