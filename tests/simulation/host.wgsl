// A host's shader that copies out what it finds in a `SimView`, one workgroup an agent.

@group(0) @binding(0) var<storage, read> positions: array<Triple>;
@group(0) @binding(1) var<storage, read> velocities: array<Triple>;
@group(0) @binding(2) var<storage, read> marks: array<vec2u>;
@group(0) @binding(3) var<storage, read> actors: array<ActorState>;
@group(0) @binding(4) var<storage, read_write> found: array<Found>;
@group(0) @binding(5) var scent: texture_3d<f32>;

struct Found { position: Triple, velocity: Triple, actor: Triple, species: f32, is_active: f32, density: f32 }

// The world of everything.toml.
const LOW = vec3f(-30.0, 0.0, -25.0);
const SIZE = vec3f(60.0, 30.0, 50.0);

@compute @workgroup_size(1)
fn main(@builtin(workgroup_id) group: vec3u) {
    let id = group.x;
    let cell = vec3u((from_triple(positions[id]) - LOW) / SIZE * vec3f(textureDimensions(scent)));
    found[id] = Found(
        positions[id],
        velocities[id],
        to_triple(actors[0].position),
        f32(mark_species(marks[id])),
        f32(mark_active(marks[id])),
        textureLoad(scent, cell, 0).r,
    );
}
