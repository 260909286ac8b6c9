//! The one mapping from keyboard, mouse, gamepad and touch to what the user wants.

mod action;
mod bindings;
#[cfg(any(feature = "gamepad", windows, target_os = "macos"))]
pub(super) mod gamepad;
#[cfg(test)]
mod tests;
pub(super) mod window;

use glam::{Vec2, Vec3};
use winit::event::{MouseButton, TouchPhase};
use winit::keyboard::KeyCode;

pub(super) use action::{Action, Intent};
use bindings::Binding;
pub(super) use bindings::HELP;

/// Radians for each point that the pointer is dragged.
const DRAG_TURN: f32 = 0.0035;
/// Radians a second with the stick fully over.
const STICK_TURN: f32 = 2.0;
const DEAD_ZONE: f32 = 0.15;
/// Degrees for a press, and degrees a second after it.
const SUN: (f32, f32) = (2.0, 18.0);
/// Seconds before a held key acts again, and between the repeats.
const REPEAT: (f32, f32) = (0.35, 0.05);
/// Seconds that a movement key counts for at least, so that a tap moves as far at any frame rate.
const TAP: f32 = 0.06;

/// An event of any device. Positions are pixels from the window's top left corner.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(
    not(any(feature = "gamepad", windows, target_os = "macos")),
    allow(dead_code, reason = "only a gamepad makes these")
)]
pub(super) enum Event {
    Key {
        code: KeyCode,
        typed: Option<char>,
        down: bool,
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
    Pad {
        button: Pad,
        down: bool,
    },
    Sticks {
        left: Vec2,
        right: Vec2,
    },
    /// Another window took the focus, or the gamepad went away: no release will follow.
    LetGo,
}

/// A gamepad's buttons, named as on an Xbox pad.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(
    not(any(feature = "gamepad", windows, target_os = "macos")),
    allow(dead_code, reason = "only a gamepad makes these")
)]
pub(super) enum Pad {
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

/// What an event's meaning depends on.
#[derive(Clone, Copy, Default)]
pub(super) struct Context {
    /// The pointer or the finger is over the panel.
    pub over_panel: bool,
    /// The panel has the keyboard.
    pub typing: bool,
    pub flat: bool,
    /// Pixels for each point.
    pub scale: f32,
}

#[derive(Clone, Copy, PartialEq)]
enum Source {
    Key(KeyCode),
    Pad(Pad),
}

struct Held {
    source: Source,
    binding: Binding,
    /// Seconds since the first frame that saw it; none before that frame.
    age: Option<f32>,
    released: bool,
    /// What is left of [`TAP`].
    owed: f32,
}

/// What is held and dragged, and what has been asked for so far.
#[derive(Default)]
pub(super) struct Input {
    held: Vec<Held>,
    sticks: (Vec2, Vec2),
    pointer: Option<Vec2>,
    /// The button of a drag that began on the world.
    drag: Option<MouseButton>,
    /// A drag that began on the panel is still on.
    panel_drag: bool,
    /// The pointer leads the actor.
    leading: bool,
    /// The fingers that landed on the world, oldest first.
    fingers: Vec<(u64, Vec2)>,
    intent: Intent,
}

impl Input {
    pub fn handle(&mut self, event: Event, context: Context) {
        match event {
            Event::Key { code, typed, down: true } if !context.typing => {
                if let Some(binding) = bindings::key(code, typed) {
                    self.press(Source::Key(code), binding);
                }
            }
            Event::Key { code, .. } => self.release(Source::Key(code)),
            Event::Pad { button, down: true } => self.press(Source::Pad(button), bindings::pad(button)),
            Event::Pad { button, down: false } => self.release(Source::Pad(button)),
            Event::Sticks { left, right } => self.sticks = (past_dead_zone(left), past_dead_zone(right)),
            Event::Button { button, down } => self.click(button, down, context),
            Event::Pointer(at) => self.point(at, context),
            Event::PointerLeft if self.drag.is_none() => {
                self.pointer = None;
                self.stop_leading();
            }
            Event::Wheel(notches) if !context.over_panel => self.intent.actions.push(Action::Throttle(notches)),
            Event::PointerLeft | Event::Wheel(_) => {}
            Event::Touch { finger, phase, at } => self.touch(finger, phase, at, context),
            Event::LetGo => {
                self.stop_leading();
                *self = Self { pointer: self.pointer, intent: std::mem::take(&mut self.intent), ..Self::default() };
                self.intent.actions.push(Action::Halt);
            }
        }
    }

