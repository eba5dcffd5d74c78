//! What the user can ask of the window, by a key or a control, and what each request does.

use crate::app::editor::document::Document;
use crate::app::editor::document::layers::LayerEdit;
use crate::app::editor::document::saving::resolved;
use crate::app::editor::export::command::{camera_arguments, shell_line};
use crate::app::editor::files::questions::Question;
use crate::app::editor::files::scene_list::SceneList;
use crate::app::editor::files::{FilePurpose, PendingSave};
use crate::app::editor::workspace::{self, Tab};
use crate::app::editor::{Direction, Editor};
use crate::app::scene_file::builtin_name;
use crate::app::setup::Simulation;
use crate::render::{Mode, Pipeline};
use anyhow::Result;
use std::collections::BTreeSet;
use std::io::Write;
use std::path::PathBuf;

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
    /// Goes so many frames on, or back, and pauses.
    StepFrames(i32),
    Restart,
    /// Goes to this time, and pauses.
    Seek(f64),
    ResetView,
    FrameSelection,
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
    /// Changes the selected layers.
    EditLayer(LayerEdit),
    /// Removes the selected key of a curve, or else the selected layers.
    Delete,
    /// Takes back a drag, or else lets go of what is selected.
    Cancel,
    Copy,
    /// Asks the window for the clipboard.
    AskToPaste,
    Paste(String),
    BeginRename,
    UseViewAsCamera,
}

impl Action {
    /// Whether the action closes the open document.
    pub fn closes_document(&self) -> bool {
        matches!(
            self,
            Self::NextScene | Self::PreviousScene | Self::Open(_) | Self::New(_) | Self::Recover | Self::Quit
        )
    }

    /// Whether holding its key down does it again and again.
    pub fn repeats(&self) -> bool {
        matches!(self, Self::StepFrames(_) | Self::Undo | Self::Redo)
    }
}

impl Editor {
    /// Carries `action` out, but asks first if it would lose unsaved changes or an export.
    pub fn request(&mut self, action: Action) {
        self.scene_list.take_if(|_| action != Action::ToggleSceneList);
        if action == Action::Quit && self.workspace.export.is_running() {
            self.ask(Question::Exporting);
        } else {
            self.ask_if_unsaved(action);
        }
    }

    pub fn ask_if_unsaved(&mut self, action: Action) {
        if action.closes_document() && self.document.is_modified() {
            self.ask(Question::Unsaved(action));
        } else {
            self.perform(action);
        }
    }

    /// The question replaces any file dialog that is open.
    fn ask(&mut self, question: Question) {
        self.chooser = None;
        self.question = Some(question);
    }

    pub fn perform(&mut self, action: Action) {
        let result = self.try_perform(action);
        self.show_error(result);
    }

