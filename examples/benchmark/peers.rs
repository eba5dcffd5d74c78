//! Other engines on the same workloads. Their scripts are in `love` and `godot`.

use crate::measure::output;
use anyhow::{Context, Result};
use std::process::Command;

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/benchmark");

/// Nanoseconds for each live particle of the fountain.
pub struct LoveCosts {
    pub update: f64,
    pub frame: f64,
}

/// If it `is_brief`, it fills the fountain in long steps and times few frames.
pub fn love(count: usize, is_brief: bool) -> LoveCosts {
    let run = || -> Result<LoveCosts> {
        let has_display = !cfg!(target_os = "linux") || std::env::var_os("DISPLAY").is_some();
        let words: &[&str] = if has_display { &["love"] } else { &["xvfb-run", "-a", "love"] };
        let mut command = Command::new(words[0]);
        command
            .args(&words[1..])
            .arg(format!("{FOLDER}/love"))
            .arg(count.to_string())
            .args(is_brief.then_some("brief"));
        let text = output(&mut command)?;
        let (update, frame) =
            text.lines().last().and_then(|line| line.split_once(' ')).context("it printed no figures")?;
        Ok(LoveCosts { update: update.parse()?, frame: frame.parse()? })
    };
    run().inspect_err(|error| eprintln!("LÖVE: {error}")).unwrap_or(LoveCosts { update: f64::NAN, frame: f64::NAN })
}

/// What Godot 3's `CPUParticles` can come near. They have no colliders and no children.
#[derive(Clone, Copy, Debug)]
pub enum GodotWorkload {
    Fountain,
    Storm,
    Torches,
}

/// Nanoseconds for each live particle, in a step on one thread.
pub fn godot(workload: GodotWorkload) -> f64 {
    let run = || -> Result<f64> {
        // Godot makes a folder for each project in the user's own, unless it is given another.
        let home = tempfile::tempdir()?;
        let mut command = Command::new("godot3-server");
        command.envs(["XDG_DATA_HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME"].map(|name| (name, home.path())));
        command.arg("--path").arg(format!("{FOLDER}/godot")).args(["--fixed-fps", "60", "--script", "steps.gd"]);
        let text = output(command.arg(format!("{workload:?}")))?;
        Ok(text.lines().find_map(|line| line.strip_prefix("step ")).context("it printed no figure")?.parse()?)
    };
    run().inspect_err(|error| eprintln!("Godot: {error}")).unwrap_or(f64::NAN)
}
