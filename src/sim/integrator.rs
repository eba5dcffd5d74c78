//! Moves one block through a sub-step, under any forces and colliders.

use super::drift::{Drift, Leg, SERIES_LIMIT};
use super::emitter_state::Substep;
use super::events::{EventKind, EventLog};
use super::field;
use super::lanes::{self, BLOCK, Column, Columns, Mask, padded};
use super::pool::{Lives, Motions, Tint};
use super::time::{Nanos, seconds_f32};
use super::travel::travel;
use super::vector::{add_scaled, dot, scale};

/// Who is in a block that is being moved.
pub(super) struct BlockInput<'a> {
    pub lives: &'a Lives,
    pub tints: Option<&'a Column<Tint>>,
    pub present: Mask,
    /// For newborns, when each sets off. The others do at the start of the sub-step.
    pub births: Option<&'a Column<Nanos>>,
}

/// Room to move a block in which each lane may have its own time and its own acceleration.
pub(super) struct Integrator {
    time: Column,
    loss: Column,
    e1: Column,
    e2: Column,
    midpoint: Columns,
    acceleration: Columns,
}

impl Integrator {
    pub const fn new() -> Self {
        let zeros = [0.0; BLOCK];
        Self { time: zeros, loss: zeros, e1: zeros, e2: zeros, midpoint: [zeros; 3], acceleration: [zeros; 3] }
    }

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
        let mut killed = Mask::default();
        let mut is_moved = [false; BLOCK];
        if substep.needs_care() {
            who.present.for_each(
                #[inline(always)]
                |lane| {
                    let position = lanes::get(&motions.position, lane);
                    let velocity = lanes::get(&motions.velocity, lane);
                    let mut leg = Leg {
                        position,
                        velocity,
                        acceleration: lanes::get(&self.acceleration, lane),
                        drag: substep.forces.drag,
                    };
                    if self.needs_care(&leg, lane, who, substep) {
                        if travel(&mut leg, lane, who, substep, log) {
                            killed.insert(lane);
                        }
                        lanes::set(&mut motions.position, lane, leg.position);
                        lanes::set(&mut motions.velocity, lane, leg.velocity);
                        is_moved[lane] = true;
                    }
                },
            );
        }
        for axis in 0..3 {
            let positions = &mut motions.position[axis];
            let velocities = &mut motions.velocity[axis];
            for lane in 0..count {
                let mut position = positions[lane];
                let mut velocity = velocities[lane];
                let drift = Drift { loss: self.loss[lane], e1: self.e1[lane], e2: self.e2[lane] };
                drift.apply(&mut position, &mut velocity, self.acceleration[axis][lane]);
                positions[lane] = if is_moved[lane] { positions[lane] } else { position };
                velocities[lane] = if is_moved[lane] { velocities[lane] } else { velocity };
            }
        }
        killed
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

    #[inline(always)]
    fn needs_care(&self, leg: &Leg, lane: usize, who: &BlockInput<'_>, substep: &Substep<'_>) -> bool {
        let interest = substep.interest;
        let rise = leg.velocity.y;
        let may_peak = rise > 0.0 && rise + (leg.acceleration.y * self.e1[lane] - rise * self.loss[lane]) <= 1e-20;
        interest.has_trails()
            || (may_peak && (substep.emitter.end_at_apex || interest.has(EventKind::Apex)))
            || (interest.has(EventKind::Birth) && who.births.is_some())
            || (interest.has(EventKind::Death) && who.lives.death[lane] <= substep.to)
            || substep
                .colliders
                .iter()
                .any(|collider| collider.seen_from(leg.position).is_within_reach(leg, self.time[lane]))
    }
}
