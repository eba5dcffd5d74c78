//! Asks the user for a file: with the desktop's dialog, or with gnist's own where the desktop has none.

use crate::app::editor::inspector::widgets;
use crate::app::editor::theme::{ACCENT, ERROR, TEXT};
use crate::app::export::has_extension;
use egui::{Button, Id, Key, Label, Modal, RichText, ScrollArea, TextEdit, Ui, vec2};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, TryRecvError, channel};
use std::time::{Duration, Instant};

/// A session bus with no portal answers as if the user had cancelled, but before a dialog could have been seen.
const QUICKEST_DIALOG: Duration = Duration::from_millis(200);

#[derive(Clone)]
pub struct FileQuery {
    pub title: &'static str,
    /// The first is given to a new file's name that has none of them.
    pub extensions: Vec<&'static str>,
    pub folder: PathBuf,
    /// The suggestion, if the file is to be written.
    pub new_name: Option<String>,
}

pub enum FileChoice {
    File {
        path: PathBuf,
        /// Whether the dialog has asked before a file of that name is replaced.
        is_confirmed: bool,
    },
    Cancel,
}

enum Dialog {
    /// Its answer comes with the time that it took.
    Desktop(Receiver<(Option<PathBuf>, Duration)>),
    Own(FileBrowser),
}

pub struct FileChooser {
    query: FileQuery,
    dialog: Dialog,
}

/// On Linux and the BSDs, the desktop's dialog is a portal on the session bus, or else the program `zenity`.
fn desktop_may_have_dialogs() -> bool {
    let variable = std::env::var_os;
    variable("GNIST_OWN_DIALOGS").is_none() && (desktop_has_dialogs() || variable("DBUS_SESSION_BUS_ADDRESS").is_some())
}

fn desktop_has_dialogs() -> bool {
    let folders = std::env::var_os("PATH").unwrap_or_default();
    cfg!(any(windows, target_os = "macos")) || std::env::split_paths(&folders).any(|bin| bin.join("zenity").is_file())
}

fn ask_desktop(query: &FileQuery) -> Option<PathBuf> {
    let dialog = rfd::FileDialog::new().set_title(query.title).set_directory(&query.folder);
    let dialog = dialog.add_filter(query.extensions.join(", "), &query.extensions);
    match &query.new_name {
        Some(name) => dialog.set_file_name(name).save_file(),
        // On macOS the filters are merged into one, where `*` matches nothing.
        None if cfg!(target_os = "macos") => dialog.pick_file(),
        None => dialog.add_filter("All files", &["*"]).pick_file(),
    }
}

impl FileChooser {
    pub fn open(query: FileQuery) -> Self {
        let dialog = if desktop_may_have_dialogs() {
            let (sender, answer) = channel();
            let query = query.clone();
            // The window goes on drawing meanwhile.
            let start = Instant::now();
            std::thread::spawn(move || sender.send((ask_desktop(&query), start.elapsed())));
            Dialog::Desktop(answer)
        } else {
            Dialog::Own(FileBrowser::new(&query))
        };
        Self { query, dialog }
    }

    pub fn show(&mut self, ui: &Ui) -> Option<FileChoice> {
        let choice = match &mut self.dialog {
            Dialog::Own(browser) => browser.show(ui, &self.query)?,
            Dialog::Desktop(answer) => match answer.try_recv() {
                Ok((Some(path), _)) => FileChoice::File { path, is_confirmed: true },
                Ok((None, time)) if time > QUICKEST_DIALOG || desktop_has_dialogs() => FileChoice::Cancel,
                Err(TryRecvError::Empty) if !wants_own_dialog(ui) => return None,
                _ => {
                    self.dialog = Dialog::Own(FileBrowser::new(&self.query));
                    return None;
                }
            },
        };
        Some(match choice {
            FileChoice::File { mut path, .. }
                if self.query.new_name.is_some() && !has_extension(&path, &self.query.extensions) =>
            {
                path.add_extension(self.query.extensions[0]);
                FileChoice::File { path, is_confirmed: false }
            }
            choice => choice,
        })
    }
}

