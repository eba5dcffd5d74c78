//! What the user can ask of the window, and the keys that ask for it.

use crate::app::editor::LayerEdit;
use std::path::PathBuf;
use winit::event::KeyEvent;
use winit::keyboard::{Key, KeyCode, ModifiersState, NamedKey, PhysicalKey};

#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    NextScene,
    PreviousScene,
    ToggleSceneList,
    /// A built-in scene's name, or a file.
    Open(PathBuf),
    /// Blank, or a copy of this built-in scene.
    New(Option<&'static str>),
    ChooseScene,
    Recover,
    Dropped(PathBuf),
    Quit,
    ToggleMode,
    ToggleSplat,
    TogglePipeline,
    ToggleOutlines,
    ToggleSimulation,
    ToggleCompare,
    ToggleDifference,
    NextComparison,
    TogglePause,
    StepFrame,
    Restart,
    /// Pauses there.
    Seek(f64),
    ResetView,
    PrintView,
    Screenshot,
    ToggleOverlay,
    TogglePanel,
    Find,
    Undo,
    Redo,
    Save,
    SaveAs,
    ShowExport,
    /// Asks for the file, and then exports.
    ExportAs,
    Export,
    /// Of the selected layer.
    EditLayer(LayerEdit),
    BeginRename,
    UseViewAsCamera,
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

impl Action {
    /// While the user `is_typing`, only those for files, the search and quitting are keys of ours.
    pub fn of_key(event: &KeyEvent, modifiers: ModifiersState, is_typing: bool) -> Option<Self> {
        let shift = modifiers.shift_key();
        let command = modifiers.control_key() || modifiers.super_key();
        let action = match (letter(event), &event.logical_key) {
            (Some('s'), _) if command && shift => Self::SaveAs,
            (Some('s'), _) if command => Self::Save,
            (Some('q' | 'w'), _) if command && !modifiers.alt_key() => Self::Quit,
            (Some('n'), _) if command && !modifiers.alt_key() => Self::New(None),
            (Some('o'), _) if command && !modifiers.alt_key() => Self::ChooseScene,
            (Some('e'), _) if command && !modifiers.alt_key() => Self::ShowExport,
            (Some('f'), _) if command && !modifiers.alt_key() => Self::Find,
            _ if is_typing || modifiers.alt_key() => return None,
            (Some('z'), _) if command && shift => Self::Redo,
            (Some('z'), _) if command => Self::Undo,
            (Some('y'), _) if command => Self::Redo,
            (Some('d'), _) if command => Self::EditLayer(LayerEdit::Duplicate),
            _ if command => return None,
            (_, Key::Named(NamedKey::Space)) if shift => Self::PreviousScene,
            (_, Key::Named(NamedKey::Space)) => Self::NextScene,
            (_, Key::Named(NamedKey::Escape)) => Self::Quit,
            (_, Key::Named(NamedKey::Tab)) => Self::TogglePanel,
            (_, Key::Named(NamedKey::Home)) => Self::ResetView,
            (_, Key::Named(NamedKey::F2)) => Self::BeginRename,
            (_, Key::Named(NamedKey::Delete)) => Self::EditLayer(LayerEdit::Remove),
            (Some('l'), _) => Self::ToggleSceneList,
            (Some('m'), _) if shift => Self::ToggleSplat,
            (Some('m'), _) => Self::ToggleMode,
            (Some('f'), _) => Self::TogglePipeline,
            (Some('g'), _) => Self::ToggleSimulation,
            (Some('o'), _) => Self::ToggleOutlines,
            (Some('c'), _) => Self::ToggleCompare,
            (Some('d'), _) => Self::ToggleDifference,
            (Some('x'), _) => Self::NextComparison,
            (Some('p'), _) => Self::TogglePause,
            (Some('.'), _) => Self::StepFrame,
            (Some('r'), _) => Self::Restart,
            (Some('v'), _) => Self::PrintView,
            (Some('s'), _) => Self::Screenshot,
            (Some('h'), _) => Self::ToggleOverlay,
            _ => return None,
        };
        Some(action)
    }

    /// Whether it puts the document away.
    pub fn leaves(&self) -> bool {
        matches!(
            self,
            Self::NextScene | Self::PreviousScene | Self::Open(_) | Self::New(_) | Self::Recover | Self::Quit
        )
    }

    /// Whether holding its key down does it again and again.
    pub fn repeats(&self) -> bool {
        matches!(self, Self::StepFrame | Self::Undo | Self::Redo)
    }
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
