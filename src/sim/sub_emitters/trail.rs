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

/// The stretch of a parent's path that was measured last. It spans the rest of a tick, so that frames which cut it
/// change nothing.
#[derive(Clone, Copy)]
struct Reading {
    times: SpawnTimes,
    /// The stretch ends here, and is so many spacings long.
    end: Nanos,
    spacings: f64,
    /// Its children have been born up to this instant.
    at: Nanos,
}

impl Reading {
    /// How many spacings the parent has to go to its next child.
    fn phase(&self) -> f64 {
        let share = (self.at - self.times.anchor + 1) as f64 / (self.end - self.times.anchor + 1) as f64;
        (self.times.phase + self.times.count_through(self.at) as f64 - share * self.spacings).max(0.0)
    }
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
                let key = parent_key(source, trail.identity.id);
                let is_cut_short = until == substep.to && !parent.state.transform.is_being_moved();
                let end = if is_cut_short {
                    substep.state.tick_end(from).min(trail.identity.death).max(until)
                } else {
                    until
                };
                let last = self.parents.get(&key).copied();
                let reading = last.filter(|last| last.end > from && from == substep.from).unwrap_or_else(|| {
                    let place =
                        |chord: Nanos| trail.unwrapped_place(&parent.state, from + (end - from) * chord / CHORDS);
                    let length: f32 = (0..CHORDS).map(|chord| (place(chord + 1) - place(chord)).norm()).sum();
                    let spacings = f64::from(length) * density;
                    let phase = last.map_or_else(|| first_phase(substep.state, trail), |last| last.phase());
                    let interval = ((end - from) as f64 / spacings).max(1e-3);
                    Reading { times: SpawnTimes { anchor: from + 1, phase, interval }, end, spacings, at: from }
                });
                self.parents.insert(key, Reading { at: until, ..reading });
                reading.times
            };
            self.spawn_times[source].clear();
            self.spawn_times[source].extend(parent.log.trail_segments.iter().map(times));
        }
    }
}
