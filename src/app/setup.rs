//! The flags that every command shares, and how they turn a scene's name into a player and an offscreen target.

use super::context::Headless;
use super::export::{OffscreenTarget, Size, progress, temp_file};
use super::print_stderr;
use super::scene_file::{SceneFile, builtin_name, is_foreign};
use crate::render::{Mode, Pipeline, Splatter, Style};
use crate::scene::assets::Assets;
use crate::scene::read;
use crate::settings::keys::{Choice, choice};
use crate::settings::{check, units};
use crate::{Camera, Player, Renderer, Scene, Value, limits};
use anyhow::Result;
use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use std::ops::RangeInclusive;
use std::path::Path;

pub const DEFAULT_SIZE: Size = Size { width: 1280, height: 720 };
pub const DEFAULT_FPS: f64 = 60.0;
const MOST_FPS: f64 = 10_000.0;
const MOST_THREADS: u32 = 1024;

/// Reads a scene, and tells of its warnings. No output may replace a file that it is made from.
pub fn load(word: &Path, flags: &Flags) -> crate::Result<Scene> {
    let mut assets = Assets::default();
    let file = SceneFile::named(word, &mut assets)?;
    temp_file::protect_inputs(assets.wanted.keys());
    let scene = match file.translation {
        Some(translation) => translation.into_scene(word, &mut assets)?,
        None => read::read(&file.text, word, &mut assets)?,
    };
    temp_file::protect_inputs(assets.wanted.keys());
    temp_file::protect_inputs(builtin_name(word).is_none().then_some(word));
    scene.warnings().iter().for_each(|warning| print_stderr(format_args!("warning: {warning}")));
    flags.applied_to(scene)
}

/// A line for each system that `--sim gpu` leaves on the CPU.
pub fn cpu_notes(player: &Player) -> impl Iterator<Item = String> {
    let systems = player.scene().systems.iter().enumerate();
    systems
        .filter_map(|(index, system)| Some(format!("{:?} runs on the CPU: {}", system.name, player.cpu_reason(index)?)))
}

/// A line for each system whose pool has turned births away.
pub fn full_pool_notes(player: &Player) -> impl Iterator<Item = String> {
    player.systems.iter().enumerate().filter_map(|(index, system)| {
        let capacity = system.state.capacity();
        let dropped = match (system.dropped_births(), player.gpu_pool(index)) {
            (_, Some(pool)) if pool.has_overflowed() => "some".into(),
            (0, _) => return None,
            (count, _) => count.to_string(),
        };
        let name = &system.settings().name;
        Some(format!("the pool of {name:?} is full at its `capacity` of {capacity}, and has dropped {dropped} births"))
    })
}

choice! {
    /// Where particles are born, move and die.
    pub enum Simulation {
        /// In the pools on the CPU.
        Cpu = "cpu",
        /// In compute shaders.
        Gpu = "gpu",
    }
}

#[derive(Clone, Debug, Args)]
#[command(next_help_heading = "Shared flags")]
pub struct Flags {
    /// The moment, in seconds [default: the scene's `preview`; in the window, 0]
    #[arg(long, global = true, value_name = "S", allow_negative_numbers = true)]
    #[arg(value_parser = within(0.0..=limits::TIME))]
    pub time: Option<f64>,
    /// Frames a second [default: 60; in the window, the display's own rate]
    #[arg(long, global = true, value_name = "N", value_parser = within(0.01..=MOST_FPS))]
    pub fps: Option<f64>,
    /// Other random numbers than the scene's own
    #[arg(long, global = true, value_name = "N")]
    pub seed: Option<u64>,
    /// Sets a key or a parameter, as in smoke.emitter.release=1 or power=2. The value is TOML. It may be repeated
    #[arg(long = "set", global = true, value_name = "SYSTEM.TABLE.KEY=VALUE", value_parser = assignment)]
    pub assignments: Vec<(String, Value)>,
    /// The picture's size in pixels [default: 1280x720]
    #[arg(long, global = true, value_name = "WxH")]
    pub size: Option<Size>,
    /// What each particle is drawn as
    #[arg(long, global = true, default_value_t, ignore_case = true, value_parser = word::<Mode>())]
    pub mode: Mode,
    /// Our shaders, or the tutorials' own OpenGL calls
    #[arg(long, global = true, default_value_t, ignore_case = true, value_parser = word::<Pipeline>())]
    pub pipeline: Pipeline,
    /// What adds up the splats of particles that are on the CPU
    #[arg(long, global = true, default_value_t, ignore_case = true, value_parser = word::<Splatter>())]
    pub splatter: Splatter,
    /// Where particles are simulated
    #[arg(long, global = true, default_value_t, ignore_case = true, value_parser = word::<Simulation>())]
    pub sim: Simulation,
    /// How many threads simulate, and prepare the drawing [default: one for each core]
    #[arg(long, global = true, value_name = "N")]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=i64::from(MOST_THREADS)))]
    pub threads: Option<u32>,
    /// Where the camera is
    #[arg(long, global = true, value_name = "X,Y,Z", allow_hyphen_values = true, value_parser = place)]
    pub eye: Option<[f32; 3]>,
    /// What the camera looks at
    #[arg(long, global = true, value_name = "X,Y,Z", allow_hyphen_values = true, value_parser = place)]
    pub target: Option<[f32; 3]>,
    /// The camera's vertical field of view
    #[arg(long, global = true, value_name = "DEG", value_parser = within(units::FIELD_OF_VIEW.allowed))]
    pub fov: Option<f64>,
    /// Makes the camera orthographic, with a picture so many units high
    #[arg(long, global = true, value_name = "HEIGHT", conflicts_with = "fov")]
    #[arg(value_parser = within(units::EXTENT.allowed))]
    pub ortho: Option<f64>,
    /// Has the camera move with this object, and look at it. --eye and --target are then offsets from the object
    #[arg(long, global = true, value_name = "OBJECT")]
    pub follow: Option<String>,
}

