//! The clock counts whole nanoseconds, so that it never drifts and a birth or a death falls in exactly one step.

use crate::settings::{check, units};
use crate::{Error, Result, limits};

/// An instant, or a length of time.
pub(crate) type Nanos = i64;

pub(crate) const SECOND: Nanos = 1_000_000_000;
/// Later than any instant, with room to add to it.
pub(crate) const NEVER: Nanos = Nanos::MAX / 2;
/// A longer step than this skips ahead, and simulates only its last stretch.
pub(crate) const LONGEST_REPLAY: Nanos = 600 * SECOND;
/// Ticks a second, for forces with no closed form and for ramps.
const TICKS: i128 = 60;
/// From 2⁵² on, every f64 is whole. So adding this to a smaller number rounds it.
const WHOLE: f64 = 4_503_599_627_370_496.0;

pub(crate) fn nanos(seconds: f64) -> Nanos {
    ((seconds * 1e9).round() as Nanos).min(NEVER)
}

pub(crate) fn seconds(nanos: Nanos) -> f64 {
    nanos as f64 / 1e9
}

#[inline(always)]
pub(crate) fn seconds_f32(nanos: Nanos) -> f32 {
    (nanos as f64 * 1e-9) as f32
}

/// A life in nanoseconds. It is rounded to microseconds, so that 0.1 as an `f32` ends where 0.1 does.
#[inline(always)]
pub(crate) fn life_span(life: f32) -> f64 {
    (f64::from(life) * 1e6 + WHOLE - WHOLE) * 1e3
}

/// A life that lasts for `span`, or if none does so exactly, for a little longer.
pub(crate) fn life_until(span: Nanos) -> f32 {
    let life = ((span as f64 / 1e3).ceil() / 1e6) as f32;
    if life_span(life) < span as f64 { life.next_up() } else { life }
}

/// A length of time within 2⁵¹ nanoseconds of 0, as any life is. Few processors have a vector instruction for the cast.
#[inline(always)]
pub(crate) fn short_span(nanos: Nanos) -> f64 {
    const BIAS: f64 = 1.5 * WHOLE;
    f64::from_bits(BIAS.to_bits().wrapping_add_signed(nanos)) - BIAS
}

/// For a number that is not negative. The standard one is a call to the maths library on plain x86-64.
#[inline(always)]
pub(crate) fn round_ties_even(number: f64) -> f64 {
    if number < WHOLE { number + WHOLE - WHOLE } else { number }
}

/// The tick that `instant` lies in, as `start < instant <= end`. Ticks lie on a grid, and not after each
/// frame, so that they are the same at most frame rates.
pub(crate) fn tick_around(instant: Nanos) -> std::ops::Range<Nanos> {
    let second = i128::from(SECOND);
    let tick = |index: i128| (index * second + TICKS / 2).div_euclid(TICKS) as Nanos;
    let index = (i128::from(instant) * TICKS).div_euclid(second);
    let index = index - i128::from(tick(index) >= instant);
    tick(index)..tick(index + 1)
}

/// Where to start simulating a very long `step`, if nothing has a trace for longer than `memory`. None if the step is
/// short enough to be played through.
pub(crate) fn replay_start(step: std::ops::Range<Nanos>, memory: Nanos) -> Option<Nanos> {
    Some(step.end - memory - SECOND).filter(|start| start - step.start > LONGEST_REPLAY)
}

/// Turns the seconds of each frame into whole nanoseconds. The fraction that is left over goes to the next frame.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Clock(f64);

impl Clock {
    pub fn step(&mut self, now: Nanos, dt: f64) -> Result<Nanos> {
        check::argument("dt", dt, &units::TIME)?;
        if seconds(now) + dt > limits::TIME {
            return Err(Error::setting("dt", format!("takes the clock past its limit of {} s", limits::TIME)));
        }
        let exact = dt * 1e9 + self.0;
        let whole = exact.round_ties_even().max(0.0);
        self.0 = exact - whole;
        Ok(whole as Nanos)
    }
}