    fn try_perform(&mut self, action: Action) -> Result<()> {
        let playback = &mut self.playback;
        match action {
            Action::NextScene => self.open_neighbour(Direction::Next)?,
            Action::PreviousScene => self.open_neighbour(Direction::Previous)?,
            Action::ToggleSceneList if self.scene_list.is_some() => self.scene_list = None,
            Action::ToggleSceneList => {
                let opened =
                    self.playlist.iter().filter(|origin| builtin_name(origin).is_none()).map(|it| resolved(it));
                let files: BTreeSet<PathBuf> = opened.chain(self.recent.files()).collect();
                let origin = &self.document.origin;
                let current = if self.document.source.is_file() { resolved(origin) } else { origin.clone() };
                self.thumbnails.forget_files();
                self.scene_list = Some(SceneList::new(files.into_iter(), &current)?);
            }
            Action::Open(origin) => self.open(&origin)?,
            Action::New(builtin) => {
                self.show_document(Document::new(builtin)?)?;
                self.shows_panel = true;
                self.workspace.tab = Tab::Layer;
            }
            Action::ChooseScene => self.choose_file(FilePurpose::Open),
            Action::Recover => self.recover()?,
            Action::Dropped(file) => self.use_dropped(file)?,
            Action::Quit => self.has_quit = true,
            Action::ToggleMode => playback.restyle(|style| style.mode = other(style.mode, Mode::Sprite, Mode::Quad))?,
            Action::ToggleSplat => playback.restyle(|style| {
                style.mode = other(style.mode, Mode::Splat, Mode::Sprite);
                style.pipeline = Pipeline::Shader;
            })?,
            Action::TogglePipeline => playback.restyle(|style| {
                style.pipeline = other(style.pipeline, Pipeline::Fixed, Pipeline::Shader);
                style.mode = if style.mode == Mode::Splat { Mode::Sprite } else { style.mode };
            })?,
            Action::ToggleOutlines => playback.restyle(|style| style.outlines ^= true)?,
            Action::ToggleSimulation => {
                playback.begin(
                    playback.player.scene().clone(),
                    other(playback.flags.sim, Simulation::Gpu, Simulation::Cpu),
                )?;
            }
            Action::ToggleCompare if playback.split.comparison.is_some() => playback.split.comparison = None,
            Action::ToggleCompare | Action::NextComparison => {
                playback.split.next_comparison(&playback.offscreen.renderer)
            }
            Action::ToggleDifference => playback.split.shows_difference ^= playback.split.comparison.is_some(),
            Action::TogglePause => playback.is_paused ^= true,
            Action::StepFrames(frames) => {
                playback.is_paused = true;
                playback.seek((playback.time() + f64::from(frames) / playback.flags.fps()).max(0.0));
            }
            Action::Restart => playback.seek(0.0),
            Action::Seek(time) => {
                playback.is_paused = true;
                playback.seek(time.clamp(0.0, crate::limits::TIME));
            }
            Action::ResetView => playback.camera = playback.player.scene().camera.clone(),
            Action::FrameSelection => workspace::frame_layers(playback, &self.workspace.inspector.selected()),
            Action::PrintView => {
                let flags = format!(
                    "{} --time {} --size {}",
                    shell_line(camera_arguments(&playback.camera, &playback.player.scene().camera)),
                    playback.player.time(),
                    playback.offscreen.size()
                );
                let _ = writeln!(std::io::stdout(), "{flags}");
                self.show_message(flags);
            }
            Action::Screenshot => self.screenshot()?,
            Action::ToggleOverlay => self.shows_overlay ^= true,
            Action::TogglePanel => self.shows_panel ^= true,
            Action::Find => {
                self.shows_panel = true;
                self.workspace.begin_search();
            }
            Action::Undo => self.document.undo(),
            Action::Redo => self.document.redo(),
            Action::Save => self.save(PendingSave { then: None })?,
            Action::SaveAs => self.choose_file(FilePurpose::Save(PendingSave { then: None })),
            Action::ShowExport => {
                self.shows_panel = true;
                self.workspace.tab = Tab::Export;
            }
            Action::ExportAs => self.choose_file(FilePurpose::Export),
            Action::Export => {
                self.message = None;
                self.workspace.export.start(&mut self.document, playback)?;
            }
            Action::EditLayer(_) | Action::BeginRename if !self.shows_panel => {}
            Action::EditLayer(edit) => self.edit_layers(&edit)?,
            Action::Delete if self.workspace.inspector.key.remove() => {}
            Action::Delete => {
                self.edit_layers(&LayerEdit::Remove)?;
                self.show_message("Removed from the layers. Ctrl+Z brings it back.".into());
            }
            Action::Cancel => self.workspace.cancel(self.document.cancel_gesture()),
            Action::Copy => {
                self.copied = Some(self.document.copy(&self.workspace.inspector.selected())?);
                self.show_message("Copied. Ctrl+V pastes it into any scene, in any window.".into());
            }
            Action::AskToPaste => self.wants_paste = true,
            Action::Paste(text) => self.workspace.inspector.select(&self.document.paste(&text)?),
            Action::BeginRename => self.workspace.begin_rename(self.document.scene()),
            Action::UseViewAsCamera => self.document.use_camera(&playback.camera)?,
        }
        Ok(())
    }
}

/// `second` if `now` is `first`, and otherwise `first`.
fn other<T: PartialEq>(now: T, first: T, second: T) -> T {
    if now == first { second } else { first }
}
