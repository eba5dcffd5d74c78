//! Takes an effect out of gnist: pictures, animations, flipbooks and sound.
//!
//! An [`OffscreenTarget`] makes pictures. A [`Clip`] plays a scene and hands them, one at a time, to the [`Sink`] of a
//! [`Format`]. Every sink writes into a [`Draft`], so no file is touched before all of the work has succeeded.

mod apng;
mod clip;
pub(crate) mod contact;
pub(crate) mod draft;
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
mod wav;

pub(crate) use clip::{Clip, Film};
pub(crate) use format::Format;
pub(crate) use offscreen::{Backdrop, OffscreenTarget, Size};

use anyhow::Result;
use draft::Draft;
use image::RgbaImage;
use std::path::Path;

/// Which moments an animation shows.
#[derive(Clone, Copy, Debug)]
struct Timing {
    frames: u32,
    /// Seconds from one frame to the next.
    step: f64,
}

impl Timing {
    fn duration(self) -> f64 {
        f64::from(self.frames) * self.step
    }
}

/// Where frames go. A sink holds at most one picture, so memory does not grow with the duration.
trait Sink {
    fn push(&mut self, frame: RgbaImage) -> Result<()>;

    /// Completes the files. `sound` is a WAV file, for a format that can hold one.
    fn finish(self: Box<Self>, sound: Option<&Path>) -> Result<Vec<Draft>>;
}
