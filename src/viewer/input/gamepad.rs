//! Gamepads' events as the mapping takes them.

use gilrs::{Axis, Button, EventType, Gilrs};
use glam::Vec2;

use super::{Event, Pad};

/// Every gamepad that is plugged in, now or later.
pub(in crate::viewer) struct Gamepads(Option<Gilrs>);

impl Gamepads {
    /// The window works without gamepads where the system offers none.
    pub fn new() -> Self {
        Self(Gilrs::new().ok())
    }

    pub fn any(&self) -> bool {
        self.0.as_ref().is_some_and(|gilrs| gilrs.gamepads().next().is_some())
    }

    pub fn next_event(&mut self) -> Option<Event> {
        let gilrs = self.0.as_mut()?;
        loop {
            let gilrs::Event { id, event, .. } = gilrs.next_event()?;
            let stick = |x, y| Vec2::new(gilrs.gamepad(id).value(x), gilrs.gamepad(id).value(y));
            let translated = match event {
                EventType::ButtonPressed(button, _) => pad(button).map(|button| Event::Pad { button, down: true }),
                EventType::ButtonReleased(button, _) => pad(button).map(|button| Event::Pad { button, down: false }),
                EventType::AxisChanged(..) => Some(Event::Sticks {
                    left: stick(Axis::LeftStickX, Axis::LeftStickY),
                    right: stick(Axis::RightStickX, Axis::RightStickY),
                }),
                EventType::Disconnected => Some(Event::LetGo),
                _ => None,
            };
            if translated.is_some() {
                return translated;
            }
        }
    }
}

fn pad(button: Button) -> Option<Pad> {
    Some(match button {
        Button::DPadUp => Pad::Up,
        Button::DPadDown => Pad::Down,
        Button::DPadLeft => Pad::Left,
        Button::DPadRight => Pad::Right,
        Button::LeftTrigger2 => Pad::LeftTrigger,
        Button::RightTrigger2 => Pad::RightTrigger,
        Button::LeftTrigger => Pad::LeftBumper,
        Button::RightTrigger => Pad::RightBumper,
        Button::South => Pad::A,
        Button::East => Pad::B,
        Button::West => Pad::X,
        Button::North => Pad::Y,
        Button::Start => Pad::Start,
        Button::Select => Pad::Back,
        _ => return None,
    })
}
