//! `dump`: the live particles as CSV.

use crate::app::cli::Flags;
use crate::app::setup::HeadlessPlayer;
use crate::{Color, Particle};
use anyhow::Result;
use std::io::Write;
use std::path::Path;

pub fn run(scene: &Path, flags: &Flags, out: &mut impl Write) -> Result<()> {
    let mut headless = HeadlessPlayer::new(scene, flags, false)?;
    flags.play_to_moment(&mut headless.player)?;
    writeln!(out, "system,id,age,life,x,y,z,vx,vy,vz,size,r,g,b,a")?;
    for (index, system) in headless.player.scene().systems.iter().enumerate() {
        let name = as_text(&system.name);
        for Particle { id, age, life, position, velocity, size, color, .. } in headless.player.particles(index) {
            let [x, y, z] = position;
            let [vx, vy, vz] = velocity;
            let Color { r, g, b, a } = color;
            writeln!(out, "{name},{id},{age},{life},{x},{y},{z},{vx},{vy},{vz},{size},{r},{g},{b},{a}")?;
        }
    }
    Ok(())
}

/// A field that stays one piece of text. An apostrophe keeps a spreadsheet from taking it for a formula.
fn as_text(name: &str) -> String {
    let is_formula = name.starts_with(['\t', '\r']) || name.trim_start().starts_with(['=', '+', '-', '@']);
    let text = if is_formula { format!("'{name}") } else { name.to_owned() };
    if text.contains([',', ';', '"', '\t', '\r', '\n']) { format!("\"{}\"", text.replace('"', "\"\"")) } else { text }
}
