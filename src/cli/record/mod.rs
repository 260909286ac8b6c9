//! `driftwing record`.

mod moves;
mod reel;

use std::path::PathBuf;

use super::framing::Framing;
use super::options::{self, StartOptions};
use super::{console, interrupt};
use crate::{Error, Result};
use moves::MoveOptions;
use reel::Reel;

#[derive(clap::Args)]
#[command(after_help = "\
The scenario is desert unless one is named. The camera flies through the scenario's keyframes if it has any, \
and otherwise holds still. Videos need ffmpeg. Ctrl-C keeps the frames so far.

Examples:
  driftwing record -o desert.mp4 --seconds 10 --orbit 90 --sun 8
  driftwing record hunt -o frames --seconds 4 --fps 60 --size 3840x2160 --follow 12
  driftwing record flies -o flies.gif --seconds 5 --fps 25 --size 480x480")]
pub(super) struct Args {
    /// A .mp4, .webm or .gif, or else a folder for numbered PNGs
    #[arg(short, long, value_name = "DIR-or-VIDEO")]
    output: PathBuf,
    /// The length, in simulated seconds
    #[arg(long, value_name = "S", value_parser = options::within(0.0, 86_400.0), allow_negative_numbers = true)]
    seconds: f64,
    /// Frames a second
    #[arg(long, value_name = "N", default_value = "30", value_parser = options::within(0.01, 1000.0))]
    fps: f64,
    #[command(flatten)]
    framing: Framing,
    #[command(flatten)]
    start: StartOptions,
    #[command(flatten)]
    moves: MoveOptions,
}

impl Args {
    pub fn run(self) -> Result<()> {
        let frames = (self.seconds * self.fps).round() as u64;
        if frames == 0 {
            return Err(Error::input(format!("--seconds {} at --fps {} is less than a frame", self.seconds, self.fps)));
        }
        interrupt::catch();
        let start = self.start.load()?;
        let steps_per_second = start.scenario.steps_per_second;
        let mut shot = self.framing.shot(&start.scenario)?;
        let mut camera = self.moves.plan(&start.scenario, &self.framing, shot.camera, frames as f64 / self.fps)?;
        let mut reel = Reel::create(&self.output, frames, self.framing.size(), self.fps)?;
        let mut studio = self.framing.studio(&self.start.options.gpu()?, start)?;

        let warmed_up = studio.warm_up()?;
        let first_step = studio.driver.step();
        let progress = console::progress(frames, "frames");
        let mut done = 0;
        while warmed_up && done < frames && !interrupt::requested() {
            let time = done as f64 / self.fps;
            let (steps, blend) = steps_and_blend(time * steps_per_second);
            if !studio.driver.reach(first_step.saturating_add(steps))? {
                break;
            }
            shot.blend = blend;
            shot.camera = camera.at(time, blend, &mut studio.driver.runner)?;
            reel.push(done, studio.shoot(&shot)?)?;
            done += 1;
            progress.inc(1);
        }
        progress.finish_and_clear();
        studio.driver.over_budget()?;
        if done < frames {
            console::note(format_args!("Interrupted after {done} of {frames} frames"));
        }
        if done == 0 {
            return Ok(());
        }
        reel.finish(done)?;
        console::print(self.output.display())
    }
}

/// The whole steps that reach a moment given in steps, and how far through the last of them it lies.
fn steps_and_blend(moment: f64) -> (u64, f32) {
    // The allowance keeps a moment that rounding put a hair past a step from costing the next one.
    let steps = (moment - 1e-6).ceil().max(0.0);
    (steps as u64, (1.0 - (steps - moment)).min(1.0) as f32)
}

#[cfg(test)]
mod tests {
    #[test]
    fn frames_fall_between_steps() {
        assert_eq!([0.0, 2.0, 2.5, 0.25].map(super::steps_and_blend), [(0, 1.0), (2, 1.0), (3, 0.5), (1, 0.25)]);
    }
}
