//! `render`: hands a scene to the exporters.

use crate::app::cli::{Flags, Render};
use crate::app::setup::Rig;
use crate::app::tell;
use crate::export::{Backdrop, Clip, Film, Format, draft};
use anyhow::{Result, ensure};

pub fn run(arguments: &Render, flags: &Flags) -> Result<()> {
    let Render { scene, output, duration, transparent, loops, sheet, audio } = arguments;
    let backdrop = if *transparent { Backdrop::Transparent } else { Backdrop::Scene };
    let format = output.as_deref().map(|path| Format::of(path, duration.is_some(), *sheet, backdrop)).transpose()?;
    ensure!(audio != output, "--audio and --output name the same file");
    if *transparent && matches!(format, Some(Format::Gif)) {
        tell("note: a GIF has no partial opacity, so it is dithered; an .apng or a .webm keeps it");
    }

    draft::catch_interrupts();
    let mut rig = Rig::new(scene, flags, output.is_some())?;
    if audio.is_some() && !rig.player.scene().has_sound() {
        tell("note: no system of this scene has a `sound`, so the recording is silent");
    }
    let film = output.as_deref().zip(format).zip(rig.offscreen.as_mut()).map(|((path, format), offscreen)| {
        offscreen.backdrop = backdrop;
        Film { path, format, offscreen }
    });
    let clip = Clip { start: flags.moment(&rig.player), duration: *duration, fps: flags.fps(), loops: *loops };
    if clip.export(&mut rig.player, film, audio.as_deref())? == 0 && !rig.player.scene().systems.is_empty() {
        tell(format_args!("note: no particle is alive at {} s; choose another moment with --time", clip.start));
    }
    rig.offscreen
        .iter()
        .flat_map(|offscreen| &offscreen.omissions)
        .for_each(|omission| tell(format_args!("note: {omission}")));
    Ok(())
}
