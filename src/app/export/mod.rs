//! Takes an effect out of gnist: pictures, animations, flipbooks and sound.
//!
//! An [`OffscreenTarget`] draws, and a [`FrameRenderer`] makes frames of that. A [`Clip`] plays a scene and hands them, one at a
//! time, to the [`FrameSink`] of a [`ExportFormat`].
//! Every sink writes into a [`TempFile`], so no file is touched before all of the work has succeeded.

mod apng;
mod clip;
pub(crate) mod contact;
mod coverage;
pub(crate) mod draft;
pub(crate) mod ending;
mod exposure;
mod film;
mod fit;
mod format;
mod frames;
mod gif;
mod lap;
pub(crate) mod mixer;
mod offscreen;
pub(crate) mod progress;
mod sheet;
pub(crate) mod sounds;
pub(crate) mod stills;
mod synth;
mod video;
pub(crate) mod wav;

pub(crate) use clip::Clip;
pub(crate) use exposure::Sampling;
pub(crate) use film::{ExportReport, FrameRenderer};
pub(crate) use fit::Crop;
pub(crate) use format::{ExportFormat, has_extension};
pub(crate) use offscreen::{AlphaMode, Backdrop, OffscreenTarget, Size};

use anyhow::Result;
use draft::TempFile;
use image::DynamicImage;
use std::path::Path;

/// Which moments an animation shows.
#[derive(Clone, Copy, Debug)]
struct FrameTiming {
    frames: u32,
    /// Seconds from one frame to the next.
    step: f64,
}

impl FrameTiming {
    fn duration(self) -> f64 {
        f64::from(self.frames) * self.step
    }
}

/// Where frames go. A sink holds at most one picture, so memory does not grow with the duration.
trait FrameSink {
    /// Tells it where the effect's origin is, in shares of a frame from its top left.
    fn set_pivot(&mut self, _pivot: [f32; 2]) {}

    /// A frame has floats if the format is HDR, and otherwise bytes.
    fn push(&mut self, frame: DynamicImage) -> Result<()>;

    /// Completes the files. `sound` is a WAV file, for a format that can hold one.
    fn finish(self: Box<Self>, sound: Option<&Path>) -> Result<Vec<TempFile>>;
}
