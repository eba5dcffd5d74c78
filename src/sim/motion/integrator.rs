//! Moves blocks through a sub-step, under any forces and colliders.

use super::analytic::{BlockSteps, SERIES_LIMIT, Segment};
use crate::particle_system::lists::Slot;
use crate::sim::collision::broad_phase::{BlockSegments, Candidates};
use crate::sim::collision::narrow_phase::{ContactKind, TrajectoryQueue};
use crate::sim::collision::trajectory::trace_and_report;
use crate::sim::events::{EventKind, EventLog};
use crate::sim::forces::{self, ForceBlock, velocity_over_life};
use crate::sim::pool::optional_attributes::{NO_OPTIONAL_ATTRIBUTES, OptionalAttributes};
use crate::sim::pool::{BirthAttributes, BlockHeader, Motions, Tint};
use crate::sim::simd::{BLOCK, Column, Columns, Mask, padded, prefetch, vectorised};
use crate::sim::substep::Substep;
use crate::sim::time::Nanos;

/// The columns of some neighbouring blocks that are being moved.
pub(crate) struct Blocks<'a> {
    pub motions: &'a mut [Motions],
    /// The `dying` are those whose life is over at the end of the sub-step. Those who are killed join them.
    pub headers: &'a mut [BlockHeader],
    pub lives: &'a [BirthAttributes],
    /// Empty if there are none.
    pub tints: &'a [Column<Tint>],
    /// Empty if there are none.
    pub optional_attributes: &'a [Column<OptionalAttributes>],
    /// For one block of newborns, when each sets off. Others do at the start of the sub-step.
    pub births: Option<&'a Column<Nanos>>,
}

/// Room to move blocks in which each lane may have its own time and its own acceleration.
#[derive(bytemuck::Zeroable)]
pub(crate) struct Integrator {
    pub steps: BlockSteps,
    midpoints: Columns,
    acceleration: Columns,
    /// Those that lie on a plane, the others that are near a plane or a sphere, and those that no vector loop
    /// can move: they are listened to, or near a box, a mesh or a collider that moves.
    lying: TrajectoryQueue,
    falling: TrajectoryQueue,
    reported: TrajectoryQueue,
}

impl Integrator {
    /// Moves a block to the end of the sub-step, but for those that wait in a queue until [`Self::finish`].
    pub fn advance(&mut self, blocks: &mut Blocks<'_>, block: usize, substep: &Substep<'_>, log: &mut EventLog) {
        vectorised(
            #[inline(always)]
            || self.move_block(blocks, block, substep, log),
        );
    }

    #[inline(always)]
    fn move_block(&mut self, blocks: &mut Blocks<'_>, block: usize, substep: &Substep<'_>, log: &mut EventLog) {
        let present = blocks.headers[block].alive;
        let count = padded(present.end());
        // The block after the next is asked for in parts, since a processor drops the requests that it has no room for.
        let load_next = |blocks: &Blocks<'_>, axis: usize| {
            blocks.motions.get(block + 2).into_iter().for_each(|next| {
                prefetch(&next.position[axis]);
                prefetch(&next.velocity[axis]);
            });
        };
        let seconds = &self.steps.time[..count];
        velocity_over_life::clamp_speed(&mut blocks.motions[block].velocity, &blocks.lives[block], seconds, substep);
        load_next(blocks, 0);
        let particles = ForceBlock {
            count,
            motions: &blocks.motions[block],
            lives: &blocks.lives[block],
            optional_attributes: blocks.optional_attributes.get(block).unwrap_or(&NO_OPTIONAL_ATTRIBUTES),
            steps: &self.steps,
        };
        forces::accelerate(&particles, substep, &mut self.midpoints, &mut self.acceleration);
        load_next(blocks, 1);

