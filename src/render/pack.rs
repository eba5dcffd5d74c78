//! Writes particles whose order does not matter straight into the driver's buffer.

use super::layout::VertexLayout;
use super::route::{Route, Routes};
use crate::draw::evaluate::{BlockSource, EvaluatedBlock, SHARE};
use crate::draw::material::PointSize;
use crate::draw::vertex::Vertex;
use crate::draw::view::ViewConstants;
use crate::sim::simd::{BLOCK, Column, Mask, padded, vectorised};
use crate::sim::threads::Cost;
use std::ops::Range;

const PACKING_COST: Cost = Cost(5);

/// The particles that did not take the main path. In the buffer, their size is 0.
#[derive(Default)]
pub(super) struct Overflow {
    pub sprites: Vec<Vertex>,
    pub quads: Vec<Vertex>,
}

impl Overflow {
    pub fn count(&self) -> usize {
        self.sprites.len() + self.quads.len()
    }

    pub fn clear(&mut self) {
        self.sprites.clear();
        self.quads.clear();
    }

    fn add(&mut self, vertex: Vertex, route: Route) {
        match route {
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
        let widest = self.routes.widest_on_main();
        let overflowed = Mask::of(widths, |width| width > widest).and(alive);
        overflowed.for_each(|lane| overflow.add(evaluated.vertex(lane), self.routes.of(widths[lane])));
        overflowed
    }

    /// Writes a vertex for each particle of `blocks`, in the order of memory, and on all cores if they are many.
    /// Each [`SHARE`] of them has one of the `overflows`.
    pub fn pack_blocks(
        &self,
        particles: BlockSource<'_>,
        blocks: Range<usize>,
        out: &mut [u32],
        overflows: &mut [Overflow],
    ) {
        if let [overflow] = overflows {
            return vectorised(
                #[inline(always)]
                || self.pack_share(particles, blocks, out, overflow),
            );
        }
        let (first_overflows, second_overflows) = overflows.split_at_mut(overflows.len() / 2);
        let middle = blocks.start + first_overflows.len() * SHARE;
        let (first, second) = out.split_at_mut(particles.count(blocks.start..middle) * self.layout.words());
        let mut pack_first = || self.pack_blocks(particles, blocks.start..middle, first, first_overflows);
        let mut pack_second = || self.pack_blocks(particles, middle..blocks.end, second, second_overflows);
        if PACKING_COST.times(blocks.len() * BLOCK).is_worth_sharing() {
            rayon::join(pack_first, pack_second);
        } else {
            pack_first();
            pack_second();
        }
    }

    #[inline(always)]
    fn pack_share(
        &self,
        particles: BlockSource<'_>,
        blocks: Range<usize>,
        mut out: &mut [u32],
        overflow: &mut Overflow,
    ) {
        let mut evaluated = EvaluatedBlock::new();
        let mut widths = [0.0; BLOCK];
        for block in blocks {
            let alive = particles.evaluate(block, &self.camera, &mut evaluated);
            self.overflow(&evaluated, alive, &mut widths, overflow).for_each(|lane| evaluated.looks.size[lane] = 0.0);
            let own =
                out.split_off_mut(..alive.count() * self.layout.words()).expect("the caller counted the same blocks");
            match self.layout.is_detailed {
                true => evaluated.write::<9>(alive, bytemuck::cast_slice_mut(own)),
                false => evaluated.write::<6>(alive, bytemuck::cast_slice_mut(own)),
            }
        }
    }
}
