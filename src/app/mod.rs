//! The program: its command line, its OpenGL contexts, its commands and its window. None of this is library API.

mod cli;

mod context;
mod editor;
pub(crate) mod export;
mod pools;
mod scene_file;
mod setup;
mod viewer;
mod way;

use anyhow::{Result, ensure};
use clap::CommandFactory;
use cli::{Cli, Command};
use std::io::{BufWriter, ErrorKind, Write};
use std::process::ExitCode;

/// Runs the command line of this process.
pub fn main() -> ExitCode {
    let cli = Cli::read();
    let mut out = BufWriter::new(std::io::stdout().lock());
    let result = run(cli, &mut out).and_then(|()| Ok(out.flush()?));
    let reader_left = |error: &std::io::Error| error.kind() == ErrorKind::BrokenPipe;
    match result {
        Err(error) if !error.downcast_ref().is_some_and(reader_left) => {
            print_stderr(format_args!("error: {error:#}"));
            ExitCode::FAILURE
        }
        _ => ExitCode::SUCCESS,
    }
}

fn run(cli: Cli, out: &mut impl Write) -> Result<()> {
    let flags = &cli.flags;
    // This thread is one of the pool's, so that a step with one thread hands nothing over.
    let threads = flags.threads.unwrap_or(0) as usize;
    rayon::ThreadPoolBuilder::new().num_threads(threads).use_current_thread().build_global()?;
    match &cli.command {
        None => viewer::open(&cli.window, flags),
        Some(Command::List) => cli::scenes::list(out),
        Some(Command::Show { scene }) => cli::scenes::show(scene, out),
        Some(Command::Check { files }) => cli::scenes::check(files, out),
        Some(Command::Import { file, output }) => cli::import::run(file, output.as_deref(), out),
        Some(Command::Render(arguments)) => cli::render::run(arguments, flags),
        Some(Command::Compare(arguments)) => cli::compare::run(arguments, flags, out),
        Some(Command::Gallery(arguments)) => cli::gallery::run(arguments, flags),
        Some(Command::Dump { scene }) => cli::dump::run(scene, flags, out),
        Some(Command::Bench(arguments)) => cli::bench::run(arguments, flags, out),
        Some(Command::Info) => cli::info::run(out),
        Some(Command::Selftest(arguments)) => cli::selftest::run(arguments, out),
        Some(Command::Completions { shell }) => {
            // The generator panics if it cannot write.
            let mut script = Vec::new();
            clap_complete::generate(*shell, &mut Cli::command(), "gnist", &mut script);
            Ok(out.write_all(&script)?)
        }
    }?;
    let errors = context::debug::error_count();
    ensure!(errors == 0, "the OpenGL driver reported {errors} errors");
    Ok(())
}

/// Writes a line to standard error. Unlike `eprintln!`, it does not panic when nobody reads that.
fn print_stderr(line: impl std::fmt::Display) {
    let _ = writeln!(std::io::stderr(), "{line}");
}
