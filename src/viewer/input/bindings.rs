//! Which key or gamepad button does what.

use glam::Vec3;
use winit::keyboard::KeyCode;

use super::{Action, Pad};

/// What a key or a button stands for.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Binding {
    /// Moves while held: +x right, +y up, +z ahead.
    Move(Vec3),
    Boost,
    /// Raises or sinks the sun while held.
    Sun(f32),
    /// Acts when pressed.
    Once(Action),
    /// Acts when pressed, and again and again while held.
    Repeat(Action),
}

/// The help page: an input and what it does.
pub(in crate::viewer) const HELP: [(&str, &str); 19] = [
    ("W, S, A, D", "Fly forward, back and sideways"),
    ("E, Q", "Fly up and down"),
    ("Shift; wheel", "Faster; flying speed"),
    ("Left drag", "Look around"),
    ("Plus, minus", "Raise and sink the sun"),
    ("Right drag", "Lay scent under the pointer"),
    ("Pointer", "Lead the player in a flat world"),
    ("Tab", "Hand the keys to the actor and back"),
    ("Up, Down", "Choose a parameter"),
    ("Left, Right", "Change it"),
    ("X; B", "Reset the flock; reset the parameters"),
    ("Y", "Add or remove the actor"),
    ("Space; period", "Pause; one step"),
    ("F; Home", "Ride behind a creature; the first view"),
    ("R; H", "Show the receptors; hide the panel"),
    ("F11; F12", "Full screen; screenshot"),
    ("F1; Esc", "This help; exit"),
    ("Gamepad", "Sticks move and look, D-pad and triggers tune"),
    ("Touch", "One finger leads the actor, a second looks"),
];

/// Movement goes by a key's position, so that it keeps its shape on any layout. The rest goes by what the
/// key types, and by position where that means nothing here, as on a Cyrillic layout.
pub(super) fn key(code: KeyCode, typed: Option<char>) -> Option<Binding> {
    by_position(code).or_else(|| by_character(typed?)).or_else(|| by_character(on_qwerty(code)?))
}

fn by_position(code: KeyCode) -> Option<Binding> {
    Some(match code {
        KeyCode::KeyW => Binding::Move(Vec3::Z),
        KeyCode::KeyS => Binding::Move(Vec3::NEG_Z),
        KeyCode::KeyA => Binding::Move(Vec3::NEG_X),
        KeyCode::KeyD => Binding::Move(Vec3::X),
        KeyCode::KeyE => Binding::Move(Vec3::Y),
        KeyCode::KeyQ => Binding::Move(Vec3::NEG_Y),
        KeyCode::ShiftLeft | KeyCode::ShiftRight => Binding::Boost,
        KeyCode::ArrowUp => Binding::Repeat(Action::Choose(-1)),
        KeyCode::ArrowDown => Binding::Repeat(Action::Choose(1)),
        KeyCode::ArrowLeft => Binding::Repeat(Action::Nudge(-1)),
        KeyCode::ArrowRight => Binding::Repeat(Action::Nudge(1)),
        KeyCode::Tab => Binding::Once(Action::HandOver),
        KeyCode::Space => Binding::Once(Action::Pause),
        KeyCode::Home => Binding::Once(Action::ResetView),
        KeyCode::F1 => Binding::Once(Action::Help),
        KeyCode::F11 => Binding::Once(Action::FullScreen),
        KeyCode::F12 => Binding::Once(Action::Screenshot),
        KeyCode::Escape => Binding::Once(Action::Exit),
        _ => return None,
    })
}

fn by_character(typed: char) -> Option<Binding> {
    Some(match typed.to_ascii_lowercase() {
        '+' | '=' => Binding::Sun(1.0),
        '-' => Binding::Sun(-1.0),
        '.' => Binding::Repeat(Action::Step),
        'x' => Binding::Once(Action::ResetFlock),
        'b' => Binding::Once(Action::ResetParameters),
        'y' => Binding::Once(Action::ToggleActor),
        'f' => Binding::Once(Action::Ride),
        'r' => Binding::Once(Action::Receptors),
        'h' => Binding::Once(Action::HidePanel),
        _ => return None,
    })
}

fn on_qwerty(code: KeyCode) -> Option<char> {
    Some(match code {
        KeyCode::Equal | KeyCode::NumpadAdd => '+',
        KeyCode::Minus | KeyCode::NumpadSubtract => '-',
        KeyCode::Period | KeyCode::NumpadDecimal => '.',
        KeyCode::KeyX => 'x',
        KeyCode::KeyB => 'b',
        KeyCode::KeyY => 'y',
        KeyCode::KeyF => 'f',
        KeyCode::KeyR => 'r',
        KeyCode::KeyH => 'h',
        _ => return None,
    })
}

pub(super) fn pad(button: Pad) -> Binding {
    match button {
        Pad::Up => Binding::Repeat(Action::Choose(-1)),
        Pad::Down => Binding::Repeat(Action::Choose(1)),
        Pad::Left | Pad::LeftTrigger => Binding::Repeat(Action::Nudge(-1)),
        Pad::Right | Pad::RightTrigger => Binding::Repeat(Action::Nudge(1)),
        Pad::LeftBumper => Binding::Move(Vec3::NEG_Y),
        Pad::RightBumper => Binding::Move(Vec3::Y),
        Pad::A => Binding::Once(Action::HandOver),
        Pad::B => Binding::Once(Action::ResetParameters),
        Pad::X => Binding::Once(Action::ResetFlock),
        Pad::Y => Binding::Once(Action::ToggleActor),
        Pad::Start => Binding::Once(Action::Pause),
        Pad::Back => Binding::Once(Action::Exit),
    }
}
