//! What a user can ask for, whatever they ask with.

use std::path::PathBuf;

use glam::{Vec2, Vec3};

/// Something that happens once.
#[derive(Clone, Debug, PartialEq)]
pub(in crate::viewer) enum Action {
    /// Changes the flying speed by notches of the wheel.
    Throttle(f32),
    /// Stops the camera at once.
    Halt,
    ResetView,
    Ride,
    /// Hands the movement keys to the controlled actor, or takes them back.
    HandOver,
    /// Sends the controlled actor to what lies under this pixel.
    Lead(Vec2),
    /// Lets the controlled actor go its own way again.
    Release,
    ToggleActor,
    /// Moves the choice of parameter down the list.
    Choose(i32),
    /// Changes the chosen parameter by notches.
    Nudge(i32),
    /// Chooses a parameter and gives it a value.
    Set(usize, f64),
    /// Puts the sun at this elevation.
    Sun(f32),
    ResetFlock,
    ResetParameters,
    Pause,
    Step,
    Receptors,
    Help,
    HidePanel,
    FullScreen,
    Screenshot,
    /// Opens a built-in scenario or a file.
    Open(PathBuf),
    /// Writes the tuned scenario, with the present camera and sun if `view` is set.
    Save {
        path: PathBuf,
        view: bool,
    },
    Exit,
}

/// All that was asked for since the last frame.
#[derive(Debug, Default, PartialEq)]
pub(in crate::viewer) struct Intent {
    pub actions: Vec<Action>,
    /// +x right, +y up, +z ahead; at most 1 long.
    pub movement: Vec3,
    pub boost: bool,
    /// Radians to the right and up.
    pub look: Vec2,
    /// Degrees to raise the sun by.
    pub sun: f32,
    /// The pixels that scent is laid along, in order.
    pub stroke: Vec<Vec2>,
}
