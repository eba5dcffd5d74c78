//! The scenes, by their pictures: the tutorials', the game effects and the user's own.

use crate::app::editor::theme::{ACCENT, FAINT, TEXT};
use crate::app::editor::thumbnails::{CARD, Subject, Thumbnails};
use crate::scene::builtin::{self, Builtin};
use crate::{Result, Scene};
use egui::{Key, Label, Modal, RichText, ScrollArea, Ui, vec2};
use std::path::{Path, PathBuf};

const OWN: &str = "Your own";
/// Between two cards.
const GAP: f32 = 8.0;

struct SceneEntry {
    origin: PathBuf,
    heading: &'static str,
    title: String,
    description: String,
}

pub struct SceneList {
    /// Group by group.
    entries: Vec<SceneEntry>,
    highlighted: usize,
    has_been_shown: bool,
}

pub enum SceneChoice {
    Scene(PathBuf),
    Cancel,
}

impl SceneList {
    /// The user's `files` go last. The highlight starts on the `current` scene.
    pub fn new(files: impl Iterator<Item = PathBuf>, current: &Path) -> Result<Self> {
        let mut builtins: Vec<&Builtin> = builtin::ALL.iter().collect();
        builtins.sort_by_key(|builtin| builtin.group());
        let mut entries = Vec::new();
        for builtin in builtins {
            let Scene { title, description, .. } = Scene::builtin(builtin.name)?;
            entries.push(SceneEntry {
                origin: builtin.name.into(),
                heading: Builtin::GROUPS[builtin.group()].0,
                title,
                description,
            });
        }
        entries.extend(files.map(|origin| {
            let title = origin.file_name().unwrap_or_default().to_string_lossy().into();
            SceneEntry { heading: OWN, title, description: origin.display().to_string(), origin }
        }));
        let highlighted = entries.iter().position(|entry| entry.origin == current).unwrap_or(0);
        Ok(Self { entries, highlighted, has_been_shown: false })
    }

    pub fn show(&mut self, ui: &Ui, thumbnails: &mut Thumbnails) -> Option<SceneChoice> {
        let room = ui.ctx().content_rect().size() - vec2(50.0, 130.0);
        let columns = (((room.x - GAP) / (CARD.x + GAP)) as usize).clamp(1, 9);
        let has_moved = self.follow_arrows(ui, columns) | !std::mem::replace(&mut self.has_been_shown, true);
        let modal = Modal::new(egui::Id::unique("scenes")).show(ui.ctx(), |ui| {
            let width = columns as f32 * (CARD.x + GAP) + GAP;
            ui.set_width(width);
            let list = ScrollArea::vertical().min_scrolled_height(room.y).max_height(room.y);
            let is_clicked = list.show(ui, |ui| self.show_cards(ui, columns, has_moved, thumbnails)).inner;
            ui.separator();
            ui.allocate_ui(vec2(width, 36.0), |ui| {
                ui.set_min_height(36.0);
                ui.add(Label::new(RichText::new(&self.entries[self.highlighted].description).color(TEXT)).wrap());
            });
            ui.colored_label(FAINT, "Click a scene, or use the arrow keys and Enter. Esc closes the list.");
            is_clicked || ui.input(|input| input.key_pressed(Key::Enter))
        });
        if modal.inner {
            Some(SceneChoice::Scene(self.entries[self.highlighted].origin.clone()))
        } else {
            modal.should_close().then_some(SceneChoice::Cancel)
        }
    }

    /// The indices of the entries in each row. A group begins a row.
    fn rows(&self, columns: usize) -> Vec<Vec<usize>> {
        let all: Vec<usize> = (0..self.entries.len()).collect();
        let groups = all.chunk_by(|&first, &next| self.entries[first].heading == self.entries[next].heading);
        groups.flat_map(|group| group.chunks(columns)).map(Vec::from).collect()
    }

    /// Returns whether one was pressed.
    fn follow_arrows(&mut self, ui: &Ui, columns: usize) -> bool {
        let keys = [Key::ArrowLeft, Key::ArrowRight, Key::ArrowUp, Key::ArrowDown];
        let [left, right, up, down] = keys.map(|key| ui.input(|input| input.num_presses(key)));
        let stepped = (self.highlighted + right).saturating_sub(left).min(self.entries.len() - 1);
        let rows = self.rows(columns);
        let own = rows.iter().position(|row| row.contains(&stepped)).unwrap_or(0);
        let row = &rows[(own + down).saturating_sub(up).min(rows.len() - 1)];
        self.highlighted = row[(stepped - rows[own][0]).min(row.len() - 1)];
        left + right + up + down > 0
    }

    /// Returns whether the highlighted scene was clicked.
    fn show_cards(&mut self, ui: &mut Ui, columns: usize, scrolls: bool, thumbnails: &mut Thumbnails) -> bool {
        let is_pointing = ui.input(|input| input.pointer.delta() != egui::Vec2::ZERO);
        let (mut is_clicked, mut heading) = (false, "");
        for row in self.rows(columns) {
            if std::mem::replace(&mut heading, self.entries[row[0]].heading) != heading {
                ui.label(RichText::new(heading).size(15.0).color(ACCENT));
            }
            ui.horizontal(|ui| {
                ui.spacing_mut().item_spacing.x = GAP;
                ui.add_space(2.0);
                for index in row {
                    let SceneEntry { origin, title, .. } = &self.entries[index];
                    let card = thumbnails.card(ui, Subject::Scene(origin.clone()), title, index == self.highlighted);
                    if index == self.highlighted && scrolls {
                        card.scroll_to_me(None);
                    }
                    if !is_clicked && (card.clicked() || card.hovered() && is_pointing) {
                        (self.highlighted, is_clicked) = (index, card.clicked());
                    }
                }
            });
        }
        is_clicked
    }
}
