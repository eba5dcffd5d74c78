//! Moves one block through a sub-step, under any forces and colliders.

use super::broad_phase::BlockLegs;
use super::drift::{Drift, SERIES_LIMIT};
use super::emitter_state::Substep;
use super::events::{EventKind, EventLog};
use super::field;
use super::lanes::{self, BLOCK, Column, Columns, Mask, padded};
use super::narrow_phase::{Candidate, NarrowPhase};
use super::pool::{Lives, Motions, Tint};
use super::time::{Nanos, seconds_f32};
use super::travel::travel;
use super::vector::{add_scaled, dot, scale};

/// Who is in a block that is being moved.
pub(super) struct BlockInput<'a> {
    pub lives: &'a Lives,
    pub tints: Option<&'a Column<Tint>>,
    pub present: Mask,
    /// Those whose life is over at the end of the sub-step.
    pub dying: Mask,
    /// For newborns, when each sets off. The others do at the start of the sub-step.
    pub births: Option<&'a Column<Nanos>>,
}

/// Room to move a block in which each lane may have its own time and its own acceleration.
#[derive(bytemuck::Zeroable)]
pub(super) struct Integrator {
    time: Column,
    loss: Column,
    e1: Column,
    e2: Column,
    midpoint: Columns,
    acceleration: Columns,
    narrow_phase: NarrowPhase,
}

impl Integrator {
    #[inline(always)]
    pub fn time_alike(&mut self, substep: &Substep<'_>) {
        let Drift { loss, e1, e2 } = Drift::new(substep.forces.drag, substep.seconds());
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
            self.set_drift(lane, Drift::series(drag, self.time[lane]));
        }
        if drag * substep.seconds() >= SERIES_LIMIT {
            (0..count).for_each(|lane| self.set_drift(lane, Drift::new(drag, self.time[lane])));
        }
    }

    #[inline(always)]
    fn set_drift(&mut self, lane: usize, drift: Drift) {
        self.loss[lane] = drift.loss;
        self.e1[lane] = drift.e1;
        self.e2[lane] = drift.e2;
    }

    /// Moves a block to the end of the sub-step, and returns those that a collider or their apex killed.
    #[inline(always)]
    pub fn advance(
        &mut self,
        motions: &mut Motions,
        who: &BlockInput<'_>,
        substep: &Substep<'_>,
        log: &mut EventLog,
    ) -> Mask {
        let count = padded(who.present.end());
        self.find_accelerations(motions, count, substep);
        let heard = self.heard(motions, who, substep);
        let block = BlockLegs {
            motions,
            acceleration: &self.acceleration,
            drag: substep.forces.drag,
            time: &self.time,
            e1: &self.e1,
            e2: &self.e2,
        };
        let near =
            if substep.colliders.is_empty() { Mask::default() } else { block.near(substep.colliders, who.present) };
        let hindered = near.or(heard);
        self.narrow_phase.gather(&block, hindered);
        self.fly_free(motions, count);
        if hindered.is_empty() {
            return Mask::default();
        }

        if !near.without(heard).is_empty() && substep.forces.drag * substep.seconds() < SERIES_LIMIT {
            // A bounce can lead to an apex within the same sub-step.
            let may_bounce = !substep.interest.has(EventKind::Collision) && !substep.minds_apexes();
            self.narrow_phase.fly_simple_ways(substep.colliders, substep.forces.drag, may_bounce);
        }
        let mut killed = Mask::default();
        for Candidate { lane, start, end } in self.narrow_phase.candidates(substep.forces.drag) {
            let mut leg = start;
            match end.filter(|_| !heard.has(lane)) {
                Some(end) => leg = end,
                None => {
                    let colliders = if near.has(lane) { substep.colliders } else { &[] };
                    if travel(&mut leg, lane, colliders, who, substep, log) {
                        killed.insert(lane);
                    }
                }
            }
            lanes::set(&mut motions.position, lane, leg.position);
            lanes::set(&mut motions.velocity, lane, leg.velocity);
        }
        killed
    }

    #[inline(always)]
    fn fly_free(&self, motions: &mut Motions, count: usize) {
        for axis in 0..3 {
            for lane in 0..count {
                let drift = Drift { loss: self.loss[lane], e1: self.e1[lane], e2: self.e2[lane] };
                let acceleration = self.acceleration[axis][lane];
                drift.apply(&mut motions.position[axis][lane], &mut motions.velocity[axis][lane], acceleration);
            }
        }
    }

    /// Fields are taken half way through the step and held constant. Without drag that is the leapfrog method, under
    /// which orbits neither gain nor lose energy.
    #[inline(always)]
    fn find_accelerations(&mut self, motions: &mut Motions, count: usize, substep: &Substep<'_>) {
        let within =
            |velocity, limit: f32| scale(velocity, (limit / dot(velocity, velocity).sqrt().max(1e-20)).min(1.0));
        if let Some(limit) = substep.forces.max_speed {
            for lane in 0..count {
                let velocity = within(lanes::get(&motions.velocity, lane), limit);
                lanes::set(&mut motions.velocity, lane, velocity);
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
        field::accelerate(substep.forces, substep.waves, &self.midpoint, count, &mut self.acceleration);
        // The limit acts through the acceleration, so that it holds all along the leg.
        if let Some(limit) = substep.forces.max_speed {
            for lane in 0..count {
                let acceleration = lanes::get(&self.acceleration, lane);
                let e1 = self.e1[lane];
                let end =
                    add_scaled(scale(lanes::get(&motions.velocity, lane), 1.0 - self.loss[lane]), acceleration, e1);
                let excess = add_scaled(end, within(end, limit), -1.0);
                lanes::set(&mut self.acceleration, lane, add_scaled(acceleration, excess, -1.0 / e1.max(1e-6)));
            }
        }
    }

    /// Those to whom something may happen that must be reported, or that kills them.
    #[inline(always)]
    #[allow(clippy::needless_range_loop, reason = "a lane is an index into many columns")]
    fn heard(&self, motions: &Motions, who: &BlockInput<'_>, substep: &Substep<'_>) -> Mask {
        let interest = substep.interest;
        if interest.has_trails() || (interest.has(EventKind::Birth) && who.births.is_some()) {
            return who.present;
        }
        let mut heard = if interest.has(EventKind::Death) { who.dying } else { Mask::default() };
        if substep.minds_apexes() {
            let mut last_rise = [1.0; BLOCK];
            for lane in 0..padded(who.present.end()) {
                let rise = motions.velocity[1][lane];
                let end = rise + (self.acceleration[1][lane] * self.e1[lane] - rise * self.loss[lane]);
                last_rise[lane] = if rise > 0.0 { end } else { 1.0 };
            }
            heard = heard.or(Mask::of(&last_rise, |rise| rise <= 1e-20));
        }
        heard.and(who.present)
    }
}
