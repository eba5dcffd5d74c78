//! Turns what parents reported into the batches of their children.
//!
//! They are gathered a stretch of time at a time, and only while the pool has room. Those that are left then are
//! counted, for their birth numbers, and never worked out.

use super::appearance;
use super::emitter_state::{EmitterState, Substep};
use super::events::{EventLog, Identity, Track};
use super::launch::EmitterFrame;
use super::pool::Pool;
use super::release::{Batches, release};
use super::schedule::Beat;
use super::threads::Cost;
use super::time::{Nanos, seconds_f32};
use super::{EventKind, ParticleSystem, Vec3};
use crate::limits;
use rayon::prelude::*;
use std::ops::Range;

/// Of gathering and sorting one.
const SPAWN_COST: Cost = Cost(50);
/// About so many are gathered at a time, at most.
const MOST_GATHERED: f64 = 262_144.0;

/// One event of one parent.
#[derive(Clone, Copy, Debug)]
pub(super) struct ChildSpawn {
    pub at: Nanos,
    parent_id: u64,
    /// Which of the systems in `from`, and which of its events.
    family: u32,
    event: u32,
    pub position: Vec3,
    pub velocity: Vec3,
    pub color: [f32; 3],
}

impl ChildSpawn {
    pub fn frame(&self, substep: &Substep<'_>) -> EmitterFrame {
        let own = frame_without_parent(self.at, substep);
        let velocity = self.velocity * substep.emitter.inherit_velocity;
        EmitterFrame { origin: self.position + own.origin, velocity, ..own }
    }
}

/// The frame of a child whose parent rests at the origin.
pub(super) fn frame_without_parent(at: Nanos, substep: &Substep<'_>) -> EmitterFrame {
    let mut origin = Vec3::from(substep.emitter.position);
    let mut rotation = substep.state.twist(at);
    if let Some(basis) = substep.state.basis(at) {
        origin = basis * origin;
        rotation = basis * rotation;
    }
    EmitterFrame { origin, rotation, speed: 1.0, velocity: Vec3::zeros() }
}

/// The children that are due in one sub-step.
pub(super) struct ChildQueue<'a, P> {
    parents: P,
    substep: &'a Substep<'a>,
    /// The instants that have yet to be gathered.
    time: Range<Nanos>,
    /// Gathered and not yet released, by time and then by parent.
    spawns: &'a mut Vec<ChildSpawn>,
    /// How many were released before those.
    released: u64,
    /// The fewest that the next stretch should hold. It doubles, so that there are few stretches.
    fewest: f64,
}

impl<'a, 'p, P: Iterator<Item = &'p ParticleSystem> + Clone + Send> ChildQueue<'a, P> {
    /// For the events of `parents` that are later than `after`, to the end of the sub-step.
    pub fn new(parents: P, after: Nanos, substep: &'a Substep<'a>, spawns: &'a mut Vec<ChildSpawn>) -> Self {
        let window = substep.state.window();
        // Children that start at 0 are also born while their parents prewarm.
        let start = if substep.emitter.start > 0.0 { window.start.max(after + 1) } else { after + 1 };
        spawns.clear();
        let mut queue =
            Self { parents, substep, time: start..window.end.min(substep.to + 1), spawns, released: 0, fewest: 0.0 };
        // A stretch reads all reports, so it may as well gather a fair part of as many.
        queue.fewest = 64.0 + queue.reports() as f64 / 4.0;
        queue
    }

    pub fn cost(&self) -> Cost {
        SPAWN_COST.times(self.expected() as usize)
    }

    /// Gathers the next stretch of time, which is about long enough to fill `room` slots.
    pub fn gather(&mut self, room: usize) {
        if !self.wants_more(room) {
            return;
        }
        let wanted = (room as f64 / f64::from(self.substep.emitter.release.max(1))).max(self.fewest).min(MOST_GATHERED);
        let expected = self.expected();
        let left_for_later = (self.length() as f64 * (1.0 - wanted / expected.max(wanted))) as Nanos;
        let end = (self.time.end - left_for_later).max(self.time.start + 1);
        let time = std::mem::replace(&mut self.time.start, end)..end;
        self.fewest *= 2.0;

        let is_shared = SPAWN_COST.times(expected.min(wanted) as usize).is_worth_sharing();
        let state = self.substep.state;
        for (family, parent) in (0..).zip(self.parents.clone()) {
            let source = Source { state, parent, family, time: time.clone() };
            match state.emitter().on.event() {
                Some(kind) => self.spawns.extend(source.events(kind)),
                None if is_shared => {
                    self.spawns.par_extend(parent.log.tracks.par_iter().flat_map_iter(|track| source.trail(track)));
                }
                None => parent.log.tracks.iter().for_each(|track| self.spawns.extend(source.trail(track))),
            }
        }
        let key = |spawn: &ChildSpawn| (spawn.at, spawn.parent_id, spawn.family, spawn.event);
        if is_shared { self.spawns.par_sort_unstable_by_key(key) } else { self.spawns.sort_unstable_by_key(key) }
    }

