//! The command line. What is refused here ends with exit status 2.

use crate::app::export::Size;
use crate::limits;
use crate::render::{Mode, Pipeline, Splatter};
use crate::settings::keys::{Choice, choice};
use crate::settings::units;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::error::ErrorKind;
use clap::{Args, CommandFactory, Parser, Subcommand};
use std::ops::RangeInclusive;
use std::path::PathBuf;

const MOST_FPS: f64 = 10_000.0;
const MOST_THREADS: u32 = 1024;

const EXAMPLES: &str = "\
SCENE is a built-in scene's name, or the path of a scene file (any word with a dot or a slash in it).
It may also be another tool's effect: a .pex, a Cocos .plist or a libGDX .p.

Examples:
  gnist                                    the window: L lists the scenes, M toggles sprites and quads
  gnist fireworks                          the window, on the show
  gnist show fire-large > fire.toml        start an effect of your own
  gnist fire.toml                          watch it while you edit it; Tab opens the panel
  gnist render fire.toml -o fire.png       one picture
  gnist compare smoke -o smoke.png         our shaders beside the tutorials' OpenGL calls
  gnist selftest                           does this driver draw every path right?";

const RENDER_EXAMPLES: &str = "\
Examples:
  gnist render explosion -o sheet.png --duration auto --fit --sheet 8x8 --size 128x128 --transparent
  gnist render smoke -o smoke.png --time 4 --size 640x480
  gnist render fireworks -o show.mp4 --time 0 --duration 34
  gnist render fire-large -o fire.gif --duration 2 --fps 25 --loop --size 320x320
  gnist render sparks -o frame-%04d.png --duration 1 --transparent
  gnist render fire-large -o fire.png --duration 2 --sheet 8x8 --size 128x128 --loop --transparent
  gnist render fireworks --audio show.wav --time 0 --duration 34";

/// An exact, fast particle system on plain OpenGL. With no command, it opens its window.
#[derive(Debug, Parser)]
#[command(name = "gnist", version, after_help = EXAMPLES)]
pub(in crate::app) struct Cli {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub window: ViewerArgs,
    #[command(flatten)]
    pub flags: Flags,
}

impl Cli {
    /// Ends the process if the command line is wrong. A misspelt command is named, though it could be a scene.
    pub fn read() -> Self {
        Self::try_parse().unwrap_or_else(|error| {
            let mut command = Self::command();
            let word = std::env::args_os().nth(1).unwrap_or_default();
            let word = word.to_string_lossy();
            let names = command.get_subcommands().map(|command| command.get_name().to_owned());
            let meant = names.filter(|name| (1..=2).contains(&strsim::damerau_levenshtein(name, &word))).last();
            match meant.filter(|_| error.kind() == ErrorKind::UnknownArgument) {
                Some(name) => command.error(error.kind(), format!("unknown command '{word}'; did you mean '{name}'?")),
                None => error,
            }
            .exit()
        })
    }
}

#[derive(Debug, Subcommand)]
pub(in crate::app) enum Command {
    /// List the built-in scenes
    List,
    /// Print a built-in scene's file, to start your own from
    Show {
        /// A built-in scene's name
        scene: PathBuf,
    },
    /// Validate scenes, and the files that they name
    Check {
        /// Scene files, or built-in scenes' names
        #[arg(required = true, value_name = "FILE")]
        files: Vec<PathBuf>,
    },
    /// Write a .pex, .plist or libGDX .p effect as a scene, with its pictures beside it
    Import {
        /// The other tool's effect
        file: PathBuf,
        /// The scene to write [default: FILE's name with .toml, in the current folder, if that is free]
        #[arg(short, long, value_name = "SCENE")]
        output: Option<PathBuf>,
    },
    /// Write a picture, an animation, a flipbook or the sound
    #[command(after_help = RENDER_EXAMPLES)]
    Render(RenderArgs),
    /// Draw one moment in every mode and pipeline, and measure the differences
    Compare(CompareArgs),
    /// Write a labelled contact sheet of scenes
    Gallery(GalleryArgs),
    /// Print the live particles at --time as CSV
    Dump {
        /// A built-in scene's name, or a scene file
        scene: PathBuf,
    },
    /// Play to --time, and then time some frames
    Bench(BenchArgs),
    /// Describe the OpenGL driver, and say which paths it can run
    Info,
    /// Check that this driver draws every path right, and print a report
    Selftest(SelftestArgs),
    /// Print a script that completes gnist's arguments in a shell
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}

#[derive(Debug, Args)]
pub(in crate::app) struct ViewerArgs {
    /// A built-in scene's name, or a scene file
    #[arg(default_value = "smoke")]
    pub scene: PathBuf,
    /// Start with the clock stopped, at --time or else the scene's `preview`
    #[arg(long)]
    pub paused: bool,
    /// A screenshot of another program, for the compare view (key C)
    #[arg(long, value_name = "PICTURE")]
    pub reference: Option<PathBuf>,
}

