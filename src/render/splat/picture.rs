//! The picture that the CPU adds splats up in, and the sharing of that work among threads. It knows nothing of OpenGL.

use super::band::{Band, MARGIN, ROWS, SplatPaint, Sums};
use super::bins::Bin;
use crate::gl::Rect;
use crate::sim::simd::vectorised;
use crate::sim::threads::Cost;
use rayon::prelude::*;

/// Of binning one particle, and about as much of adding it.
const SPLAT_COST: Cost = Cost(8);
/// Of reading or clearing one pixel.
const PIXEL_COST: Cost = Cost(1);

/// All zeros between passes.
pub(super) struct SplatPicture {
    pub size: [u32; 2],
    bands: Vec<Band>,
    /// For each share of the particles, a bin for each band.
    bins: Vec<Vec<Bin>>,
    /// Of the solids, with the bands' margins; less is nearer. Empty if nothing hides splats.
    depths: Vec<f32>,
    /// A row with no light.
    black: Vec<Sums>,
}

impl SplatPicture {
    pub fn new(size: [u32; 2]) -> Self {
        let bands = (0..(size[1] as usize + MARGIN).div_ceil(ROWS)).map(|_| Band::new(size[0] as usize)).collect();
        Self { size, bands, bins: Vec::new(), depths: Vec::new(), black: vec![[0; 4]; size[0] as usize + 2 * MARGIN] }
    }

    fn stride(&self) -> usize {
        self.size[0] as usize + 2 * MARGIN
    }

    /// Takes a depth buffer, from the lowest row, or none. Times `nearer`, less is nearer in it.
    pub fn set_depths(&mut self, depths: &[f32], nearer: f32) {
        let stride = self.stride();
        self.depths.resize(if depths.is_empty() { 0 } else { stride * (self.bands.len() * ROWS + MARGIN) }, 0.0);
        for (row, depths) in
            self.depths.chunks_exact_mut(stride).skip(MARGIN).zip(depths.chunks_exact(self.size[0] as usize))
        {
            row[MARGIN..].iter_mut().zip(depths).for_each(|(own, depth)| *own = depth * nearer);
        }
    }

    /// Has `bin` sort each of the `shares` of `count` particles into bins, and adds those up.
    pub fn add<S: Send>(
        &mut self,
        shares: &mut [S],
        count: usize,
        paint: SplatPaint<'_>,
        bin: impl Fn(usize, &mut S, &mut [Bin]) + Sync,
    ) {
        let band_size = self.stride() * ROWS;
        let Self { bands, bins, depths, .. } = self;
        bins.resize_with(shares.len().max(bins.len()), || bands.iter().map(|_| Bin::default()).collect());
        let bins = &mut bins[..shares.len()];
        let cost = SPLAT_COST.times(count);
        cost.scope(|| {
            cost.for_each(shares.par_iter_mut().zip(&mut *bins), |index, (share, bins)| {
                bins.iter_mut().for_each(Bin::clear);
                bin(index, share, bins);
            });
            cost.for_each(bands.par_iter_mut(), |index, band| {
                let depths = depths.get(index * band_size..);
                bins.iter().for_each(|bins| band.add(&bins[index], paint, depths.filter(|depths| !depths.is_empty())));
            });
        });
    }

    /// Outside it, the picture is black.
    pub fn lit_area(&self) -> Rect {
        let lit = || self.bands.iter().enumerate().filter(|(_, band)| !band.lit.is_empty());
        let (Some((lowest, _)), Some((highest, _))) = (lit().next(), lit().next_back()) else { return Rect::default() };
        let left = lit().map(|(_, band)| band.lit.start).min().unwrap_or(0);
        let right = lit().map(|(_, band)| band.lit.end).max().unwrap_or(0);
        let height = (highest + 1 - lowest) * ROWS + MARGIN;
        let [x, y] = [left, lowest * ROWS].map(|place| place as i32 - MARGIN as i32);
        Rect { x, y, width: (right - left) as i32, height: height as i32 }.within(Rect::of_size(self.size))
    }

    /// Writes `area` into `out`, from the lowest row, with each sum as `convert` gives it. Then all is cleared.
    pub fn take<T: Send>(&mut self, area: Rect, out: &mut [[T; 4]], convert: impl Fn(i32) -> T + Sync) {
        let width = area.width as usize;
        let columns = area.x as usize + MARGIN..area.x as usize + MARGIN + width;
        let cost = PIXEL_COST.times(width * area.height as usize);
        cost.scope(|| {
            cost.for_each(out.par_chunks_exact_mut(width.max(1)), |row, out| {
                let row = row + area.y as usize + MARGIN;
                let own = self.bands[row / ROWS].row(row % ROWS).unwrap_or(&self.black);
                let below =
                    self.bands[..row / ROWS].last().and_then(|band| band.row(ROWS + row % ROWS)).unwrap_or(&self.black);
                let sums = own[columns.clone()].as_flattened().iter().zip(below[columns.clone()].as_flattened());
                vectorised(
                    #[inline(always)]
                    || {
                        out.as_flattened_mut()
                            .iter_mut()
                            .zip(sums)
                            .for_each(|(out, (own, below))| *out = convert(own + below))
                    },
                );
            });
            cost.for_each(self.bands.par_iter_mut(), |_, band| band.clear());
        });
    }
}
