//! `driftwing record`.

use std::path::PathBuf;

use super::framing::FramingOptions;
use super::options::StartOptions;
use super::timeline::{LengthOptions, MoveOptions};
use super::{console, interrupt, progress_bar};
use crate::Result;
use crate::export::PreparedRecording;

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
    #[command(flatten)]
    length: LengthOptions,
    #[command(flatten)]
    framing: FramingOptions,
    #[command(flatten)]
    start: StartOptions,
    #[command(flatten)]
    moves: MoveOptions,
}

impl Args {
    pub fn run(self) -> Result<()> {
        let start = self.start.load()?;
        self.start.protect_from(&self.output, &start.scenario)?;
        let recording = self.length.recording(self.framing.framing(&start), self.moves);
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
