//! `driftwing export`.

use std::path::PathBuf;

use super::framing::ViewOptions;
use super::options::StartOptions;
use super::timeline::{LengthOptions, MoveOptions};
use super::{console, interrupt, progress_bar};
use crate::Result;
use crate::export::PreparedUsd;

#[derive(clap::Args)]
#[command(after_help = "\
The scenario is desert unless one is named. The file holds the frames that `record` would show with the same options: \
the creatures, the actors, the obstacles and the camera. Ctrl-C keeps the frames so far.

Examples:
  driftwing export dragons -o dragons.usda --seconds 10 --fps 24
  driftwing export hunt -o hunt.usda --seconds 5 --agents 2000 --orbit 45")]
pub(super) struct Args {
    /// A .usda or .usd file, which is written as text
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    #[command(flatten)]
    length: LengthOptions,
    #[command(flatten)]
    view: ViewOptions,
    #[command(flatten)]
    start: StartOptions,
    #[command(flatten)]
    moves: MoveOptions,
}

impl Args {
    pub fn run(self) -> Result<()> {
        let start = self.start.load()?;
        self.start.protect_from(&self.output, &start.scenario)?;
        let recording = self.length.recording(self.view.framing(&start), self.moves);
        let frames = recording.frames()?;
        let prepared = interrupt::catch_after(|| PreparedUsd::new(&start.scenario, &self.output, &recording))?;
        let done = prepared.run(&mut start.runner(&self.start.options.gpu()?)?, progress_bar::callback())?;
        if done < frames {
            console::note(format_args!("Interrupted after {done} of {frames} frames"));
        }
        if done == 0 { Ok(()) } else { console::summarize([&*self.output], self.output.display()) }
    }
}
