//! `compare`: one moment, drawn in every way.

mod causes;
pub(in crate::app) mod difference;
mod report;
mod study;

use crate::app::cli::{Compare, Flags};
use crate::app::export::{Size, draft, stills};
use crate::app::setup::Rig;
use crate::asset::picture;
use anyhow::{Context, Result};
use std::io::Write;
use study::Study;

pub fn run(arguments: &Compare, flags: &Flags, out: &mut impl Write) -> Result<()> {
    let reference = arguments.reference.as_deref().map(picture::open).transpose()?;
    let own_size = reference.as_ref().map(|picture| Size { width: picture.width(), height: picture.height() });
    let flags = &Flags {
        size: flags.size.or(own_size),
        mode: Default::default(),
        pipeline: Default::default(),
        ..flags.clone()
    };
    crate::app::export::draft::protect(&arguments.reference);
    arguments.output.as_deref().map(stills::check_target).transpose()?;
    draft::catch_interrupts();

    let mut rig = Rig::new(&arguments.scene, flags, true)?;
    flags.play_to_moment(&mut rig.player)?;
    let study = Study::of(&rig.player, rig.offscreen.as_mut().context("there is nothing to draw with")?, flags.sim)?;
    if let Some(path) = &arguments.output {
        stills::save(report::sheet(&study, reference.as_ref())?, path)?;
    }
    let name = arguments.scene.to_string_lossy();
    if arguments.json {
        writeln!(out, "{:#}", report::json(&name, &study))?;
    } else {
        report::text(&name, &study, out)?;
    }
    Ok(())
}
