//! A texture as it looks a few pixels wide: filtered as OpenGL would, and kept for each width and each offset from the
//! pixel grid. Drawing an upright particle is then a multiplication and an addition.

use super::WIDEST;
use crate::sim::simd::small_integer;
use image::RgbaImage;
use std::sync::OnceLock;

/// Red, green and blue times alpha, and a 0 that fills the vector.
pub(super) type StampLight = [f32; 4];

/// Offsets from the pixel grid along one axis.
const PHASES: usize = 8;
/// Each phase in x and y, with and without one more column and one more row.
const STAMPS_PER_CLASS: usize = 4 * PHASES * PHASES;
/// A class of widths is a float's exponent and the top five bits of its fraction, so it spans at most 3%.
const CLASS_SHIFT: u32 = 18;
const CLASSES: usize = ((WIDEST.to_bits() - 1.0_f32.to_bits()) >> CLASS_SHIFT) as usize;

/// The pixels that a particle covers along one axis: those whose centres lie within it.
#[derive(Clone, Copy)]
pub(super) struct StampSpan {
    pub first: f32,
    pub count: f32,
    /// From the particle's centre to that of the first pixel.
    pub offset: f32,
}

impl StampSpan {
    #[inline(always)]
    pub fn of(centre: f32, width: f32) -> Self {
        let first = (centre - 0.5 * width - 0.5).ceil();
        Self { first, count: (centre + 0.5 * width - 0.5).ceil() - first, offset: first + 0.5 - centre }
    }
}

/// Which stamp: its class of widths, and its number within that.
#[derive(Clone, Copy, Default)]
pub(super) struct StampId(u32);

impl StampId {
    /// For a `width` from 1 to just under [`WIDEST`]. The pixels that are covered are exact; only their colours are those
    /// of the middle of the class and of the phase.
    #[inline(always)]
    pub fn of(width: f32, across: StampSpan, up: StampSpan) -> Self {
        let class = width.to_bits().wrapping_sub(1.0_f32.to_bits()) >> CLASS_SHIFT;
        let number = |span: StampSpan| {
            let phase = ((span.offset + 0.5 * class_width(class)) * PHASES as f32).floor();
            let more = if span.count > width.floor() { PHASES as f32 } else { 0.0 };
            phase.clamp(0.0, PHASES as f32 - 1.0) + more
        };
        Self(class << 8 | small_integer(number(up) * (2 * PHASES) as f32 + number(across)))
    }
}

#[inline(always)]
fn class_width(class: u32) -> f32 {
    f32::from_bits((class << CLASS_SHIFT | 1 << (CLASS_SHIFT - 1)).wrapping_add(1.0_f32.to_bits()))
}

/// A square of pixels, from the lowest row. Those that the particle does not cover are 0.
pub(super) struct Stamp<'a> {
    /// 2, 4 or 6.
    pub side: usize,
    pub pixels: &'a [StampLight],
}

struct Class {
    side: usize,
    pixels: Vec<StampLight>,
}

pub(in crate::render) struct Stamps {
    /// For each frame, the mipmaps that a splat can show, largest first.
    frames: Vec<Vec<RgbaImage>>,
    /// Upright, and upside down. Each is made when it is first needed.
    classes: [[OnceLock<Class>; CLASSES]; 2],
}

impl Stamps {
    /// From each frame's mipmaps, largest first.
    pub fn new(frames: &[Vec<RgbaImage>]) -> Self {
        let small = |levels: &Vec<RgbaImage>| {
            let finest = levels.iter().rposition(|level| side(level) >= WIDEST).unwrap_or(0);
            levels[finest..].to_vec()
        };
        let classes = std::array::from_fn(|_| std::array::from_fn(|_| OnceLock::new()));
        Self { frames: frames.iter().map(small).collect(), classes }
    }

    #[inline(always)]
    pub(super) fn get(&self, StampId(id): StampId, is_flipped: bool) -> Stamp<'_> {
        let class = id >> 8;
        let Class { side, pixels } =
            self.classes[usize::from(is_flipped)][class as usize].get_or_init(|| self.make(class, is_flipped));
        Stamp { side: *side, pixels: &pixels[(id & 255) as usize * side * side..][..side * side] }
    }

    #[cold]
    fn make(&self, class: u32, is_flipped: bool) -> Class {
        let width = class_width(class);
        let fewest = width as usize;
        let side = (fewest + 1).next_multiple_of(2);
        let filter = self.filter(0, width);
        // Where a pixel's centre is in the particle, if it is covered.
        let share = |number: usize, pixel: usize| {
            let phase = ((number % PHASES) as f32 + 0.5) / PHASES as f32;
            (pixel < fewest + number / PHASES).then(|| (phase + pixel as f32) / width)
        };
        let pixel = |index: usize| {
            let stamp = index / (side * side);
            let u = share(stamp % (2 * PHASES), index % side)?;
            let up = share(stamp / (2 * PHASES), index / side % side)?;
            Some(filter.light([u, if is_flipped { up } else { 1.0 - up }]))
        };
        Class {
            side,
            pixels: (0..STAMPS_PER_CLASS * side * side).map(|index| pixel(index).unwrap_or_default()).collect(),
        }
    }

    /// For `frame`, drawn so many pixels wide.
    #[inline(always)]
    pub(super) fn filter(&self, frame: usize, width: f32) -> Trilinear<'_> {
        let levels = &self.frames[frame.min(self.frames.len() - 1)];
        let last = levels.len() - 1;
        let level = (side(&levels[0]) / width).log2().clamp(0.0, last as f32);
        Trilinear {
            fine: &levels[level as usize],
            coarse: &levels[last.min(level as usize + 1)],
            weight: level.fract(),
        }
    }
}

fn side(level: &RgbaImage) -> f32 {
    level.width().max(level.height()) as f32
}

/// `GL_LINEAR_MIPMAP_LINEAR`, clamped to the edge.
pub(super) struct Trilinear<'a> {
    fine: &'a RgbaImage,
    coarse: &'a RgbaImage,
    weight: f32,
}

impl Trilinear<'_> {
    /// At texture coordinates that start at the top left.
    #[inline(always)]
    pub fn light(&self, uv: [f32; 2]) -> StampLight {
        let [r, g, b, a] = mix(bilinear(self.fine, uv), bilinear(self.coarse, uv), self.weight);
        let factor = a / (255.0 * 255.0);
        [r * factor, g * factor, b * factor, 0.0]
    }
}

#[inline(always)]
fn bilinear(level: &RgbaImage, [u, v]: [f32; 2]) -> [f32; 4] {
    let x = (u * level.width() as f32 - 0.5).clamp(0.0, level.width() as f32 - 1.0);
    let y = (v * level.height() as f32 - 0.5).clamp(0.0, level.height() as f32 - 1.0);
    let texel = |x: f32, y: f32| level[(small_integer(x), small_integer(y))].0.map(f32::from);
    let row = |y: f32| mix(texel(x.floor(), y), texel(x.ceil(), y), x.fract());
    mix(row(y.floor()), row(y.ceil()), y.fract())
}

#[inline(always)]
fn mix(from: [f32; 4], to: [f32; 4], weight: f32) -> [f32; 4] {
    std::array::from_fn(|channel| from[channel] + (to[channel] - from[channel]) * weight)
}
