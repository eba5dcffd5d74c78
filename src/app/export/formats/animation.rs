//! Animated pictures.
//!
//! An APNG keeps every colour and every opacity. A GIF has 256 colours a frame, delays in hundredths of a second, and
//! pixels that are either there or not.

use super::{FrameSink, FrameTiming};
use crate::app::export::offscreen::Size;
use anyhow::Result;
use color_quant::NeuQuant;
use image::{DynamicImage, RgbaImage};
use std::collections::BTreeSet;
use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::Path;

/// In seconds. Browsers take a shorter delay for 0.1 s.
pub const SHORTEST_APNG_DELAY: f64 = 0.011;

pub struct Apng {
    writer: png::Writer<File>,
}

impl Apng {
    pub fn new(path: &Path, size: Size, timing: FrameTiming) -> Result<Self> {
        let mut encoder = png::Encoder::new(File::create(path)?, size.width, size.height);
        encoder.set_color(png::ColorType::Rgba);
        encoder.set_compression(png::Compression::Fast);
        encoder.set_animated(timing.frames, 0)?;
        let [numerator, denominator] = nearest_fraction(timing.step);
        encoder.set_frame_delay(numerator, denominator)?;
        Ok(Self { writer: encoder.write_header()? })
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
        Ok(self.writer.write_image_data(frame.as_bytes())?)
    }

    fn finish(self: Box<Self>, _sound: Option<&Path>) -> Result<()> {
        Ok(self.writer.finish()?)
    }
}

/// Browsers play a delay under 0.02 s as 0.1 s.
const SHORTEST_GIF_DELAY: u64 = 2;

/// The most frames that `duration` seconds can hold.
pub fn most_gif_frames(duration: f64) -> u32 {
    ((hundredths(duration) / SHORTEST_GIF_DELAY) as u32).max(1)
}

fn hundredths(seconds: f64) -> u64 {
    (seconds * 100.0).round() as u64
}

pub struct Gif {
    encoder: gif::Encoder<BufWriter<File>>,
    timing: FrameTiming,
    written: u64,
}

impl Gif {
    pub fn new(path: &Path, size: Size, timing: FrameTiming) -> Result<Self> {
        let file = BufWriter::new(File::create(path)?);
        let mut encoder = gif::Encoder::new(file, size.width.try_into()?, size.height.try_into()?, &[])?;
        encoder.set_repeat(gif::Repeat::Infinite)?;
        Ok(Self { encoder, timing, written: 0 })
    }
}

impl FrameSink for Gif {
    fn push(&mut self, frame: image::DynamicImage) -> Result<()> {
        let mut picture = frame.into_rgba8();
        // Rounding the moments, not the delays, makes the delays add up to the duration.
        let moment = |frame: u64| frame * hundredths(self.timing.duration()) / u64::from(self.timing.frames);
        let delay = (moment(self.written + 1) - moment(self.written)).clamp(SHORTEST_GIF_DELAY, u16::MAX.into());
        self.written += 1;
        let has_holes = dither_opacity(&mut picture);
        let mut frame = quantise(&picture, has_holes);
        frame.delay = delay as u16;
        frame.dispose = gif::DisposalMethod::Background;
        Ok(self.encoder.write_frame(&frame)?)
    }

    fn finish(self: Box<Self>, _sound: Option<&Path>) -> Result<()> {
        Ok(self.encoder.into_inner()?.flush()?)
    }
}

/// Turns opacity into the share of pixels that are there, by Bayer's 4×4 pattern. Returns whether any is not.
fn dither_opacity(picture: &mut RgbaImage) -> bool {
    let mut has_holes = false;
    for (x, y, pixel) in picture.enumerate_pixels_mut() {
        let rank = ((x ^ y) & 1) << 3 | (y & 1) << 2 | ((x ^ y) & 2) | (y & 2) >> 1;
        if u32::from(pixel[3]) > rank * 16 + 8 {
            pixel[3] = u8::MAX;
        } else {
            pixel.0 = [0; 4];
            has_holes = true;
        }
    }
    has_holes
}

/// Entry 0 is the background, exactly. The rest of the palette is spent on the particles alone.
fn quantise(picture: &RgbaImage, has_holes: bool) -> gif::Frame<'static> {
    const COLORS: usize = 255;
    let background = if has_holes { [0; 4] } else { picture[(0, 0)].0 };
    let pixels = || picture.pixels().map(|pixel| pixel.0);
    let rest: Vec<[u8; 4]> = pixels().filter(|&pixel| pixel != background).collect();
    let mut distinct = BTreeSet::new();
    let are_few = rest.iter().all(|&pixel| !distinct.insert(pixel) || distinct.len() <= COLORS);
    let distinct = Vec::from_iter(distinct);
    // The network needs some ten thousand samples to settle.
    let samples = || rest.repeat(30_000_usize.div_ceil(rest.len()));
    let skip = (rest.len() / 30_000).clamp(1, 30) as i32;
    let network = (!are_few).then(|| NeuQuant::new(skip, COLORS, samples().as_flattened()));

    let index = |pixel: [u8; 4]| match &network {
        _ if pixel == background => 0,
        Some(network) => 1 + network.index_of(&pixel) as u8,
        None => 1 + distinct.partition_point(|&other| other < pixel) as u8,
    };
    let exact = || distinct.iter().flat_map(|&[r, g, b, _]| [r, g, b]).collect();
    let palette = [background[..3].to_vec(), network.as_ref().map_or_else(exact, NeuQuant::color_map_rgb)].concat();
    let [width, height] = [picture.width(), picture.height()].map(|side| side as u16);
    gif::Frame::from_palette_pixels(
        width,
        height,
        pixels().map(index).collect::<Vec<_>>(),
        palette,
        has_holes.then_some(0),
    )
}
