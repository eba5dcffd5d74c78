//! The first half of splatting on the CPU: projects a block at a time, and bins each particle by the band of the picture
//! that it starts in. `shaders/splat.glsl` is the twin.

use super::WIDEST;
use super::band::{MARGIN, ROWS};
use super::stamps::{StampId, StampSpan};
use crate::draw::evaluate::EvaluatedBlock;
use crate::draw::vertex::unpack_color;
use crate::sim::simd::{self, BLOCK, Column, Columns, Mask, padded, sin_cos, small_integer};
use nalgebra::Matrix4;
use std::f32::consts::TAU;

/// From the world to the picture.
#[derive(Clone, Copy)]
pub(super) struct SplatProjection {
    /// Divided by w, it gives pixels from the lower left corner, and clip z.
    pub matrix: Matrix4<f32>,
    pub size: [f32; 2],
    /// Clip z / w at the near plane.
    pub lowest_z: f32,
    /// The factor and the offset that take clip z / w to a depth in which less is nearer.
    pub depth_map: [f32; 2],
}

/// One particle, ready to be added to a band.
#[derive(Clone, Copy)]
pub(super) struct Splat {
    /// Red, green and blue times the opacity, and then the depth. A stamp's fourth number is 0, so the depth rides along.
    pub color_and_depth: [f32; 4],
    /// Of its lowest left pixel, in the band.
    pub column: u16,
    pub row: u16,
    pub stamp: StampId,
}

/// One that turns or has frames. It has no stamp, and its texture is filtered for each pixel.
#[derive(Clone, Copy)]
pub(super) struct DetailedSplat {
    pub splat: Splat,
    pub across: StampSpan,
    pub up: StampSpan,
    pub width: f32,
    pub sin_cos: [f32; 2],
    pub frame: u32,
}

/// What one share of the particles has for one band.
#[derive(Default)]
pub(super) struct Bin {
    pub plain: Vec<Splat>,
    pub detailed: Vec<DetailedSplat>,
}

impl Bin {
    pub fn clear(&mut self) {
        self.plain.clear();
        self.detailed.clear();
    }
}

/// A block, as it lies on the picture.
pub(super) struct ProjectedBlock {
    centre: [Column; 2],
    /// At least a pixel.
    width: Column,
    color: Columns,
    depth: Column,
    /// The row times 2¹⁶ plus the column, both counted from the far side of the margin; or `UNSEEN`.
    corner: Column<u32>,
    stamp: Column<StampId>,
}

const UNSEEN: u32 = u32::MAX;

#[allow(clippy::needless_range_loop, reason = "a lane is an index into many columns")]
impl ProjectedBlock {
    #[inline(always)]
    pub fn new() -> Self {
        let zeros = [0.0; BLOCK];
        let stamp = [StampId::default(); BLOCK];
        Self { centre: [zeros; 2], width: zeros, color: [zeros; 3], depth: zeros, corner: [0; BLOCK], stamp }
    }

    /// Adds the `chosen` of `block`, which are so many pixels wide, to `bins`: one for each band.
    #[inline(always)]
    pub fn bin(
        &mut self,
        block: &EvaluatedBlock,
        widths: &Column,
        chosen: Mask,
        projection: SplatProjection,
        is_detailed: bool,
        bins: &mut [Bin],
    ) {
        let count = padded(chosen.end());
        self.project(block, widths, count, projection);
        if is_detailed {
            return self.bin_detailed(block, chosen, projection, bins);
        }
        for lane in 0..count {
            let across = StampSpan::of(self.centre[0][lane], self.width[lane]);
            let up = StampSpan::of(self.centre[1][lane], self.width[lane]);
            self.corner[lane] |= corner(across, up, projection);
            self.stamp[lane] = StampId::of(self.width[lane], across, up);
        }
        chosen.for_each(
            #[inline(always)]
            |lane| {
                if let Some(bin) = bins.get_mut(band(self.corner[lane])).filter(|_| self.corner[lane] != UNSEEN) {
                    bin.plain.push(self.splat(lane));
                }
            },
        );
    }

    #[inline(always)]
    fn project(&mut self, block: &EvaluatedBlock, widths: &Column, count: usize, projection: SplatProjection) {
        let SplatProjection { matrix, lowest_z, depth_map: [depth_factor, depth_offset], .. } = projection;
        let rows: [[f32; 4]; 4] = matrix.transpose().into();
        for lane in 0..count {
            let place = simd::get(&block.motions.position, lane);
            let clip = |[x, y, z, w]: [f32; 4]| x * place.x + y * place.y + z * place.z + w;
            let z = clip(rows[2]);
            let w = clip(rows[3]);
            let shrink = 1.0 / w;
            self.centre[0][lane] = clip(rows[0]) * shrink;
            self.centre[1][lane] = clip(rows[1]) * shrink;
            self.depth[lane] = z * shrink * depth_factor + depth_offset;
            self.corner[lane] = if (widths[lane] > 0.0) & (lowest_z * w <= z) & (z <= w) { 0 } else { UNSEEN };
        }
        for lane in 0..count {
            // Less than a pixel is drawn as a pixel, and made fainter by the area that it lacks.
            let share = if widths[lane] < 1.0 { widths[lane] } else { 1.0 };
            let opacity = block.looks.color[3][lane] * share * share;
            let [red, green, blue] = unpack_color(block.color[lane]);
            self.color[0][lane] = red * opacity;
            self.color[1][lane] = green * opacity;
            self.color[2][lane] = blue * opacity;
            self.width[lane] = widths[lane].clamp(1.0, WIDEST.next_down());
        }
    }

    #[inline(always)]
    fn bin_detailed(&mut self, block: &EvaluatedBlock, chosen: Mask, projection: SplatProjection, bins: &mut [Bin]) {
        chosen.for_each(
            #[inline(always)]
            |lane| {
                let width = self.width[lane];
                let (sin, cos) = sin_cos(block.detail[0][lane] / TAU);
                let [across, up] =
                    [0, 1].map(|axis| StampSpan::of(self.centre[axis][lane], width * (sin.abs() + cos.abs())));
                self.corner[lane] |= corner(across, up, projection);
                if let Some(bin) = bins.get_mut(band(self.corner[lane])).filter(|_| self.corner[lane] != UNSEEN) {
                    let frame = block.detail[1][lane] as u32;
                    bin.detailed.push(DetailedSplat {
                        splat: self.splat(lane),
                        across,
                        up,
                        width,
                        sin_cos: [sin, cos],
                        frame,
                    });
                }
            },
        );
    }

    #[inline(always)]
    fn splat(&self, lane: usize) -> Splat {
        Splat {
            color_and_depth: [self.color[0][lane], self.color[1][lane], self.color[2][lane], self.depth[lane]],
            column: self.corner[lane] as u16,
            row: (self.corner[lane] >> 16) as u16 % ROWS as u16,
            stamp: self.stamp[lane],
        }
    }
}

#[inline(always)]
fn corner(across: StampSpan, up: StampSpan, SplatProjection { size: [width, height], .. }: SplatProjection) -> u32 {
    let margin = MARGIN as f32;
    let is_seen = (across.first >= -margin) & (across.first < width) & (up.first >= -margin) & (up.first < height);
    if is_seen { small_integer(up.first + margin) << 16 | small_integer(across.first + margin) } else { UNSEEN }
}

#[inline(always)]
fn band(corner: u32) -> usize {
    (corner >> 16) as usize / ROWS
}
