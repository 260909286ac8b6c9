//! `driftwing record`.

use std::path::PathBuf;

use super::framing::FramingOptions;
use super::options::StartOptions;
use super::{console, interrupt, progress_bar, values};
use crate::Result;
use crate::export::{CameraMove, PreparedRecording, Recording};

#[derive(clap::Args)]
#[command(after_help = "\
The scenario is desert unless one is named. The camera flies through the scenario's keyframes if it has any, \
and otherwise holds still. Videos need ffmpeg. Ctrl-C keeps the frames so far.

Examples:
  driftwing record -o desert.mp4 --seconds 10 --orbit 90 --sun 8
  driftwing record hunt -o frames --seconds 4 --fps 60 --size 3840x2160 --follow 12
  driftwing record flies -o flies.gif --seconds 5 --fps 25 --size 480x480
  driftwing record dragons -o layer.mov --seconds 5 --transparent --shutter 180")]
pub(super) struct Args {
    /// A .mp4, .mov, .webm or .gif, or else a folder for numbered PNGs
    #[arg(short, long, value_name = "DIR-or-VIDEO")]
    output: PathBuf,
    /// The length, in simulated seconds
    #[arg(long, value_name = "S", value_parser = values::within(0.0, 86_400.0), allow_negative_numbers = true)]
    seconds: f64,
    /// Frames a second
    #[arg(long, value_name = "N", default_value = "30", value_parser = values::within(0.01, 1000.0))]
    fps: f64,
    #[command(flatten)]
    framing: FramingOptions,
    #[command(flatten)]
    start: StartOptions,
    #[command(flatten)]
    moves: MoveOptions,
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
    /// Fly through the scenario's camera keyframes
    #[arg(long, conflicts_with_all = ["camera", "look_at"])]
    keyframes: bool,
}

impl MoveOptions {
    fn camera_move(self) -> Option<CameraMove> {
        let without_value = self.still.then_some(CameraMove::Still).or(self.keyframes.then_some(CameraMove::Keyframes));
        self.orbit.map(CameraMove::Orbit).or(self.follow.map(CameraMove::Follow)).or(without_value)
    }
}

impl Args {
    pub fn run(self) -> Result<()> {
        let start = self.start.load()?;
        self.start.protect_from(&self.output, &start.scenario)?;
        let recording = Recording {
            seconds: self.seconds,
            fps: self.fps,
            framing: self.framing.framing(&start),
            camera_move: self.moves.camera_move(),
        };
        let frames = recording.frames()?;
        let mut prepared =
            interrupt::catch_after(|| PreparedRecording::new(&start.scenario, &self.output, &recording))?;
        let done = prepared.run(&mut start.runner(&self.start.options.gpu()?)?, progress_bar::callback())?;
        if done < frames {
            console::note(format_args!("Interrupted after {done} of {frames} frames"));
        }
        if let Some(warning) = prepared.finish()? {
            console::warn(warning);
        }
        if done == 0 { Ok(()) } else { console::summarize([&*self.output], self.output.display()) }
    }
}
