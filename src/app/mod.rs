//! The program. None of this is library API.
//!
//! Each part uses only those below it:
//!
//! - `cli` reads the command line, and has the commands that need no window.
//! - `viewer` is the window: its events, its keys, and the overlay.
//! - `editor` holds the open scene, and has the panels and dialogs that change it.
//! - `playback` plays and draws a scene in real time.
//! - `setup` has the shared flags, and `render_path` the paths that are compared.
//! - `export` writes pictures, video and sound, and `context` opens OpenGL.

mod cli;
mod context;
mod editor;
pub(crate) mod export;
mod line_ends;
mod playback;
mod pools;
mod render_path;
mod scene_file;
mod setup;
mod srgb;
mod viewer;

use cli::Cli;
use std::io::{BufWriter, ErrorKind, Write};
use std::process::ExitCode;

/// Runs the command line of this process.
pub fn main() -> ExitCode {
    let cli = Cli::read();
    let mut out = BufWriter::new(std::io::stdout().lock());
    let result = cli::run(cli, &mut out).and_then(|()| Ok(out.flush()?));
    let reader_left = |error: &std::io::Error| error.kind() == ErrorKind::BrokenPipe;
    match result {
        Err(error) if !error.downcast_ref().is_some_and(reader_left) => {
            print_stderr(format_args!("error: {error:#}"));
            ExitCode::FAILURE
        }
        _ => ExitCode::SUCCESS,
    }
}

/// Writes a line to standard error. Unlike `eprintln!`, it does not panic when nobody reads that.
fn print_stderr(line: impl std::fmt::Display) {
    let _ = writeln!(std::io::stderr(), "{line}");
}
