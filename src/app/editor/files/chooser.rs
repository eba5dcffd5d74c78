//! Asks the user for a file: with the desktop's dialog, or with gnist's own where the desktop has none.

use super::browser::FileBrowser;
use egui::{Id, Modal, Ui};
use std::path::PathBuf;
use std::sync::mpsc::{Receiver, TryRecvError, channel};
use std::time::{Duration, Instant};

/// A desktop that has no dialog answers as if the user had cancelled, but sooner than a user can.
const QUICKEST_CANCEL: Duration = Duration::from_millis(700);

#[derive(Clone)]
pub struct FileQuery {
    pub title: &'static str,
    /// The first is given to a new file's name that has none of them.
    pub extensions: Vec<&'static str>,
    pub folder: PathBuf,
    /// The suggestion, if the file is to be written.
    pub new_name: Option<String>,
}

impl FileQuery {
    pub fn accepts(&self, file: &std::path::Path) -> bool {
        file.extension().is_some_and(|own| self.extensions.iter().any(|known| own.eq_ignore_ascii_case(known)))
    }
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
    Desktop { answer: Receiver<Option<PathBuf>>, since: Instant },
    Own(FileBrowser),
}

pub struct FileChooser {
    query: FileQuery,
    dialog: Dialog,
}

/// On Linux and the BSDs, it is a portal on the session bus, or else the program `zenity`.
fn desktop_may_have_dialogs() -> bool {
    let variable = std::env::var_os;
    let has_bus = variable("DBUS_SESSION_BUS_ADDRESS").is_some();
    let has_zenity =
        || variable("PATH").is_some_and(|path| std::env::split_paths(&path).any(|bin| bin.join("zenity").is_file()));
    variable("GNIST_OWN_DIALOGS").is_none() && (cfg!(any(windows, target_os = "macos")) || has_bus || has_zenity())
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
            std::thread::spawn(move || sender.send(ask_desktop(&query)));
            Dialog::Desktop { answer, since: Instant::now() }
        } else {
            Dialog::Own(FileBrowser::new(&query))
        };
        Self { query, dialog }
    }

    pub fn show(&mut self, ui: &Ui) -> Option<FileChoice> {
        let choice = match &mut self.dialog {
            Dialog::Own(browser) => browser.show(ui, &self.query)?,
            Dialog::Desktop { answer, since } => match answer.try_recv() {
                Ok(Some(path)) => FileChoice::File { path, is_confirmed: true },
                Ok(None) if since.elapsed() > QUICKEST_CANCEL => FileChoice::Cancel,
                Err(TryRecvError::Empty) if !wants_own_dialog(ui) => return None,
                _ => {
                    self.dialog = Dialog::Own(FileBrowser::new(&self.query));
                    return None;
                }
            },
        };
        Some(match choice {
            FileChoice::File { mut path, .. } if self.query.new_name.is_some() && !self.query.accepts(&path) => {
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
