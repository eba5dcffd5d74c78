//! `render`: hands a scene to the exporters.

use super::{Cli, ClipLength, Command, RenderArgs};
use crate::app::export::formats::stills::FramePattern;
use crate::app::export::{
    AlphaMode, Backdrop, Clip, ExportFormat, ExportReport, FrameRenderer, Sampling, auto_duration, has_extension,
    progress, temp_file,
};
use crate::app::print_stderr;
use crate::app::scene_file::builtin_name;
use crate::app::setup::{Flags, HeadlessPlayer};
use crate::{Export, Player, Scene};
use anyhow::{Result, ensure};
use clap::error::ErrorKind;
use clap::{CommandFactory, FromArgMatches};
use std::ffi::OsString;
use std::path::PathBuf;

/// Runs the export that the scene has saved. The command line's own flags come last, and so count.
pub fn repeat(arguments: &RenderArgs) -> Result<()> {
    let word = &arguments.scene;
    let scene = builtin_name(word).map_or_else(|| Scene::open(word), Scene::builtin)?;
    if scene.export == Export::default() {
        let cause = "give --output, since this scene has no saved export";
        Cli::command().error(ErrorKind::MissingRequiredArgument, cause).exit();
    }
    let output = scene.export.output(&scene.export.chosen_file(word));
    // Someone else's scene must not replace a file of the user's unasked.
    let folder = |file: &std::path::Path| std::path::absolute(file).ok()?.parent()?.canonicalize().ok();
    let is_near = folder(&output).zip(folder(word)).is_some_and(|(own, home)| own.starts_with(home));
    let exists = output.exists() || FramePattern::find(&output).is_some_and(|pattern| !pattern.existing().is_empty());
    ensure!(
        is_near || !exists || arguments.anywhere,
        "the scene's export would replace {}, which lies outside its folder; add --anywhere to let it",
        output.display()
    );

    let mut own: Vec<OsString> = std::env::args_os().skip(1).collect();
    own.iter().position(|word| word == "render").map(|index| own.remove(index));
    let head = ["gnist".into(), "render".into(), "-o".into(), std::path::absolute(&output)?.into_os_string()];
    let saved = Player::new(scene)?.saved_arguments().into_iter().map(OsString::from);
    let matches = Cli::command().args_override_self(true).get_matches_from(head.into_iter().chain(saved).chain(own));
    let Cli { command: Some(Command::Render(arguments)), flags, .. } = Cli::from_arg_matches(&matches)? else {
        unreachable!("the command is `render`");
    };
    run(&arguments, &flags)?;
    print_stderr(format_args!("wrote {}", output.display()));
    Ok(())
}

pub fn run(arguments: &RenderArgs, flags: &Flags) -> Result<()> {
    let RenderArgs { scene, output, duration, sheet, audio, .. } = arguments;
    let backdrop = match arguments {
        RenderArgs { premultiplied: true, .. } => Backdrop::Transparent(AlphaMode::Premultiplied),
        RenderArgs { transparent: true, .. } => Backdrop::Transparent(AlphaMode::Straight),
        RenderArgs { distortion_map: true, .. } => Backdrop::FlatNormals,
        _ => Backdrop::Scene,
    };
    let format =
        output.as_deref().map(|path| ExportFormat::of(path, duration.is_some(), *sheet, backdrop)).transpose()?;
    if let Some(audio) = audio {
        ensure!(has_extension(audio, &["wav"]), "cannot write WAV sound to {}: name it .wav", audio.display());
    }
    if arguments.transparent && matches!(format, Some(ExportFormat::Gif)) {
        print_stderr("note: a GIF has no partial opacity, so it is dithered; an .apng or a .webm keeps it");
    }

    temp_file::catch_interrupts();
    if arguments.supervised {
        progress::report_to_supervisor();
    }
    let mut headless = HeadlessPlayer::new(scene, flags, output.is_some())?;
    if audio.is_some() && !headless.player.scene().has_sound() {
        print_stderr("note: no system of this scene has a `sound`, so the recording is silent");
    }
    let has_distortion = headless.player.scene().largest_distortion().is_some();
    ensure!(has_distortion || !arguments.distortion_map, r#"--distortion-map needs a system with blend = "distort""#);
    if has_distortion && arguments.transparent {
        print_stderr(
            "note: a transparent picture cannot bend what a game puts behind it; --distortion-map writes a map for that",
        );
    }
    let fps = flags.fps();
    let start =
        if *duration == Some(ClipLength::Auto) { flags.time.unwrap_or(0.0) } else { flags.moment(&headless.player) };
    let is_recorded = audio.is_some() || matches!(format, Some(ExportFormat::Video(_)));
    let seconds = duration.map(|duration| match duration {
        ClipLength::Seconds(seconds) => Ok(seconds),
        ClipLength::Auto => auto_duration::time_left(&headless.player, start, fps, is_recorded),
    });
    let clip = Clip { start, duration: seconds.transpose()?, fps, loops: arguments.loops, ease: arguments.ease };
    let sampling = Sampling { supersample: arguments.supersample, motion_blur: arguments.motion_blur };
    let renderer = output.as_deref().zip(format).zip(headless.offscreen.as_mut()).map(|((path, format), offscreen)| {
        offscreen.backdrop = backdrop;
        FrameRenderer { path, format, size: offscreen.size(), sampling, fits: arguments.fit, offscreen }
    });
    let report = clip.export(&mut headless.player, renderer, audio.as_deref())?;
    headless.report_full_pools();
    let omissions = headless.offscreen.iter().flat_map(|offscreen| &offscreen.omissions).map(ToString::to_string);
    for note in notes(&report, arguments, headless.player.scene(), start).chain(omissions) {
        print_stderr(format_args!("note: {note}"));
    }
    Ok(())
}

fn notes(report: &ExportReport, arguments: &RenderArgs, scene: &Scene, start: f64) -> impl Iterator<Item = String> {
    let could_be_auto = matches!(arguments.duration, Some(ClipLength::Seconds(_))) && scene.endless_system().is_none();
    let or_auto = if could_be_auto { "; --duration auto takes the whole effect, from 0 s or --time" } else { "" };
    let empty = match report.empty_frames {
        _ if report.most_alive == 0 && !scene.systems.is_empty() => {
            Some(format!("no particle is alive at {start} s; choose another moment with --time{or_auto}"))
        }
        0 => None,
        1 => Some(format!("one of the sheet's frames is empty{or_auto}")),
        count => Some(format!("{count} of the sheet's frames are empty{or_auto}")),
    };
    let edges: Vec<String> = report.cutting_edges.iter().map(ToString::to_string).collect();
    let advice =
        if arguments.fit { "; it passes the camera, so move that back with --eye" } else { "; --fit frames all of it" };
    let cut = (!edges.is_empty() && !report.cuts_strays)
        .then(|| format!("the effect is cut by the frame ({}){advice}", edges.join(", ")));
    empty.into_iter().chain(cut).chain(stale_note(&report.stale_frames))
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