pub fn within(range: RangeInclusive<f64>) -> impl Fn(&str) -> Result<f64, String> + Clone {
    move |text| match text.trim().parse() {
        Ok(number) if range.contains(&number) => Ok(number),
        Err(_) if text.contains(',') => Err("write decimals with a point, not a comma".into()),
        _ => Err(format!("it must be a number from {} to {}", range.start(), range.end())),
    }
}

fn assignment(text: &str) -> Result<(String, Value), String> {
    let (key, value) = text.split_once('=').ok_or("it must be a key, = and a value, such as smoke.emitter.life=2")?;
    Ok((key.trim().into(), Value::toml(value)))
}

fn place(text: &str) -> Result<[f32; 3], String> {
    let number = |text: &str| within(units::PLACE.allowed)(text).map(|number| number as f32);
    let numbers: Vec<f32> = text.split(',').map(number).collect::<Result<_, _>>()?;
    numbers.try_into().map_err(|_| "it must be three numbers with commas between them, such as 0,1.5,10".into())
}

fn word<T: Choice + Default + Clone + Send + Sync + 'static>() -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(T::default().words()).map(|word| {
        let mut value = T::default();
        value.choose(value.words().iter().position(|known| known.eq_ignore_ascii_case(&word)).unwrap_or(0));
        value
    })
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
            ..own.clone()
        }
    }

    pub fn moment(&self, player: &Player) -> f64 {
        self.time.unwrap_or(player.scene().preview)
    }

    /// The `scene` with `--seed` and each `--set`.
    pub fn applied_to(&self, mut scene: Scene) -> crate::Result<Scene> {
        scene.seed = self.seed.unwrap_or(scene.seed);
        if !self.assignments.is_empty() {
            let mut assets = Assets::default();
            self.assignments.iter().try_for_each(|(key, value)| scene.assign(key, value, &mut assets))?;
            temp_file::protect_inputs(assets.wanted.keys());
            check::table(&mut scene)?;
        }
        Ok(scene)
    }

    /// A player at time 0, on the CPU.
    pub fn player(&self, word: &Path) -> Result<Player> {
        let mut scene = load(word, self)?;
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
pub struct HeadlessPlayer {
    pub player: Player,
    pub offscreen: Option<OffscreenTarget>,
    /// Whether the user wrote its capacities. The pools of built-in scenes and of other tools' effects are meant to fill.
    is_own: bool,
    _context: Option<Headless>,
}

impl HeadlessPlayer {
    /// The offscreen target is there if it `draws`.
    pub fn new(word: &Path, flags: &Flags, draws: bool) -> Result<Self> {
        let mut headless = Self {
            player: flags.player(word)?,
            offscreen: None,
            is_own: builtin_name(word).is_none() && !is_foreign(word),
            _context: None,
        };
        if draws || flags.sim == Simulation::Gpu {
            let context = headless._context.insert(Headless::new()?);
            let renderer = flags.renderer(context)?;
            flags.apply_simulation(&mut headless.player, &renderer)?;
            headless.offscreen =
                draws.then(|| OffscreenTarget::new(renderer, flags.size.unwrap_or(DEFAULT_SIZE))).transpose()?;
        }
        Ok(headless)
    }

    /// Tells of the births that have been dropped so far.
    pub fn report_full_pools(&mut self) {
        self.player.settle();
        let notes = full_pool_notes(&self.player).filter(|_| self.is_own);
        notes.take(20).for_each(|note| print_stderr(format_args!("note: {note}")));
    }
}