    /// Releases them in order until the pool is full, and returns how many birth numbers all of them use up.
    pub fn release(mut self, pool: &mut Pool, log: &mut EventLog) -> u64 {
        let state = self.substep.state;
        let each = state.emitter().release;
        loop {
            if !self.spawns.is_empty() {
                let first_id = state.next_id().wrapping_add(self.released.wrapping_mul(each.into()));
                release(
                    pool,
                    Batches::Children { child_spawns: self.spawns, release: each, first_id },
                    self.substep,
                    log,
                );
                self.released += self.spawns.len() as u64;
                self.spawns.clear();
            }
            let room = pool.room(state.capacity());
            if !self.wants_more(room) {
                return self.released.wrapping_add(self.count_the_rest()).wrapping_mul(each.into());
            }
            self.gather(room);
        }
    }

    /// A burst is reported even if it is dropped.
    fn wants_more(&self, room: usize) -> bool {
        let births = self.released.saturating_mul(self.substep.emitter.release.into());
        let has_use =
            (room > 0 && births < self.substep.state.most_births()) || self.substep.interest.has(EventKind::Burst);
        has_use && !self.time.is_empty() && self.released < limits::EVENTS as u64
    }

    fn count_the_rest(&self) -> u64 {
        let count = |parent: &ParticleSystem| {
            let source = Source { state: self.substep.state, parent, family: 0, time: self.time.clone() };
            match self.substep.emitter.on.event() {
                Some(kind) => {
                    parent.log.events.iter().filter(|it| it.kind == kind && self.time.contains(&it.at)).count() as u64
                }
                None => parent.log.tracks.iter().map(|track| source.trail(track).len() as u64).sum(),
            }
        };
        if self.time.is_empty() { 0 } else { self.parents.clone().map(count).sum() }
    }

    fn reports(&self) -> usize {
        let is_trail = self.substep.emitter.on.event().is_none();
        self.parents
            .clone()
            .map(|parent| if is_trail { parent.log.tracks.len() } else { parent.log.events.len() })
            .sum()
    }

    /// Of the part of the sub-step that has yet to be gathered.
    fn length(&self) -> Nanos {
        (self.time.end - self.time.start.max(self.substep.from)).max(0)
    }

    /// A high guess at how many are left.
    fn expected(&self) -> f64 {
        let period = self.substep.emitter.period().filter(|_| self.substep.emitter.on.event().is_none());
        self.reports() as f64 * period.map_or(1.0, |period| self.length() as f64 / (period * 1e9))
    }
}

/// One of the systems in `from`, during a stretch of time.
struct Source<'a> {
    /// The child's.
    state: &'a EmitterState,
    parent: &'a ParticleSystem,
    family: u32,
    time: Range<Nanos>,
}

impl Source<'_> {
    fn events(&self, kind: EventKind) -> impl Iterator<Item = ChildSpawn> {
        let due =
            (0..).zip(&self.parent.log.events).filter(move |(_, it)| it.kind == kind && self.time.contains(&it.at));
        due.map(|(event, it)| ChildSpawn { event, ..self.spawn(it.who, it.at, it.position, it.velocity) })
    }

    #[inline]
    fn trail(&self, track: &Track) -> impl ExactSizeIterator<Item = ChildSpawn> {
        let after = track.after.max(self.time.start - 1);
        let until = track.until.min(self.time.end - 1);
        let period = self.state.emitter().period().filter(|_| after < until);
        let beat = Beat::new(track.who.birth(), period.map_or(f64::INFINITY, |period| period * 1e9));
        let first = beat.count_through(after);
        (0..(beat.count_through(until) - first) as usize).map(move |number| {
            let at = beat.instant(first + number as u64);
            let leg = track.leg.after(seconds_f32(at - track.start).max(0.0));
            self.spawn(track.who, at, leg.position, leg.velocity)
        })
    }

    #[inline(always)]
    fn spawn(&self, who: Identity, at: Nanos, position: Vec3, velocity: Vec3) -> ChildSpawn {
        let inherits = self.state.settings().look.inherit_color;
        let color = if inherits { appearance::own_color(&self.parent.state, who, at) } else { [1.0; 3] };
        ChildSpawn { at, parent_id: who.id, family: self.family, event: 0, position, velocity, color }
    }
}
