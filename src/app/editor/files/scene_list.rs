//! The list of scenes, grouped by tutorial, to pick from with the mouse or the arrow keys.

use crate::app::editor::theme::{ACCENT, FAINT, TEXT};
use crate::scene::builtin::{self, Builtin};
use crate::{Result, Scene};
use egui::{Button, Key, Label, Modal, RichText, ScrollArea, Ui, vec2};
use std::path::{Path, PathBuf};

const COLUMN_WIDTH: f32 = 170.0;

struct SceneEntry {
    origin: PathBuf,
    title: String,
    description: String,
}

pub struct SceneList {
    /// One for each of the groups. None is empty.
    columns: [Vec<SceneEntry>; Builtin::GROUPS.len()],
    /// Where the highlight is.
    column: usize,
    row: usize,
}

pub enum SceneChoice {
    Scene(PathBuf),
    Cancel,
}

impl SceneList {
    /// Files on the `playlist` go last. The highlight starts on the `current` scene.
    pub fn new(playlist: &[PathBuf], current: &Path) -> Result<Self> {
        let mut scene_list = Self { columns: Default::default(), column: 0, row: 0 };
        for origin in playlist {
            let builtin = builtin::ALL.iter().find(|builtin| Path::new(builtin.name) == origin);
            let entry = match builtin.map(|builtin| Scene::builtin(builtin.name)).transpose()? {
                Some(Scene { title, description, .. }) => SceneEntry { origin: origin.clone(), title, description },
                None => SceneEntry {
                    origin: origin.clone(),
                    title: origin.file_name().unwrap_or_default().to_string_lossy().into(),
                    description: origin.display().to_string(),
                },
            };
            let column = builtin.map_or(Builtin::GROUPS.len() - 1, Builtin::group);
            if origin == current {
                scene_list.column = column;
                scene_list.row = scene_list.columns[column].len();
            }
            scene_list.columns[column].push(entry);
        }
        Ok(scene_list)
    }

    pub fn show(&mut self, ui: &Ui) -> Option<SceneChoice> {
        let room = ui.ctx().content_rect().size() - vec2(40.0, 40.0);
        let has_moved = self.follow_arrows(ui);
        let modal = Modal::new(egui::Id::unique("scenes")).show(ui.ctx(), |ui| {
            let width = (Builtin::GROUPS.len() as f32 * COLUMN_WIDTH).min(room.x).max(100.0);
            ui.set_width(width);
            let list = ScrollArea::vertical().min_scrolled_height(room.y - 90.0).max_height(room.y - 90.0);
            let is_clicked = list.show(ui, |ui| self.show_columns(ui, has_moved)).inner;
            ui.separator();
            ui.allocate_ui(vec2(width, 36.0), |ui| {
                ui.set_min_height(36.0);
                ui.add(Label::new(RichText::new(&self.highlighted().description).color(TEXT)).wrap());
            });
            ui.colored_label(FAINT, "Click a scene, or use the arrow keys and Enter. Esc closes the list.");
            is_clicked || ui.input(|input| input.key_pressed(Key::Enter))
        });
        if modal.inner {
            Some(SceneChoice::Scene(self.highlighted().origin.clone()))
        } else {
            modal.should_close().then_some(SceneChoice::Cancel)
        }
    }

    fn highlighted(&self) -> &SceneEntry {
        &self.columns[self.column][self.row]
    }

    /// Returns whether one was pressed.
    fn follow_arrows(&mut self, ui: &Ui) -> bool {
        let keys = [Key::ArrowLeft, Key::ArrowRight, Key::ArrowUp, Key::ArrowDown];
        let [left, right, up, down] = keys.map(|key| ui.input(|input| input.num_presses(key)));
        self.column = (self.column + right).saturating_sub(left).min(self.columns.len() - 1);
        self.row = (self.row + down).saturating_sub(up).min(self.columns[self.column].len() - 1);
        left + right + up + down > 0
    }

    /// Returns whether the highlighted scene was clicked.
    fn show_columns(&mut self, ui: &mut Ui, scrolls_to_highlight: bool) -> bool {
        let is_pointing = ui.input(|input| input.pointer.delta() != egui::Vec2::ZERO);
        let mut is_clicked = false;
        ui.columns(Builtin::GROUPS.len(), |uis| {
            for (column, (ui, entries)) in uis.iter_mut().zip(&self.columns).enumerate() {
                ui.label(RichText::new(Builtin::GROUPS[column].0).size(15.0).color(ACCENT));
                for (row, entry) in entries.iter().enumerate() {
                    let is_highlighted = (column, row) == (self.column, self.row);
                    let button =
                        ui.add(Button::selectable(is_highlighted, RichText::new(&entry.title).color(TEXT)).truncate());
                    if is_highlighted && scrolls_to_highlight {
                        button.scroll_to_me(None);
                    }
                    if !is_clicked && (button.clicked() || button.hovered() && is_pointing) {
                        self.column = column;
                        self.row = row;
                        is_clicked = button.clicked();
                    }
                }
            }
        });
        is_clicked
    }
}
