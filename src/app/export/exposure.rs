//! Averages several drawings into one frame: over each pixel (supersampling), and over time (motion blur).

use super::Size;
use crate::{Player, View};
use image::{ImageBuffer, Pixel, Rgba32FImage};

/// The least and the most moments that a blurred frame is drawn at.
const MOMENTS: std::ops::RangeInclusive<u32> = 8..=64;

/// How many samples make a pixel.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Sampling {
    /// So many across, and so many down.
    pub supersample: u32,
    /// The share of a frame for which the shutter is open.
    pub motion_blur: f64,
}

impl Sampling {
    pub const ONCE: Self = Self { supersample: 1, motion_blur: 0.0 };
}

/// The sum of some drawings, with premultiplied alpha.
pub(super) struct SampleAccumulator {
    sum: Rgba32FImage,
    weight: f32,
}

impl SampleAccumulator {
    pub fn new(size: Size) -> Self {
        Self { sum: Rgba32FImage::new(size.width, size.height), weight: 0.0 }
    }

    /// The `drawing` is a whole number of times as large as the frame. `white` is its value for 1.
    pub fn add<P: Pixel<Subpixel: Into<f32>>>(&mut self, drawing: &ImageBuffer<P, Vec<P::Subpixel>>, white: f32) {
        let factor = drawing.width() / self.sum.width();
        for (x, y, sample) in drawing.enumerate_pixels() {
            let sums = &mut self.sum[(x / factor, y / factor)].0;
            sums.iter_mut().zip(sample.channels()).for_each(|(sum, &channel)| *sum += channel.into());
        }
        self.weight += (factor * factor) as f32 * white;
    }

    pub fn into_mean(mut self) -> Rgba32FImage {
        self.sum.iter_mut().for_each(|sum| *sum /= self.weight);
        self.sum
    }
}

/// So many that the fastest particle in view moves about a pixel from one to the next, while the shutter is open for
/// `shutter` seconds.
pub(super) fn moments_needed(player: &Player, view: &View, size: Size, shutter: f64) -> u32 {
    let particles = (0..player.scene().systems.len()).flat_map(|system| player.particles(system));
    let travel = particles.filter_map(|particle| {
        let later = std::array::from_fn(|axis| particle.position[axis] + particle.velocity[axis] * shutter as f32);
        let from = view.project(particle.position).filter(|place| place.amax() <= 1.0)?;
        let way = view.project(later)? - from;
        Some((way.x * size.width as f32).hypot(way.y * size.height as f32) / 2.0)
    });
    // A camera or an owner that moves is not seen in the particles' velocities.
    let least = if player.scene().objects.is_empty() { *MOMENTS.start() } else { *MOMENTS.end() / 2 };
    (travel.fold(0.0, f32::max).ceil() as u32).clamp(least, *MOMENTS.end())
}
