//! Moves blocks through a sub-step, under any forces and colliders.

use super::analytic::{AnalyticStep, SERIES_LIMIT, Segment};
use crate::particle_system::emitter::Substep;
use crate::particle_system::lists::Slot;
use crate::sim::Vec3;
use crate::sim::collision::broad_phase::{BlockSegments, Candidates};
use crate::sim::collision::narrow_phase::{ContactKind, TrajectoryQueue};
use crate::sim::collision::trajectory::trace_and_report;
use crate::sim::events::{EventKind, EventLog};
use crate::sim::forces::{fields, radial, velocity_over_life};
use crate::sim::pool::optional_attributes::{NO_OPTIONAL_ATTRIBUTES, OptionalAttributes};
use crate::sim::pool::{BirthAttributes, BlockHeader, Motions, Tint};
use crate::sim::simd::{self, BLOCK, Column, Columns, Mask, add_scaled, dot, padded, prefetch, scale, vectorised};
use crate::sim::time::{Nanos, seconds_f32};

/// The columns of some neighbouring blocks that are being moved.
pub(crate) struct Blocks<'a> {
    pub motions: &'a mut [Motions],
    /// The `dying` are those whose life is over at the end of the sub-step. Those who are killed join them.
    pub headers: &'a mut [BlockHeader],
    pub lives: &'a [BirthAttributes],
    /// Empty if there are none.
    pub tints: &'a [Column<Tint>],
    /// Likewise.
    pub optional_attributes: &'a [Column<OptionalAttributes>],
    /// For one block of newborns, when each sets off. Others do at the start of the sub-step.
    pub births: Option<&'a Column<Nanos>>,
}

/// Room to move blocks in which each lane may have its own time and its own acceleration.
#[derive(bytemuck::Zeroable)]
pub(crate) struct Integrator {
    time: Column,
    loss: Column,
    e1: Column,
    e2: Column,
    midpoint: Columns,
    acceleration: Columns,
    /// Those that lie on a plane, the others that are near a collider, and those that are listened to.
    lying: TrajectoryQueue,
    falling: TrajectoryQueue,
    reported: TrajectoryQueue,
}

impl Integrator {
    #[inline(always)]
    pub fn time_alike(&mut self, substep: &Substep<'_>) {
        let AnalyticStep { loss, e1, e2 } = AnalyticStep::new(substep.forces.drag, substep.seconds());
        self.time = [substep.seconds(); BLOCK];
        self.loss = [loss; BLOCK];
        self.e1 = [e1; BLOCK];
        self.e2 = [e2; BLOCK];
    }

    /// Gives each of `count` lanes the time from its birth to the end of the sub-step.
    #[inline(always)]
    pub fn time_from(&mut self, births: &Column<Nanos>, count: usize, substep: &Substep<'_>) {
        let drag = substep.forces.drag;
        let count = padded(count);
        for (lane, &birth) in births[..count].iter().enumerate() {
            self.time[lane] = seconds_f32(substep.to - birth);
            self.set_step(lane, AnalyticStep::series(drag, self.time[lane]));
        }
        if drag * substep.seconds() >= SERIES_LIMIT {
            (0..count).for_each(|lane| self.set_step(lane, AnalyticStep::new(drag, self.time[lane])));
        }
    }

    #[inline(always)]
    fn set_step(&mut self, lane: usize, step: AnalyticStep) {
        self.loss[lane] = step.loss;
        self.e1[lane] = step.e1;
        self.e2[lane] = step.e2;
    }

    /// Moves a block to the end of the sub-step, but for those that wait in a queue until [`Self::finish`].
    #[inline(always)]
    pub fn advance(&mut self, blocks: &mut Blocks<'_>, block: usize, substep: &Substep<'_>, log: &mut EventLog) {
        let present = blocks.headers[block].alive;
        let count = padded(present.end());
        // The next block is asked for in parts, since a processor drops the requests that it has no room for.
        let load_next = |blocks: &Blocks<'_>, axis: usize| {
            blocks.motions.get(block + 1).into_iter().for_each(|next| {
                prefetch(&next.position[axis]);
                prefetch(&next.velocity[axis]);
            });
        };
        self.find_midpoints(&mut blocks.motions[block], count, substep);
        load_next(blocks, 0);
        self.find_accelerations(blocks, block, count, substep);
        load_next(blocks, 1);

        if substep.needs_care() {
            let reported = self.reported(blocks, block, substep);
            let candidates =
                self.segments(&blocks.motions[block], substep).candidates(substep.colliders, present.without(reported));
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
        let Self { acceleration, time, e1, e2, .. } = self;
        BlockSegments { motions, acceleration, drag: substep.forces.drag, time, e1, e2 }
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
        let Self { acceleration, time, e1, e2, .. } = self;
        let queues = [
            (&mut self.lying, candidates.lying, Some(ContactKind::Slide)),
            (&mut self.falling, candidates.all.without(candidates.lying), Some(ContactKind::Bounce)),
            (&mut self.reported, reported, None),
        ];
        for (queue, chosen, contact) in queues.into_iter().filter(|(_, chosen, _)| !chosen.is_empty()) {
            if !queue.has_room_for(chosen) {
                trace_queue(queue, contact, blocks, substep, log);
            }
            let segments = BlockSegments {
                motions: &blocks.motions[block],
                acceleration,
                drag: substep.forces.drag,
                time,
                e1,
                e2,
            };
            queue.push(&segments, block, chosen);
        }
    }

