//! Animated PNG: every colour and every opacity is kept.

use super::{FrameSink, FrameTiming, Size, TempFile};
use anyhow::{Context, Result};
use image::DynamicImage;
use std::fs::File;
use std::path::Path;

/// In seconds. Browsers take a shorter delay for 0.1 s.
pub(super) const SHORTEST_DELAY: f64 = 0.011;

pub(super) struct Apng {
    writer: png::Writer<File>,
    temp: TempFile,
}

impl Apng {
    pub fn new(temp: TempFile, size: Size, timing: FrameTiming) -> Result<Self> {
        let mut encoder = png::Encoder::new(temp.create()?, size.width, size.height);
        encoder.set_color(png::ColorType::Rgba);
        encoder.set_compression(png::Compression::Fast);
        encoder.set_animated(timing.frames, 0)?;
        let [numerator, denominator] = nearest_fraction(timing.step);
        encoder.set_frame_delay(numerator, denominator)?;
        Ok(Self { writer: encoder.write_header().with_context(|| temp.failure())?, temp })
    }
}

/// The format gives a delay as two numbers of 16 bits.
fn nearest_fraction(seconds: f64) -> [u16; 2] {
    let fractions = (1..=u16::MAX).map(|below| [((seconds * f64::from(below)).round() as u16).max(1), below]);
    let error = |&[above, below]: &[u16; 2]| ((f64::from(above) / f64::from(below) - seconds).abs() * 1e12) as u64;
    fractions.min_by_key(error).unwrap_or([1, 60])
}

impl FrameSink for Apng {
    fn push(&mut self, frame: DynamicImage) -> Result<()> {
        self.writer.write_image_data(frame.as_bytes()).with_context(|| self.temp.failure())
    }

    fn finish(self: Box<Self>, _sound: Option<&Path>) -> Result<Vec<TempFile>> {
        self.writer.finish().with_context(|| self.temp.failure())?;
        Ok(vec![self.temp])
    }
}
