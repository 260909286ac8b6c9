//! How the camera moves during a recording.

use glam::{DVec3, Quat, Vec3};

use crate::cli::framing::Framing;
use crate::cli::options;
use crate::render::{Camera, Chase};
use crate::scenario::{Cohort, Keyframe};
use crate::{Error, Result, Runner, Scenario};

#[derive(clap::Args)]
#[command(next_help_heading = "Camera moves")]
#[group(multiple = false)]
pub(super) struct MoveOptions {
    /// Hold still, even if the scenario has keyframes
    #[arg(long)]
    still: bool,
    /// Circle the point looked at by this many degrees in all [default: 360]
    #[arg(long, value_name = "DEG", num_args = 0..=1, default_missing_value = "360", allow_negative_numbers = true)]
    #[arg(value_parser = options::within(-36_000.0, 36_000.0))]
    orbit: Option<f64>,
    /// Ride behind the agent with this id, or the first of this species [default: 0]
    #[arg(long, value_name = "ID-or-SPECIES", num_args = 0..=1, default_missing_value = "0")]
    #[arg(conflicts_with_all = ["camera", "look_at"])]
    follow: Option<String>,
    /// Fly through the scenario's camera keyframes
    #[arg(long, conflicts_with_all = ["camera", "look_at"])]
    keyframes: bool,
}

/// The camera of each frame.
pub(super) enum Move {
    Still(Camera),
    Orbit { from: Camera, degrees_per_second: f64 },
    Follow { id: u32, chase: Chase, last_time: f64 },
    Keyframes { camera: Camera, keyframes: Vec<Keyframe> },
}

impl MoveOptions {
    pub fn plan(&self, scenario: &Scenario, framing: &Framing, camera: Camera, seconds: f64) -> Result<Move> {
        let keyframes = &scenario.camera.keyframes;
        if self.keyframes && keyframes.is_empty() {
            return Err(Error::input("--keyframes: the scenario's [camera] has none"));
        }
        Ok(match (self.orbit, &self.follow) {
            (Some(degrees), _) => Move::Orbit { from: camera, degrees_per_second: degrees / seconds },
            (_, Some(who)) => Move::Follow { id: agent_id(who, scenario)?, chase: Chase::default(), last_time: 0.0 },
            _ if self.still || framing.places_camera() || keyframes.is_empty() => Move::Still(camera),
            _ => Move::Keyframes { camera, keyframes: keyframes.clone() },
        })
    }
}

fn agent_id(who: &str, scenario: &Scenario) -> Result<u32> {
    let count: u32 = scenario.species.iter().map(|species| species.count).sum();
    let found = match scenario.species.iter().position(|species| species.name == who) {
        None => who.parse().ok().filter(|&id| id < count),
        Some(wanted) => {
            let cohorts = scenario.population()?;
            let mut species_by_id = cohorts.iter().flat_map(|cohort| -> Box<dyn Iterator<Item = usize>> {
                match cohort {
                    Cohort::Seeded { species, count } => Box::new(std::iter::repeat_n(*species, *count as usize)),
                    Cohort::Placed(rows) => Box::new(rows.iter().map(|row| row.species)),
                }
            });
            species_by_id.position(|species| species == wanted).map(|id| id as u32)
        }
    };
    found.ok_or_else(|| {
        let peopled = scenario.species.iter().filter(|species| species.count > 0);
        let names: Vec<&str> = peopled.map(|species| species.name.as_str()).collect();
        Error::input(format!("--follow {who}: it takes an id below {count} or a species ({})", names.join(", ")))
    })
}

impl Move {
    /// The camera `time` seconds into the recording, which is `blend` of the way through the runner's last step.
    pub fn at(&mut self, time: f64, blend: f32, runner: &mut Runner) -> Result<Camera> {
        Ok(match self {
            Self::Still(camera) => *camera,
            Self::Orbit { from, degrees_per_second } => {
                let turn = Quat::from_rotation_y((*degrees_per_second * time).to_radians() as f32);
                Camera { position: from.look_at + turn * (from.position - from.look_at), ..*from }
            }
            Self::Follow { id, chase, last_time } => {
                let mut encoder = runner.gpu().encoder();
                let reading = runner.simulation_mut().read_agent(&mut encoder, *id)?;
                runner.gpu().submit(encoder)?;
                let agent = runner.gpu().take(reading)?;
                let scenario = runner.simulation().scenario();
                let ahead = (blend - 1.0) / scenario.steps_per_second as f32;
                let elapsed = time - std::mem::replace(last_time, time);
                chase.follow(scenario, &agent, ahead, elapsed as f32)
            }
            Self::Keyframes { camera, keyframes } => Camera {
                position: glide(keyframes, time, |keyframe| keyframe.position),
                look_at: glide(keyframes, time, |keyframe| keyframe.look_at),
                ..*camera
            },
        })
    }
}

/// A cubic through one point of each keyframe. It starts and ends at rest, and along each axis stays between
/// one keyframe and the next, so that it never swings through the ground or sways during a hold.
fn glide(keyframes: &[Keyframe], time: f64, point_of: impl Fn(&Keyframe) -> [f64; 3]) -> Vec3 {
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
        let keyframes = heights.map(|(time, y)| Keyframe { time, position: [0.0, y, 0.0], look_at: [0.0; 3] });
        let height = |time| f64::from(glide(&keyframes, time, |keyframe| keyframe.position).y);
        for (time, y) in heights {
            assert_eq!(height(time), y);
            let (before, after) = ((y - height(time - 1e-3)) / 1e-3, (height(time + 1e-3) - y) / 1e-3);
            assert!((before - after).abs() < 1.0, "the speed jumps from {before} to {after} at {time}");
        }
        assert!((0..800).all(|tick| (1.0..=90.0).contains(&height(f64::from(tick) / 100.0))));
        assert_eq!([height(0.0), height(5.5), height(9.0)], [90.0, 1.0, 70.0]);
    }
}
