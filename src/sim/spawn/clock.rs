//! When each batch is born. An instant always comes from the batch's number, never from a running sum.

use crate::sim::time::{NEVER, Nanos, nanos, round_ties_even};
use std::ops::Range;

/// Evenly spaced instants: number k is at `anchor + (k + phase)·interval`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct SpawnTimes {
    pub anchor: Nanos,
    pub phase: f64,
    /// In nanoseconds.
    pub interval: f64,
}

impl SpawnTimes {
    pub fn new(anchor: Nanos, interval: f64) -> Self {
        Self { anchor, phase: 0.0, interval }
    }

    /// One instant alone.
    pub fn once(at: Nanos) -> Self {
        Self::new(at, NEVER as f64)
    }

    #[inline(always)]
    pub fn instant(&self, number: u64) -> Nanos {
        self.anchor + (round_ties_even((number as f64 + self.phase) * self.interval) as Nanos).min(NEVER)
    }

    /// How many of the instants are at or before `end`.
    pub fn count_through(&self, end: Nanos) -> u64 {
        if end < self.anchor || self.interval.is_infinite() {
            return 0;
        }
        let mut count = ((end - self.anchor) as f64 / self.interval - self.phase + 1.0) as u64;
        while count > 0 && self.instant(count - 1) > end {
            count -= 1;
        }
        while self.instant(count) <= end {
            count += 1;
        }
        count
    }
}

/// The batches that an emitter releases in one sub-step.
#[derive(Clone, Debug)]
pub(crate) struct SpawnBatches {
    pub times: SpawnTimes,
    /// Which of the `times` they are.
    pub numbers: Range<u64>,
    /// Particles in each.
    pub release: u32,
    /// The birth number of the first batch's first particle.
    pub first_id: u64,
}

impl SpawnBatches {
    pub fn births(&self) -> u64 {
        (self.numbers.end - self.numbers.start).saturating_mul(u64::from(self.release))
    }

    /// Leaves out the batches that are born at or before `instant`.
    pub fn skip_through(&mut self, instant: Nanos) {
        let first = self.times.count_through(instant).clamp(self.numbers.start, self.numbers.end);
        self.first_id = self.first_id.wrapping_add((first - self.numbers.start).wrapping_mul(u64::from(self.release)));
        self.numbers.start = first;
    }
}

/// The settings that a schedule follows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct SpawnRate {
    pub start: Nanos,
    /// Nanoseconds between batches, or none for one burst.
    pub interval: Option<f64>,
}

impl SpawnRate {
    /// With a `loop_period`, the interval is the nearest that goes into it a whole number of times.
    pub fn new(start: f64, period: Option<f64>, loop_period: Option<Nanos>) -> Self {
        let interval = period.map(|period| period * 1e9).map(|interval| match loop_period {
            Some(loop_period) if interval.is_finite() => {
                loop_period as f64 / (loop_period as f64 / interval).round().max(1.0)
            }
            _ => interval,
        });
        Self { start: nanos(start), interval }
    }

    fn times(self) -> SpawnTimes {
        self.interval.map_or(SpawnTimes::once(self.start), |interval| SpawnTimes::new(self.start, interval))
    }
}

/// Which of an emitter's batches comes next.
#[derive(Clone, Debug)]
pub(crate) struct SpawnClock {
    rate: SpawnRate,
    times: SpawnTimes,
    next: u64,
}

impl SpawnClock {
    pub fn new(rate: SpawnRate) -> Self {
        Self { rate, times: rate.times(), next: 0 }
    }

    /// Follows `rate` for the batches at `pivot` and later. The part of an interval that is left carries over, so
    /// that the count of births is the integral of the rate.
    pub fn retune(&mut self, rate: SpawnRate, pivot: Nanos) {
        let before = std::mem::replace(&mut self.rate, rate);
        match (before.interval, rate.interval) {
            _ if before == rate => {}
            (Some(old), Some(interval)) if before.start == rate.start && pivot > rate.start => {
                let passed = (pivot - self.times.anchor) as f64 / old;
                let phase = (self.next as f64 + self.times.phase - passed).clamp(0.0, 1.0);
                self.times = SpawnTimes { anchor: pivot, phase, interval };
                self.next = 0;
            }
            _ => {
                self.times = rate.times();
                self.next = self.times.count_through(pivot - 1);
            }
        }
    }

    /// Takes the batches up to and with `until`, and returns those of them that are before `end`.
    pub fn take(&mut self, until: Nanos, end: Nanos) -> (SpawnTimes, Range<u64>) {
        let first = self.next;
        // Mostly no batch is due, or one. Looking is then quicker than dividing.
        let due =
            (first..first + 2).find(|&batch| self.times.interval.is_finite() && self.times.instant(batch) > until);
        self.next = due.unwrap_or_else(|| self.times.count_through(until).max(first));
        let last = if end > until { self.next } else { self.times.count_through(end - 1).max(first) };
        (self.times, first..last)
    }
}

/// Releases by distance. The path is measured along chords, on each of which the batches are evenly spaced in time.
#[derive(Clone, Debug, Default)]
pub(crate) struct DistanceAccumulator {
    chord: Option<Chord>,
}

#[derive(Clone, Copy, Debug)]
struct Chord {
    times: SpawnTimes,
    end: Nanos,
}

impl DistanceAccumulator {
    /// Whether a chord reaches past this instant.
    pub fn is_on_chord(&self, at: Nanos) -> bool {
        self.chord.is_some_and(|chord| chord.end > at)
    }

    /// Ends the chord, since the path or the spacing has changed.
    pub fn cut(&mut self, at: Nanos) {
        self.chord.iter_mut().for_each(|chord| chord.end = chord.end.min(at));
    }

    /// Starts a chord over `time`, which is so many `spacings` long. What is left of a spacing carries over.
    pub fn begin(&mut self, time: Range<Nanos>, spacings: f64) {
        let left = |Chord { times, end }: Chord| {
            let travelled = (end - times.anchor).max(0) as f64 / times.interval;
            (times.phase + times.count_through(end) as f64 - travelled).clamp(0.0, 1.0)
        };
        let interval = ((time.end - time.start) as f64 / spacings).max(1e-3);
        let times = SpawnTimes { anchor: time.start, phase: self.chord.map_or(1.0, left), interval };
        self.chord = Some(Chord { times, end: time.end });
    }

    /// How many batches lie on what `time` holds of the chord.
    pub fn count_within(&self, time: Range<Nanos>) -> u64 {
        self.chord.map_or(0, |Chord { times, end }| {
            times.count_through(time.end.min(end)).saturating_sub(times.count_through(time.start))
        })
    }

    /// The batches within `time`, which lies on the chord.
    pub fn batches(&self, time: Range<Nanos>) -> Option<(SpawnTimes, Range<u64>)> {
        let times = self.chord?.times;
        let first = if time.start > times.anchor { times.count_through(time.start) } else { 0 };
        Some((times, first..times.count_through(time.end)))
    }
}
