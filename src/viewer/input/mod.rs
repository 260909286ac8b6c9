//! Maps the keyboard, the mouse, gamepads and touch to actions and camera movement.

pub(super) mod action;
mod bindings;
pub(super) mod event;
#[cfg(any(feature = "gamepad", windows, target_os = "macos"))]
pub(super) mod gamepad;
pub(super) mod mapper;
#[cfg(test)]
mod tests;
pub(super) mod window;

pub(super) use bindings::HELP;
