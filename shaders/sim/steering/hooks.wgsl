// All that a custom rule can use. docs/custom-rules.md promises these names, so declare no others here.
//
// Hooks take no context as an argument. Each rule therefore links an instance of this module beside a generated
// `inputs`, which holds that rule's own copy.

import package::common::agent;
import package::generated::scents;
import package::sim::math;
import package::sim::random as streams;
import package::sim::search::neighbors;
import package::sim::steering::{actors, wish};
import package::sim::world as space;
import super::inputs;
import super::inputs::context;

alias ActorState = agent::ActorState;
alias Agent = neighbors::Agent;
alias Neighbor = neighbors::Neighbor;
alias Steering = wish::Steering;

var<private> state: vec4f;

// What `params` in a custom rule is rewritten to. A rule cannot spell a name with two underscores in a row.
fn engine__params() -> inputs::Params { return inputs::params; }

fn silent() -> Steering { return Steering(vec3f(0.0), -1.0); }
fn toward(vector: vec3f) -> Steering { return Steering(vector, -1.0); }
fn toward_at(vector: vec3f, speed: f32) -> Steering { return Steering(vector, max(speed, 0.0)); }

fn time() -> f32 { return space::clock.time; }
fn time_step() -> f32 { return space::world.dt; }
fn actor(index: u32) -> ActorState { return actors::actor_at(context, index); }
fn scent_at(scent: u32, position: vec3f) -> f32 { return scents::scent_at(context, scent, position); }
fn offset_to(origin: vec3f, to: vec3f) -> vec3f { return space::offset_to(origin, to); }
fn unit(vector: vec3f) -> vec3f { return math::unit(vector); }

fn random() -> f32 {
    var own = context;
    let drawn = streams::random(&own);
    context = own;
    return drawn;
}

fn random_normal() -> f32 {
    var own = context;
    let drawn = streams::random_normal(&own);
    context = own;
    return drawn;
}

fn random_direction() -> vec3f {
    var own = context;
    let drawn = streams::random_direction(&own);
    context = own;
    return drawn;
}