#[derive(Debug, Args)]
pub(in crate::app) struct RenderArgs {
    /// A built-in scene's name, or a scene file
    pub scene: PathBuf,
    /// The file, whose name gives the format: .png .jpg .webp .bmp .tga .tiff .exr .gif .apng .mp4 .webm .mov, frame-%04d.png
    #[arg(short, long, value_name = "FILE", required_unless_present = "audio")]
    pub output: Option<PathBuf>,
    /// Write an animation of so many seconds, which starts at --time. `auto` is from 0 until the last particle is gone
    #[arg(long, value_name = "S|auto", allow_negative_numbers = true, value_parser = duration)]
    pub duration: Option<ClipLength>,
    /// Frame all that is drawn over the whole duration, with a small margin
    #[arg(long, requires = "output")]
    pub fit: bool,
    /// Take N x N samples for each pixel
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..=16))]
    pub supersample: u32,
    /// Keep the shutter open for this share of a frame, centred on it
    #[arg(long, value_name = "SHARE", default_value_t = 0.0, allow_negative_numbers = true)]
    #[arg(value_parser = within(0.0..=1.0))]
    pub motion_blur: f64,
    /// Leave the background out, and give the picture straight alpha
    #[arg(long)]
    pub transparent: bool,
    /// With --transparent: premultiplied alpha instead
    #[arg(long, requires = "transparent")]
    pub premultiplied: bool,
    /// Make the animation repeat with no seam
    #[arg(long = "loop", requires = "duration")]
    pub loops: bool,
    /// Write a flipbook of frames spread over the duration, each of --size, and a .json that describes it
    #[arg(long, value_name = "COLSxROWS", requires = "duration", requires = "output")]
    pub sheet: Option<Size>,
    /// Write the scene's sound to a WAV file
    #[arg(long, value_name = "FILE", requires = "duration")]
    pub audio: Option<PathBuf>,
    /// For the window: report progress often, and stop when standard input ends
    #[arg(long, hide = true)]
    pub supervised: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::app) enum ClipLength {
    Seconds(f64),
    /// Until the last particle is gone.
    Auto,
}

fn duration(text: &str) -> Result<ClipLength, String> {
    if text.trim().eq_ignore_ascii_case("auto") {
        return Ok(ClipLength::Auto);
    }
    within(0.001..=limits::EXPORT)(text).map(ClipLength::Seconds).map_err(|cause| cause + ", or `auto`")
}

#[derive(Debug, Args)]
pub(in crate::app) struct CompareArgs {
    /// A built-in scene's name, or a scene file
    pub scene: PathBuf,
    /// Write a labelled sheet of the pictures and their amplified differences
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// Print the measurements as JSON
    #[arg(long)]
    pub json: bool,
    /// A screenshot of another program, to put on the sheet. Its size is then the default --size
    #[arg(long, value_name = "PICTURE", requires = "output")]
    pub reference: Option<PathBuf>,
}

#[derive(Debug, Args)]
pub(in crate::app) struct GalleryArgs {
    /// The sheet. Each picture on it is of --size, here 384x216 by default
    #[arg(short, long, value_name = "FILE")]
    pub output: PathBuf,
    /// Built-in scenes' names, or scene files [default: all built-in scenes]
    #[arg(value_name = "SCENE")]
    pub scenes: Vec<PathBuf>,
}

#[derive(Debug, Args)]
pub(in crate::app) struct BenchArgs {
    /// A built-in scene's name, or a scene file
    pub scene: PathBuf,
    /// How many frames to time
    #[arg(long, value_name = "N", default_value_t = 60, value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    pub frames: u32,
    /// Time so many instances of the scene in one world, each with its own seed and place
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    pub instances: Option<u32>,
    /// Time the step alone
    #[arg(long)]
    pub no_draw: bool,
    /// Print the measurements as JSON
    #[arg(long)]
    pub json: bool,
}

#[derive(Debug, Args)]
pub(in crate::app) struct SelftestArgs {
    /// Print the report as JSON
    #[arg(long)]
    pub json: bool,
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
pub(in crate::app) struct Flags {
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

fn within(range: RangeInclusive<f64>) -> impl Fn(&str) -> Result<f64, String> + Clone {
    move |text| match text.trim().parse() {
        Ok(number) if range.contains(&number) => Ok(number),
        Err(_) if text.contains(',') => Err("write decimals with a point, not a comma".into()),
        _ => Err(format!("it must be a number from {} to {}", range.start(), range.end())),
    }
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
