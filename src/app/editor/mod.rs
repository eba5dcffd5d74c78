//! The open scene, and all that edits it while it plays.
//!
//! The scene's text, in a [`Document`], is the one truth. Each control, bar and handle makes a `KeyEdit` of that text,
//! which is then read as any file is. An edit that would leave a mistake is refused. Everything else that the user asks
//! for is an [`Action`].

mod action;
mod document;
mod export;
pub mod files;
pub mod inspector;
pub mod theme;
pub mod thumbnails;
pub mod workspace;

pub use action::Action;
pub use document::Document;
pub use document::layers::LayerEdit;

use crate::app::playback::Playback;
use crate::app::scene_file::builtin_name;
use crate::app::setup::Flags;
use crate::render::Pipeline;
use crate::{Renderer, Scene};
use anyhow::Result;
use document::Source;
use files::questions::Question;
use files::scene_list::SceneList;
use files::state::{RecentFiles, Recovery};
use files::{FileChooser, FilePurpose};
use image::RgbaImage;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};
use workspace::{Tab, Workspace};

const MESSAGE_TIME: Duration = Duration::from_secs(6);

/// A line at the foot of the view.
pub struct Message {
    pub text: String,
    pub is_error: bool,
    pub until: Instant,
}

/// What the command line asked for, read before any window is opened.
pub struct Startup {
    pub document: Document,
    pub reference: Option<RgbaImage>,
    pub is_paused: bool,
    pub flags: Flags,
    pub state_folder: Option<PathBuf>,
}

pub struct Editor {
    pub playback: Playback,
    pub document: Document,
    /// The last document that was edited and closed. Its undo history comes back if it is opened again.
    last_edited: Option<Document>,
    pub workspace: Workspace,
    /// The built-in scenes, and then the files that have been opened.
    pub playlist: Vec<PathBuf>,
    /// The list of scenes, while it is open.
    pub scene_list: Option<SceneList>,
    pub thumbnails: thumbnails::Thumbnails,
    /// What is to go to the clipboard, and whether that is to be read.
    pub copied: Option<String>,
    pub wants_paste: bool,
    pub question: Option<Question>,
    pub chooser: Option<(FileChooser, FilePurpose)>,
    pub recent: RecentFiles,
    pub recovery: Recovery,
    pub message: Option<Message>,
    pub shows_overlay: bool,
    pub shows_panel: bool,
    /// Whether the user has chosen to leave, and has been asked about any unsaved changes.
    pub has_quit: bool,
}

impl Editor {
    pub fn new(renderer: Renderer, startup: Startup) -> Result<Self> {
        let Startup { document, reference, is_paused, flags, state_folder } = startup;
        let playback = Playback::new(renderer, document.scene(), reference, flags, is_paused)?;
        let playlist = Scene::builtin_names().map(PathBuf::from).collect();
        // A scene that has been exported is someone's work in hand.
        let shows_panel = document.has_exported();
        let mut editor = Self {
            playback,
            document,
            last_edited: None,
            workspace: Workspace::default(),
            playlist,
            scene_list: None,
            thumbnails: Default::default(),
            copied: None,
            wants_paste: false,
            question: None,
            chooser: None,
            recent: RecentFiles::new(state_folder.as_deref()),
            recovery: Recovery::new(state_folder.as_deref()),
            message: None,
            shows_overlay: true,
            shows_panel,
            has_quit: false,
        };
        editor.remember_file();
        Ok(editor)
    }

    pub fn title(&self) -> String {
        let style = self.playback.offscreen.renderer.style;
        let mark = if self.document.is_modified() { "*" } else { "" };
        let pipeline = if style.pipeline == Pipeline::Fixed { " · fixed" } else { "" };
        let name: String = self.document.name().chars().filter(|letter| !letter.is_control()).take(200).collect();
        let thinned = if style.filter.halvings > 0 {
            format!(" · 1 in {} drawn", 1 << style.filter.halvings)
        } else {
            String::new()
        };
        format!("{name}{mark} · {}{pipeline}{thinned} · gnist", style.mode)
    }

    pub fn show_message(&mut self, text: String) {
        self.message = Some(Message { text, is_error: false, until: Instant::now() + MESSAGE_TIME });
    }

    /// Shows the error, if there is one. No error closes the window.
    pub fn show_error<E: Into<anyhow::Error>>(&mut self, result: Result<(), E>) {
        if let Err(error) = result {
            let text = format!("{:#}", error.into());
            self.message = Some(Message { text, is_error: true, until: Instant::now() + MESSAGE_TIME });
        }
    }

    /// Whether a question or a file dialog waits for an answer.
    pub fn is_asking(&self) -> bool {
        self.question.is_some() || self.chooser.is_some()
    }

    /// Checks the files and the export for changes. Returns whether there is anything new to show.
    pub fn poll(&mut self) -> bool {
        let error = self.document.error.clone();
        let was_contested = self.document.is_contested;
        let was_exporting = self.workspace.export.is_running();
        if !self.is_asking() {
            self.document.poll();
        }
        let kept = self.recovery.follow(&self.document);
        self.show_error(kept);
        if let Some(news) = self.workspace.export.poll_job() {
            self.show_message(news);
            self.question.take_if(|question| matches!(question, Question::Exporting));
        }
        if self.document.is_contested && !was_contested {
            self.question = Some(Question::Conflict(None));
            return true;
        }
        self.sync_playback()
            || self.chooser.is_some()
            || was_exporting
            || self.shows_panel && self.workspace.is_animated()
            || error != self.document.error
            || self.message.take_if(|it| it.until < Instant::now()).is_some()
    }

