//! What the window holds, apart from the window itself, and what each action does to it.

use super::Request;
use super::action::Action;
use super::orbit;
use super::picker::Picker;
use super::question::Question;
use super::stage::Stage;
use crate::app::cli::Simulation;
use crate::app::editor::{Document, Panel};
use crate::app::scene_file;
use crate::export::stills;
use crate::render::{Mode, Pipeline};
use crate::{Mesh, Renderer, Scene, Texture};
use anyhow::{Context, Result};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

const MESSAGE_TIME: Duration = Duration::from_secs(6);

/// A line at the foot of the view.
pub struct Message {
    pub text: String,
    pub is_error: bool,
    pub until: Instant,
}

pub struct Viewer {
    pub stage: Stage,
    pub document: Document,
    pub panel: Panel,
    /// The built-in scenes, and then the files that have been opened.
    pub playlist: Vec<PathBuf>,
    /// The list of scenes, while it is open.
    pub picker: Option<Picker>,
    pub question: Option<Question>,
    pub message: Option<Message>,
    pub shows_overlay: bool,
    pub shows_panel: bool,
    /// Whether the user has chosen to leave, and has been asked about any unsaved changes.
    pub has_quit: bool,
}

impl Viewer {
    pub fn new(renderer: Renderer, request: Request) -> Result<Self> {
        let Request { document, reference, is_paused, flags } = request;
        let mut stage = Stage::new(renderer, document.scene(), reference, flags)?;
        stage.is_paused = is_paused;
        let playlist = Scene::builtin_names().map(PathBuf::from).collect();
        let mut viewer = Self {
            stage,
            document,
            panel: Panel::default(),
            playlist,
            picker: None,
            question: None,
            message: None,
            shows_overlay: true,
            shows_panel: false,
            has_quit: false,
        };
        viewer.place_in_playlist();
        Ok(viewer)
    }

    pub fn title(&self) -> String {
        let style = self.stage.offscreen.renderer.style;
        let mark = if self.document.is_modified() { "*" } else { "" };
        let pipeline = if style.pipeline == Pipeline::Fixed { " · fixed" } else { "" };
        let name: String = self.document.name().chars().filter(|letter| !letter.is_control()).take(200).collect();
        let thinned =
            if style.halvings > 0 { format!(" · 1 in {} drawn", 1 << style.halvings) } else { String::new() };
        format!("{name}{mark} · {}{pipeline}{thinned} · gnist", style.mode)
    }

    pub fn say(&mut self, text: String) {
        self.message = Some(Message { text, is_error: false, until: Instant::now() + MESSAGE_TIME });
    }

    /// Nothing that goes wrong in the window closes it.
    pub fn report<E: Into<anyhow::Error>>(&mut self, result: Result<(), E>) {
        if let Err(error) = result {
            let text = format!("{:#}", error.into());
            self.message = Some(Message { text, is_error: true, until: Instant::now() + MESSAGE_TIME });
        }
    }

    /// Follows the files. Returns whether there is anything new to show.
    pub fn look_outside(&mut self) -> bool {
        let error = self.document.error.clone();
        let was_contested = self.document.is_contested;
        if self.question.is_none() {
            self.document.look_outside();
        }
        if self.document.is_contested && !was_contested {
            self.question = Some(Question::Conflict);
            return true;
        }
        self.follow_document()
            || error != self.document.error
            || self.message.take_if(|it| it.until < Instant::now()).is_some()
    }

    /// Plays the document's latest sound scene. Returns whether there was a new one.
    pub fn follow_document(&mut self) -> bool {
        let Some(scene) = self.document.take_news() else { return false };
        let result = self.stage.update(scene);
        self.report(result);
        true
    }

    /// Carries `action` out, but asks first if it would lose unsaved changes.
    pub fn act(&mut self, action: Action) {
        self.picker.take_if(|_| action != Action::TogglePicker);
        let leaves = matches!(action, Action::NextScene | Action::PreviousScene | Action::Open(_) | Action::Quit);
        if leaves && self.document.is_modified() {
            self.question = Some(Question::Unsaved(action));
        } else {
            self.force(action);
        }
    }

    pub fn force(&mut self, action: Action) {
        let result = self.carry_out(action);
        self.report(result);
    }

