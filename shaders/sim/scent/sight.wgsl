// Which cells a point can see. A thin wall may pass between a point and the center of its own cell.

import package::generated::scenario::FLAT;
import package::sim::context::Context;
import package::sim::math::unit;
import package::sim::obstacles::{first_obstacle, obstacle_around};
import package::sim::world::world;

const CORNERS = select(8u, 4u, FLAT);

// The cells whose centers surround a point, from the lowest.
fn corner_offset(corner: u32) -> vec3i { return vec3i((vec3u(corner) >> vec3u(0u, 2u, 1u)) & vec3u(1u)); }

// Obstacles need to know no more of a context than this.
fn world_context(world_index: u32) -> Context {
    var context: Context;
    context.world_index = world_index;
    context.is_level = FLAT;
    return context;
}

fn is_enclosed(world_index: u32, point: vec3f) -> bool {
    return obstacle_around(world_context(world_index), point).found;
}

// The cell may lie across a seam.
fn sees_center(world_index: u32, point: vec3f, cell: vec3i, cells: vec3i) -> bool {
    let offset = world.low + (vec3f(cell) + 0.5) / vec3f(cells) * (world.high - world.low) - point;
    return !first_obstacle(world_context(world_index), point, unit(offset), length(offset)).found;
}