    /// Plays the document's latest valid scene. Returns whether there was a new one.
    pub fn sync_playback(&mut self) -> bool {
        let Some(scene) = self.document.take_changed_scene() else { return false };
        let result = self.playback.update(scene);
        self.show_error(result);
        true
    }

    /// A new layer is added once, and any other edit is for all that are selected.
    pub fn edit_layers(&mut self, edit: &LayerEdit) -> Result<()> {
        let inspector = &mut self.workspace.inspector;
        let is_added = matches!(edit, LayerEdit::Add(_) | LayerEdit::AddChild(_));
        let layers = if is_added { vec![inspector.layer] } else { inspector.selected() };
        inspector.select(&self.document.edit_layers(&layers, edit)?);
        if is_added {
            self.workspace.tab = Tab::Layer;
            // A burst that begins at 0 would not be seen until the next run.
            if !self.playback.is_paused {
                self.playback.seek(0.0);
            }
        }
        Ok(())
    }

    fn place_in_playlist(&self) -> Option<usize> {
        let is_shown = |origin: &PathBuf| match builtin_name(origin) {
            Some(_) => self.document.source == Source::Builtin && *origin == self.document.origin,
            None => self.document.is_file(origin),
        };
        self.playlist.iter().position(is_shown)
    }

    /// Puts the document's file, if it has one, on the playlist and among the recent ones.
    pub fn remember_file(&mut self) {
        if self.document.source.is_file() {
            self.playlist.extend(self.place_in_playlist().is_none().then(|| self.document.origin.clone()));
            self.recent.note(&self.document.origin);
        }
    }

    /// A file that cannot be opened leaves the list, so that it does not block the way.
    fn open_neighbour(&mut self, direction: Direction) -> Result<()> {
        let count = self.playlist.len();
        let next = match direction {
            Direction::Next => self.place_in_playlist().map_or(0, |place| place + 1),
            Direction::Previous => self.place_in_playlist().unwrap_or(0) + count - 1,
        } % count;
        self.open(&self.playlist[next].clone()).inspect_err(|_| drop(self.playlist.remove(next)))
    }

    fn open(&mut self, origin: &Path) -> Result<()> {
        self.show_document(Document::open(origin)?)
    }

    pub fn show_document(&mut self, mut document: Document) -> Result<()> {
        self.playback.begin(document.scene().clone(), self.playback.flags.sim)?;
        self.playback.camera = document.scene().camera.clone();
        self.playback.loop_range = None;
        self.last_edited.iter_mut().for_each(|earlier| document.resume_history(earlier));
        let left = std::mem::replace(&mut self.document, document);
        if left.can_undo() {
            self.last_edited = Some(left);
        }
        self.message = None;
        self.workspace.forget_scene();
        self.remember_file();
        Ok(())
    }
}

enum Direction {
    Next,
    Previous,
}

#[cfg(test)]
pub mod tests {
    use super::*;
    use crate::app::cli::Cli;
    use crate::app::context::Headless;
    use clap::Parser;

    /// A paused one, which remembers nothing between runs.
    pub fn paused_editor(context: &Headless, origin: &Path) -> Editor {
        let document = Document::open(origin).unwrap();
        let flags = Cli::parse_from(["gnist"]).flags;
        let startup = Startup { document, reference: None, is_paused: true, flags, state_folder: None };
        Editor::new(context.renderer().unwrap(), startup).unwrap()
    }

    #[test]
    fn a_paused_window_opens_at_the_preview_and_space_leads_on_from_a_new_scene() {
        let context = Headless::new().unwrap();
        let mut editor = paused_editor(&context, Path::new("explosion"));
        assert_eq!(editor.playback.time(), editor.document.scene().preview);
        editor.request(Action::New(None));
        assert_eq!(editor.title(), "untitled · sprite · gnist");
        editor.request(Action::NextScene);
        assert_eq!(editor.document.origin, editor.playlist[0]);
    }

    #[test]
    fn a_saved_scene_that_is_left_by_mistake_keeps_its_history_unless_its_file_changes() {
        let folder = tempfile::tempdir().unwrap();
        let context = Headless::new().unwrap();
        let file = folder.path().join("s.toml");
        std::fs::write(&file, "format = 2").unwrap();
        let mut editor = paused_editor(&context, &file);
        editor.document.replace_text("format = 2\nseed = 2".into());
        [Action::Save, Action::NextScene, Action::PreviousScene, Action::Undo]
            .into_iter()
            .for_each(|action| editor.request(action));
        assert_eq!(editor.document.text(), "format = 2");

        [Action::Redo, Action::NextScene].into_iter().for_each(|action| editor.request(action));
        std::fs::write(&file, "format = 2 # theirs").unwrap();
        editor.request(Action::PreviousScene);
        assert!(editor.document.is_file(&file) && !editor.document.can_undo());
    }
}
