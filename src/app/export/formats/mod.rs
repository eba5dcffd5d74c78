//! The file formats. An output's name chooses an [`ExportFormat`], and each format has a [`FrameSink`] that writes it.

pub mod animation;
pub mod sheet;
pub mod stills;
pub mod video;

use super::offscreen::{AlphaMode, Backdrop, Size};
use anyhow::{Result, bail};
use image::{DynamicImage, ImageFormat};
use std::path::Path;
use stills::FramePattern;

#[derive(Clone, Debug)]
pub enum ExportFormat {
    /// One picture.
    Still(ImageFormat),
    Numbered(FramePattern, ImageFormat),
    Sheet(Size, ImageFormat),
    Gif,
    Apng,
    Video(video::Container),
}

impl ExportFormat {
    pub fn of(path: &Path, is_animated: bool, sheet: Option<Size>, backdrop: Backdrop) -> Result<Self> {
        let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        let format = match (extension.as_str(), sheet, FramePattern::find(path)) {
            (_, Some(cells), _) => Self::Sheet(cells, stills::format_of(path)?),
            ("gif", ..) => Self::Gif,
            ("mp4", ..) => Self::Video(video::Container::Mp4),
            ("webm", ..) => Self::Video(video::Container::WebM),
            ("mov", ..) => Self::Video(video::Container::Mov),
            ("apng", ..) => Self::Apng,
            (.., Some(pattern)) => Self::Numbered(pattern, stills::format_of(path)?),
            ("png", ..) if is_animated => Self::Apng,
            _ if is_animated => bail!(
                "cannot write an animation to {}: name it .gif, .png, .apng, .mp4, .webm or .mov, or number the frames, \
                 as in frame-%04d.png",
                path.display()
            ),
            _ => Self::Still(stills::format_of(path)?),
        };
        if !is_animated && matches!(format, Self::Video(_)) {
            bail!("{} is a video: say how long with --duration", path.display());
        }
        if backdrop.is_transparent() && matches!(extension.as_str(), "mp4" | "jpg" | "jpeg") {
            bail!("a .{extension} file has no transparency: with --transparent, write .png, .apng, .webm or .mov");
        }
        if backdrop.alpha() == AlphaMode::Premultiplied && matches!(format, Self::Gif) {
            bail!("a GIF has no partial opacity to premultiply by: leave out --premultiplied");
        }
        Ok(format)
    }

    /// How many pixels colour bleeds into what is clear. A texture needs it everywhere, for its mipmaps. A player that
    /// drops alpha would show it, so an animation gets only what its filter and its blocks of colour need.
    pub fn bleed(&self) -> u32 {
        if matches!(self, Self::Gif | Self::Apng | Self::Video(_)) { 2 } else { u32::MAX }
    }

    /// Whether it holds light above 1.
    pub fn is_hdr(&self) -> bool {
        matches!(self, Self::Still(format) | Self::Numbered(_, format) | Self::Sheet(_, format) if *format == ImageFormat::OpenExr)
    }
}

/// Whether the name of `file` ends in one of the `extensions`, in any letter case.
pub fn has_extension(file: &Path, extensions: &[&str]) -> bool {
    file.extension().is_some_and(|own| extensions.iter().any(|known| own.eq_ignore_ascii_case(known)))
}

/// Which moments an animation shows.
#[derive(Clone, Copy, Debug)]
pub struct FrameTiming {
    pub frames: u32,
    /// Seconds from one frame to the next, on average.
    pub step: f64,
    /// The power of a frame's share of all frames that is its share of the time. Only a sheet has another than 1.
    pub ease: f64,
}

impl FrameTiming {
    /// Seconds from the first frame.
    pub fn time_of(self, frame: u32) -> f64 {
        let share = f64::from(frame) / f64::from(self.frames);
        f64::from(frame) * self.step * if frame == 0 { 0.0 } else { share.powf(self.ease - 1.0) }
    }

    fn duration(self) -> f64 {
        f64::from(self.frames) * self.step
    }
}

/// Writes frames into the folder of a temporary file. It holds at most one picture, so memory does not grow with the
/// duration.
pub trait FrameSink {
    /// Tells it where the effect's origin is, in shares of a frame from its top left.
    fn set_pivot(&mut self, _pivot: [f32; 2]) {}

    /// A frame has floats if the format is HDR, and otherwise bytes.
    fn push(&mut self, frame: DynamicImage) -> Result<()>;

    /// Completes the files. `sound` is a WAV file, for a format that can hold one.
    fn finish(self: Box<Self>, _sound: Option<&Path>) -> Result<()> {
        Ok(())
    }
}
