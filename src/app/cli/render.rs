//! `render`: hands a scene to the exporters.

use crate::Scene;
use crate::app::cli::{Duration, Flags, Render};
use crate::app::export::{
    Alpha, Backdrop, Clip, Film, Findings, Format, Sampling, draft, ending, has_extension, progress,
};
use crate::app::setup::Rig;
use crate::app::tell;
use anyhow::{Result, ensure};
use std::path::PathBuf;

pub fn run(arguments: &Render, flags: &Flags) -> Result<()> {
    let Render { scene, output, duration, sheet, audio, .. } = arguments;
    let backdrop = match arguments {
        Render { premultiplied: true, .. } => Backdrop::Transparent(Alpha::Premultiplied),
        Render { transparent: true, .. } => Backdrop::Transparent(Alpha::Straight),
        _ => Backdrop::Scene,
    };
    let format = output.as_deref().map(|path| Format::of(path, duration.is_some(), *sheet, backdrop)).transpose()?;
    if let Some(audio) = audio {
        ensure!(has_extension(audio, &["wav"]), "cannot write WAV sound to {}: name it .wav", audio.display());
    }
    if arguments.transparent && matches!(format, Some(Format::Gif)) {
        tell("note: a GIF has no partial opacity, so it is dithered; an .apng or a .webm keeps it");
    }

    draft::catch_interrupts();
    if arguments.supervised {
        progress::report_to_supervisor();
    }
    let mut rig = Rig::new(scene, flags, output.is_some())?;
    if audio.is_some() && !rig.player.scene().has_sound() {
        tell("note: no system of this scene has a `sound`, so the recording is silent");
    }
    let fps = flags.fps();
    let start = if *duration == Some(Duration::Auto) { flags.time.unwrap_or(0.0) } else { flags.moment(&rig.player) };
    let seconds = duration.map(|duration| match duration {
        Duration::Seconds(seconds) => Ok(seconds),
        Duration::Auto => ending::time_left(&rig.player, start, fps),
    });
    let clip = Clip { start, duration: seconds.transpose()?, fps, loops: arguments.loops };
    let sampling = Sampling { supersample: arguments.supersample, motion_blur: arguments.motion_blur };
    let film = output.as_deref().zip(format).zip(rig.offscreen.as_mut()).map(|((path, format), offscreen)| {
        offscreen.backdrop = backdrop;
        Film { path, format, size: offscreen.size(), sampling, fits: arguments.fit, offscreen }
    });
    let findings = clip.export(&mut rig.player, film, audio.as_deref())?;
    let omissions = rig.offscreen.iter().flat_map(|offscreen| &offscreen.omissions).map(ToString::to_string);
    for note in notes(&findings, arguments, rig.player.scene(), start).chain(omissions) {
        tell(format_args!("note: {note}"));
    }
    Ok(())
}

fn notes(findings: &Findings, arguments: &Render, scene: &Scene, start: f64) -> impl Iterator<Item = String> {
    let could_be_auto = matches!(arguments.duration, Some(Duration::Seconds(_))) && scene.endless_system().is_none();
    let or_auto = if could_be_auto { "; --duration auto takes the whole effect, from 0 s or --time" } else { "" };
    let empty = match findings.empty_frames {
        _ if findings.most_alive == 0 && !scene.systems.is_empty() => {
            Some(format!("no particle is alive at {start} s; choose another moment with --time{or_auto}"))
        }
        0 => None,
        1 => Some(format!("one of the sheet's frames is empty{or_auto}")),
        count => Some(format!("{count} of the sheet's frames are empty{or_auto}")),
    };
    let edges: Vec<String> = findings.cutting_edges.iter().map(ToString::to_string).collect();
    let advice = if arguments.fit { "" } else { "; --fit frames all of it" };
    let cut = (!edges.is_empty()).then(|| format!("the effect is cut by the frame ({}){advice}", edges.join(", ")));
    empty.into_iter().chain(cut).chain(stale_note(&findings.stale_frames))
}

fn stale_note(frames: &[PathBuf]) -> Option<String> {
    let names: Vec<String> = frames.iter().map(|frame| frame.display().to_string()).collect();
    let list = match &names[..] {
        [] => return None,
        [first, .., last] if names.len() > 10 => format!("{} files, from {first} to {last}", names.len()),
        few => few.join(", "),
    };
    Some(format!("older frames were there already, and are no part of this export: {list}"))
}
