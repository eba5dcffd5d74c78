//! Writes particles whose order does not matter straight into the driver's buffer.

use super::layout::Layout;
use super::route::{Route, Routes};
use crate::draw::evaluate::{Dressed, PoolView, SHARE};
use crate::draw::lens::Lens;
use crate::draw::material::PointSize;
use crate::draw::vertex::Vertex;
use crate::sim::lanes::{self, BLOCK, Mask, padded, vectorised};
use rayon::prelude::*;
use std::ops::Range;

/// The particles that did not take the main path. In the buffer, their size is 0.
#[derive(Default)]
pub(super) struct Spill {
    pub sprites: Vec<Vertex>,
    pub quads: Vec<Vertex>,
    pub left_out: usize,
}

impl Spill {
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
    pub lens: Lens,
    pub point_size: Option<PointSize>,
    pub layout: Layout,
    pub routes: Routes,
}

impl Packer {
    pub fn route(&self, vertex: &Vertex) -> Route {
        self.routes.of(self.lens.width(self.point_size, vertex.position.into(), vertex.size))
    }

    pub fn pack_vertices(&self, vertices: &[Vertex], out: &mut [u32]) -> Spill {
        let mut spill = Spill::default();
        let main = self.routes.main();
        for (vertex, out) in vertices.iter().zip(out.chunks_exact_mut(self.layout.words())) {
            let route = self.route(vertex);
            if route != main {
                spill.add(*vertex, route);
            }
            let kept = Vertex { size: if route == main { vertex.size } else { 0.0 }, ..*vertex };
            out.copy_from_slice(&kept.words()[..out.len()]);
        }
        spill
    }

    /// Writes a vertex for each particle of `blocks`, in the order of memory, and on all cores if they are many.
    pub fn pack_blocks(&self, particles: PoolView<'_>, blocks: Range<usize>, mut out: &mut [u32]) -> Vec<Spill> {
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
    #[allow(clippy::needless_range_loop, reason = "a lane is an index into many columns")]
    fn pack_share<const WORDS: usize>(&self, particles: PoolView<'_>, blocks: Range<usize>, out: &mut [u32]) -> Spill {
        let mut spill = Spill::default();
        let mut dressed = Dressed::new();
        let mut widths = [0.0; BLOCK];
        let mut out = out.as_chunks_mut::<WORDS>().0.iter_mut();
        let main = self.routes.main_widths();
        for block in blocks {
            let alive = particles.dress(block, &self.lens, &mut dressed);
            for lane in 0..padded(alive.end()) {
                let place = lanes::get(&dressed.motions.position, lane);
                widths[lane] = self.lens.width(self.point_size, place, dressed.looks.size[lane]);
            }
            Mask::of(&widths, |width| width < main.start || width > main.end).and(alive).for_each(|lane| {
                spill.add(dressed.vertex(lane), self.routes.of(widths[lane]));
                dressed.looks.size[lane] = 0.0;
            });
            alive.for_each(
                #[inline(always)]
                |lane| {
                    if let Some(out) = out.next() {
                        out.copy_from_slice(&dressed.vertex(lane).words()[..WORDS]);
                    }
                },
            );
        }
        spill
    }
}
