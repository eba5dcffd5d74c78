//! Takes an effect out of gnist: pictures, animations, flipbooks and sound.
//!
//! A [`Clip`] plays a stretch of a scene. A [`FrameRenderer`] draws its frames on an [`OffscreenTarget`], and each goes
//! to the [`FrameSink`] of an [`ExportFormat`]. Every sink writes a [`TempFile`], so no file of the user's is touched
//! before all of the work has succeeded.

pub mod audio;
pub mod auto_duration;
pub mod auto_fit;
pub mod formats;
mod frame_renderer;
mod frames;
mod looping;
mod offscreen;
pub mod progress;
pub mod saved;
pub mod temp_file;

pub use formats::{ExportFormat, has_extension};
pub use frame_renderer::{ExportReport, FrameRenderer, Sampling};
pub use offscreen::{AlphaMode, Backdrop, OffscreenTarget, Size};
pub use temp_file::TempFile;

use crate::{Player, limits};
use anyhow::{Result, ensure};
use audio::Recorder;
use auto_fit::AutoFit;
use formats::animation::{Apng, Gif, SHORTEST_APNG_DELAY, most_gif_frames};
use formats::sheet::{Sheet, SheetLayout};
use formats::stills::{ImageEncoding, Stills};
use formats::video::Video;
use formats::{FrameSink, FrameTiming};
use frame_renderer::Shutter;
use progress::{Progress, play_to};
use std::path::Path;

/// A stretch of a scene's time, in seconds.
#[derive(Clone, Copy, Debug)]
pub struct Clip {
    pub start: f64,
    /// None for one picture.
    pub duration: Option<f64>,
    pub fps: f64,
    pub loops: bool,
    /// See [`FrameTiming::ease`].
    pub ease: f64,
}

impl Clip {
    /// Writes the pictures, the sound, or both.
    pub fn export(
        self,
        player: &mut Player,
        mut renderer: Option<FrameRenderer<'_>>,
        audio: Option<&Path>,
    ) -> Result<ExportReport> {
        let timing = self.timing(renderer.as_ref().map(|renderer| &renderer.format))?;
        let mut report = ExportReport::default();
        if let Some(FrameRenderer { format: ExportFormat::Numbered(pattern, _), .. }) = &renderer {
            report.stale_frames = pattern.check_frames(timing.frames)?;
        }
        let has_sound = player.scene().has_sound();
        let video = renderer.as_ref().filter(|renderer| has_sound && matches!(renderer.format, ExportFormat::Video(_)));
        let sound_file = audio.or(video.map(|renderer| renderer.path)).map(TempFile::beside).transpose()?;
        renderer.iter_mut().try_for_each(FrameRenderer::prepare)?;
        let picture_file = renderer.as_ref().map(|renderer| TempFile::beside(renderer.path)).transpose()?;
        let sink =
            renderer.as_ref().zip(picture_file.as_ref()).map(|(renderer, file)| self.sink(renderer, file, timing));
        let mut sink = sink.transpose()?;

        // A loop is stepped in a whole number of frames, so that every period is stepped alike.
        let loop_period = self.duration.filter(|_| self.loops);
        let fps = loop_period.map_or(self.fps, |period| (period * self.fps).round().max(1.0) / period);
        let start = loop_period.map_or(Ok(self.start), |period| player.enter_loop(self.start, period))?;
        let blur = renderer.as_ref().map_or(0.0, |renderer| renderer.sampling.motion_blur);
        let shutter = |frame: u32| {
            let [own, next] = [frame, frame + 1].map(|frame| timing.time_of(frame));
            Shutter { middle: start + own, length: blur * (next - own) }
        };
        play_to(player, shutter(0).at(0.0), fps)?;
        player.check_loop()?;

        if let Some((renderer, sink)) = renderer.as_mut().zip(sink.as_mut()) {
            if renderer.fits {
                let shares: &[f64] = if blur > 0.0 { &[0.0, 0.5, 1.0] } else { &[0.5] };
                let of_frame = |frame: u32| shares.iter().map(move |&share| shutter(frame).at(share));
                let moments: Vec<f64> = (0..timing.frames).flat_map(of_frame).collect();
                let fit = AutoFit { moments: &moments, fps, size: renderer.size, deadline: None };
                report.cuts_strays = fit.fit(player, renderer.offscreen)?;
            }
            let origin = renderer.view(player).project(player.followed_place(&player.scene().camera));
            sink.set_pivot(origin.map_or([0.5; 2], |place| [0.5 + place.x / 2.0, 0.5 - place.y / 2.0]));
        }

        let mut recorder = sound_file.map(|temp| Recorder::new(temp, start)).transpose()?;
        let mut progress = Progress::new("frame", timing.frames.into());
        for frame in 1..=timing.frames {
            match (&mut renderer, &mut sink, &picture_file) {
                (Some(renderer), Some(sink), Some(file)) => {
                    file.explain(sink.push(renderer.frame(player, shutter(frame - 1), fps, &mut report)?))?;
                }
                _ => report.most_alive = report.most_alive.max(player.active_count()),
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
        let wav = sound.as_ref().map(TempFile::path);
        if let Some((sink, file)) = sink.zip(picture_file.as_ref()) {
            file.explain(sink.finish(wav.as_deref()))?;
        }
        TempFile::publish(picture_file.into_iter().chain(sound.filter(|_| audio.is_some())))?;
        Ok(report)
    }

    fn timing(self, format: Option<&ExportFormat>) -> Result<FrameTiming> {
        let Some(duration) = self.duration else {
            return Ok(FrameTiming { frames: 1, step: 1.0 / self.fps, ease: 1.0 });
        };
        let frames = ((duration * self.fps).round() as u32).max(1);
        let spread = |frames: u32| FrameTiming { frames, step: duration / f64::from(frames), ease: self.ease };
        let for_browsers = spread(frames.min(most_gif_frames(duration)));
        Ok(match format {
            Some(ExportFormat::Sheet(cells, _)) => {
                let frames = cells.width * cells.height;
                let most = limits::CELLS;
                ensure!(frames <= most, "a sheet of {cells} has {frames} frames; the most is {most}");
                spread(frames)
            }
            Some(ExportFormat::Gif) => for_browsers,
            Some(ExportFormat::Apng) if 1.0 / self.fps < SHORTEST_APNG_DELAY => for_browsers,
            Some(_) if !self.loops => FrameTiming { frames, step: 1.0 / self.fps, ease: 1.0 },
            _ => spread(frames),
        })
    }

    fn sink(self, renderer: &FrameRenderer<'_>, file: &TempFile, timing: FrameTiming) -> Result<Box<dyn FrameSink>> {
        let path = file.path();
        let size = renderer.size;
        let backdrop = renderer.offscreen.backdrop;
        let encoding = |format| ImageEncoding { format, alpha: backdrop.alpha() };
        Ok(match renderer.format.clone() {
            ExportFormat::Still(format) => Box::new(Stills::new(path, encoding(format), None)),
            ExportFormat::Numbered(pattern, format) => Box::new(Stills::new(path, encoding(format), Some(pattern))),
            ExportFormat::Sheet(cells, format) => {
                let layout = SheetLayout { cells, cell: size, timing, loops: self.loops, pivot: [0.5; 2] };
                Box::new(Sheet::new(path, renderer.path, encoding(format), layout)?)
            }
            ExportFormat::Gif => Box::new(file.explain(Gif::new(&path, size, timing))?),
            ExportFormat::Apng => Box::new(file.explain(Apng::new(&path, size, timing))?),
            ExportFormat::Video(container) => Box::new(Video::new(path, container, size, timing, backdrop)?),
        })
    }
}
