//! Finds who in a block may touch a collider during a sub-step: first for the block as a whole, and then lane by lane.

use crate::settings::{Collider, ColliderKind};
use crate::sim::Vec3;
use crate::sim::motion::analytic::{BlockSteps, Segment};
use crate::sim::pool::Motions;
use crate::sim::simd::{self, BLOCK, Column, Columns, Mask, add_scaled, dot, largest, padded};

/// With fewer colliders, testing every lane costs less than finding the block's box.
const FEWEST_FOR_A_BOX: usize = 3;

/// The segments that a block's particles are about to follow.
pub(crate) struct BlockSegments<'a> {
    pub motions: &'a Motions,
    pub acceleration: &'a Columns,
    pub drag: f32,
    pub steps: &'a BlockSteps,
}

/// Those that may touch a collider.
#[derive(Clone, Copy, Default)]
pub(crate) struct Candidates {
    pub all: Mask,
    /// Those of them that touch a plane already.
    pub lying: Mask,
}

impl BlockSegments<'_> {
    #[inline(always)]
    pub fn segment(&self, lane: usize) -> Segment {
        Segment {
            position: simd::get(&self.motions.position, lane),
            velocity: simd::get(&self.motions.velocity, lane),
            acceleration: simd::get(self.acceleration, lane),
            drag: self.drag,
        }
    }

    /// Those of `present` that may touch one of `colliders`. The others surely hit nothing.
    #[inline(always)]
    #[allow(clippy::needless_range_loop, reason = "a lane is an index into many columns")]
    pub fn candidates(&self, colliders: &[Collider], present: Mask) -> Candidates {
        let count = padded(present.end());
        let swept = if colliders.len() >= FEWEST_FOR_A_BOX { Some(self.swept_box(present)) } else { None };
        let mut candidates = Candidates::default();
        let mut height = [0.0; BLOCK];
        let mut clearance = [0.0; BLOCK];
        for collider in colliders.iter().filter(|collider| !swept.is_some_and(|swept| swept.misses(collider))) {
            if collider.kind == ColliderKind::Plane {
                let normal = Vec3::from(collider.normal);
                // The ground, which is the commonest, spares three dot products.
                if normal == Vec3::y() {
                    self.measure(
                        collider,
                        count,
                        &mut height,
                        &mut clearance,
                        #[inline(always)]
                        |vector| vector.y,
                    );
                } else {
                    self.measure(
                        collider,
                        count,
                        &mut height,
                        &mut clearance,
                        #[inline(always)]
                        |vector| dot(vector, normal),
                    );
                }
            } else {
                let sphere = Collider { kind: ColliderKind::Sphere, ..*collider };
                for lane in 0..count {
                    let segment = self.segment(lane);
                    clearance[lane] = sphere.seen_from(segment.position).clearance(&segment, self.steps.time[lane]);
                }
            }
            let reaching = Mask::of(&clearance, |clearance| clearance < 0.0).and(present);
            candidates.all = candidates.all.or(reaching);
            if collider.kind == ColliderKind::Plane && !reaching.is_empty() {
                candidates.lying = candidates.lying.or(Mask::of(&height, |height| height < 0.0).and(present));
            }
        }
        candidates
    }

    /// How far above a plane's skin each lane is, and how far it must stay. `upward` is the part along the normal.
    #[inline(always)]
    fn measure(
        &self,
        plane: &Collider,
        count: usize,
        height: &mut Column,
        clearance: &mut Column,
        upward: impl Fn(Vec3) -> f32,
    ) {
        let plane = Collider { kind: ColliderKind::Plane, ..*plane };
        let point = Vec3::from(plane.point);
        for lane in 0..count {
            let segment = self.segment(lane);
            let downward = |vector: Vec3| if upward(vector) < 0.0 { upward(vector) } else { 0.0 };
            height[lane] = upward(add_scaled(segment.position, point, -1.0)) - plane.seen_from(segment.position).skin;
            // E₁ and E₂ only grow, so no part of the path is lower than this.
            let drop =
                downward(segment.velocity) * self.steps.e1[lane] + downward(segment.acceleration) * self.steps.e2[lane];
            clearance[lane] = height[lane] + drop;
        }
    }

    #[inline(always)]
    #[allow(clippy::needless_range_loop, reason = "a lane is an index into many columns")]
    fn swept_box(&self, present: Mask) -> SweptBox {
        let mut reach = [0.0; BLOCK];
        for lane in 0..padded(present.end()) {
            let segment = self.segment(lane);
            reach[lane] =
                largest(segment.velocity) * self.steps.e1[lane] + largest(segment.acceleration) * self.steps.e2[lane];
        }
        let reach = present.range(&reach).end;
        let mut swept = SweptBox { centre: Vec3::zeros(), half_size: Vec3::zeros() };
        for (axis, column) in self.motions.position.iter().enumerate() {
            let range = present.range(column);
            swept.centre[axis] = 0.5 * (range.start + range.end);
            swept.half_size[axis] = 0.5 * (range.end - range.start) + reach;
        }
        swept
    }
}

/// Holds every free segment of a block, from end to end.
#[derive(Clone, Copy)]
struct SweptBox {
    centre: Vec3,
    half_size: Vec3,
}

impl SweptBox {
    fn misses(&self, collider: &Collider) -> bool {
        let surface = collider.seen_from(self.centre);
        let reach = match collider.kind {
            ColliderKind::Plane => self.half_size.dot(&surface.normal.abs()),
            ColliderKind::Sphere => self.half_size.norm(),
        };
        // The margin is more than the skin at any corner.
        surface.distance > reach + 2.0 * surface.skin + 1e-5 * largest(self.half_size)
    }
}
