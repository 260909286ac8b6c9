// Where a creature is drawn, and in what pose. `src/cast/placement.rs` does the same for the exports.

import package::generated::creatures::Appearance;
import package::generated::globals::SMOOTH_WINGS;
import package::render::frame::{frame, has_flag};
import package::render::instance::Pose;
import package::render::math::{axes_along, ease, quat_from_axis_angle, quat_mul, random_from_seed};

// Flyers glide through some of this many beats.
const BEATS_PER_ROUND = 5.0;

// From 0 while it moves to 1 when it perches or stands.
fn restfulness(appearance: Appearance, height: f32, speed: f32) -> f32 {
    let may_rest = appearance.rest_speed > 0.0 && height <= appearance.hover_height;
    return select(0.0, ease(1.0, 0.3, speed / appearance.rest_speed), may_rest);
}

// The least height of its origin.
fn lowest_height(appearance: Appearance, index: u32, rest: f32) -> f32 {
    let clearance = appearance.clearance * (1.0 + appearance.stagger * random_from_seed(index));
    return mix(clearance, appearance.standing, rest) * appearance.size;
}

// Turns +z to a heading, and banks. A creature at rest is level.
fn orientation(appearance: Appearance, heading: vec3<f32>, turn_rate: f32, rest: f32) -> vec4<f32> {
    // The left axis holds the yaw's cosine and sine. Either form gives half of that angle, where it is not near 0 / 0.
    let left = axes_along(heading)[0];
    let half = normalize(select(vec2(1.0 - left.x, -left.z), vec2(-left.z, 1.0 + left.x), left.x >= 0.0));
    let pitch = quat_from_axis_angle(vec3(1.0, 0.0, 0.0), -asin(clamp(heading.y, -1.0, 1.0)) * (1.0 - rest));
    let lean = turn_rate * 0.8;
    let roll = quat_from_axis_angle(vec3(0.0, 0.0, 1.0), -appearance.max_bank * lean / (1.0 + abs(lean)) * (1.0 - rest));
    return quat_mul(vec4(0.0, half.x, 0.0, half.y), quat_mul(pitch, roll));
}

// Its loops a second at its top speed.
fn own_rate(appearance: Appearance, index: u32) -> f32 {
    return appearance.beat_rate * (1.0 + appearance.tempo_spread * (2.0 * random_from_seed(index ^ 0x40000000u) - 1.0));
}

// The loops that a creature loses by covering only this distance in these seconds.
fn drift_of(appearance: Appearance, index: u32, covered: f32, seconds: f32) -> f32 {
    let lost = (covered / appearance.pace_speed - seconds) * own_rate(appearance, index);
    return select(0.0, lost, appearance.pace_speed > 0.0);
}

fn within_round(beats: f32) -> f32 {
    return fract(beats / BEATS_PER_ROUND) * BEATS_PER_ROUND;
}

fn pose_of(appearance: Appearance, index: u32, drift: f32, rest: f32) -> Pose {
    let start = BEATS_PER_ROUND * random_from_seed(~index);
    let beats = within_round(frame.time * own_rate(appearance, index) + start + drift);
    var moving = pose_in(select(fract(beats), 0.0, beats < appearance.glide_beats), appearance.moving_frames);
    if appearance.held_frames > 0u && !has_flag(SMOOTH_WINGS) {
        moving = Pose(vec2(moving.frames.x - moving.frames.x % appearance.held_frames), 0.0);
    }
    var resting = pose_in(fract(frame.time * appearance.rest_rate + start), appearance.resting_frames);
    resting.frames += appearance.moving_frames;
    if rest <= 0.0 {
        return moving;
    } else if rest >= 1.0 {
        return resting;
    }
    return Pose(vec2(moving.frames.x, resting.frames.x), rest);
}

// The pose at a phase from 0 to 1 of a loop.
fn pose_in(phase: f32, frames: u32) -> Pose {
    let exact = phase * f32(frames);
    return Pose(vec2(u32(exact), u32(exact) + 1u) % frames, fract(exact));
}
