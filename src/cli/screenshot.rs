//! `driftwing screenshot`.

use std::path::PathBuf;

use super::framing::Framing;
use super::options::StartOptions;
use super::{console, interrupt};
use crate::Result;
use crate::export::picture::PictureFile;

#[derive(clap::Args)]
#[command(after_help = "\
The scenario is desert unless one is named.

Examples:
  driftwing screenshot -o desert.png
  driftwing screenshot hunt -o dusk.png --steps 900 --sun 4 --size 3840x2160
  driftwing screenshot --resume long.ckpt -o above.jpg --camera 0,900,200 --look-at 0,0,0")]
pub(super) struct Args {
    /// The picture: a .png or a .jpg
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    #[command(flatten)]
    framing: Framing,
    #[command(flatten)]
    start: StartOptions,
}

impl Args {
    /// The default scenario, as it frames itself.
    pub fn new(output: PathBuf) -> Self {
        Self { output, framing: Framing::default(), start: StartOptions::default() }
    }

    pub fn run(self) -> Result<()> {
        interrupt::catch();
        let start = self.start.load()?;
        let shot = self.framing.shot(&start.scenario)?;
        let file = PictureFile::create(&self.output)?;
        let mut studio = self.framing.studio(&self.start.options.gpu()?, start)?;
        if !studio.warm_up()? {
            console::note(format_args!("Interrupted at step {}; no picture was taken", studio.driver.step()));
            return Ok(());
        }
        file.commit(studio.shoot(&shot)?)?;
        console::print(self.output.display())
    }
}
