//! A recording of a simulation, whose frames follow simulated time.

use std::ops::ControlFlow;
use std::path::Path;

use super::camera_move::{CameraMove, MovingCamera};
use super::frame_writer::{FPS_RANGE, FrameWriter};
use super::framing::{DEFAULT_FPS, Framing, warm_up};
use super::inputs::Inputs;
use super::video::FrameFormat;
use crate::arguments::check_range;
use crate::progress::{Event, Warning};
use crate::render::{Photographer, Shot, check_size};
use crate::stepper::Stepper;
use crate::{Error, Result, Runner, Scenario};

/// What [`record`] films.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Recording {
    /// The length in simulated seconds, up to 86,400.
    pub seconds: f64,
    /// Frames a second, from 0.01 to 1,000. The default is 30.
    pub fps: f64,
    /// The size, the warm-up, and the view from which the camera starts.
    pub framing: Framing,
    /// How the camera moves. By default it flies through the scenario's keyframes, unless there are none or
    /// `framing` places it, and otherwise holds still.
    pub camera_move: Option<CameraMove>,
}

impl Recording {
    /// A recording of that many simulated seconds, with the scenario's own view.
    pub fn new(seconds: f64) -> Self {
        Self { seconds, fps: DEFAULT_FPS, framing: Framing::default(), camera_move: None }
    }

    /// The number of its frames, or an error if that would be none or a number is out of range.
    pub fn frames(&self) -> Result<u64> {
        let Self { seconds, fps, .. } = *self;
        check_range("seconds", seconds, 0.0..=86_400.0)?;
        check_range("fps", fps, FPS_RANGE)?;
        let frames = (seconds * fps).round() as u64;
        if frames == 0 {
            let [seconds_name, fps_name] = ["seconds", "fps"].map(|field| self.framing.naming.of(field));
            return Err(Error::input(format!("{seconds_name} {seconds} at {fps_name} {fps} is less than a frame")));
        }
        Ok(frames)
    }
}

/// Runs the warm-up and films the simulation, as `driftwing record` does. Returns the number of frames written.
///
/// The path is a video or a folder, as for a [`FrameWriter`]. If the callback stops the recording, the frames so far
/// are kept, in a video that plays. See [`Event`] for the callback.
///
/// ```no_run
/// use std::ops::ControlFlow;
///
/// use driftwing::export::{self, CameraMove, Recording};
/// use driftwing::{Gpu, Runner, Scenario};
///
/// let mut runner = Runner::new(&Gpu::new()?, &Scenario::built_in("desert")?)?;
/// let mut recording = Recording::new(10.0);
/// recording.camera_move = Some(CameraMove::Orbit(90.0));
/// export::record(&mut runner, "desert.mp4", &recording, |_| ControlFlow::Continue(()))?;
/// # Ok::<(), driftwing::Error>(())
/// ```
pub fn record(
    runner: &mut Runner,
    path: impl AsRef<Path>,
    recording: &Recording,
    mut callback: impl FnMut(Event) -> ControlFlow<()>,
) -> Result<u64> {
    Inputs::new(runner.simulation().scenario(), None).protect_from("`path`", path.as_ref())?;
    let mut prepared = PreparedRecording::new(runner.simulation().scenario(), path.as_ref(), recording)?;
    let frames = prepared.run(runner, &mut callback)?;
    if let Some(warning) = prepared.finish()? {
        // There is nothing left to stop.
        let _ = callback(Event::Warning(warning));
    }
    Ok(frames)
}

/// A recording whose view is checked and whose file is started, which needs no adapter.
pub(crate) struct PreparedRecording<'a> {
    recording: &'a Recording,
    frames: u64,
    shot: Shot,
    camera: MovingCamera,
    writer: FrameWriter,
}

impl<'a> PreparedRecording<'a> {
    pub fn new(scenario: &Scenario, path: &Path, recording: &'a Recording) -> Result<Self> {
        let Recording { fps, framing, camera_move, .. } = recording;
        let (frames, shot) = (recording.frames()?, framing.shot_at(scenario, *fps)?);
        let camera = MovingCamera::new(camera_move.as_ref(), scenario, framing, shot.camera, frames as f64 / fps)?;
        let format = FrameFormat { size: framing.size, fps: *fps, transparent: framing.transparent };
        let writer = FrameWriter::start(path, format, frames, framing.naming)?;
        Ok(Self { recording, frames, shot, camera, writer })
    }

    /// Returns the number of frames that it wrote.
    pub fn run(&mut self, runner: &mut Runner, mut callback: impl FnMut(Event) -> ControlFlow<()>) -> Result<u64> {
        let Self { recording: Recording { fps, framing, .. }, frames, shot, camera, writer } = self;
        check_size(&runner.gpu().device, framing.size)?;
        let mut photographer = Photographer::new(runner.gpu())?;
        let warm_up_steps = framing.warm_up_steps(runner)?;
        let mut stepper = Stepper::new(warm_up_steps, &mut callback);
        if let Some(warning) = writer.warning.take() {
            stepper.report(Event::Warning(warning));
        }
        if !warm_up(&mut stepper, runner, warm_up_steps)? {
            return Ok(0);
        }

        let (first_step, steps_per_second) =
            (runner.simulation().step(), runner.simulation().scenario().steps_per_second);
        let mut done = 0;
        while stepper.report_frames(done, *frames) && done < *frames {
            let time = done as f64 / fps;
            let (steps, blend) = steps_and_blend(time * steps_per_second);
            if !stepper.run_to(runner, first_step.saturating_add(steps))? {
                break;
            }
            shot.blend = blend;
            shot.camera = camera.at(time, blend, runner)?;
            if let Some(shutter) = &mut shot.shutter {
                shutter.cameras = Some([-0.5, 0.5].map(|side| camera.near(time, side * f64::from(shutter.seconds))));
            }
            writer.push(photographer.shoot(runner.simulation().view(), shot, framing.size)?)?;
            done += 1;
        }
        stepper.check_budget(runner)?;
        Ok(done)
    }

    pub fn finish(self) -> Result<Option<Warning>> {
        self.writer.finish()
    }
}

/// For a moment given in steps: the whole steps that reach it, and how far through the last of them it lies.
fn steps_and_blend(moment: f64) -> (u64, f32) {
    // Rounding may put a moment just past a step, which must not cost another step.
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
