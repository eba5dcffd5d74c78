//! Motion under a constant acceleration and drag, in closed form. `shaders/motion.glsl` is the twin.
//!
//! With dv/dt = a − k·v, after a time t: v' = v·e^(−kt) + a·E₁ and p' = p + v·E₁ + a·E₂, where
//! E₁ = (1 − e^(−kt))/k and E₂ = (t − E₁)/k. That is exact at any step length, and as cheap as Euler's method.

use crate::sim::Vec3;
use crate::sim::simd::{BLOCK, Column, either, padded};
use crate::sim::substep::Substep;
use crate::sim::time::{Nanos, seconds_f32};

/// Below this k·t the series is exact in `f32`, where the quotients would cancel.
pub(crate) const SERIES_LIMIT: f32 = 0.5;

/// The coefficients for one length of time.
#[derive(Clone, Copy, Debug)]
pub(crate) struct AnalyticStep {
    /// 1 − e^(−kt): the share of the velocity that drag takes.
    pub loss: f32,
    pub e1: f32,
    pub e2: f32,
}

impl AnalyticStep {
    #[inline(always)]
    pub fn new(drag: f32, time: f32) -> Self {
        if drag * time < SERIES_LIMIT {
            return Self::series(drag, time);
        }
        let loss = -(-drag * time).exp_m1();
        Self { loss, e1: loss / drag, e2: (time - loss / drag) / drag }
    }

    /// Without a branch or a call, so that it vectorises.
    #[inline(always)]
    pub fn series(drag: f32, time: f32) -> Self {
        let z = drag * time;
        let tail = 1.0 / 720.0 - z * (1.0 / 5040.0 - z * (1.0 / 40_320.0 - z * (1.0 / 362_880.0)));
        let second = 0.5 - z * (1.0 / 6.0 - z * (1.0 / 24.0 - z * (1.0 / 120.0 - z * tail)));
        let first = 1.0 - z * second;
        Self { loss: z * first, e1: time * first, e2: time * time * second }
    }

    /// Advances one axis of one particle.
    #[inline(always)]
    pub fn apply(self, position: &mut f32, velocity: &mut f32, acceleration: f32) {
        *position += *velocity * self.e1 + acceleration * self.e2;
        let next = *velocity + (acceleration * self.e1 - *velocity * self.loss);
        // Drag would end in subnormal numbers, which many processors handle a hundred times slower.
        *velocity = if next.abs() < 1e-25 { 0.0 } else { next };
    }
}

/// An [`AnalyticStep`] for each lane of a block, with its length in seconds.
#[derive(bytemuck::Zeroable)]
pub(crate) struct BlockSteps {
    pub time: Column,
    pub loss: Column,
    pub e1: Column,
    pub e2: Column,
}

impl BlockSteps {
    /// Gives every lane the whole sub-step.
    #[inline(always)]
    pub fn span(&mut self, substep: &Substep<'_>) {
        let AnalyticStep { loss, e1, e2 } = AnalyticStep::new(substep.forces.drag, substep.seconds());
        self.time = [substep.seconds(); BLOCK];
        self.loss = [loss; BLOCK];
        self.e1 = [e1; BLOCK];
        self.e2 = [e2; BLOCK];
    }

    /// Gives each of `count` lanes the time from its birth to the end of the sub-step.
    #[inline(always)]
    pub fn start_at_births(&mut self, births: &Column<Nanos>, count: usize, substep: &Substep<'_>) {
        let drag = substep.forces.drag;
        let count = padded(count);
        for (lane, &birth) in births[..count].iter().enumerate() {
            self.time[lane] = seconds_f32(substep.to - birth);
            self.set(lane, AnalyticStep::series(drag, self.time[lane]));
        }
        if drag * substep.seconds() >= SERIES_LIMIT {
            (0..count).for_each(|lane| self.set(lane, AnalyticStep::new(drag, self.time[lane])));
        }
    }

    #[inline(always)]
    pub fn get(&self, lane: usize) -> AnalyticStep {
        AnalyticStep { loss: self.loss[lane], e1: self.e1[lane], e2: self.e2[lane] }
    }

    #[inline(always)]
    fn set(&mut self, lane: usize, step: AnalyticStep) {
        self.loss[lane] = step.loss;
        self.e1[lane] = step.e1;
        self.e2[lane] = step.e2;
    }
}

/// A stretch of one particle's path, along which the acceleration is constant.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Segment {
    pub position: Vec3,
    pub velocity: Vec3,
    /// All but −drag·velocity.
    pub acceleration: Vec3,
    pub drag: f32,
}

impl Segment {
    /// One that stays at `position`.
    pub fn still(position: Vec3) -> Self {
        Self { position, velocity: Vec3::zeros(), acceleration: Vec3::zeros(), drag: 0.0 }
    }

    /// The same path, from `time` later.
    #[inline]
    pub fn after(self, time: f32) -> Self {
        self.stepped(AnalyticStep::new(self.drag, time))
    }

    /// The same, for a `time` that [`AnalyticStep::series`] can cover.
    #[inline(always)]
    pub fn shortly_after(self, time: f32) -> Self {
        self.stepped(AnalyticStep::series(self.drag, time))
    }

    #[inline(always)]
    fn stepped(mut self, step: AnalyticStep) -> Self {
        step.apply(&mut self.position.x, &mut self.velocity.x, self.acceleration.x);
        step.apply(&mut self.position.y, &mut self.velocity.y, self.acceleration.y);
        step.apply(&mut self.position.z, &mut self.velocity.z, self.acceleration.z);
        self
    }

    /// The place and the velocity of one of two segments, chosen without a branch.
    #[inline(always)]
    pub fn either(is_first: bool, first: &Self, second: &Self) -> Self {
        let position = either(is_first, first.position, second.position);
        Self { position, velocity: either(is_first, first.velocity, second.velocity), ..*second }
    }

    /// How long until it stops rising, given that it does within `time`.
    pub fn time_to_apex(&self, time: f32) -> f32 {
        let without_drag = -self.velocity.y / self.acceleration.y;
        let z = self.drag * without_drag;
        let apex = if z > 1e-6 { z.ln_1p() / self.drag } else { without_drag };
        if apex >= 0.0 { apex.min(time) } else { time }
    }
}
