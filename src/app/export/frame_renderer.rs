//! Draws the frames of a clip. One frame may be the mean of many samples: over each pixel (supersampling), and over time
//! (motion blur).

use super::auto_fit::{self, Coverage, Edge};
use super::formats::ExportFormat;
use super::offscreen::{Backdrop, OffscreenTarget, Size};
use super::temp_file::check_interrupt;
use crate::app::srgb;
use crate::gl::TextureFormat;
use crate::{Player, View};
use anyhow::{Context, Result, anyhow};
use image::{DynamicImage, ImageBuffer, Pixel, Rgba32FImage};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

/// Light at an edge that is fainter than this does not show as a cut.
const VISIBLE_CUT: f32 = 8.0 / 255.0;

/// Where a clip's pictures go, and how they are drawn.
pub struct FrameRenderer<'a> {
    pub path: &'a Path,
    pub format: ExportFormat,
    pub size: Size,
    pub sampling: Sampling,
    /// Whether the frame is fitted to what is drawn.
    pub fits: bool,
    pub offscreen: &'a mut OffscreenTarget,
}

/// What an export has noticed, for the notes that the user gets.
#[derive(Default)]
pub struct ExportReport {
    /// The most particles that were alive in a frame.
    pub most_alive: usize,
    /// How many of a sheet's frames show nothing.
    pub empty_frames: u32,
    /// The edges that cut the effect, in a sheet or a transparent picture.
    pub cutting_edges: BTreeSet<Edge>,
    /// Whether the frame was fitted so as to leave stray particles out.
    pub cuts_strays: bool,
    /// Numbered files from an earlier, longer export.
    pub stale_frames: Vec<PathBuf>,
}

/// When a frame's shutter is open.
#[derive(Clone, Copy)]
pub struct Shutter {
    pub middle: f64,
    /// In seconds.
    pub length: f64,
}

impl Shutter {
    /// The moment that lies this `share` of the way from its opening to its closing.
    pub fn at(self, share: f64) -> f64 {
        (self.middle + (share - 0.5) * self.length).max(0.0)
    }
}

impl FrameRenderer<'_> {
    /// Makes the target as large and as deep as the samples need.
    pub(super) fn prepare(&mut self) -> Result<()> {
        let factor = self.sampling.supersample;
        let too_large = |cause| anyhow!("{} with --supersample {factor} {cause}", self.size);
        let size = self.size.times(Size { width: factor, height: factor }).map_err(too_large)?;
        let floats = self.offscreen.renderer.gl.driver.floats.context("this driver cannot draw light above 1");
        let storage = if self.format.is_hdr() { floats? } else { TextureFormat::Bytes };
        Ok(self.offscreen.reallocate(size, storage)?)
    }

    pub(super) fn view(&self, player: &Player) -> View {
        self.offscreen.view(player, &player.scene().camera, self.size.aspect())
    }

    /// Plays through the `shutter`'s time, from its opening.
    pub(super) fn frame(
        &mut self,
        player: &mut Player,
        shutter: Shutter,
        fps: f64,
        report: &mut ExportReport,
    ) -> Result<DynamicImage> {
        let is_sheet = matches!(self.format, ExportFormat::Sheet(..));
        let is_transparent = self.offscreen.backdrop.is_transparent();
        if self.sampling == Sampling::ONCE && !is_sheet && !is_transparent && !self.format.is_hdr() {
            report.most_alive = report.most_alive.max(player.active_count());
            self.offscreen.draw(player, &player.scene().camera)?;
            return Ok(self.offscreen.picture().into());
        }
        let mut light = self.expose(player, shutter, fps, report)?;
        if self.offscreen.crop.is_some() && is_transparent {
            auto_fit::feather(&mut light);
        }
        let background = if is_transparent {
            [0.0; 4]
        } else {
            light.pixels_mut().for_each(|pixel| pixel[3] = 1.0);
            let [red, green, blue, _] = self.offscreen.backdrop.color(player);
            [red, green, blue, 1.0]
        };
        if is_sheet || is_transparent {
            let visible = Coverage::of(&light, background, VISIBLE_CUT);
            report.cutting_edges.extend(visible.into_iter().flat_map(|coverage| coverage.edges(self.size)));
            report.empty_frames += u32::from(is_sheet && Coverage::of(&light, background, 0.51 / 255.0).is_none());
        }
        if self.format.is_hdr() {
            if self.offscreen.backdrop != Backdrop::FlatNormals {
                light.pixels_mut().for_each(|pixel| pixel.apply_without_alpha(srgb::decoded));
            }
            return Ok(light.into());
        }
        Ok(self.offscreen.backdrop.finish_picture(DynamicImage::from(light).into_rgba8(), self.format.bleed()).into())
    }

    fn expose(
        &mut self,
        player: &mut Player,
        shutter: Shutter,
        fps: f64,
        report: &mut ExportReport,
    ) -> Result<Rgba32FImage> {
        let moments = match shutter.length {
            0.0 => 1,
            length => moments_needed(player, &self.view(player), self.size, length),
        };
        let mut exposure = SampleAccumulator::new(self.size);
        for moment in 0..moments {
            player.play_frames(shutter.at((f64::from(moment) + 0.5) / f64::from(moments)), fps)?;
            report.most_alive = report.most_alive.max(player.active_count());
            self.offscreen.draw(player, &player.scene().camera)?;
            if self.format.is_hdr() {
                exposure.add(&self.offscreen.target.read_floats(), 1.0);
            } else {
                exposure.add(&self.offscreen.target.read(), 255.0);
            }
            check_interrupt()?;
        }
        Ok(exposure.into_mean())
    }
}

/// The least and the most moments that a blurred frame is drawn at.
const MOMENTS: std::ops::RangeInclusive<u32> = 8..=64;

/// How many samples make a pixel.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sampling {
    /// The samples along each side of a pixel.
    pub supersample: u32,
    /// The share of a frame for which the shutter is open.
    pub motion_blur: f64,
}

impl Sampling {
    pub const ONCE: Self = Self { supersample: 1, motion_blur: 0.0 };
}

/// The sum of some drawings, with premultiplied alpha.
pub struct SampleAccumulator {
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

/// How many moments to draw while the shutter is open for `shutter` seconds. From one to the next, the fastest particle
/// in view moves about a pixel.
pub fn moments_needed(player: &Player, view: &View, size: Size, shutter: f64) -> u32 {
    let particles = (0..player.scene().systems.len()).flat_map(|system| player.particles(system));
    let travel = particles.filter_map(|particle| {
        let later = std::array::from_fn(|axis| particle.position[axis] + particle.velocity[axis] * shutter as f32);
        let from = view.project(particle.position).filter(|place| place.amax() <= 1.0)?;
        let shift = view.project(later)? - from;
        Some((shift.x * size.width as f32).hypot(shift.y * size.height as f32) / 2.0)
    });
    // A camera or an owner that moves is not seen in the particles' velocities.
    let least = if player.scene().objects.is_empty() { *MOMENTS.start() } else { *MOMENTS.end() / 2 };
    (travel.fold(0.0, f32::max).ceil() as u32).clamp(least, *MOMENTS.end())
}
