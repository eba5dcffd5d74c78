//! Vector loops for what most particles near a collider do: bounce once off a plane, or slide or rest on one.
//!
//! A block has few such particles, so those of several blocks wait in a queue until they fill whole vectors. The loops
//! are made of the same steps as [`trajectory`](super::trajectory), and give the same bits. Whoever does more than they cover
//! is left for that.

use super::broad_phase::BlockSegments;
use super::{Primitive, PrimitiveKind, SurfaceMaterial, apply_friction, project_out};
use crate::particle_system::lists::Slot;
use crate::settings::Response;
use crate::sim::motion::analytic::Segment;
use crate::sim::pool::Motions;
use crate::sim::simd::{self, BLOCK, Column, Columns, Mask, padded};

/// Particles that have yet to be moved. The drag is not kept here: a loop that read it beside the columns that it writes
/// would not vectorise.
#[derive(Clone, Copy, bytemuck::Zeroable)]
pub(crate) struct TrajectoryQueue {
    count: usize,
    slots: Column<Slot>,
    start: Motions,
    acceleration: Columns,
    time: Column,
    /// For those that are `traced`.
    end: Motions,
    /// 1 or 0. It is as wide as the other columns, which suits the vector loops.
    traced: Column<u32>,
    /// A bit for each collider that it could reach.
    reachable: Column<u32>,
}

/// The vector loops.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum ContactKind {
    Slide,
    Bounce,
}

#[allow(clippy::needless_range_loop, reason = "an index is one into many columns")]
impl TrajectoryQueue {
    #[inline(always)]
    pub fn has_room_for(&self, more: Mask) -> bool {
        self.count + more.count() <= BLOCK
    }

    /// Adds the `chosen` of `segments`, which are those of the block number `block`.
    #[inline(always)]
    pub fn push(&mut self, segments: &BlockSegments<'_>, block: usize, chosen: Mask) {
        let mut count = self.count;
        chosen.for_each(
            #[inline(always)]
            |lane| {
                let segment = segments.segment(lane);
                let index = count % BLOCK;
                self.slots[index] = Slot::new(block, lane);
                simd::set(&mut self.start.position, index, segment.position);
                simd::set(&mut self.start.velocity, index, segment.velocity);
                simd::set(&mut self.acceleration, index, segment.acceleration);
                self.time[index] = segments.steps.time[lane];
                count += 1;
            },
        );
        self.count = count;
    }

    /// Traces those that can reach one plane and nothing else, and whose `contact` of it is a simple one. Every time
    /// must be one that [`AnalyticStep::series`](crate::sim::motion::analytic::AnalyticStep::series) can cover.
    #[inline(always)]
    pub fn trace_in_vectors(&mut self, contact: ContactKind, colliders: &[Primitive], drag: f32) {
        self.find_reachable(colliders, drag);
        for (index, collider) in colliders.iter().enumerate().filter(|(_, it)| it.kind == PrimitiveKind::Plane) {
            let only = 1 << index;
            if !self.reachable[..self.count.min(BLOCK)].contains(&only) {
                continue;
            }
            // With the kind spelled out, the compiler leaves the spheres out of the loops.
            let plane = Primitive { kind: PrimitiveKind::Plane, ..*collider };
            match (contact, plane.material.response) {
                (ContactKind::Slide, Response::Bounce | Response::Stick) => self.slide(&plane, only, drag),
                (ContactKind::Bounce, Response::Bounce) => {
                    let material = SurfaceMaterial { response: Response::Bounce, ..plane.material };
                    self.bounce(&Primitive { material, ..plane }, only, drag)
                }
                _ => {}
            }
        }
    }

