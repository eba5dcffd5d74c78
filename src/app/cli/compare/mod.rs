//! `compare`: one moment, drawn in every way.

mod causes;
pub(in crate::app) mod difference;
mod report;
mod study;

use crate::app::cli::{CompareArgs, Flags};
use crate::app::export::{Size, draft, stills};
use crate::app::setup::HeadlessPlayer;
use crate::asset::picture;
use anyhow::{Context, Result};
use std::io::Write;
use study::Measurements;

pub fn run(arguments: &CompareArgs, flags: &Flags, out: &mut impl Write) -> Result<()> {
    let reference = arguments.reference.as_deref().map(picture::open).transpose()?;
    let own_size = reference.as_ref().map(|picture| Size { width: picture.width(), height: picture.height() });
    let flags = &Flags {
        size: flags.size.or(own_size),
        mode: Default::default(),
        pipeline: Default::default(),
        ..flags.clone()
    };
    crate::app::export::draft::protect_inputs(&arguments.reference);
    arguments.output.as_deref().map(stills::check_target).transpose()?;
    draft::catch_interrupts();

    let mut headless = HeadlessPlayer::new(&arguments.scene, flags, true)?;
    flags.play_to_moment(&mut headless.player)?;
    let measured = Measurements::of(
        &headless.player,
        headless.offscreen.as_mut().context("there is nothing to draw with")?,
        flags.sim,
    )?;
    if let Some(path) = &arguments.output {
        stills::save(report::sheet(&measured, reference.as_ref())?, path)?;
    }
    let name = arguments.scene.to_string_lossy();
    if arguments.json {
        writeln!(out, "{:#}", report::json(&name, &measured))?;
    } else {
        report::text(&name, &measured, out)?;
    }
    Ok(())
}
