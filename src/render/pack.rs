//! Writes particles whose order does not matter straight into the driver's buffer.

use super::layout::VertexLayout;
use super::route::{Route, Routes};
use crate::draw::evaluate::{BlockSource, EvaluatedBlock, SHARE};
use crate::draw::material::PointSize;
use crate::draw::vertex::Vertex;
use crate::draw::view::ViewConstants;
use crate::sim::simd::{BLOCK, Column, Mask, padded, vectorised};
use rayon::prelude::*;
use std::ops::Range;

/// The particles that did not take the main path. In the buffer, their size is 0.
#[derive(Default)]
pub(super) struct Overflow {
    pub sprites: Vec<Vertex>,
    pub quads: Vec<Vertex>,
    pub left_out: usize,
}

impl Overflow {
    pub fn count(&self) -> usize {
        self.sprites.len() + self.quads.len() + self.left_out
    }

    fn add(&mut self, vertex: Vertex, route: Route) {
        match route {
            Route::LeftOut => self.left_out += 1,
            Route::Splat | Route::Sprite => self.sprites.push(vertex),
            Route::Quad => self.quads.push(vertex),
        }
    }
}

pub(super) struct Packer {
    pub camera: ViewConstants,
    pub point_size: Option<PointSize>,
    pub layout: VertexLayout,
    pub routes: Routes,
}

impl Packer {
    pub fn route(&self, vertex: &Vertex) -> Route {
        self.routes.of(self.camera.width(self.point_size, vertex.position.into(), vertex.size))
    }

    /// Measures the `widths` of those that are `alive`. Those that do not take the main path go to `overflow`, and are
    /// returned.
    #[inline(always)]
    pub fn overflow(
        &self,
        evaluated: &EvaluatedBlock,
        alive: Mask,
        widths: &mut Column,
        overflow: &mut Overflow,
    ) -> Mask {
        self.camera.widths(
            self.point_size,
            &evaluated.motions.position,
            &evaluated.looks.size,
            padded(alive.end()),
            widths,
        );
        let main = self.routes.main_widths();
        let overflowed = Mask::of(widths, |width| (width < main.start) | (width > main.end)).and(alive);
        overflowed.for_each(|lane| overflow.add(evaluated.vertex(lane), self.routes.of(widths[lane])));
        overflowed
    }

    /// Writes a vertex for each particle of `blocks`, in the order of memory, and on all cores if they are many.
    pub fn pack_blocks(&self, particles: BlockSource<'_>, blocks: Range<usize>, mut out: &mut [u32]) -> Vec<Overflow> {
        let mut shares = Vec::new();
        for first in blocks.clone().step_by(SHARE) {
            let share = first..blocks.end.min(first + SHARE);
            let words = particles.count(share.clone()) * self.layout.words();
            shares.push((share, out.split_off_mut(..words).expect("the caller counted the same blocks")));
        }
        let pack = |(share, out): (Range<usize>, &mut [u32])| match self.layout.is_detailed {
            true => vectorised(
                #[inline(always)]
                || self.pack_share::<9>(particles, share, out),
            ),
            false => vectorised(
                #[inline(always)]
                || self.pack_share::<6>(particles, share, out),
            ),
        };
        if shares.len() < 4 {
            shares.into_iter().map(pack).collect()
        } else {
            shares.into_par_iter().map(pack).collect()
        }
    }

    #[inline(always)]
    fn pack_share<const WORDS: usize>(
        &self,
        particles: BlockSource<'_>,
        blocks: Range<usize>,
        out: &mut [u32],
    ) -> Overflow {
        let mut overflow = Overflow::default();
        let mut evaluated = EvaluatedBlock::new();
        let mut widths = [0.0; BLOCK];
        let mut out = out.as_chunks_mut::<WORDS>().0.iter_mut();
        for block in blocks {
            let alive = particles.evaluate(block, &self.camera, &mut evaluated);
            self.overflow(&evaluated, alive, &mut widths, &mut overflow)
                .for_each(|lane| evaluated.looks.size[lane] = 0.0);
            alive.for_each(
                #[inline(always)]
                |lane| {
                    if let Some(out) = out.next() {
                        out.copy_from_slice(&evaluated.vertex(lane).words()[..WORDS]);
                    }
                },
            );
        }
        overflow
    }
}