    /// Moves those that wait in the queues.
    pub fn finish(&mut self, blocks: &mut Blocks<'_>, substep: &Substep<'_>, log: &mut EventLog) {
        trace_queue(&mut self.lying, Some(ContactKind::Slide), blocks, substep, log);
        trace_queue(&mut self.falling, Some(ContactKind::Bounce), blocks, substep, log);
        trace_queue(&mut self.reported, None, blocks, substep, log);
    }

    #[inline(always)]
    fn move_freely(&self, motions: &mut Motions, count: usize) {
        for axis in 0..3 {
            for lane in 0..count {
                let step = AnalyticStep { loss: self.loss[lane], e1: self.e1[lane], e2: self.e2[lane] };
                let acceleration = self.acceleration[axis][lane];
                step.apply(&mut motions.position[axis][lane], &mut motions.velocity[axis][lane], acceleration);
            }
        }
    }

    /// Fields are taken half way through the step and held constant. Without drag that is the leapfrog method, under
    /// which orbits neither gain nor lose energy.
    #[inline(always)]
    fn find_midpoints(&mut self, motions: &mut Motions, count: usize, substep: &Substep<'_>) {
        if let Some(limit) = substep.forces.max_speed {
            for lane in 0..count {
                let velocity = within(simd::get(&motions.velocity, lane), limit);
                simd::set(&mut motions.velocity, lane, velocity);
            }
        }
        if substep.forces.has_fields() {
            for axis in 0..3 {
                for lane in 0..count {
                    self.midpoint[axis][lane] =
                        motions.position[axis][lane] + motions.velocity[axis][lane] * 0.5 * self.time[lane];
                }
            }
        }
    }

    #[inline(always)]
    fn find_accelerations(&mut self, blocks: &Blocks<'_>, block: usize, count: usize, substep: &Substep<'_>) {
        let motions = &blocks.motions[block];
        fields::accelerate(substep.forces, substep.waves, &self.midpoint, count, &mut self.acceleration);
        if substep.forces.is_radial() {
            let optional_attributes = blocks.optional_attributes.get(block).unwrap_or(&NO_OPTIONAL_ATTRIBUTES);
            radial::add_radial(
                substep,
                &blocks.lives[block],
                optional_attributes,
                &self.midpoint,
                count,
                &mut self.acceleration,
            );
        }
        if substep.forces.is_guided() {
            let steps = velocity_over_life::Steps { time: &self.time, loss: &self.loss, e1: &self.e1 };
            velocity_over_life::add_acceleration(substep, &blocks.lives[block], steps, count, &mut self.acceleration);
        }
        if let Some(curve) = &substep.forces.speed_by_age {
            let [start, end] = radial::speed_factors(curve, &blocks.lives[block], substep.to, &self.time, count);
            // The stored velocity has the factor in it. This acceleration ends the step with the new factor.
            for axis in 0..3 {
                for lane in 0..count {
                    let kept = motions.velocity[axis][lane] * (1.0 - self.loss[lane]);
                    let gain = kept * (end[lane] / start[lane] - 1.0) / self.e1[lane].max(1e-7);
                    self.acceleration[axis][lane] = self.acceleration[axis][lane] * end[lane] + gain;
                }
            }
        }
        // The limit acts through the acceleration, so that it holds all along the segment.
        if let Some(limit) = substep.forces.max_speed {
            for lane in 0..count {
                let acceleration = simd::get(&self.acceleration, lane);
                let e1 = self.e1[lane];
                let end =
                    add_scaled(scale(simd::get(&motions.velocity, lane), 1.0 - self.loss[lane]), acceleration, e1);
                let excess = add_scaled(end, within(end, limit), -1.0);
                simd::set(&mut self.acceleration, lane, add_scaled(acceleration, excess, -1.0 / e1.max(1e-6)));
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
        if substep.minds_apexes() {
            let mut last_rise = [1.0; BLOCK];
            for lane in 0..padded(alive.end()) {
                let rise = blocks.motions[block].velocity[1][lane];
                let end = rise + (self.acceleration[1][lane] * self.e1[lane] - rise * self.loss[lane]);
                last_rise[lane] = if rise > 0.0 { end } else { 1.0 };
            }
            reported = reported.or(Mask::of(&last_rise, |rise| rise <= 1e-20));
        }
        reported.and(alive)
    }
}

#[inline(always)]
fn within(velocity: Vec3, limit: f32) -> Vec3 {
    scale(velocity, (limit / dot(velocity, velocity).sqrt().max(1e-20)).min(1.0))
}

/// Flies a queue by the vector loop for its `contact`, if that can be done, and whoever is left one by one.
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
    let is_bounce_reported = substep.interest.has(EventKind::Collision) || substep.minds_apexes();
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
