//! The second half of splatting on the CPU: adds splats to a band of the picture, which one thread has to itself.
//!
//! The sums are integers that stop at full brightness, so the order of the additions does not matter, and any number of
//! threads gives the same bytes. A band has a margin to each side and above, which spares all clipping. What lands in the
//! upper one belongs to the next band, and is added to that when the picture is read.

use super::bins::{Bin, DetailedSplat, Splat};
use super::stamps::{Stamp, StampLight, Stamps};
use crate::sim::simd::{prefetch, simd_level};
use fearless_simd::{dispatch, f32x4, f32x8, i32x8, prelude::*};
use std::ops::Range;

/// Of its own.
pub(super) const ROWS: usize = 32;
/// Pixels: the side of the widest splat when it is turned, rounded up to whole pairs.
pub(super) const MARGIN: usize = 10;

/// A splat's pixels are asked for so many splats before they are needed.
const LOOKAHEAD: usize = 12;

/// Red, green, blue, and a 0.
pub(super) type Sums = [i32; 4];

/// What all splats of one draw have in common.
#[derive(Clone, Copy)]
pub(super) struct SplatPaint<'a> {
    pub stamps: &'a Stamps,
    /// Whether up in the world is down in the picture.
    pub is_flipped: bool,
    /// The sum that is full brightness. Each addition is rounded to a whole number.
    pub full: i32,
}

pub(super) struct Band {
    stride: usize,
    sums: Vec<Sums>,
    /// Outside these columns, all sums are 0.
    pub lit: Range<usize>,
}

impl Band {
    /// For a picture so many pixels wide.
    pub fn new(width: usize) -> Self {
        let stride = width + 2 * MARGIN;
        Self { stride, sums: vec![[0; 4]; stride * (ROWS + MARGIN)], lit: 0..0 }
    }

    pub fn row(&self, row: usize) -> Option<&[Sums]> {
        self.sums.chunks_exact(self.stride).nth(row)
    }

    pub fn clear(&mut self) {
        let lit = std::mem::take(&mut self.lit);
        self.sums.chunks_exact_mut(self.stride).for_each(|row| row[lit.clone()].fill([0; 4]));
    }

    /// Adds what `bin` holds. `depths` are those of the solids, laid out as the band is.
    pub fn add(&mut self, bin: &Bin, paint: SplatPaint<'_>, depths: Option<&[f32]>) {
        if bin.plain.is_empty() && bin.detailed.is_empty() {
            return;
        }
        let leftmost = if self.lit.is_empty() { usize::MAX } else { self.lit.start };
        dispatch!(simd_level(), simd => {
            let Self { sums, stride, lit } = self;
            let mut adder = Adder { simd, sums, stride: *stride, full: paint.full, depths, leftmost, end: lit.end };
            adder.add_plain(&bin.plain, paint);
            adder.add_detailed(&bin.detailed, paint);
            *lit = adder.leftmost..adder.end;
        });
    }
}

struct Adder<'a, S: Simd> {
    simd: S,
    sums: &'a mut [Sums],
    stride: usize,
    full: i32,
    depths: Option<&'a [f32]>,
    /// The ends of the lit columns.
    leftmost: usize,
    end: usize,
}

impl<S: Simd> Adder<'_, S> {
    #[inline(always)]
    fn add_plain(&mut self, splats: &[Splat], paint: SplatPaint<'_>) {
        for (index, splat) in splats.iter().enumerate() {
            if let Some(soon) = splats.get(index + LOOKAHEAD) {
                let corner = self.corner(soon);
                prefetch(&self.sums[corner]);
                prefetch(&self.sums[corner + self.stride]);
            }
            // With the side a constant, the loops unroll.
            match paint.stamps.get(splat.stamp, paint.is_flipped) {
                Stamp { side: 2, pixels } => self.add_rows(splat, pixels, 2, 2),
                Stamp { side: 4, pixels } => self.add_rows(splat, pixels, 4, 4),
                Stamp { side, pixels } => self.add_rows(splat, pixels, side, side),
            }
        }
    }

    #[inline(always)]
    fn add_detailed(&mut self, splats: &[DetailedSplat], paint: SplatPaint<'_>) {
        let mut pixels = [StampLight::default(); MARGIN * MARGIN];
        for &DetailedSplat { splat, across, up, width, sin_cos: [sin, cos], frame } in splats {
            let filter = paint.stamps.filter(frame as usize, width);
            let columns = (across.count as usize).next_multiple_of(2);
            let rows = up.count as usize;
            for (row, pixels) in pixels.chunks_exact_mut(columns.max(1)).take(rows).enumerate() {
                let down = (up.offset + row as f32) / if paint.is_flipped { width } else { -width };
                for (column, pixel) in pixels.iter_mut().enumerate() {
                    let right = (across.offset + column as f32) / width;
                    let [u, v] = [cos * right - sin * down, sin * right + cos * down];
                    let is_covered = (column as f32) < across.count && u.abs().max(v.abs()) <= 0.5;
                    *pixel = if is_covered { filter.light([u + 0.5, v + 0.5]) } else { StampLight::default() };
                }
            }
            self.add_rows(&splat, &pixels, columns, rows);
        }
    }

    #[inline(always)]
    fn corner(&self, splat: &Splat) -> usize {
        usize::from(splat.row) * self.stride + usize::from(splat.column)
    }

    /// Adds `pixels` times the splat's colour, two at a time.
    #[inline(always)]
    fn add_rows(&mut self, splat: &Splat, pixels: &[StampLight], columns: usize, rows: usize) {
        let simd = self.simd;
        let color = f32x8::block_splat(f32x4::from_slice(simd, &splat.color_and_depth)) * self.full as f32;
        let corner = self.corner(splat);
        self.leftmost = self.leftmost.min(splat.column.into());
        self.end = self.end.max(usize::from(splat.column) + MARGIN);
        for row in 0..rows {
            let start = corner + row * self.stride;
            let sums = self.sums[start..start + columns].as_flattened_mut().as_chunks_mut::<8>().0;
            let lights = pixels[row * columns..][..columns].as_flattened().as_chunks::<8>().0;
            for pair in 0..columns / 2 {
                let mut light = f32x8::from_slice(simd, &lights[pair]) * color + 0.5;
                if let Some(depths) = self.depths {
                    let solid = |pixel: usize| f32x4::splat(simd, depths[start + 2 * pair + pixel]);
                    let is_seen = solid(0).combine(solid(1)).simd_ge(splat.color_and_depth[3]);
                    light = is_seen.select(light, f32x8::splat(simd, 0.0));
                }
                let sum = i32x8::from_slice(simd, &sums[pair]) + light.to_int::<i32x8<S>>();
                sum.min(self.full).store_slice(&mut sums[pair]);
            }
        }
    }
}