    /// Ends a frame that took `seconds`.
    pub fn take(&mut self, seconds: f32) -> Intent {
        let mut intent = std::mem::take(&mut self.intent);
        for held in &mut self.held {
            let (before, age) = held.age.filter(|_| !held.released).map_or((0.0, 0.0), |age| (age, age + seconds));
            match &held.binding {
                Binding::Move(direction) if held.released => {
                    intent.movement += direction * (held.owed / seconds).min(1.0)
                }
                Binding::Move(direction) => intent.movement += direction,
                Binding::Boost => intent.boost = true,
                Binding::Sun(sign) => intent.sun += sign * SUN.1 * (age - before),
                Binding::Repeat(action) => {
                    let repeats = |age: f32| ((age - REPEAT.0) / REPEAT.1).ceil().max(0.0) as usize;
                    intent.actions.extend(std::iter::repeat_n(action.clone(), repeats(age) - repeats(before)));
                }
                Binding::Once(_) => {}
            }
            held.age = Some(age);
            held.owed = (held.owed - seconds).max(0.0);
        }
        self.held.retain(|held| !held.released || held.owed > 0.0);
        let (left, right) = self.sticks;
        intent.movement = (intent.movement + Vec3::new(left.x, 0.0, left.y)).clamp_length_max(1.0);
        intent.look += right * right.length() * STICK_TURN * seconds;
        if self.drag == Some(MouseButton::Right) && intent.stroke.is_empty() {
            intent.stroke.extend(self.pointer);
        }
        intent
    }

    pub fn pointer(&self) -> Option<Vec2> {
        self.pointer
    }

    /// Whether the next frame would have nothing to do.
    pub fn is_idle(&self) -> bool {
        self.held.is_empty()
            && self.sticks == (Vec2::ZERO, Vec2::ZERO)
            && self.drag != Some(MouseButton::Right)
            && self.intent == Intent::default()
    }

    fn press(&mut self, source: Source, binding: Binding) {
        if self.held.iter().any(|held| held.source == source && !held.released) {
            return;
        }
        match &binding {
            Binding::Once(action) | Binding::Repeat(action) => self.intent.actions.push(action.clone()),
            Binding::Sun(sign) => self.intent.sun += sign * SUN.0,
            Binding::Move(_) | Binding::Boost => {}
        }
        let owed = if matches!(binding, Binding::Move(_)) { TAP } else { 0.0 };
        self.held.push(Held { source, binding, age: None, released: false, owed });
    }

    fn release(&mut self, source: Source) {
        self.held.iter_mut().filter(|held| held.source == source).for_each(|held| held.released = true);
    }

    fn click(&mut self, button: MouseButton, down: bool, context: Context) {
        if !down {
            self.panel_drag = false;
            if self.drag.take_if(|drag| *drag == button) == Some(MouseButton::Right) && !context.flat {
                self.stop_leading();
            }
        } else if context.over_panel {
            self.panel_drag = true;
        } else if matches!(button, MouseButton::Left | MouseButton::Right) && self.drag.is_none() {
            self.drag = Some(button);
            if let Some(at) = self.pointer {
                self.point(at, context);
            }
        }
    }

    fn point(&mut self, at: Vec2, context: Context) {
        let before = self.pointer.replace(at).unwrap_or(at);
        match self.drag {
            Some(MouseButton::Left) => self.look(at - before, context),
            Some(_) => {
                self.intent.stroke.push(at);
                self.lead(at);
            }
            None if context.over_panel || self.panel_drag => self.stop_leading(),
            // A window that opens under a resting pointer has not been taken over.
            None if context.flat && at != before => self.lead(at),
            None => {}
        }
    }

    fn touch(&mut self, finger: u64, phase: TouchPhase, at: Vec2, context: Context) {
        if phase == TouchPhase::Started && !context.over_panel {
            self.fingers.push((finger, at));
        }
        let Some(index) = self.fingers.iter().position(|(id, _)| *id == finger) else { return };
        let before = std::mem::replace(&mut self.fingers[index].1, at);
        if matches!(phase, TouchPhase::Ended | TouchPhase::Cancelled) {
            self.fingers.remove(index);
        } else if index > 0 {
            self.look(at - before, context);
        } else if self.fingers.len() == 1 {
            self.intent.actions.push(Action::Lead(at));
        }
    }

    fn look(&mut self, pixels: Vec2, context: Context) {
        self.intent.look += Vec2::new(pixels.x, -pixels.y) / context.scale * DRAG_TURN;
    }

    fn lead(&mut self, at: Vec2) {
        self.leading = true;
        self.intent.actions.pop_if(|action| matches!(action, Action::Lead(_)));
        self.intent.actions.push(Action::Lead(at));
    }

    fn stop_leading(&mut self) {
        if std::mem::take(&mut self.leading) {
            self.intent.actions.push(Action::Release);
        }
    }
}

/// A stick's position, rescaled so that it starts from zero at the edge of the dead zone.
fn past_dead_zone(stick: Vec2) -> Vec2 {
    stick.normalize_or_zero() * ((stick.length() - DEAD_ZONE) / (1.0 - DEAD_ZONE)).clamp(0.0, 1.0)
}
