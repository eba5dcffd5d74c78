//! The window's keys, and how the mouse moves the camera.

use crate::app::editor::{Action, LayerEdit};
use crate::settings::units;
use crate::sim::Vec3;
use crate::{Camera, Projection};
use egui::{PointerButton, Response, Ui};
use winit::event::KeyEvent;
use winit::keyboard::{Key, KeyCode, ModifiersState, NamedKey, PhysicalKey};

/// Radians for each point that the mouse moves.
const TURN: f32 = 0.006;
/// Just short of straight up, where left and right would swap.
const STEEPEST: f32 = 1.55;

/// Drag to orbit, right-drag to pan, scroll to zoom.
pub fn follow_mouse(camera: &mut Camera, view: &Response, ui: &Ui) {
    let scroll = if view.hovered() {
        ui.input(|input| input.smooth_scroll_delta.y / 400.0 + input.zoom_delta().ln())
    } else {
        0.0
    };
    let drag = view.drag_delta();
    if scroll == 0.0 && drag == egui::Vec2::ZERO {
        return;
    }
    let [right, up, back] = camera.axes();
    let mut yaw = back.x.atan2(back.z);
    let mut pitch = back.y.clamp(-1.0, 1.0).asin();
    let mut target = Vec3::from(camera.target);
    let zoomed = |length: f32| (length * (-scroll).exp()).clamp(1e-2, 1e5);
    let mut distance = camera.distance();
    match camera.projection {
        Projection::Perspective => distance = zoomed(distance),
        Projection::Orthographic => camera.height = zoomed(camera.height),
    }
    if view.dragged_by(PointerButton::Primary) {
        yaw -= TURN * drag.x;
        pitch = (pitch + TURN * drag.y).clamp(-STEEPEST, STEEPEST);
    } else {
        let units_per_point = camera.height_at_target() / view.rect.height();
        target += (up * drag.y - right * drag.x) * units_per_point;
    }
    let eye = target + distance * Vec3::new(yaw.sin() * pitch.cos(), pitch.sin(), yaw.cos() * pitch.cos());
    if eye != target && eye.iter().chain(&target).all(|&place| units::PLACE.allowed.contains(&place.into())) {
        camera.eye = eye.into();
        camera.target = target.into();
    }
}

/// The keys as the overlay lists them.
pub const LEGEND: [[&str; 2]; 17] = [
    ["Space", "next scene"],
    ["Shift+Space", "the one before"],
    ["L", "list the scenes"],
    ["M", "sprite / quad"],
    ["Shift+M", "splat"],
    ["F", "shader / fixed"],
    ["G", "CPU / GPU"],
    ["O", "outlines"],
    ["C", "compare"],
    ["P", "pause"],
    [".", "one frame on"],
    ["R", "restart"],
    ["V / Home", "print / reset the view"],
    ["S", "screenshot"],
    ["Tab", "edit"],
    ["H", "hide this"],
    ["Esc", "quit"],
];

/// The action of a key. While the user `is_typing`, only the shortcuts for files, the search and quitting work.
/// While the user `is_editing`, some keys do what they do in other editors.
pub fn action_of(event: &KeyEvent, modifiers: ModifiersState, is_typing: bool, is_editing: bool) -> Option<Action> {
    let shift = modifiers.shift_key();
    let command = modifiers.control_key() || modifiers.super_key();
    let action = match (letter(event), &event.logical_key) {
        (Some('s'), _) if command && shift => Action::SaveAs,
        (Some('s'), _) if command => Action::Save,
        (Some('q'), _) if command && !modifiers.alt_key() => Action::Quit,
        (Some('n'), _) if command && !modifiers.alt_key() => Action::New(None),
        (Some('o'), _) if command && !modifiers.alt_key() => Action::ChooseScene,
        (Some('e'), _) if command && !modifiers.alt_key() => Action::ShowExport,
        (Some('f'), _) if command && !modifiers.alt_key() => Action::Find,
        _ if is_typing || modifiers.alt_key() => return None,
        // In a field, it deletes a word.
        (Some('w'), _) if command => Action::Quit,
        (Some('z'), _) if command && shift => Action::Redo,
        (Some('z'), _) if command => Action::Undo,
        (Some('y'), _) if command => Action::Redo,
        (Some('d'), _) if command => Action::EditLayer(LayerEdit::Duplicate),
        (Some('c'), _) if command && is_editing => Action::Copy,
        (Some('v'), _) if command && is_editing => Action::AskToPaste,
        _ if command => return None,
        (_, Key::Named(NamedKey::Space)) if is_editing => Action::TogglePause,
        (_, Key::Named(NamedKey::ArrowLeft)) if is_editing => Action::StepFrames(if shift { -10 } else { -1 }),
        (_, Key::Named(NamedKey::ArrowRight)) if is_editing => Action::StepFrames(if shift { 10 } else { 1 }),
        (_, Key::Named(NamedKey::Escape)) if is_editing => Action::Cancel,
        (_, Key::Named(NamedKey::Delete | NamedKey::Backspace)) if is_editing => Action::Delete,
        (Some('f'), _) if is_editing => Action::FrameSelection,
        (_, Key::Named(NamedKey::Space)) if shift => Action::PreviousScene,
        (_, Key::Named(NamedKey::Space)) => Action::NextScene,
        (_, Key::Named(NamedKey::Escape)) => Action::Quit,
        (_, Key::Named(NamedKey::Tab)) => Action::TogglePanel,
        (_, Key::Named(NamedKey::Home)) => Action::ResetView,
        (_, Key::Named(NamedKey::F2)) => Action::BeginRename,
        (Some('l'), _) => Action::ToggleSceneList,
        (Some('m'), _) if shift => Action::ToggleSplat,
        (Some('m'), _) => Action::ToggleMode,
        (Some('f'), _) => Action::TogglePipeline,
        (Some('g'), _) => Action::ToggleSimulation,
        (Some('o'), _) => Action::ToggleOutlines,
        (Some('c'), _) => Action::ToggleCompare,
        (Some('d'), _) => Action::ToggleDifference,
        (Some('x'), _) => Action::NextComparison,
        (Some('p'), _) => Action::TogglePause,
        (Some('.'), _) => Action::StepFrames(1),
        (Some('r'), _) => Action::Restart,
        (Some('v'), _) => Action::PrintView,
        (Some('s'), _) => Action::Screenshot,
        (Some('h'), _) => Action::ToggleOverlay,
        _ => return None,
    };
    Some(action)
}

/// What the key types, in lower case. On a layout with no Latin letters, it is what the key would type on a US one.
fn letter(event: &KeyEvent) -> Option<char> {
    let typed = event.logical_key.to_text()?.chars().next()?;
    match event.physical_key {
        _ if typed.is_ascii() => Some(typed.to_ascii_lowercase()),
        PhysicalKey::Code(KeyCode::Period) => Some('.'),
        PhysicalKey::Code(code) => format!("{code:?}").strip_prefix("Key")?.to_lowercase().chars().next(),
        PhysicalKey::Unidentified(_) => None,
    }
}
