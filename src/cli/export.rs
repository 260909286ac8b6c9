//! `driftwing export`.

use std::path::PathBuf;

use super::framing::ViewOptions;
use super::timeline::TakeOptions;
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
    take: TakeOptions<ViewOptions>,
}

impl Args {
    pub fn run(self) -> Result<()> {
        let (take, recording) = self.take.plan(&self.output, ViewOptions::framing)?;
        let prepared = interrupt::catch_after(|| PreparedUsd::new(&take.start.scenario, &self.output, &recording))?;
        let has_frames = take.play(|runner| prepared.run(runner, progress_bar::callback()))?;
        if has_frames { console::summarize([&*self.output], self.output.display()) } else { Ok(()) }
    }
}
