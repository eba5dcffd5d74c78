//! When the children of a trail are due: at intervals from the parent's birth, or at distances along its path.

use super::Parents;
use crate::particle_system::emitter::EmitterState;
use crate::sim::events::TrailSegment;
use crate::sim::pool::strips::{KeyMap, parent_key};
use crate::sim::random::Draw;
use crate::sim::spawn::clock::SpawnTimes;
use crate::sim::substep::Substep;
use crate::sim::time::Nanos;

/// A trail segment's length is measured along so many chords.
const CHORDS: Nanos = 4;

/// The share of an interval or a spacing after which a parent's trail starts.
#[inline(always)]
pub(crate) fn first_phase(child: &EmitterState, trail: &TrailSegment) -> f64 {
    if child.emitter().stagger { child.salt.rng(trail.identity.id).unit(Draw::Stagger, 0).into() } else { 0.0 }
}

/// Follows the parents of a system that is released by distance.
#[derive(Clone, Default)]
pub(crate) struct TrailDistances {
    /// By the parent's system and birth number.
    parents: KeyMap<Reading>,
    /// For each of the systems in `from` and each of its trail segments, the births within this sub-step.
    pub spawn_times: Vec<Vec<SpawnTimes>>,
}

#[derive(Clone, Copy)]
struct Reading {
    at: Nanos,
    /// How many spacings it then had to go to its next child.
    phase: f64,
}

impl TrailDistances {
    pub fn clear(&mut self) {
        self.parents.clear();
    }

    /// Measures how far the `parents` have moved in this sub-step.
    pub fn measure(&mut self, parents: Parents<'_>, substep: &Substep<'_>) {
        let Some(density) = substep.emitter.per_distance else { return self.spawn_times.clear() };
        self.spawn_times.resize_with(parents.iter().count(), Vec::new);
        let density = density / f64::from(substep.state.scale());
        self.parents.retain(|_, reading| reading.at >= substep.from);
        for (source, parent) in parents.iter().enumerate() {
            let times = |trail: &TrailSegment| {
                let from = trail.after.max(parents.after);
                let until = trail.until.min(substep.to);
                if from >= until {
                    return SpawnTimes::new(from, f64::INFINITY);
                }
                let place =
                    |chord: Nanos| trail.in_world(&parent.state, from + (until - from) * chord / CHORDS).position;
                let length: f32 = (0..CHORDS).map(|chord| (place(chord + 1) - place(chord)).norm()).sum();
                let spacings = f64::from(length) * density;
                let first = Reading { at: until, phase: first_phase(substep.state, trail) };
                let reading = self.parents.entry(parent_key(source, trail.identity.id)).or_insert(first);
                let interval = ((until - from) as f64 / spacings).max(1e-3);
                let times = SpawnTimes { anchor: from + 1, phase: reading.phase, interval };
                *reading =
                    Reading { at: until, phase: (times.phase + times.count_through(until) as f64 - spacings).max(0.0) };
                times
            };
            self.spawn_times[source].clear();
            self.spawn_times[source].extend(parent.log.trail_segments.iter().map(times));
        }
    }
}
