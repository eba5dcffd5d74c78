//! Plays a stretch of a scene, and passes its pictures and its sound on to their files.

use super::apng::{self, Apng};
use super::film::{Film, Findings, Shutter};
use super::fit::Trial;
use super::gif::{self, Gif};
use super::progress::{Progress, play_to};
use super::sheet::{Sheet, SheetLayout};
use super::stills::{Encoding, Stills};
use super::video::Video;
use super::wav::Recorder;
use super::{Draft, Format, Sink, Timing};
use crate::{Player, limits};
use anyhow::{Result, ensure};
use std::path::Path;

/// A stretch of a scene's time, in seconds.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Clip {
    pub start: f64,
    /// None for one picture.
    pub duration: Option<f64>,
    pub fps: f64,
    pub loops: bool,
}

impl Clip {
    /// Writes the pictures, the sound, or both.
    pub fn export(self, player: &mut Player, mut film: Option<Film<'_>>, audio: Option<&Path>) -> Result<Findings> {
        let timing = self.timing(film.as_ref().map(|film| &film.format))?;
        let mut findings = Findings::default();
        if let Some(Film { format: Format::Numbered(pattern, _), .. }) = &film {
            findings.stale_frames = pattern.check_frames(timing.frames)?;
        }
        let has_sound = player.scene().has_sound();
        let video = film.as_ref().filter(|film| has_sound && matches!(film.format, Format::Video(_)));
        let sound_draft = audio.or(video.map(|film| film.path)).map(Draft::beside).transpose()?;
        film.iter_mut().try_for_each(Film::prepare)?;
        let mut sink = film.as_ref().map(|film| self.sink(film, timing)).transpose()?;

        // A loop is stepped in a whole number of frames, so that every lap is stepped alike.
        let lap = self.duration.filter(|_| self.loops);
        let fps = lap.map_or(self.fps, |lap| (lap * self.fps).round().max(1.0) / lap);
        let start = lap.map_or(Ok(self.start), |lap| player.enter_loop(self.start, lap))?;
        let length = film.as_ref().map_or(0.0, |film| film.sampling.motion_blur * timing.step);
        let shutter = |frame: u32| Shutter { middle: start + f64::from(frame) * timing.step, length };
        play_to(player, shutter(0).at(0.0), fps)?;
        player.check_loop()?;

        if let Some((film, sink)) = film.as_mut().zip(sink.as_mut()) {
            if film.fits {
                let shares: &[f64] = if length > 0.0 { &[0.0, 0.5, 1.0] } else { &[0.5] };
                let of_frame = |frame: u32| shares.iter().map(move |&share| shutter(frame).at(share));
                let moments: Vec<f64> = (0..timing.frames).flat_map(of_frame).collect();
                Trial { moments: &moments, fps, size: film.size }.fit(player, film.offscreen)?;
            }
            let origin = film.view(player).project(player.followed_place(&player.scene().camera));
            sink.set_pivot(origin.map_or([0.5; 2], |place| [0.5 + place.x / 2.0, 0.5 - place.y / 2.0]));
        }

        let mut recorder = sound_draft.map(|draft| Recorder::new(draft, start)).transpose()?;
        let mut progress = Progress::new("frame", timing.frames.into());
        for frame in 1..=timing.frames {
            match film.as_mut().zip(sink.as_mut()) {
                Some((film, sink)) => sink.push(film.frame(player, shutter(frame - 1), fps, &mut findings)?)?,
                None => findings.most_alive = findings.most_alive.max(player.active_count()),
            }
            if frame < timing.frames {
                player.play_frames(shutter(frame).at(0.0), fps)?;
            } else if recorder.is_some() {
                player.play_frames(shutter(frame).middle, fps)?;
            }
            recorder.iter_mut().try_for_each(|recorder| recorder.catch_up(player))?;
            progress.reach(frame.into())?;
        }

        let sound = recorder.map(Recorder::finish).transpose()?;
        let wav = sound.as_ref().map(Draft::path);
        let pictures = sink.map_or(Ok(Vec::new()), |sink| sink.finish(wav.as_deref()))?;
        Draft::publish(pictures.into_iter().chain(sound.filter(|_| audio.is_some())))?;
        Ok(findings)
    }

    fn timing(self, format: Option<&Format>) -> Result<Timing> {
        let Some(duration) = self.duration else { return Ok(Timing { frames: 1, step: 1.0 / self.fps }) };
        let frames = ((duration * self.fps).round() as u32).max(1);
        let spread = |frames: u32| Timing { frames, step: duration / f64::from(frames) };
        let for_browsers = spread(frames.min(gif::most_frames(duration)));
        Ok(match format {
            Some(Format::Sheet(cells, _)) => {
                let frames = cells.width * cells.height;
                let most = limits::CELLS;
                ensure!(frames <= most, "a sheet of {cells} has {frames} frames; the most is {most}");
                spread(frames)
            }
            Some(Format::Gif) => for_browsers,
            Some(Format::Apng) if 1.0 / self.fps < apng::SHORTEST_DELAY => for_browsers,
            Some(_) if !self.loops => Timing { frames, step: 1.0 / self.fps },
            _ => spread(frames),
        })
    }

    fn sink(self, film: &Film<'_>, timing: Timing) -> Result<Box<dyn Sink>> {
        let draft = Draft::beside(film.path)?;
        let size = film.size;
        let backdrop = film.offscreen.backdrop;
        let encoding = |format| Encoding { format, alpha: backdrop.alpha() };
        Ok(match film.format.clone() {
            Format::Still(format) => Box::new(Stills::new(draft, encoding(format), None)),
            Format::Numbered(pattern, format) => Box::new(Stills::new(draft, encoding(format), Some(pattern))),
            Format::Sheet(cells, format) => {
                let layout = SheetLayout { cells, cell: size, timing, loops: self.loops, pivot: [0.5; 2] };
                Box::new(Sheet::new(draft, film.path, encoding(format), layout)?)
            }
            Format::Gif => Box::new(Gif::new(draft, size, timing)?),
            Format::Apng => Box::new(Apng::new(draft, size, timing)?),
            Format::Video(container) => Box::new(Video::new(draft, container, size, timing, backdrop)?),
        })
    }
}
