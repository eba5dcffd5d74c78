//! `info`: the driver, its limits, and which paths it can run.

use crate::app::context::Headless;
use crate::render::{Mode, Pipeline, Style};
use anyhow::Result;
use std::io::Write;

pub fn run(out: &mut impl Write) -> Result<()> {
    let context = Headless::new()?;
    let renderer = context.renderer()?;
    let driver = &renderer.gl.driver;
    let verdict = |check: crate::Result<()>| check.map_or_else(|error| format!("no: {error}"), |()| "yes".into());
    let can_draw = |mode, pipeline| verdict(renderer.check_style(Style { mode, pipeline, ..Style::default() }));
    let lines = [
        ("gnist", env!("CARGO_PKG_VERSION").to_owned()),
        ("renderer", driver.renderer.clone()),
        ("vendor", renderer.gl.vendor()),
        ("OpenGL", driver.version.clone()),
        ("largest point", format!("{} pixels", driver.largest_point)),
        ("largest texture", format!("{} pixels", driver.largest_texture)),
        ("largest viewport", format!("{} pixels", driver.largest_viewport)),
        ("largest storage block", format!("{} MiB", driver.largest_block >> 20)),
        ("most groups", driver.most_groups.to_string()),
        ("threads", rayon::current_num_threads().to_string()),
        ("sprites", can_draw(Mode::Sprite, Pipeline::Shader)),
        ("quads", can_draw(Mode::Quad, Pipeline::Shader)),
        (
            "splats",
            format!("yes, by {}", if Style::default().splats_on_cpu(driver) { "the CPU" } else { "a compute shader" }),
        ),
        ("fixed pipeline", can_draw(Mode::Sprite, Pipeline::Fixed)),
        ("GPU simulation", verdict(renderer.gl.require_compute("it"))),
        ("sound in the window", if cfg!(feature = "sound") { "yes" } else { "no: build with --features sound" }.into()),
    ];
    Ok(lines.iter().try_for_each(|(name, value)| writeln!(out, "{name:<22}{value}"))?)
}
