//! Plays a stretch of a scene, and passes its pictures and its sound on to their files.

use super::apng::Apng;
use super::gif::{self, Gif};
use super::progress::{Progress, play_to};
use super::sheet::{Sheet, SheetLayout};
use super::stills::Stills;
use super::video::Video;
use super::wav::Recorder;
use super::{Draft, Format, OffscreenTarget, Sink, Timing};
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

/// Where a clip's pictures go, and what draws them.
pub(crate) struct Film<'a> {
    pub path: &'a Path,
    pub format: Format,
    pub offscreen: &'a mut OffscreenTarget,
}

impl Clip {
    /// Writes the pictures, the sound, or both. Returns the most particles that were alive in a frame.
    pub fn export(self, player: &mut Player, film: Option<Film<'_>>, audio: Option<&Path>) -> Result<usize> {
        let timing = self.timing(film.as_ref().map(|film| &film.format))?;
        let has_sound = player.scene().has_sound();
        let video = film.as_ref().filter(|film| has_sound && matches!(film.format, Format::Video(_)));
        let sound_draft = audio.or(video.map(|film| film.path)).map(Draft::beside).transpose()?;
        let mut shoot = film.map(|film| self.sink(&film, timing).map(|sink| (sink, film.offscreen))).transpose()?;

        // A loop is stepped in a whole number of frames, so that every lap is stepped alike.
        let lap = self.duration.filter(|_| self.loops);
        let fps = lap.map_or(self.fps, |lap| (lap * self.fps).round().max(1.0) / lap);
        let start = lap.map_or(Ok(self.start), |lap| player.enter_loop(self.start, lap))?;
        play_to(player, start, fps)?;
        player.check_loop()?;

        let mut recorder = sound_draft.map(|draft| Recorder::new(draft, start)).transpose()?;
        let mut progress = Progress::new("frame", timing.frames.into());
        let mut most_alive = 0;
        for frame in 1..=timing.frames {
            most_alive = most_alive.max(player.active_count());
            if let Some((sink, offscreen)) = &mut shoot {
                offscreen.draw(player, &player.scene().camera)?;
                sink.push(offscreen.picture())?;
            }
            if frame < timing.frames || recorder.is_some() {
                player.play_frames(start + f64::from(frame) * timing.step, fps)?;
            }
            recorder.iter_mut().try_for_each(|recorder| recorder.catch_up(player))?;
            progress.reach(frame.into())?;
        }

        let sound = recorder.map(Recorder::finish).transpose()?;
        let wav = sound.as_ref().map(Draft::path);
        let pictures = shoot.map_or(Ok(Vec::new()), |(sink, _)| sink.finish(wav.as_deref()))?;
        Draft::publish(pictures.into_iter().chain(sound.filter(|_| audio.is_some())))?;
        Ok(most_alive)
    }

    fn timing(self, format: Option<&Format>) -> Result<Timing> {
        let Some(duration) = self.duration else { return Ok(Timing { frames: 1, step: 1.0 / self.fps }) };
        let frames = ((duration * self.fps).round() as u32).max(1);
        let spread = |frames: u32| Timing { frames, step: duration / f64::from(frames) };
        Ok(match format {
            Some(Format::Sheet(cells, _)) => {
                let frames = cells.width * cells.height;
                let most = limits::CELLS;
                ensure!(frames <= most, "a sheet of {cells} has {frames} frames; the most is {most}");
                spread(frames)
            }
            Some(Format::Gif) => spread(frames.min(gif::most_frames(duration))),
            Some(_) if !self.loops => Timing { frames, step: 1.0 / self.fps },
            _ => spread(frames),
        })
    }

    fn sink(self, film: &Film<'_>, timing: Timing) -> Result<Box<dyn Sink>> {
        let draft = Draft::beside(film.path)?;
        let size = film.offscreen.size();
        Ok(match film.format.clone() {
            Format::Still(format) => Box::new(Stills::new(draft, format, None)),
            Format::Numbered(pattern, format) => Box::new(Stills::new(draft, format, Some(pattern))),
            Format::Sheet(cells, format) => Box::new(Sheet::new(
                draft,
                film.path,
                format,
                SheetLayout { cells, cell: size, timing, loops: self.loops },
            )?),
            Format::Gif => Box::new(Gif::new(draft, size, timing)?),
            Format::Apng => Box::new(Apng::new(draft, size, timing)?),
            Format::Video(container) => Box::new(Video::new(draft, container, size, timing, film.offscreen.backdrop)?),
        })
    }
}