    /// Empties the queue into `motions`. Those that no vector loop has traced are given to `trace_alone` first.
    pub fn drain(&mut self, motions: &mut [Motions], drag: f32, mut trace_alone: impl FnMut(Slot, &mut Segment)) {
        for index in 0..std::mem::take(&mut self.count).min(BLOCK) {
            let slot = self.slots[index];
            if self.traced[index] == 0 {
                let mut segment = self.segment(&self.start, index, drag);
                trace_alone(slot, &mut segment);
                simd::set(&mut self.end.position, index, segment.position);
                simd::set(&mut self.end.velocity, index, segment.velocity);
            }
            let motions = &mut motions[slot.block()];
            simd::set(&mut motions.position, slot.lane(), simd::get(&self.end.position, index));
            simd::set(&mut motions.velocity, slot.lane(), simd::get(&self.end.velocity, index));
        }
        self.traced = [0; BLOCK];
    }

    pub fn is_empty(&self) -> bool {
        self.count == 0
    }

    #[inline(always)]
    fn segment(&self, motions: &Motions, index: usize, drag: f32) -> Segment {
        Segment {
            position: simd::get(&motions.position, index),
            velocity: simd::get(&motions.velocity, index),
            acceleration: simd::get(&self.acceleration, index),
            drag,
        }
    }

    #[inline(always)]
    fn find_reachable(&mut self, colliders: &[Primitive], drag: f32) {
        self.reachable = [u32::from(colliders.len() == 1); BLOCK];
        for (number, collider) in colliders.iter().enumerate().filter(|_| colliders.len() > 1) {
            for index in 0..padded(self.count) {
                let segment = self.segment(&self.start, index, drag);
                let clearance = collider.seen_from(segment.position).clearance(&segment, self.time[index]);
                self.reachable[index] |= if clearance < 0.0 { 1 << number } else { 0 };
            }
        }
    }

    /// Keeps `end` if it `is_right`, and the particle can reach only the collider that `only` has the bit of.
    #[inline(always)]
    fn offer(&mut self, index: usize, only: u32, is_right: bool, end: &Segment) {
        let is_taken = is_right & (self.reachable[index] == only);
        let kept = Segment::either(is_taken, end, &self.segment(&self.end, index, end.drag));
        simd::set(&mut self.end.position, index, kept.position);
        simd::set(&mut self.end.velocity, index, kept.velocity);
        self.traced[index] |= u32::from(is_taken);
    }

    /// Those that lie on the plane for the whole of their time, and do not come to a stop within it.
    #[inline(always)]
    fn slide(&mut self, plane: &Primitive, only: u32, drag: f32) {
        for index in 0..padded(self.count) {
            let mut segment = self.segment(&self.start, index, drag);
            let free = segment.acceleration;
            let surface = plane.seen_from(segment.position);
            let is_held = plane.holds(&surface, &segment);
            let lies = (surface.distance >= 0.0) & (is_held | plane.carries(&surface, &segment, free));
            project_out(&mut segment, surface.normal);
            let stops_in = apply_friction(&mut segment, free, plane.material.friction, is_held);
            let mut end = segment.shortly_after(self.time[index]);
            plane.keep_contact(&mut end);
            self.offer(index, only, lies & (stops_in >= self.time[index]), &end);
        }
    }

    /// Those that hit the plane at most once, and are in the air before and after.
    #[inline(always)]
    fn bounce(&mut self, plane: &Primitive, only: u32, drag: f32) {
        for index in 0..padded(self.count) {
            let segment = self.segment(&self.start, index, drag);
            let approach = plane.approach(&segment, self.time[index]);
            let impact = if approach.hits { approach.time_to_hit() } else { 0.0 };
            let mut struck = segment.shortly_after(impact);
            plane.respond(&mut struck);
            let rebound = Segment::either(approach.hits, &struck, &segment);
            let left = self.time[index] - impact;
            let is_simple =
                is_aloft(plane, &segment) & is_aloft(plane, &rebound) & !plane.approach(&rebound, left).hits;
            self.offer(index, only, is_simple, &rebound.shortly_after(left));
        }
    }
}

#[inline(always)]
fn is_aloft(plane: &Primitive, segment: &Segment) -> bool {
    let surface = plane.seen_from(segment.position);
    (surface.distance >= 0.0) & !plane.carries(&surface, segment, segment.acceleration)
}