    fn carry_out(&mut self, action: Action) -> Result<()> {
        let stage = &mut self.stage;
        match action {
            Action::NextScene => self.open_along(1)?,
            Action::PreviousScene => self.open_along(self.playlist.len() - 1)?,
            Action::TogglePicker if self.picker.is_some() => self.picker = None,
            Action::TogglePicker => self.picker = Some(Picker::new(&self.playlist, &self.document.origin)?),
            Action::Open(origin) => self.open(&origin)?,
            Action::Dropped(file) => self.use_dropped(file)?,
            Action::Quit => self.has_quit = true,
            Action::ToggleMode => stage.restyle(|style| style.mode = other(style.mode, Mode::Sprite, Mode::Quad))?,
            Action::ToggleSplat => stage.restyle(|style| {
                style.mode = other(style.mode, Mode::Splat, Mode::Sprite);
                style.pipeline = Pipeline::Shader;
            })?,
            Action::TogglePipeline => stage.restyle(|style| {
                style.pipeline = other(style.pipeline, Pipeline::Fixed, Pipeline::Shader);
                style.mode = if style.mode == Mode::Splat { Mode::Sprite } else { style.mode };
            })?,
            Action::ToggleOutlines => stage.restyle(|style| style.outlines ^= true)?,
            Action::ToggleSimulation => {
                stage.begin(stage.player.scene().clone(), other(stage.flags.sim, Simulation::Gpu, Simulation::Cpu))?;
            }
            Action::ToggleCompare if stage.split.rival.is_some() => stage.split.rival = None,
            Action::ToggleCompare | Action::NextRival => stage.split.next_rival(&stage.offscreen.renderer),
            Action::ToggleDifference => stage.split.shows_difference ^= stage.split.rival.is_some(),
            Action::TogglePause => stage.is_paused ^= true,
            Action::StepFrame => {
                stage.is_paused = true;
                stage.seek(stage.time() + 1.0 / stage.flags.fps());
            }
            Action::Restart => stage.seek(0.0),
            Action::Seek(time) => stage.seek(time),
            Action::ResetView => stage.camera = stage.player.scene().camera.clone(),
            Action::PrintView => {
                let flags = format!(
                    "{} --time {} --size {}",
                    orbit::as_flags(&stage.camera),
                    stage.player.time(),
                    stage.offscreen.size()
                );
                let _ = writeln!(std::io::stdout(), "{flags}");
                self.say(flags);
            }
            Action::Screenshot => self.screenshot()?,
            Action::ToggleOverlay => self.shows_overlay ^= true,
            Action::TogglePanel => self.shows_panel ^= true,
            Action::Find => (self.shows_panel, self.panel.wants_search) = (true, true),
            Action::Undo => self.document.undo(),
            Action::Redo => self.document.redo(),
            Action::Save => self.save(None)?,
            Action::SaveAs => self.ask_for_name(None),
        }
        Ok(())
    }

    fn place_in_playlist(&mut self) -> usize {
        self.playlist.iter().position(|origin| *origin == self.document.origin).unwrap_or_else(|| {
            self.playlist.push(self.document.origin.clone());
            self.playlist.len() - 1
        })
    }

    /// A file that cannot be opened leaves the list, so that it does not block the way.
    fn open_along(&mut self, places: usize) -> Result<()> {
        let next = (self.place_in_playlist() + places) % self.playlist.len();
        self.open(&self.playlist[next].clone()).inspect_err(|_| drop(self.playlist.remove(next)))
    }

    fn open(&mut self, origin: &Path) -> Result<()> {
        let document = Document::open(origin)?;
        self.stage.begin(document.scene().clone(), self.stage.flags.sim)?;
        self.stage.camera = document.scene().camera.clone();
        self.document = document;
        self.message = None;
        self.place_in_playlist();
        Ok(())
    }

    fn use_dropped(&mut self, file: PathBuf) -> Result<()> {
        let key = match file.extension().unwrap_or_default().to_string_lossy().to_lowercase().as_str() {
            "toml" | "txt" => {
                self.act(Action::Open(file));
                return Ok(());
            }
            _ if scene_file::is_foreign(&file) => {
                self.act(Action::Open(file));
                return Ok(());
            }
            "obj" => Mesh::open(&file).map(|_| "mesh")?,
            _ => Texture::open(&file).map(|_| "texture")?,
        };
        self.panel.use_file(&mut self.document, key, &file)
    }

