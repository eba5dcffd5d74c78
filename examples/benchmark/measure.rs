//! Runs `gnist bench`, and makes figures of noisy times. A figure that cannot be measured here is not a number.

use anyhow::{Context, Result, ensure};
use serde_json::Value;
use std::process::Command;

pub fn median(values: impl IntoIterator<Item = f64>) -> f64 {
    let mut values: Vec<f64> = values.into_iter().collect();
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

/// One measurement, taken in each of some rounds.
pub struct Series(Vec<f64>);

impl Series {
    pub fn median(&self) -> f64 {
        median(self.0.iter().copied())
    }

    /// The median of the ratios within each round, on which a machine's changing speed tells least.
    pub fn over(&self, other: &Self) -> f64 {
        median(self.0.iter().zip(&other.0).map(|(own, other)| own / other))
    }
}

/// Takes the measurements in turn, for so many rounds.
pub fn in_turn<const N: usize>(rounds: usize, measurements: [&dyn Fn() -> f64; N]) -> [Series; N] {
    let rounds: Vec<[f64; N]> = (0..rounds).map(|_| measurements.map(|measure| measure())).collect();
    std::array::from_fn(|index| Series(rounds.iter().map(|round| round[index]).collect()))
}

pub fn output(command: &mut Command) -> Result<String> {
    let output = command.output().with_context(|| format!("cannot run {}", command.get_program().display()))?;
    ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr).trim());
    Ok(String::from_utf8(output.stdout)?)
}

/// `scene` is a built-in scene's name, or a scene's text.
pub fn bench(scene: &str, flags: &str) -> Result<Value> {
    let folder = tempfile::tempdir()?;
    let file = folder.path().join("workload.toml");
    std::fs::write(&file, scene)?;
    let gnist = std::env::current_exe()?.ancestors().nth(2).context("no build folder")?.join("gnist");
    let mut command = Command::new(gnist);
    command.arg("bench").arg(if scene.contains('\n') { file.as_path() } else { scene.as_ref() });
    Ok(serde_json::from_str(&output(command.arg("--json").args(flags.split_whitespace()))?)?)
}

/// One `field` of what `gnist bench --json` prints.
pub fn measure(scene: &str, flags: &str, field: &str) -> f64 {
    let report = bench(scene, flags).inspect_err(|error| eprintln!("gnist bench {flags}: {error}"));
    report.ok().and_then(|report| report[field].as_f64()).unwrap_or(f64::NAN)
}

/// Nanoseconds for each live particle.
pub fn step(scene: &str, flags: &str) -> f64 {
    measure(scene, &format!("--no-draw {flags}"), "step_ns_per_particle")
}

/// To two digits or more, which is all that they are good for.
pub fn figure(value: f64) -> String {
    if value.is_nan() {
        "not measured".into()
    } else {
        format!("{value:.*}", usize::from(value < 10.0) + usize::from(value < 1.5) + usize::from(value < 0.1))
    }
}

pub fn print_heading(cells: &[&str]) {
    println!("\n| {} |\n|---|{}", cells.join(" | "), "--:|".repeat(cells.len() - 1));
}

pub fn print_row(name: &str, values: impl IntoIterator<Item = f64>) {
    println!("| {name} | {} |", values.into_iter().map(figure).collect::<Vec<_>>().join(" | "));
}
