//! The particles of a block that cannot simply fly free, side by side, and vector loops for what most of them do: bounce
//! once off a plane, or slide or rest on one.
//!
//! The loops are made of the same steps as [`fly`](super::flight::fly), and give the same bits. Whoever does more than
//! they cover is left for that.

use super::broad_phase::BlockLegs;
use super::collide::{bar, rub};
use super::drift::Leg;
use super::lanes::{self, BLOCK, Column, Columns, Mask};
use super::pool::Motions;
use crate::settings::{Collider, ColliderKind, Response};

/// Most blocks have only a few particles near a collider, so the loops here take one vector at a time.
const VECTOR: usize = 8;

/// The drag is not kept here: a loop that read it beside the columns that it writes would not vectorise.
#[derive(Clone, Copy, bytemuck::Zeroable)]
pub(super) struct NarrowPhase {
    count: usize,
    /// Where in its block each one is.
    lanes: Column<u8>,
    start: Motions,
    acceleration: Columns,
    time: Column,
    /// For those that are `flown`.
    end: Motions,
    /// 1 or 0. It is as wide as the other columns, which suits the vector loops.
    flown: Column<u32>,
    /// A bit for each collider that it could reach.
    reachable: Column<u32>,
}

/// One particle of a [`NarrowPhase`].
pub(super) struct Candidate {
    pub lane: usize,
    pub start: Leg,
    /// If a vector loop has flown it.
    pub end: Option<Leg>,
}

#[allow(clippy::needless_range_loop, reason = "an index is one into many columns")]
impl NarrowPhase {
    /// Starts afresh with the `chosen` of a block.
    #[inline(always)]
    pub fn gather(&mut self, block: &BlockLegs<'_>, chosen: Mask) {
        let mut count = 0;
        chosen.for_each(
            #[inline(always)]
            |lane| {
                let leg = block.leg(lane);
                let index = count % BLOCK;
                self.lanes[index] = lane as u8;
                lanes::set(&mut self.start.position, index, leg.position);
                lanes::set(&mut self.start.velocity, index, leg.velocity);
                lanes::set(&mut self.acceleration, index, leg.acceleration);
                self.time[index] = block.time[lane];
                self.flown[index] = 0;
                count += 1;
            },
        );
        self.count = count;
    }

    #[inline(always)]
    pub fn candidates(&self, drag: f32) -> impl Iterator<Item = Candidate> {
        (0..self.count.min(BLOCK)).map(move |index| Candidate {
            lane: usize::from(self.lanes[index]) % BLOCK,
            start: self.leg(&self.start, index, drag),
            end: (self.flown[index] == 1).then(|| self.leg(&self.end, index, drag)),
        })
    }

    /// Flies those that can reach one plane and nothing else, and on it do something simple. Every time must be one that
    /// [`Drift::series`](super::drift::Drift::series) can cover. Unless it `may_bounce`, no one who hits is flown.
    #[inline(always)]
    pub fn fly_simple_ways(&mut self, colliders: &[Collider], drag: f32, may_bounce: bool) {
        self.find_reachable(colliders, drag);
        for (index, collider) in colliders.iter().enumerate().filter(|(_, it)| it.kind == ColliderKind::Plane) {
            // With the kind spelled out, the compiler leaves the spheres out of the loops.
            let plane = Collider { kind: ColliderKind::Plane, ..*collider };
            let waits = |phase: &Self, at: usize| (phase.flown[at] == 0) & (phase.reachable[at] == 1 << index);
            let touches = |at: usize| plane.seen_from(lanes::get(&self.start.position, at)).touches();
            if plane.response != Response::Die && (0..self.count.min(BLOCK)).any(|at| waits(self, at) && touches(at)) {
                self.slide(&plane, 1 << index, drag);
            }
            if plane.response == Response::Bounce && may_bounce && (0..self.count.min(BLOCK)).any(|at| waits(self, at))
            {
                self.bounce(&Collider { response: Response::Bounce, ..plane }, 1 << index, drag);
            }
        }
    }

    #[inline(always)]
    fn padded(&self) -> usize {
        self.count.next_multiple_of(VECTOR).min(BLOCK)
    }

    #[inline(always)]
    fn leg(&self, motions: &Motions, index: usize, drag: f32) -> Leg {
        Leg {
            position: lanes::get(&motions.position, index),
            velocity: lanes::get(&motions.velocity, index),
            acceleration: lanes::get(&self.acceleration, index),
            drag,
        }
    }

    #[inline(always)]
    fn find_reachable(&mut self, colliders: &[Collider], drag: f32) {
        self.reachable = [u32::from(colliders.len() == 1); BLOCK];
        for (number, collider) in colliders.iter().enumerate().filter(|_| colliders.len() > 1) {
            for index in 0..self.padded() {
                let leg = self.leg(&self.start, index, drag);
                let clearance = collider.seen_from(leg.position).clearance(&leg, self.time[index]);
                self.reachable[index] |= if clearance < 0.0 { 1 << number } else { 0 };
            }
        }
    }

    /// Keeps `end` if it `is_right`, and the particle can reach only the collider that `only` has the bit of.
    #[inline(always)]
    fn offer(&mut self, index: usize, only: u32, is_right: bool, end: &Leg) {
        let is_taken = is_right & (self.reachable[index] == only);
        let kept = Leg::either(is_taken, end, &self.leg(&self.end, index, end.drag));
        lanes::set(&mut self.end.position, index, kept.position);
        lanes::set(&mut self.end.velocity, index, kept.velocity);
        self.flown[index] |= u32::from(is_taken);
    }

    /// Those that lie on the plane for the whole of their time, and do not come to a stop within it.
    #[inline(always)]
    fn slide(&mut self, plane: &Collider, only: u32, drag: f32) {
        for index in 0..self.padded() {
            let mut leg = self.leg(&self.start, index, drag);
            let free = leg.acceleration;
            let surface = plane.seen_from(leg.position);
            let is_held = plane.holds(&surface, &leg);
            let lies = (surface.distance >= 0.0) & (is_held | plane.carries(&surface, &leg, free));
            bar(&mut leg, surface.normal);
            let stops_in = rub(&mut leg, free, plane.friction, is_held);
            let mut end = leg.shortly_after(self.time[index]);
            plane.keep_contact(&mut end);
            self.offer(index, only, lies & (stops_in >= self.time[index]), &end);
        }
    }

    /// Those that hit the plane at most once, and are in the air before and after.
    #[inline(always)]
    fn bounce(&mut self, plane: &Collider, only: u32, drag: f32) {
        for index in 0..self.padded() {
            let leg = self.leg(&self.start, index, drag);
            let approach = plane.approach(&leg, self.time[index]);
            let impact = if approach.hits { approach.time_to_hit() } else { 0.0 };
            let mut struck = leg.shortly_after(impact);
            plane.strike(&mut struck);
            let rebound = Leg::either(approach.hits, &struck, &leg);
            let left = self.time[index] - impact;
            let is_simple = is_aloft(plane, &leg) & is_aloft(plane, &rebound) & !plane.approach(&rebound, left).hits;
            self.offer(index, only, is_simple, &rebound.shortly_after(left));
        }
    }
}

#[inline(always)]
fn is_aloft(plane: &Collider, leg: &Leg) -> bool {
    let surface = plane.seen_from(leg.position);
    (surface.distance >= 0.0) & !plane.carries(&surface, leg, leg.acceleration)
}
