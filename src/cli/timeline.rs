//! The options and the steps that `record` and `export` share.

use std::path::Path;

use super::options::{ScenarioOptions, StartOptions};
use super::{console, values};
use crate::export::{CameraMove, Framing, Recording};
use crate::{Result, Runner, Start};

// `View` is the command's options for what is seen.
#[derive(clap::Args)]
pub(super) struct TakeOptions<View: clap::Args> {
    #[command(flatten)]
    length: LengthOptions,
    #[command(flatten)]
    view: View,
    #[command(flatten)]
    start: StartOptions,
    #[command(flatten)]
    moves: MoveOptions,
}

impl<View: clap::Args> TakeOptions<View> {
    /// Loads the scenario and checks the take, which needs no adapter.
    pub fn plan(self, output: &Path, framing: fn(&View, &Start) -> Framing) -> Result<(Take, Recording)> {
        let (start, LengthOptions { seconds, fps }) = (self.start.load_for(output)?, self.length);
        let framing = framing(&self.view, &start);
        let recording = Recording { seconds, fps, framing, camera_move: self.moves.camera_move() };
        Ok((Take { frames: recording.frames()?, start, options: self.start.options }, recording))
    }
}

/// A stretch of a scenario that is ready to be played.
pub(super) struct Take {
    pub start: Start,
    frames: u64,
    options: ScenarioOptions,
}

impl Take {
    /// Starts the simulation for `job`, which returns the frames that it wrote. Returns whether there are any.
    pub fn play(self, job: impl FnOnce(&mut Runner) -> Result<u64>) -> Result<bool> {
        let done = job(&mut self.start.runner(&self.options.gpu()?)?)?;
        if done < self.frames {
            console::note(format_args!("Interrupted after {done} of {} frames", self.frames));
        }
        Ok(done > 0)
    }
}

#[derive(clap::Args)]
struct LengthOptions {
    /// The length, in simulated seconds
    #[arg(long, value_name = "S", value_parser = values::within(0.0, 86_400.0), allow_negative_numbers = true)]
    seconds: f64,
    /// Frames a second
    #[arg(long, value_name = "N", default_value = "30", value_parser = values::within(0.01, 1000.0))]
    fps: f64,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Camera moves")]
#[group(multiple = false)]
struct MoveOptions {
    /// Hold still, even if the scenario has keyframes
    #[arg(long)]
    still: bool,
    /// Circle the point looked at by this many degrees in all [default: 360]
    #[arg(long, value_name = "DEG", num_args = 0..=1, default_missing_value = "360", allow_negative_numbers = true)]
    #[arg(value_parser = values::within(-36_000.0, 36_000.0))]
    orbit: Option<f64>,
    /// Ride behind the agent with this id, or the first of this species [default: 0]
    #[arg(long, value_name = "ID-or-SPECIES", num_args = 0..=1, default_missing_value = "0")]
    #[arg(conflicts_with_all = ["camera", "look_at"])]
    follow: Option<String>,
    /// Fly through the scenario's camera keyframes, or as its camera file says
    #[arg(long, conflicts_with_all = ["camera", "look_at"])]
    keyframes: bool,
}

impl MoveOptions {
    fn camera_move(self) -> Option<CameraMove> {
        let without_value = self.still.then_some(CameraMove::Still).or(self.keyframes.then_some(CameraMove::Keyframes));
        self.orbit.map(CameraMove::Orbit).or(self.follow.map(CameraMove::Follow)).or(without_value)
    }
}