/// Shown while the desktop's dialog is open, in case that never appears.
fn wants_own_dialog(ui: &Ui) -> bool {
    let modal = Modal::new(Id::unique("desktop dialog")).show(ui.ctx(), |ui| {
        ui.label("Choose the file in the desktop's dialog.");
        ui.button("Use gnist's own dialog instead").clicked()
    });
    modal.inner
}

struct FolderEntry {
    is_file: bool,
    path: PathBuf,
    name: String,
}

/// The dialog inside the window.
struct FileBrowser {
    folder: PathBuf,
    /// Folders first, and then by name.
    entries: Vec<FolderEntry>,
    /// A name in the folder, or any path.
    typed: String,
    selects_typed: bool,
    shows_all: bool,
    problem: Option<String>,
}

impl FileBrowser {
    pub fn new(query: &FileQuery) -> Self {
        let mut browser = Self {
            folder: query.folder.clone(),
            entries: Vec::new(),
            typed: query.new_name.clone().unwrap_or_default(),
            selects_typed: true,
            shows_all: false,
            problem: None,
        };
        browser.enter(&query.folder);
        browser
    }

    fn enter(&mut self, folder: &Path) {
        let entry = |entry: std::fs::DirEntry| FolderEntry {
            is_file: !entry.path().is_dir(),
            name: entry.file_name().to_string_lossy().into(),
            path: entry.path(),
        };
        let folder = dunce::canonicalize(folder).unwrap_or_else(|_| folder.into());
        match std::fs::read_dir(&folder) {
            Ok(entries) => {
                self.entries = entries.flatten().map(entry).collect();
                self.entries.sort_by_cached_key(|entry| (entry.is_file, entry.name.to_lowercase()));
                self.folder = folder;
                self.problem = None;
            }
            Err(error) => self.problem = Some(format!("Cannot look into {}: {error}", folder.display())),
        }
    }

    fn typed_path(&self) -> PathBuf {
        // A name that is not Unicode cannot be typed, so it is looked up.
        if let Some(entry) = self.entries.iter().find(|entry| entry.name == self.typed) {
            return entry.path.clone();
        }
        let typed = Path::new(self.typed.trim());
        let at_home = typed.strip_prefix("~").ok().zip(dirs::home_dir());
        at_home.map_or_else(|| self.folder.join(typed), |(rest, home)| home.join(rest))
    }

    /// A folder is entered, and a file is the answer.
    fn accept(&mut self, query: &FileQuery) -> Option<FileChoice> {
        let path = self.typed_path();
        let needed = if query.new_name.is_some() { path.parent()? } else { &path };
        if path.is_dir() {
            self.enter(&path);
            self.typed = query.new_name.clone().unwrap_or_default();
            self.selects_typed = true;
        } else if needed.exists() {
            return Some(FileChoice::File { path, is_confirmed: false });
        } else {
            self.problem = Some(format!("There is no {}.", needed.display()));
        }
        None
    }

    fn make_folder(&mut self, query: &FileQuery) {
        let path = self.typed_path();
        if path.is_dir() || has_extension(&path, &query.extensions) {
            self.problem = Some("Type the new folder's name first.".into());
        } else if let Err(error) = std::fs::create_dir_all(&path) {
            self.problem = Some(format!("Cannot make {}: {error}", path.display()));
        } else {
            self.accept(query);
        }
    }

    pub fn show(&mut self, ui: &Ui, query: &FileQuery) -> Option<FileChoice> {
        let room = ui.ctx().content_rect().size();
        let modal = Modal::new(Id::unique("files")).show(ui.ctx(), |ui| {
            ui.set_width((room.x - 40.0).clamp(100.0, 560.0));
            ui.label(RichText::new(query.title).size(16.0).color(TEXT));
            ui.horizontal(|ui| self.folder_row(ui));
            ui.separator();
            let is_picked = self.list(ui, query, (room.y - 200.0).clamp(40.0, 300.0));
            ui.separator();
            let field =
                TextEdit::singleline(&mut self.typed).hint_text("A name, or a path").desired_width(f32::INFINITY);
            let field = ui.add(field).accessible_name("file name");
            if !field.has_focus() {
                field.request_focus();
            }
            if std::mem::take(&mut self.selects_typed) {
                widgets::select_all(&field);
            }
            self.problem.iter().for_each(|problem| _ = ui.colored_label(ERROR, problem));
            ui.horizontal(|ui| self.buttons(ui, query, is_picked)).inner
        });
        modal.inner
    }

