//! Particles under gravity, wind and drag alone are not rewritten in each step. Their block keeps a lag: how old its
//! positions are.
//!
//! The closed form is exact over any length of time, so whoever reads a block gets the present from three coefficients,
//! for no more arithmetic than a step would have done. That spares the step its trip through memory, and no rounding
//! adds up from step to step. A block catches up for good when the forces change or a newborn moves in.

use super::analytic::{AnalyticStep, SERIES_LIMIT};
use crate::settings::Forces;
use crate::sim::pool::{BlockHeader, Motions};
use crate::sim::simd::padded;
use crate::sim::time::{Nanos, SECOND, seconds_f32};

/// The forces under which a pool's blocks have lagged.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Coast {
    drag: f32,
    push: [f32; 3],
}

impl Coast {
    pub fn under(forces: &Forces) -> Self {
        Self { drag: forces.drag, push: forces.push() }
    }

    /// Takes `motions` over their block's lag. Free slots are moved too, which is cheaper than telling them apart.
    #[inline(always)]
    pub fn carry(&self, motions: &mut Motions, header: &BlockHeader) {
        if header.lag == 0 {
            return;
        }
        let step = AnalyticStep::new(self.drag, seconds_f32(header.lag));
        let count = padded(header.alive.end());
        for ((positions, velocities), push) in motions.position.iter_mut().zip(&mut motions.velocity).zip(self.push) {
            for (position, velocity) in positions[..count].iter_mut().zip(&mut velocities[..count]) {
                step.apply(position, velocity, push);
            }
        }
    }

    /// Takes one particle over `time`. That may be negative, as far as [`Self::can_go_back`] allows.
    #[inline(always)]
    pub fn carry_by(&self, position: &mut crate::sim::Vec3, velocity: &mut crate::sim::Vec3, time: Nanos) {
        if time != 0 {
            let step = AnalyticStep::new(self.drag, seconds_f32(time));
            (0..3).for_each(|axis| step.apply(&mut position[axis], &mut velocity[axis], self.push[axis]));
        }
    }

    /// Whether a particle can be taken so far back, and forth again, with no more than rounding lost.
    #[inline(always)]
    pub fn can_go_back(&self, time: Nanos) -> bool {
        time <= SECOND / 2 && self.drag * seconds_f32(time) < SERIES_LIMIT
    }

    /// Ends a block's lag.
    #[inline(always)]
    pub fn catch_up(&self, motions: &mut Motions, header: &mut BlockHeader) {
        self.carry(motions, header);
        header.lag = 0;
    }
}
