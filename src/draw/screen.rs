//! Where bounds lie on the screen: for culling, and for telling which draws may change places.

use super::material::PointSize;
use super::view::ViewConstants;
use crate::sim::pool::bounds::Bounds;
use crate::sim::simd::simd_level;
use fearless_simd::{dispatch, f32x8, mask32x8, prelude::*};
use std::ops::Range;

/// The screen is cut into so many tiles each way.
const TILES: usize = 32;
/// In clip space. No particle is drawn narrower than a pixel, which is this much of a picture 64 pixels high.
const LEAST_MARGIN: f32 = 1.0 / 32.0;

/// Some of the screen's tiles: the first and the last, across and up.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct TileRect {
    first: [u8; 2],
    last: [u8; 2],
}

impl TileRect {
    pub(super) const WHOLE: Self = Self { first: [0; 2], last: [TILES as u8 - 1; 2] };

    /// The tiles that `bounds` may cover, if any. If it has particles of a size in pixels, `widest` is the largest.
    pub(super) fn of(bounds: Bounds, camera: &ViewConstants, widest: Option<(PointSize, f32)>) -> Option<Self> {
        let pixels = widest.map_or(0.0, |(point_size, largest)| {
            let nearest = camera.eye.sup(&bounds.min.into()).inf(&bounds.max.into());
            point_size.attenuate(largest, (nearest - camera.eye).norm_squared())
        });
        let margins = margins(LEAST_MARGIN + std::f32::consts::SQRT_2 * pixels / PointSize::PICTURE_HEIGHT, camera);
        dispatch!(simd_level(), simd => {
            // A lane for each corner.
            let corners = |axis: usize| {
                let is_far = mask32x8::from_bitmask(simd, [0b1010_1010, 0b1100_1100, 0b1111_0000][axis]);
                is_far.select(f32x8::splat(simd, bounds.max[axis]), f32x8::splat(simd, bounds.min[axis]))
            };
            let [x, y, z] = [corners(0), corners(1), corners(2)];
            let matrix = &camera.view_projection;
            let clip = |row: usize| x * matrix[(row, 0)] + y * matrix[(row, 1)] + z * matrix[(row, 2)] + matrix[(row, 3)];
            let depths = clip(3);
            let mut tiles = Self::WHOLE;
            for (axis, margin) in margins.into_iter().enumerate() {
                let places = clip(axis);
                let edges = depths * (1.0 + margin);
                if (edges + places).reduce_max() < 0.0 || (edges - places).reduce_max() < 0.0 {
                    return None;
                } else if depths.reduce_min() > 0.0 {
                    let on_screen = places / depths;
                    tiles.first[axis] = tile(on_screen.reduce_min() - margin);
                    tiles.last[axis] = tile(on_screen.reduce_max() + margin).max(tiles.first[axis]);
                }
            }
            (depths.reduce_max() > 0.0).then_some(tiles)
        })
    }

    /// The least that holds all of `parts`, which must be some.
    pub fn around<'a>(parts: impl Iterator<Item = &'a Self>) -> Self {
        parts.fold(Self { first: Self::WHOLE.last, last: [0; 2] }, |whole, part| Self {
            first: [0, 1].map(|axis| whole.first[axis].min(part.first[axis])),
            last: [0, 1].map(|axis| whole.last[axis].max(part.last[axis])),
        })
    }

    /// By at least this `share` of the picture's height, on each side.
    pub(super) fn grown(self, share: f32, camera: &ViewConstants) -> Self {
        let more = margins(share * TILES as f32, camera).map(|tiles| tiles.ceil() as u8);
        Self {
            first: [0, 1].map(|axis| self.first[axis].saturating_sub(more[axis])),
            last: [0, 1].map(|axis| self.last[axis].saturating_add(more[axis]).min(TILES as u8 - 1)),
        }
    }

    /// What it spans along clip space's x or y, as shares of the picture.
    pub fn shares(self, axis: usize) -> Range<f32> {
        let Range { start, end } = self.span(axis);
        start as f32 / TILES as f32..end as f32 / TILES as f32
    }

    fn span(self, axis: usize) -> Range<usize> {
        self.first[axis].into()..usize::from(self.last[axis]) + 1
    }
}

/// A margin across and up that is at least as many pixels as `up` is.
fn margins(up: f32, camera: &ViewConstants) -> [f32; 2] {
    [up * (camera.clip_per_unit[0] / camera.clip_per_unit[1]).abs().max(1.0), up]
}

fn tile(clip: f32) -> u8 {
    (((clip + 1.0) * 0.5 * TILES as f32) as u8).min(TILES as u8 - 1)
}

/// What a draw does to those that it overlaps.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Stacking {
    /// It can change places with other added light.
    Adds,
    /// It must come after what is behind it, and before what is in front.
    Covers,
    /// It comes before all that does not, and the depth buffer orders it among the others that do.
    WritesDepth,
}

/// Puts draws of several kinds into few groups of one kind each, so that the picture stays the same.
#[derive(Clone, Default)]
pub(super) struct Grouping {
    /// For each tile, the last group that has drawn on it, and the last that has covered it.
    drawn: [[u32; TILES]; TILES],
    covered: [[u32; TILES]; TILES],
    /// For each kind, in order.
    groups_of: Vec<Vec<u32>>,
    groups: u32,
}

impl Grouping {
    pub fn clear(&mut self) {
        self.drawn = Default::default();
        self.covered = Default::default();
        self.groups_of.iter_mut().for_each(Vec::clear);
        self.groups = 0;
    }

    /// The group of the next draw: the first of its `kind` that comes no sooner than what it must be drawn over.
    pub fn join(&mut self, kind: usize, tiles: &TileRect, stacking: Stacking) -> usize {
        let last_in = |grid: &[[u32; TILES]; TILES]| {
            grid[tiles.span(1)].iter().flat_map(|row| &row[tiles.span(0)]).copied().max().unwrap_or(0)
        };
        let earliest = match stacking {
            Stacking::Adds => last_in(&self.covered),
            Stacking::Covers => last_in(&self.drawn),
            Stacking::WritesDepth => 0,
        };
        let group = self.join_from(kind, earliest);
        let covered = (stacking != Stacking::Adds).then_some(&mut self.covered);
        for row in [Some(&mut self.drawn), covered].into_iter().flatten().flat_map(|grid| &mut grid[tiles.span(1)]) {
            row[tiles.span(0)].iter_mut().for_each(|last| *last = (*last).max(group as u32));
        }
        group
    }

    /// The first group of this `kind` from the `earliest` on, or else a new one.
    pub fn join_from(&mut self, kind: usize, earliest: u32) -> usize {
        self.groups_of.resize_with(self.groups_of.len().max(kind + 1), Vec::new);
        let own = &mut self.groups_of[kind];
        if own.last().is_none_or(|&last| last < earliest) {
            own.push(self.groups);
            self.groups += 1;
        }
        own[own.partition_point(|&group| group < earliest)] as usize
    }
}
