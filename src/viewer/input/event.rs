//! Input events, in one form for every device.

#![cfg_attr(
    not(any(feature = "gamepad", windows, target_os = "macos")),
    allow(dead_code, reason = "only a gamepad makes some of these")
)]

use glam::Vec2;
use winit::event::{MouseButton, TouchPhase};
use winit::keyboard::KeyCode;

/// An event of any device. Positions are pixels from the window's top left corner.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::viewer) enum Event {
    Key {
        code: KeyCode,
        typed: Option<char>,
        down: bool,
    },
    /// Ctrl+Z, or with `redo` Ctrl+Shift+Z or Ctrl+Y.
    Undo {
        redo: bool,
    },
    Button {
        button: MouseButton,
        down: bool,
    },
    Pointer(Vec2),
    PointerLeft,
    Wheel(f32),
    Touch {
        finger: u64,
        phase: TouchPhase,
        at: Vec2,
    },
    Gamepad {
        button: GamepadButton,
        down: bool,
    },
    Sticks {
        left: Vec2,
        right: Vec2,
    },
    /// Another window took the focus, or the gamepad was unplugged, so no release events will follow.
    ReleaseAll,
}

/// A gamepad's buttons, named as on an Xbox pad.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::viewer) enum GamepadButton {
    Up,
    Down,
    Left,
    Right,
    LeftTrigger,
    RightTrigger,
    LeftBumper,
    RightBumper,
    A,
    B,
    X,
    Y,
    Start,
    Back,
}