        if substep.needs_tracing() {
            let mut reported = self.reported(blocks, block, substep);
            let segments = self.segments(&blocks.motions[block], substep);
            let mut candidates = segments.candidates(substep.colliders, present.without(reported));
            if !substep.bodies.is_empty() || substep.search.is_some() {
                let others = &substep.bodies[substep.colliders.len()..];
                let near = segments.near_bodies(others, present.without(reported), candidates.all, substep.seconds());
                let near = near.or(substep.near_world(&segments, present.without(reported.or(near)), candidates.all));
                candidates = Candidates { all: candidates.all.without(near), lying: candidates.lying.without(near) };
                reported = reported.or(near);
            }
            self.enqueue(blocks, block, candidates, reported, substep, log);
        }
        self.move_freely(&mut blocks.motions[block], count);
        load_next(blocks, 2);
        // Reports are written block by block, so that their order is the same however the blocks are shared out.
        if substep.interest.has_particles() || !self.reported.is_empty() {
            self.finish(blocks, substep, log);
        }
    }

    #[inline(always)]
    fn segments<'a>(&'a self, motions: &'a Motions, substep: &Substep<'_>) -> BlockSegments<'a> {
        BlockSegments { motions, acceleration: &self.acceleration, drag: substep.forces.drag, steps: &self.steps }
    }

    #[inline(always)]
    fn enqueue(
        &mut self,
        blocks: &mut Blocks<'_>,
        block: usize,
        candidates: Candidates,
        reported: Mask,
        substep: &Substep<'_>,
        log: &mut EventLog,
    ) {
        let Self { acceleration, steps, .. } = self;
        let queues = [
            (&mut self.lying, candidates.lying, Some(ContactKind::Slide)),
            (&mut self.falling, candidates.all.without(candidates.lying), Some(ContactKind::Bounce)),
            (&mut self.reported, reported, None),
        ];
        for (queue, chosen, contact) in queues.into_iter().filter(|(_, chosen, _)| !chosen.is_empty()) {
            if !queue.has_room_for(chosen) {
                trace_queue(queue, contact, blocks, substep, log);
            }
            let segments =
                BlockSegments { motions: &blocks.motions[block], acceleration, drag: substep.forces.drag, steps };
            queue.push(&segments, block, chosen);
        }
    }

    /// Moves those that wait in the queues.
    pub fn finish(&mut self, blocks: &mut Blocks<'_>, substep: &Substep<'_>, log: &mut EventLog) {
        trace_queue(&mut self.lying, Some(ContactKind::Slide), blocks, substep, log);
        trace_queue(&mut self.falling, Some(ContactKind::Bounce), blocks, substep, log);
        trace_queue(&mut self.reported, None, blocks, substep, log);
    }

    /// Moves every lane as if there were no collider. Those in the queues are written over later.
    #[inline(always)]
    #[allow(clippy::needless_range_loop, reason = "a lane is an index into many columns")]
    fn move_freely(&self, motions: &mut Motions, count: usize) {
        let Motions { position, velocity } = motions;
        for lane in 0..count {
            let step = self.steps.get(lane);
            for axis in 0..3 {
                step.apply(&mut position[axis][lane], &mut velocity[axis][lane], self.acceleration[axis][lane]);
            }
        }
    }

    /// Those to whom something may happen that must be reported, or that kills them.
    #[inline(always)]
    #[allow(clippy::needless_range_loop, reason = "a lane is an index into many columns")]
    fn reported(&self, blocks: &Blocks<'_>, block: usize, substep: &Substep<'_>) -> Mask {
        let BlockHeader { alive, dying, .. } = blocks.headers[block];
        let interest = substep.interest;
        if interest.has_trails() || (interest.has(EventKind::Birth) && blocks.births.is_some()) {
            return alive;
        }
        let mut reported = if interest.has(EventKind::Death) { dying } else { Mask::default() };
        if substep.needs_apexes() {
            let mut last_rise = [1.0; BLOCK];
            for lane in 0..padded(alive.end()) {
                let rise = blocks.motions[block].velocity[1][lane];
                let end = rise + (self.acceleration[1][lane] * self.steps.e1[lane] - rise * self.steps.loss[lane]);
                last_rise[lane] = if rise > 0.0 { end } else { 1.0 };
            }
            reported = reported.or(Mask::of(&last_rise, |rise| rise <= 1e-20));
        }
        reported.and(alive)
    }
}

/// Moves a queue by the vector loop for its `contact`, if that can be done, and whoever is left one by one.
fn trace_queue(
    queue: &mut TrajectoryQueue,
    contact: Option<ContactKind>,
    blocks: &mut Blocks<'_>,
    substep: &Substep<'_>,
    log: &mut EventLog,
) {
    if queue.is_empty() {
        return;
    }
    let drag = substep.forces.drag;
    // A bounce can lead to an apex within the same sub-step.
    let is_bounce_reported = substep.interest.has(EventKind::Collision) || substep.needs_apexes();
    if let Some(contact) = contact.filter(|&contact| contact == ContactKind::Slide || !is_bounce_reported)
        && drag * substep.seconds() < SERIES_LIMIT
    {
        vectorised(
            #[inline(always)]
            || queue.trace_in_vectors(contact, substep.colliders, drag),
        );
    }
    queue.drain(blocks.motions, drag, |slot: Slot, segment: &mut Segment| {
        let identity = blocks.lives[slot.block()].identity(slot.lane(), blocks.tints.get(slot.block()));
        if trace_and_report(segment, identity, blocks.births.map(|births| births[slot.lane()]), substep, log) {
            blocks.headers[slot.block()].dying.insert(slot.lane());
        }
    });
}
