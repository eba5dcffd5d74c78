//! The command line, and the commands that need no window. What the parser refuses ends with exit status 2.

mod bench;
mod compare;
mod footprint;
mod gallery;
mod info;
mod render;
mod scenes;
mod selftest;

use crate::app::export::Size;
use crate::app::setup::{Flags, within};
use crate::app::{context, viewer};
use crate::limits;
use crate::settings::units;
use anyhow::ensure;
use clap::error::ErrorKind;
use clap::{Args, CommandFactory, Parser, Subcommand};
use std::io::Write;
use std::path::PathBuf;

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
  gnist render fire.toml     the export that the editor has saved in the scene
  gnist render smoke -o smoke.png --time 4 --size 640x480
  gnist render fireworks -o show.mp4 --time 0 --duration 34
  gnist render fire-large -o fire.gif --duration 2 --fps 25 --loop --size 320x320
  gnist render sparks -o frame-%04d.png --duration 1 --transparent
  gnist render fire-large -o fire.png --duration 2 --sheet 8x8 --size 128x128 --loop --transparent
  gnist render fireworks --audio show.wav --time 0 --duration 34";

/// An exact, fast particle system on plain OpenGL. With no command, it opens its window.
#[derive(Debug, Parser)]
#[command(name = "gnist", version, after_help = EXAMPLES)]
pub struct Cli {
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

pub fn run(cli: Cli, out: &mut impl Write) -> anyhow::Result<()> {
    let flags = &cli.flags;
    // This thread is one of the pool's, so that a step with one thread hands nothing over.
    let threads = flags.threads.unwrap_or(0) as usize;
    rayon::ThreadPoolBuilder::new().num_threads(threads).use_current_thread().build_global()?;
    let keeps_its_files = matches!(cli.command, Some(Command::Upgrade { .. } | Command::Import { .. }));
    let advice = "this command keeps what a file says; `gnist show SCENE --set …` prints a changed scene";
    ensure!(!keeps_its_files || flags.assignments.is_empty(), "--set cannot be used here: {advice}");
    match &cli.command {
        None => viewer::open(&cli.window.scene, cli.window.reference.as_deref(), cli.window.paused, flags),
        Some(Command::List) => scenes::list(out),
        Some(Command::Show { scene }) => scenes::show(scene, flags, out),
        Some(Command::Check { files }) => scenes::check(files, flags, out),
        Some(Command::Upgrade { files }) => scenes::upgrade(files, out),
        Some(Command::Import { file, output }) => scenes::import(file, output.as_deref(), out),
        Some(Command::Render(saved @ RenderArgs { output: None, audio: None, .. })) => render::repeat(saved),
        Some(Command::Render(arguments)) => render::run(arguments, flags),
        Some(Command::Compare(arguments)) => compare::run(arguments, flags, out),
        Some(Command::Gallery(arguments)) => gallery::run(arguments, flags),
        Some(Command::Dump { scene }) => scenes::dump(scene, flags, out),
        Some(Command::Bench(arguments)) => bench::run(arguments, flags, out),
        Some(Command::Info) => info::run(out),
        Some(Command::Selftest(arguments)) => selftest::run(arguments, out),
        Some(Command::Completions { shell }) => {
            // The generator panics if it cannot write.
            let mut script = Vec::new();
            clap_complete::generate(*shell, &mut Cli::command(), "gnist", &mut script);
            Ok(out.write_all(&script)?)
        }
    }?;
    let errors = context::error_count();
    ensure!(errors == 0, "the OpenGL driver reported {errors} errors");
    Ok(())
}

#[derive(Debug, Subcommand)]
pub enum Command {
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
    /// Rewrite scene files in the newest format, with their comments. They look as before
    Upgrade {
        /// Scene files. One that has a mistake is left as it is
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
pub struct ViewerArgs {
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
pub struct RenderArgs {
    /// A built-in scene's name, or a scene file
    pub scene: PathBuf,
    /// The file, whose name gives the format: .png .jpg .webp .bmp .tga .tiff .exr .gif .apng .mp4 .webm .mov, frame-%04d.png.
    /// Without it, the export that is saved in the scene is repeated
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// Write an animation of so many seconds, which starts at --time. `auto` is from 0 until the last particle is gone
    #[arg(long, value_name = "S|auto", allow_negative_numbers = true, value_parser = duration)]
    pub duration: Option<ClipLength>,
    /// Frame what is drawn over the whole duration, with a small margin. Stray particles are left out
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
    /// Draw only what distorts, as a normal map for another engine
    #[arg(long, conflicts_with = "transparent")]
    pub distortion_map: bool,
    /// Make the animation repeat with no seam
    #[arg(long = "loop", requires = "duration")]
    pub loops: bool,
    /// Write a flipbook of frames spread over the duration, each of --size, and a .json that describes it
    #[arg(long, value_name = "COLSxROWS", requires = "duration", requires = "output")]
    pub sheet: Option<Size>,
    /// With --sheet: above 1, early moments get more frames than late ones
    #[arg(long, value_name = "POWER", default_value_t = 1.0, requires = "sheet", conflicts_with = "loops")]
    #[arg(value_parser = within(units::TIME_EASE.allowed))]
    pub ease: f64,
    /// Let a saved export replace a file that lies outside the scene's folder
    #[arg(long)]
    pub anywhere: bool,
    /// Write the scene's sound to a WAV file
    #[arg(long, value_name = "FILE", requires = "duration")]
    pub audio: Option<PathBuf>,
    /// For the window: report progress often, and stop when standard input ends
    #[arg(long, hide = true)]
    pub supervised: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ClipLength {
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
pub struct CompareArgs {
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
pub struct GalleryArgs {
    /// The sheet. Each picture on it is of --size, here 384x216 by default
    #[arg(short, long, value_name = "FILE")]
    pub output: PathBuf,
    /// Built-in scenes' names, or scene files [default: all built-in scenes]
    #[arg(value_name = "SCENE")]
    pub scenes: Vec<PathBuf>,
}

#[derive(Debug, Args)]
pub struct BenchArgs {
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
    /// Fill a draw list in place of drawing. With the step, that is what a frame costs a game's CPU
    #[arg(long, conflicts_with = "no_draw")]
    pub fill: bool,
    /// Print the measurements as JSON
    #[arg(long)]
    pub json: bool,
}

#[derive(Debug, Args)]
pub struct SelftestArgs {
    /// Print the report as JSON
    #[arg(long)]
    pub json: bool,
}
