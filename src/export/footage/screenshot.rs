//! One picture of a simulation, with no display.

use std::ops::ControlFlow;
use std::path::Path;

use super::framing::{Framing, warm_up};
use super::picture::PictureFile;
use crate::export::files::inputs::Inputs;
use crate::render::{Photographer, Shot, check_size};
use crate::run::{Event, Stepper};
use crate::{Result, Runner, Scenario};

/// Runs the warm-up and writes a `.png` or a `.jpg`, as `driftwing screenshot` does.
///
/// It returns false, and writes nothing, if the callback stopped the warm-up. See [`Event`] for the callback.
///
/// ```no_run
/// use std::ops::ControlFlow;
///
/// use driftwing::export::{self, Framing};
/// use driftwing::{Gpu, Runner, Scenario};
///
/// let mut runner = Runner::new(&Gpu::new()?, &Scenario::built_in("hunt")?)?;
/// let mut framing = Framing::default();
/// framing.sun = Some(4.0);
/// export::screenshot(&mut runner, "dusk.png", &framing, |_| ControlFlow::Continue(()))?;
/// # Ok::<(), driftwing::Error>(())
/// ```
pub fn screenshot(
    runner: &mut Runner,
    path: impl AsRef<Path>,
    framing: &Framing,
    callback: impl FnMut(Event) -> ControlFlow<()>,
) -> Result<bool> {
    Inputs::new(runner.simulation().scenario(), None).protect_from("`path`", path.as_ref())?;
    PreparedScreenshot::new(runner.simulation().scenario(), path.as_ref(), framing)?.run(runner, callback)
}

/// A screenshot whose view is checked and whose file is started, which needs no adapter.
pub(crate) struct PreparedScreenshot<'a> {
    framing: &'a Framing,
    shot: Shot,
    file: PictureFile,
}

impl<'a> PreparedScreenshot<'a> {
    pub fn new(scenario: &Scenario, path: &Path, framing: &'a Framing) -> Result<Self> {
        Ok(Self { framing, shot: framing.shot(scenario)?, file: PictureFile::start(path, framing.transparent)? })
    }

    pub fn run(self, runner: &mut Runner, mut callback: impl FnMut(Event) -> ControlFlow<()>) -> Result<bool> {
        let (size, steps) = (self.framing.size, self.framing.warm_up_steps(runner)?);
        check_size(&runner.gpu().device, size)?;
        let mut photographer = Photographer::new(runner.gpu())?;
        if !warm_up(&mut Stepper::new(steps, &mut callback), runner, steps)? {
            return Ok(false);
        }
        self.file.commit(photographer.shoot(runner.simulation().view(), &self.shot, size)?)?;
        Ok(true)
    }
}
