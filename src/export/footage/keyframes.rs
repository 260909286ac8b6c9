//! The camera's path through keyframes.

use glam::{DVec3, Vec3};

use crate::render::Camera;
use crate::scenario::Keyframe;

/// The camera at a time. A keyframe without a `fov` or a `roll` has that of `still`.
pub(super) fn camera_at(keyframes: &[Keyframe], time: f64, still: &Camera) -> Camera {
    let angles = |it: &Keyframe| [it.fov.unwrap_or(still.fov.into()), it.roll.unwrap_or(still.roll.into()), 0.0];
    let Vec3 { x: fov, y: roll, .. } = interpolate(keyframes, time, angles);
    let position = interpolate(keyframes, time, |keyframe| keyframe.position);
    Camera { position, look_at: interpolate(keyframes, time, |keyframe| keyframe.look_at), fov, roll }
}

/// A monotone cubic spline through one point of each keyframe. It starts and ends at rest. Along each axis it stays
/// between one keyframe and the next, so the camera never dips through the ground or drifts between equal keyframes.
fn interpolate(keyframes: &[Keyframe], time: f64, point_of: impl Fn(&Keyframe) -> [f64; 3]) -> Vec3 {
    let point = |index: usize| DVec3::from(point_of(&keyframes[index]));
    let next = keyframes.partition_point(|keyframe| keyframe.time <= time);
    if next == 0 || next == keyframes.len() {
        return point(next.saturating_sub(1)).as_vec3();
    }
    let span = |index: usize| (keyframes[index].time - keyframes[index - 1].time).max(f64::MIN_POSITIVE);
    let slope = |index: usize| (point(index) - point(index - 1)) / span(index);
    let velocity = |index: usize| {
        if index == 0 || index + 1 == keyframes.len() {
            return DVec3::ZERO;
        }
        let (before, after) = (slope(index), slope(index + 1));
        let harmonic_mean = 2.0 / (before.recip() + after.recip());
        DVec3::select((before * after).cmpgt(DVec3::ZERO), harmonic_mean, DVec3::ZERO)
    };
    let t = (time - keyframes[next - 1].time) / span(next);
    let bend = (velocity(next - 1) * (1.0 - t) - velocity(next) * t) * t * (1.0 - t) * span(next);
    (point(next - 1).lerp(point(next), t * t * (3.0 - 2.0 * t)) + bend).as_vec3()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_flight_passes_its_keyframes_smoothly_and_never_overshoots() {
        let heights = [(1.0, 90.0), (2.0, 40.0), (5.0, 1.0), (6.0, 1.0), (6.5, 70.0)];
        let keyframes = heights.map(|(time, y)| Keyframe::new(time, [0.0, y, 0.0], [0.0; 3]));
        let height = |time| f64::from(interpolate(&keyframes, time, |keyframe| keyframe.position).y);
        for (time, y) in heights {
            assert_eq!(height(time), y);
            let (before, after) = ((y - height(time - 1e-3)) / 1e-3, (height(time + 1e-3) - y) / 1e-3);
            assert!((before - after).abs() < 1.0, "the speed jumps from {before} to {after} at {time}");
        }
        assert!((0..800).all(|tick| (1.0..=90.0).contains(&height(f64::from(tick) / 100.0))));
        assert_eq!([height(0.0), height(5.5), height(9.0)], [90.0, 1.0, 70.0]);
    }
}
