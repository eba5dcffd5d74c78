//! Finds who in a block may touch a collider during a sub-step: first for the block as a whole, and then lane by lane.

use super::body::{Body, Form, Triangles};
use super::{Primitive, PrimitiveKind};
use crate::sim::Vec3;
use crate::sim::motion::analytic::{BlockSteps, Segment};
use crate::sim::pool::Motions;
use crate::sim::simd::{
    self, BLOCK, Column, Columns, Mask, add_scaled, dot, larger, largest, length, padded, small_integer, smaller,
    vectorised,
};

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
    pub fn candidates(&self, colliders: &[Primitive], present: Mask) -> Candidates {
        let count = padded(present.end());
        let swept = if colliders.len() >= FEWEST_FOR_A_BOX { Some(self.swept_box(present)) } else { None };
        let mut candidates = Candidates::default();
        let mut height = [0.0; BLOCK];
        let mut clearance = [0.0; BLOCK];
        for collider in colliders.iter().filter(|collider| !swept.is_some_and(|swept| swept.misses(collider))) {
            if collider.kind == PrimitiveKind::Plane {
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
                let sphere = Primitive { kind: PrimitiveKind::Sphere, ..*collider };
                for lane in 0..count {
                    let segment = self.segment(lane);
                    clearance[lane] = sphere.seen_from(segment.position).clearance(&segment, self.steps.time[lane]);
                }
            }
            let reaching = Mask::of(&clearance, |clearance| clearance < 0.0).and(present);
            candidates.all = candidates.all.or(reaching);
            if collider.kind == PrimitiveKind::Plane && !reaching.is_empty() {
                candidates.lying = candidates.lying.or(Mask::of(&height, |height| height < 0.0).and(present));
            }
        }
        candidates
    }

    /// How far above a plane's skin each lane is, and how far it must stay. `upward` is the part along the normal.
    #[inline(always)]
    fn measure(
        &self,
        plane: &Primitive,
        count: usize,
        height: &mut Column,
        clearance: &mut Column,
        upward: impl Fn(Vec3) -> f32,
    ) {
        let plane = Primitive { kind: PrimitiveKind::Plane, ..*plane };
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

/// Boxes, meshes, and colliders that move.
#[allow(clippy::needless_range_loop, reason = "a lane is an index into many columns")]
impl BlockSegments<'_> {
    /// Those of `present` that may touch one of the `bodies` within a sub-step of so many `seconds`. The `deflected` may be
    /// sent any way by a plane or a sphere first.
    pub fn near_bodies(&self, bodies: &[Body], present: Mask, deflected: Mask, seconds: f32) -> Mask {
        vectorised(
            #[inline(always)]
            || {
                let mut near = Mask::default();
                let mut room = [0.0; BLOCK];
                for body in bodies {
                    let left = present.without(near);
                    self.find_room(body, left, deflected, seconds, &mut room);
                    near = near.or(match &body.form {
                        Form::Primitive(primitive) => self.near_primitive(primitive, left, &room),
                        Form::Triangles(triangles) => self.near_triangles(triangles, left, &room),
                    });
                }
                near
            },
        )
    }

    /// The middle and the radius of a ball that holds all of `present` to the end, whichever way they bounce.
    pub fn reach(&self, present: Mask) -> (Vec3, f32) {
        vectorised(
            #[inline(always)]
            || {
                let SweptBox { centre, half_size } = self.swept_box(present);
                // The box takes the largest part of each speed, and not its length.
                (centre, 3_f32.sqrt() * largest(half_size))
            },
        )
    }

    /// How far each may stray from its free segment, as seen from the `body`.
    #[inline(always)]
    fn find_room(&self, body: &Body, present: Mask, deflected: Mask, seconds: f32, room: &mut Column) {
        let count = padded(present.end());
        let reach = |lane: usize| {
            let Segment { velocity, acceleration, .. } = self.segment(lane);
            self.steps.time[lane] * (length(velocity) + 0.5 * self.steps.time[lane] * length(acceleration))
        };
        for lane in 0..count {
            // Twice the skin.
            room[lane] = 1.6e-5 * (1.0 + largest(simd::get(&self.motions.position, lane)));
        }
        deflected.for_each(|lane| room[lane] += 2.0 * reach(lane));
        if let Some(motion) = &body.motion {
            let pivot = motion.pivot.cast::<f32>();
            let drift = motion.velocity.norm() as f32 * seconds;
            let angle = motion.spin.norm() as f32 * seconds;
            for lane in 0..count {
                let arm = length(add_scaled(simd::get(&self.motions.position, lane), pivot, -1.0));
                room[lane] += drift + angle * (arm + drift + reach(lane));
            }
        }
    }

    #[inline(always)]
    fn near_primitive(&self, primitive: &Primitive, present: Mask, room: &Column) -> Mask {
        let mut clearance = [0.0; BLOCK];
        for lane in 0..padded(present.end()) {
            let segment = self.segment(lane);
            let surface = primitive.seen_from(segment.position);
            clearance[lane] = surface.clearance(&segment, self.steps.time[lane]) - room[lane];
        }
        Mask::of(&clearance, |clearance| clearance < 0.0).and(present)
    }

    /// Finds the voxels that each segment's box takes up, and then looks those up.
    #[inline(always)]
    fn near_triangles(&self, triangles: &Triangles, present: Mask, room: &Column) -> Mask {
        let voxels = &triangles.index().voxels;
        let origin = triangles.origin.cast::<f32>();
        let mut first = [[0; BLOCK]; 3];
        let mut last = [[0; BLOCK]; 3];
        // In cells: how far each box is outside the grid.
        let mut outside = [f32::MIN; BLOCK];
        for axis in 0..3 {
            let row = triangles.from_simulation.row(axis).transpose().cast::<f32>() * voxels.density[axis];
            let offset = -voxels.origin[axis] * voxels.density[axis];
            let cells = voxels.size[axis] as f32;
            let cells_in_a_unit = row.abs().sum();
            // For the rounding of the origin, and of the cells' numbers.
            let slack = 0.01 + 2e-7 * largest(origin) * cells_in_a_unit;
            for lane in 0..padded(present.end()) {
                let segment = self.segment(lane);
                let coast = dot(segment.velocity, row) * self.steps.e1[lane];
                let fall = dot(segment.acceleration, row) * self.steps.e2[lane];
                let middle = dot(add_scaled(segment.position, origin, -1.0), row) + offset + 0.5 * (coast + fall);
                let half = 0.501 * (coast.abs() + fall.abs()) + room[lane] * cells_in_a_unit + slack;
                outside[lane] = larger(outside[lane], (middle - 0.5 * cells).abs() - 0.5 * cells - half);
                first[axis][lane] = small_integer(smaller(larger(middle - half - 0.5, 0.0), cells - 1.0));
                last[axis][lane] = small_integer(smaller(larger(middle + half - 0.5, 0.0), cells - 1.0));
            }
        }
        let within = Mask::of(&outside, |outside| outside <= 0.0).and(present);
        if triangles.is_solid() && !triangles.is_hollow_box() {
            return within;
        }
        let mut near = if triangles.is_hollow_box() { present.without(within) } else { Mask::default() };
        within.for_each(
            #[inline(always)]
            |lane| {
                let cell = |cells: &[Column<u32>; 3]| [cells[0][lane], cells[1][lane], cells[2][lane]];
                if voxels.any_within(cell(&first), cell(&last)) {
                    near.insert(lane);
                }
            },
        );
        near
    }
}

/// Holds every free segment of a block, from end to end.
#[derive(Clone, Copy)]
struct SweptBox {
    centre: Vec3,
    half_size: Vec3,
}

impl SweptBox {
    fn misses(&self, collider: &Primitive) -> bool {
        let surface = collider.seen_from(self.centre);
        let reach = match collider.kind {
            PrimitiveKind::Plane => self.half_size.dot(&surface.normal.abs()),
            PrimitiveKind::Sphere => self.half_size.norm(),
        };
        // The margin is more than the skin at any corner.
        surface.distance > reach + 2.0 * surface.skin + 1e-5 * largest(self.half_size)
    }
}
