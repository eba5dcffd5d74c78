//! Rain on a level of 50,000 triangles, against the same rain on one plane.

use crate::Effort;
use crate::measure::{in_turn, print_heading, print_row, step};
use anyhow::Result;
use std::fmt::Write;

/// 100,000 drops a second. Each falls for about a second.
const RAIN: &str = include_str!("scenes/rain.toml");
const FLAGS: &str = "--time 4 --threads 1";
/// Squares along x and along z, of two triangles each.
const CELLS: [usize; 2] = [200, 125];

/// Hills of 40 by 40 units, as an OBJ file.
fn hills() -> Result<String> {
    let mut obj = String::new();
    let [columns, rows] = CELLS;
    for row in 0..=rows {
        for column in 0..=columns {
            let x = 40.0 * column as f64 / columns as f64 - 20.0;
            let z = 40.0 * row as f64 / rows as f64 - 20.0;
            let y = (0.4 * x).sin() * (0.3 * z).cos() + 0.2 * (1.7 * x + 1.1 * z).sin();
            writeln!(obj, "v {x:.4} {y:.4} {z:.4}")?;
        }
    }
    for row in 0..rows {
        for column in 0..columns {
            let near = row * (columns + 1) + column + 1;
            let far = near + columns + 1;
            writeln!(obj, "f {near} {far} {}\nf {near} {} {}", far + 1, far + 1, near + 1)?;
        }
    }
    Ok(obj)
}

pub fn print(effort: Effort) -> Result<()> {
    let folder = tempfile::tempdir()?;
    let file = folder.path().join("hills.obj");
    std::fs::write(&file, hills()?)?;
    let mesh = format!("kind = 'mesh'\nmesh = '{}'", file.display());

    print_heading(&["100,000 drops, ns for each", "One plane", "50,000 triangles", "Times as long"]);
    for (name, rate, response) in [
        ("They die where they hit", 100_000, "response = 'die'"),
        ("They stick, for half of their life", 50_000, "response = 'stick'"),
        ("They bounce, for half of their life", 50_000, "restitution = 0.5"),
        ("They slide and rest, for half of their life", 50_000, "restitution = 0.1\nfriction = 0.5"),
    ] {
        let rain = RAIN.replace("100_000", &rate.to_string());
        let on = |ground: &str| step(&format!("{rain}\n[[system.collider]]\n{ground}\n{response}\n"), FLAGS);
        let [plane, level] = in_turn(effort.rounds(), [&|| on(""), &|| on(&mesh)]);
        print_row(name, [plane.median(), level.median(), level.over(&plane)]);
    }
    Ok(())
}
