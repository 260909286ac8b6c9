//! Translates window events into the viewer's input events.

use glam::Vec2;
use winit::dpi::PhysicalPosition;
use winit::event::{MouseScrollDelta, WindowEvent};
use winit::keyboard::{Key, KeyCode, ModifiersState, NamedKey, PhysicalKey};

use super::event::Event;

/// Pixels of a touchpad's scrolling that count as one notch of a wheel.
const PIXELS_PER_NOTCH: f32 = 50.0;

pub(in crate::viewer) fn translate(event: &WindowEvent, modifiers: ModifiersState) -> Option<Event> {
    Some(match event {
        WindowEvent::KeyboardInput { event, is_synthetic, .. } => {
            let down = event.state.is_pressed();
            let letter = event.logical_key.to_text().map(str::to_ascii_lowercase);
            // Windows reports AltGr as Ctrl+Alt.
            let command = (modifiers.control_key() || modifiers.super_key()) && !modifiers.alt_key();
            if let Some(letter @ ("z" | "y")) = letter.as_deref().filter(|_| down && command && !is_synthetic) {
                return Some(Event::Undo { redo: letter == "y" || modifiers.shift_key() });
            }
            // Alt+Tab and its like belong to the desktop, and so does a key that was down when the focus came.
            let shortcut = modifiers.intersects(ModifiersState::CONTROL | ModifiersState::ALT | ModifiersState::SUPER);
            if down && (shortcut || *is_synthetic || event.repeat) {
                return None;
            }
            let code = match (&event.logical_key, event.physical_key) {
                // Many people move Esc to Caps Lock.
                (Key::Named(NamedKey::Escape), _) => KeyCode::Escape,
                (_, PhysicalKey::Code(code)) => code,
                // A key that only a remote desktop or an on-screen keyboard has still counts by what it types.
                (_, PhysicalKey::Unidentified(_)) => KeyCode::Fn,
            };
            Event::Key { code, typed: event.logical_key.to_text().and_then(|text| text.chars().next()), down }
        }
        WindowEvent::MouseInput { state, button, .. } => Event::Button { button: *button, down: state.is_pressed() },
        WindowEvent::CursorMoved { position, .. } => Event::Pointer(pixel(*position)),
        WindowEvent::CursorLeft { .. } => Event::PointerLeft,
        WindowEvent::MouseWheel { delta: MouseScrollDelta::LineDelta(_, lines), .. } => Event::Wheel(*lines),
        WindowEvent::MouseWheel { delta: MouseScrollDelta::PixelDelta(by), .. } => {
            Event::Wheel(by.y as f32 / PIXELS_PER_NOTCH)
        }
        WindowEvent::Touch(touch) => Event::Touch { finger: touch.id, phase: touch.phase, at: pixel(touch.location) },
        WindowEvent::Focused(false) => Event::ReleaseAll,
        _ => return None,
    })
}

fn pixel(position: PhysicalPosition<f64>) -> Vec2 {
    Vec2::new(position.x as f32, position.y as f32)
}