    /// Into the current folder, under a name that is not taken.
    fn screenshot(&mut self) -> Result<()> {
        let stem = self.document.origin.file_stem().unwrap_or_default().to_string_lossy();
        let path = (1..).map(|number| PathBuf::from(format!("{stem}-{number}.png"))).find(|path| !path.exists());
        let path = path.context("every name is taken")?;
        stills::save(self.stage.offscreen.picture(), &path)?;
        let thinned = self.stage.throttle.note().map(|note| format!(", in which {note}; `gnist render` draws all"));
        self.say(format!("Saved {}{}", path.display(), thinned.unwrap_or_default()));
        Ok(())
    }

    /// If the program ends with no question asked, as at a logout, this writes unsaved changes to a new file: beside
    /// the scene's own, or in the current folder.
    pub fn rescue(&self) -> Result<Option<PathBuf>> {
        if self.has_quit || !self.document.is_modified() {
            return Ok(None);
        }
        let origin = &self.document.origin;
        let stem = origin.file_stem().unwrap_or_default().to_string_lossy();
        let mut paths = (1..).map(|number| origin.with_file_name(format!("{stem}-unsaved-{number}.toml")));
        let path = paths.find(|path| !path.exists()).context("every name is taken")?;
        self.document.save_copy(&path).context("the unsaved changes could not be kept")?;
        Ok(Some(path))
    }

    fn ask_for_name(&mut self, then: Option<Action>) {
        let origin = self.document.origin.display();
        let name = if self.document.is_builtin() {
            format!("my-{origin}.toml")
        } else if self.document.has_own_file() {
            origin.to_string()
        } else {
            self.document.origin.with_extension("toml").display().to_string()
        };
        self.question = Some(Question::Name { name, then });
    }

    /// Saves, under a new name if the scene is built in, and `then` goes on.
    pub fn save(&mut self, then: Option<Action>) -> Result<()> {
        self.document.look_outside();
        if !self.document.has_own_file() {
            self.ask_for_name(then);
        } else if self.document.is_contested {
            self.question = Some(Question::Conflict);
        } else {
            self.save_as(&self.document.origin.clone(), then)?;
        }
        Ok(())
    }

    pub fn save_as(&mut self, path: &Path, then: Option<Action>) -> Result<()> {
        self.document.save(path)?;
        self.place_in_playlist();
        self.say(format!("Saved {}", path.display()));
        then.map_or(Ok(()), |action| self.carry_out(action))
    }
}

/// `second` if `now` is `first`, and otherwise `first`.
fn other<T: PartialEq>(now: T, first: T, second: T) -> T {
    if now == first { second } else { first }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::app::cli::Cli;
    use crate::app::context::Headless;
    use clap::Parser;

    #[test]
    fn dropped_files_are_used_and_unsaved_changes_are_not_lost_without_a_question() {
        let folder = tempfile::tempdir().unwrap();
        let context = Headless::new().unwrap();
        let [picture, scene] = ["my art.png", "mine.toml"].map(|name| folder.path().join(name));
        image::RgbaImage::new(3, 5).save(&picture).unwrap();
        std::fs::write(&scene, "format = 1\n[[system]]").unwrap();
        let document = Document::open(Path::new("smoke")).unwrap();
        let flags = Cli::parse_from(["gnist"]).flags;
        let request = Request { document, reference: None, is_paused: true, flags };
        let mut viewer = Viewer::new(context.renderer().unwrap(), request).unwrap();

        viewer.act(Action::Dropped(picture.clone()));
        viewer.follow_document();
        assert_eq!(viewer.stage.player.scene().systems[0].look.texture.size(), [3, 5]);
        viewer.act(Action::Dropped(scene.clone()));
        assert!(matches!(viewer.question, Some(Question::Unsaved(_))));
        viewer.force(Action::Open(scene));
        viewer.act(Action::Dropped(picture));
        assert_eq!(viewer.title(), "mine* · sprite · gnist");
        assert!(viewer.document.text().ends_with("look.texture = \"my art.png\""));

        let rescued = viewer.rescue().unwrap().unwrap();
        assert_eq!(rescued, folder.path().join("mine-unsaved-1.toml"));
        assert_eq!(std::fs::read_to_string(rescued).unwrap(), viewer.document.text());
        viewer.force(Action::Quit);
        assert_eq!(viewer.rescue().unwrap(), None, "what the user has discarded is not kept");
    }
}
