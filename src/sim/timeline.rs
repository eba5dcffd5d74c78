//! A system's emitter and forces as its timed changes, and any edits between them, leave them.

use super::compiled::CompiledSystem;
use super::time::{NEVER, Nanos, seconds, tick_around};
use crate::settings::keys::{KeyValues, Setting};
use crate::settings::{Animated, SystemSettings};

/// An edit of a running system. It holds against the changes that had begun, until a later one sets the same key.
#[derive(Clone)]
struct LiveEdit {
    at: Nanos,
    /// How many changes had begun.
    place: usize,
    values: KeyValues,
}

#[derive(Clone)]
pub(crate) struct Timeline {
    pub present: Animated,
    /// The result of the first `done` changes, which are over. So each is applied once, however many follow.
    settled: Animated,
    done: usize,
    /// The instant that the changes count from: 0, or the start of a repeat.
    origin: Nanos,
    edits: Vec<LiveEdit>,
    /// The emitter's position before `moves`: the changes of it that are not settled, each by its index and its goal.
    position: [f32; 3],
    moves: Vec<(usize, [f32; 3])>,
}

fn position_in(values: &KeyValues) -> Option<[f32; 3]> {
    values.get(&["emitter", "position"]).copied()
}

impl Timeline {
    /// None for a system with no timed changes.
    pub fn new(settings: &SystemSettings) -> Option<Box<Self>> {
        (!settings.changes.is_empty()).then(|| {
            let first = settings.animated();
            let position = settings.emitter.position;
            Box::new(Self {
                present: first.clone(),
                settled: first,
                done: 0,
                origin: 0,
                edits: Vec::new(),
                position,
                moves: Vec::new(),
            })
        })
    }

    /// Takes over the edits of the timeline before, and adds one that sets these `values` at the instant `now`.
    pub fn note_edit(&mut self, before: Option<Box<Self>>, values: KeyValues, new: &CompiledSystem, now: Nanos) {
        self.origin = before.as_ref().map_or(0, |before| before.origin);
        let now = now - self.origin;
        let earlier = before.map(|before| before.edits).unwrap_or_default();
        for LiveEdit { at, values, .. } in earlier.into_iter().chain([LiveEdit { at: now, place: 0, values }]) {
            let place = new.timeline.partition_point(|change| change.start <= at);
            match self.edits.last_mut().filter(|last| last.place == place) {
                Some(last) => last.values.merge(values),
                None => self.edits.push(LiveEdit { at, place, values }),
            }
        }
    }

    pub fn rewind(&mut self, settings: &SystemSettings) {
        // Unlike a clone, this allocates only where a list has another length.
        self.settled.emitter.mix(&settings.emitter, 1.0);
        self.settled.forces.mix(&settings.forces, 1.0);
        self.done = 0;
        self.edits.clear();
    }

    pub fn start_at(&mut self, origin: Nanos, settings: &SystemSettings) {
        if std::mem::replace(&mut self.origin, origin) != origin {
            self.rewind(settings);
        }
    }

    /// Brings `present` to the sub-step that holds the instant `pivot`, and returns until when it stays right. A change
    /// holds for births at its own instant, and a ramp is level within each tick, at its value in the middle.
    pub fn refresh(&mut self, system: &CompiledSystem, pivot: Nanos) -> Nanos {
        let changes = &system.settings.changes;
        let edit_before = |place: usize| self.edits.iter().find(|edit| edit.place == place);
        while let Some(timed) = system.timeline.get(self.done).filter(|timed| timed.end <= pivot) {
            if let Some(edit) = edit_before(self.done) {
                edit.values.apply(&mut self.settled, 1.0);
            }
            changes[timed.index].values.apply(&mut self.settled, 1.0);
            self.done += 1;
        }
        self.present.mix(&self.settled, 1.0);
        self.position = self.settled.emitter.position;
        self.moves.clear();

        let mut fresh_until = NEVER;
        for place in self.done.. {
            if let Some(edit) = edit_before(place) {
                edit.values.apply(&mut self.present, 1.0);
                if let Some(position) = position_in(&edit.values) {
                    self.position = position;
                    self.moves.clear();
                }
            }
            let Some(timed) = system.timeline.get(place) else { break };
            if pivot < timed.start {
                return fresh_until.min(timed.start - 1);
            }
            let mut weight = 1.0;
            if pivot < timed.end {
                let tick = tick_around(pivot);
                let middle = tick.start.max(timed.start).midpoint(tick.end.min(timed.end));
                weight = (middle - timed.start) as f64 / (timed.end - timed.start) as f64;
                fresh_until = fresh_until.min(tick.end.min(timed.end));
            }
            let values = &changes[timed.index].values;
            values.apply(&mut self.present, weight);
            self.moves.extend(position_in(values).map(|goal| (timed.index, goal)));
        }
        fresh_until
    }

    pub fn is_moving(&self) -> bool {
        !self.moves.is_empty()
    }

    /// The emitter's position at an instant of this sub-step. A ramp of it is followed exactly, or births would clump.
    pub fn position(&self, settings: &SystemSettings, at: Nanos) -> [f32; 3] {
        let mut position = self.position;
        for (index, goal) in &self.moves {
            let change = &settings.changes[*index];
            let weight = if change.ramp > 0.0 { (seconds(at - self.origin) - change.at) / change.ramp } else { 1.0 };
            position.mix(goal, weight);
        }
        position
    }
}
