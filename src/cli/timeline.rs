//! The options that `record` and `export` share.

use super::values;
use crate::export::{CameraMove, Framing, Recording};

#[derive(clap::Args)]
pub(super) struct LengthOptions {
    /// The length, in simulated seconds
    #[arg(long, value_name = "S", value_parser = values::within(0.0, 86_400.0), allow_negative_numbers = true)]
    seconds: f64,
    /// Frames a second
    #[arg(long, value_name = "N", default_value = "30", value_parser = values::within(0.01, 1000.0))]
    fps: f64,
}

impl LengthOptions {
    pub fn recording(&self, framing: Framing, moves: MoveOptions) -> Recording {
        Recording { seconds: self.seconds, fps: self.fps, framing, camera_move: moves.camera_move() }
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Camera moves")]
#[group(multiple = false)]
pub(super) struct MoveOptions {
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