    fn folder_row(&mut self, ui: &mut Ui) {
        let up = self.folder.parent().map(Path::to_owned);
        for (label, folder) in [("Up", up), ("Home", dirs::home_dir()), ("Documents", dirs::document_dir())] {
            if let Some(folder) = folder
                && ui.button(label).accessible_name(format!("folder {label}")).clicked()
            {
                self.enter(&folder);
            }
        }
        ui.add(Label::new(self.folder.to_string_lossy()).truncate());
    }

    /// Returns whether a file was double-clicked.
    fn list(&mut self, ui: &mut Ui, query: &FileQuery, height: f32) -> bool {
        let is_shown = |entry: &&FolderEntry| {
            self.shows_all
                || !entry.name.starts_with('.') && (!entry.is_file || has_extension(&entry.path, &query.extensions))
        };
        let shown: Vec<&FolderEntry> = self.entries.iter().filter(is_shown).collect();
        let mut clicked = None;
        let mut is_double = false;
        let scroll = ScrollArea::vertical().id_salt(&self.folder).auto_shrink(false);
        let row_height = ui.spacing().interact_size.y;
        scroll.min_scrolled_height(height).max_height(height).show_rows(ui, row_height, shown.len(), |ui, rows| {
            for &entry in &shown[rows] {
                let (mark, color) = if entry.is_file { ("", TEXT) } else { ("/", ACCENT) };
                let name = format!("{}{mark}", entry.name);
                let text = RichText::new(&name).color(color);
                let row = Button::selectable(entry.name == self.typed, text).right_text("").truncate();
                let row = ui.add(row.min_size(vec2(ui.available_width(), row_height))).accessible_name(name);
                // The second click on a folder falls on whatever lies in it, and is not meant for that.
                if row.clicked() && (!row.double_clicked() || entry.name == self.typed) {
                    clicked = Some(entry);
                    is_double = row.double_clicked();
                }
            }
        });
        match clicked {
            Some(entry) if entry.is_file => self.typed.clone_from(&entry.name),
            Some(entry) => self.enter(&entry.path.clone()),
            None => {}
        }
        is_double
    }

    fn buttons(&mut self, ui: &mut Ui, query: &FileQuery, is_picked: bool) -> Option<FileChoice> {
        let [enter, escape] = [Key::Enter, Key::Escape].map(|key| ui.input(|input| input.key_pressed(key)));
        let is_accepted = ui.button(if query.new_name.is_some() { "Save (Enter)" } else { "Open (Enter)" }).clicked();
        let is_cancelled = ui.button("Cancel (Escape)").clicked() || escape;
        if query.new_name.is_some() && ui.button("New folder").on_hover_text("With the name typed above").clicked() {
            self.make_folder(query);
        }
        ui.checkbox(&mut self.shows_all, "Show all files");
        if is_accepted || enter || is_picked { self.accept(query) } else { is_cancelled.then_some(FileChoice::Cancel) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_typed_folder_is_entered_and_a_missing_file_is_named() {
        let folder = tempfile::tempdir().unwrap();
        let art = dunce::canonicalize(folder.path()).unwrap().join("art");
        std::fs::create_dir(&art).unwrap();
        std::fs::write(art.join("a.png"), "").unwrap();
        let query = FileQuery { title: "", extensions: vec!["png"], folder: folder.path().into(), new_name: None };
        let mut browser = FileBrowser::new(&query);
        let mut enter = |typed: &str| {
            browser.typed = typed.into();
            let path = if let Some(FileChoice::File { path, .. }) = browser.accept(&query) { Some(path) } else { None };
            (path, browser.problem.take())
        };
        assert_eq!(enter("art"), (None, None));
        assert_eq!(enter("b.png"), (None, Some(format!("There is no {}.", art.join("b.png").display()))));
        assert_eq!(enter("a.png"), (Some(art.join("a.png")), None));
    }
}
