//! How far two pictures are apart, over the pixels that particles cover in either.

use image::{Rgba, RgbaImage};

/// The PSNR of identical pictures, in place of infinity.
pub const IDENTICAL: f64 = 100.0;
/// How much a picture of a difference is amplified.
pub const DIFFERENCE_GAIN: u8 = 16;

#[derive(Clone, Copy, Debug)]
pub struct Difference {
    pub covered: u64,
    /// In decibels.
    pub psnr: f64,
    /// In one channel of one pixel, out of 255.
    pub largest: u8,
    /// How far the first picture is from the empty one, in all, over how far the second is.
    pub light: f64,
}

impl Difference {
    /// `empty` is the same view with no particles. There is no difference if no pixel is covered.
    pub fn between(first: &RgbaImage, second: &RgbaImage, empty: &RgbaImage) -> Option<Self> {
        let mut covered = 0_u64;
        let mut squares = 0_u64;
        let mut largest = 0;
        let mut light = [0_u64; 2];
        let pixels = first.pixels().zip(second.pixels()).zip(empty.pixels());
        for ((first, second), empty) in pixels.filter(|((first, second), empty)| first != empty || second != empty) {
            covered += 1;
            for channel in 0..3 {
                let gap = first[channel].abs_diff(second[channel]);
                squares += u64::from(gap).pow(2);
                largest = largest.max(gap);
                light[0] += u64::from(first[channel].abs_diff(empty[channel]));
                light[1] += u64::from(second[channel].abs_diff(empty[channel]));
            }
        }
        let psnr = 10.0 * (255.0 * 255.0 * 3.0 * covered as f64 / squares as f64).log10();
        let light = light[0] as f64 / light[1] as f64;
        (covered > 0).then_some(Self { covered, psnr: psnr.min(IDENTICAL), largest, light })
    }
}

pub fn amplified(first: &RgbaImage, second: &RgbaImage) -> RgbaImage {
    RgbaImage::from_fn(first.width(), first.height(), |x, y| {
        let gap =
            |channel: usize| first[(x, y)][channel].abs_diff(second[(x, y)][channel]).saturating_mul(DIFFERENCE_GAIN);
        Rgba([gap(0), gap(1), gap(2), u8::MAX])
    })
}
