// The shaders' side of src/gpu/mesa.rs.

// Whether the driver has started to cut this thread's loops short. Pass `thread.groups.x`, which no compiler knows.
@if(MESA_LOOP_LIMIT)
fn loops_were_cut(groups: u32) -> bool {
    var rounds = 0u;
    for (var left = min(groups, 1u) + 1u; left > 0u; left >>= 1u) { rounds++; }
    return rounds < 2u;
}

@if(!MESA_LOOP_LIMIT)
fn loops_were_cut(groups: u32) -> bool { return false; }
