//! Where bounds lie on the screen: for culling, and for telling which draws may change places.

use super::material::PointSize;
use super::view::ViewConstants;
use crate::sim::Vec3;
use crate::sim::pool::bounds::Bounds;
use std::ops::Range;

/// The screen is cut into so many tiles each way.
const TILES: usize = 32;
/// In clip space. No particle is drawn narrower than a pixel, which is this much of a picture 64 pixels high.
const LEAST_MARGIN: f32 = 1.0 / 32.0;

/// Some of the screen's tiles.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct TileRect {
    columns: Range<usize>,
    rows: Range<usize>,
}

impl TileRect {
    pub const WHOLE: Self = Self { columns: 0..TILES, rows: 0..TILES };

    /// The tiles that `bounds` may cover, if any. If it has particles of a size in pixels, that is the `largest`.
    pub fn of(bounds: Bounds, camera: &ViewConstants, point_size: Option<PointSize>, largest: f32) -> Option<Self> {
        let corners = bounds.corners().map(|place| camera.view_projection * Vec3::from(place).push(1.0));
        let nearest = camera.eye.sup(&bounds.min.into()).inf(&bounds.max.into());
        let pixels = point_size.map_or(0.0, |size| size.attenuate(largest, (nearest - camera.eye).norm_squared()));
        let margin = LEAST_MARGIN + std::f32::consts::SQRT_2 * pixels / PointSize::PICTURE_HEIGHT;
        let margins = [margin * (camera.clip_per_unit[0] / camera.clip_per_unit[1]).abs().max(1.0), margin];
        let is_beyond =
            |axis: usize, side: f32| corners.iter().all(|clip| side * clip[axis] > clip.w * (1.0 + margins[axis]));
        let is_behind = corners.iter().all(|clip| clip.w <= 0.0);
        if is_behind || [0, 1].into_iter().any(|axis| is_beyond(axis, -1.0) || is_beyond(axis, 1.0)) {
            return None;
        } else if !corners.iter().all(|clip| clip.w > 0.0) {
            return Some(Self::WHOLE);
        }
        let [columns, rows] = [0, 1].map(|axis| {
            let places = corners.map(|clip| clip[axis] / clip.w);
            let tile = |place: f32| (((place + 1.0) * 0.5 * TILES as f32) as usize).min(TILES - 1);
            let first = tile(places.into_iter().fold(f32::INFINITY, f32::min) - margins[axis]);
            first..tile(places.into_iter().fold(f32::NEG_INFINITY, f32::max) + margins[axis]).max(first) + 1
        });
        Some(Self { columns, rows })
    }
}

/// For each tile, the last batch that has drawn on it, and the last that has covered it.
pub(super) struct Overdraw {
    drawn: [[u32; TILES]; TILES],
    covered: [[u32; TILES]; TILES],
}

impl Overdraw {
    pub fn new() -> Self {
        Self { drawn: [[0; TILES]; TILES], covered: [[0; TILES]; TILES] }
    }

    /// The first batch that a draw on `tiles` may join. Added light can change places with other added light.
    pub fn earliest(&self, tiles: &TileRect, covers: bool) -> usize {
        let grid = if covers { &self.drawn } else { &self.covered };
        grid[tiles.rows.clone()].iter().flat_map(|row| &row[tiles.columns.clone()]).copied().max().unwrap_or(0) as usize
    }

    pub fn note(&mut self, tiles: &TileRect, covers: bool, batch: usize) {
        for grid in [Some(&mut self.drawn), covers.then_some(&mut self.covered)].into_iter().flatten() {
            let cells = grid[tiles.rows.clone()].iter_mut().flat_map(|row| &mut row[tiles.columns.clone()]);
            cells.for_each(|last| *last = (*last).max(batch as u32));
        }
    }
}
