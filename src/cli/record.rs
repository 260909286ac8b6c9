//! `driftwing record`.

use std::path::PathBuf;

use super::framing::FramingOptions;
use super::timeline::TakeOptions;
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
    take: TakeOptions<FramingOptions>,
}

impl Args {
    pub fn run(self) -> Result<()> {
        let (take, recording) = self.take.plan(&self.output, FramingOptions::framing)?;
        let mut prepared =
            interrupt::catch_after(|| PreparedRecording::new(&take.start.scenario, &self.output, &recording))?;
        let has_frames = take.play(|runner| prepared.run(runner, progress_bar::callback()))?;
        if let Some(warning) = prepared.finish()? {
            console::warn(warning);
        }
        if has_frames { console::summarize([&*self.output], self.output.display()) } else { Ok(()) }
    }
}
