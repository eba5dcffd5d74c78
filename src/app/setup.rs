//! Turns a scene's name and the shared flags into a player and an offscreen target.

use super::cli::{Flags, Simulation};
use super::context::Headless;
use super::print_stderr;
use super::scene_file::SceneFile;
use crate::app::export::{OffscreenTarget, Size, draft, progress};
use crate::render::Style;
use crate::scene::assets::Assets;
use crate::scene::builtin::{self, Builtin};
use crate::scene::read;
use crate::{Camera, Error, Player, Renderer, Scene, asset};
use anyhow::Result;
use std::path::Path;

pub(super) const DEFAULT_SIZE: Size = Size { width: 1280, height: 720 };
pub(super) const DEFAULT_FPS: f64 = 60.0;

/// The built-in scene called `name`. If there is none, but a file is called so, the message says that.
pub(super) fn find_builtin(name: &str) -> crate::Result<&'static Builtin> {
    builtin::find(name).map_err(|error| {
        match [format!("{name}.toml"), format!("./{name}")].iter().find(|file| Path::new(file).is_file()) {
            Some(file) => {
                Error::file(name, format!("no built-in scene has this name; did you mean the file `{file}`?"))
            }
            None => error,
        }
    })
}

/// The name of the built-in scene that `word` asks for, unless it is a path.
pub(super) fn builtin_name(word: &Path) -> Option<&str> {
    word.to_str().filter(|word| !asset::is_path(word))
}

/// Reads a scene, and tells of its warnings. No output may replace a file that it is made from.
pub(super) fn load(word: &Path) -> crate::Result<Scene> {
    let mut assets = Assets::default();
    let file = SceneFile::named(word, &mut assets)?;
    draft::protect_inputs(assets.wanted.keys());
    let scene = match file.translation {
        Some(translation) => translation.into_scene(word, &mut assets)?,
        None => read::read(&file.text, word, &mut assets)?,
    };
    draft::protect_inputs(assets.wanted.keys());
    draft::protect_inputs(builtin_name(word).is_none().then_some(word));
    scene.warnings().iter().for_each(|warning| print_stderr(format_args!("warning: {warning}")));
    Ok(scene)
}

/// A line for each system that `--sim gpu` leaves on the CPU.
pub(super) fn cpu_notes(player: &Player) -> impl Iterator<Item = String> {
    let systems = player.scene().systems.iter().enumerate();
    systems
        .filter_map(|(index, system)| Some(format!("{:?} runs on the CPU: {}", system.name, player.cpu_reason(index)?)))
}

impl Flags {
    pub fn style(&self) -> Style {
        Style { mode: self.mode, pipeline: self.pipeline, splatter: self.splatter, ..Style::default() }
    }

    pub fn fps(&self) -> f64 {
        self.fps.unwrap_or(DEFAULT_FPS)
    }

    pub fn camera(&self, own: &Camera) -> Camera {
        // A camera that is made to follow an object keeps its direction and its distance.
        let shift = if self.follow.is_some() && own.follow.is_none() { own.target } else { [0.0; 3] };
        let shifted = |place: [f32; 3]| std::array::from_fn(|axis| place[axis] - shift[axis]);
        Camera {
            follow: self.follow.clone().or(own.follow.clone()),
            eye: self.eye.unwrap_or(shifted(own.eye)),
            target: self.target.unwrap_or(shifted(own.target)),
            fov: self.fov.map_or(own.fov, |fov| fov as f32),
            projection: match (self.fov, self.ortho) {
                (_, Some(_)) => crate::Projection::Orthographic,
                (Some(_), _) => crate::Projection::Perspective,
                _ => own.projection,
            },
            height: self.ortho.map_or(own.height, |height| height as f32),
        }
    }

    pub fn moment(&self, player: &Player) -> f64 {
        self.time.unwrap_or(player.scene().preview)
    }

    /// A player at time 0, on the CPU.
    pub fn player(&self, word: &Path) -> Result<Player> {
        let mut scene = load(word)?;
        scene.seed = self.seed.unwrap_or(scene.seed);
        scene.camera = self.camera(&scene.camera);
        Ok(Player::new(scene)?)
    }

    pub fn offscreen(&self, context: &Headless, default_size: Size) -> Result<OffscreenTarget> {
        Ok(OffscreenTarget::new(self.renderer(context)?, self.size.unwrap_or(default_size))?)
    }

    fn renderer(&self, context: &Headless) -> Result<Renderer> {
        let mut renderer = context.renderer()?;
        renderer.set_style(self.style())?;
        Ok(renderer)
    }

    /// Moves the simulation to the GPU, if that was asked for.
    pub fn apply_simulation(&self, player: &mut Player, renderer: &Renderer) -> Result<()> {
        if self.sim == Simulation::Gpu {
            player.use_gpu(renderer)?;
            cpu_notes(player).for_each(|note| print_stderr(format_args!("note: {note}")));
        }
        Ok(())
    }

    pub fn play_to_moment(&self, player: &mut Player) -> Result<()> {
        progress::play_to(player, self.moment(player), self.fps())
    }
}

/// A player, with OpenGL if the work needs it. The fields are dropped in this order: the context last.
pub(super) struct HeadlessPlayer {
    pub player: Player,
    pub offscreen: Option<OffscreenTarget>,
    _context: Option<Headless>,
}

impl HeadlessPlayer {
    /// The offscreen target is there if it `draws`.
    pub fn new(word: &Path, flags: &Flags, draws: bool) -> Result<Self> {
        let mut headless = Self { player: flags.player(word)?, offscreen: None, _context: None };
        if draws || flags.sim == Simulation::Gpu {
            let context = headless._context.insert(Headless::new()?);
            let renderer = flags.renderer(context)?;
            flags.apply_simulation(&mut headless.player, &renderer)?;
            headless.offscreen =
                draws.then(|| OffscreenTarget::new(renderer, flags.size.unwrap_or(DEFAULT_SIZE))).transpose()?;
        }
        Ok(headless)
    }
}
