// Draws the rocks into their shadow map.

import package::render::rock_instance::{RockInput, world_position};
import package::render::shadows::project_shadow;

@vertex
fn shadow_vertex(vertex: RockInput) -> @builtin(position) vec4<f32> {
    return project_shadow(world_position(vertex));
}
