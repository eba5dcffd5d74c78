//! `space = "parent"`: children that ride on their parent particle, and die with it.
//!
//! A rider is simulated as if its parent rested at the origin. At the end of each update, the parent's motion is noted
//! beside the rider's own, for whoever reads the pool. It is also added to the events and the trail segments, so the
//! riders' own children need not know of any of this.

use super::parent_paths::{ParentPaths, Path};
use super::{ChildSpawn, Parents};
use crate::particle_system::emitter::EmitterState;
use crate::sim::events::{EventKind, EventLog, EventMask, Identity, RawEvent, TrailSegment};
use crate::sim::motion::analytic::Segment;
use crate::sim::pool::bounds::Extent;
use crate::sim::pool::strips::{KeyMap, parent_key};
use crate::sim::pool::{Motions, Pool};
use crate::sim::simd;
use crate::sim::substep::Substep;
use crate::sim::time::{Nanos, SECOND, seconds_f32, tick_around};
use bytemuck::Zeroable;

/// The acceleration of a rider's trail segment is its mean over this long: one tick.
const FITTED_SPAN: Nanos = SECOND / 60;

/// What a system of riders knows of its parents, for one update.
#[derive(Clone, Default)]
pub(crate) struct Riders {
    paths: ParentPaths,
    /// The key of each rider's parent, by the rider's unique id. It is filled only if any report is wanted.
    parent_keys: KeyMap<u64>,
    /// Room to work in.
    own_segments: Vec<TrailSegment>,
}

impl Riders {
    /// Call it before the first sub-step. The `parents` have been updated already.
    pub fn begin_update(&mut self, pool: &Pool, state: &EmitterState, interest: EventMask, parents: Parents<'_>) {
        self.paths.read(parents, state);
        self.parent_keys.clear();
        if interest.is_empty() {
            return;
        }
        for slot in pool.lists.walk() {
            let identity = pool.record(slot).identity;
            let key = pool.optional_attributes(slot.block())[slot.lane()].strip;
            self.parent_keys.insert(state.unique_id(identity.id, identity.birth()), key);
        }
    }

    /// Notes the parents of newborns, some of which may die before they get a slot.
    pub(super) fn note_batches(&mut self, batches: &[ChildSpawn], first_id: u64, substep: &Substep<'_>) {
        if substep.interest.is_empty() {
            return;
        }
        let release = u64::from(substep.emitter.release);
        let most = substep.state.most_births();
        for (before, batch) in (0..).map(|number: u64| number * release).zip(batches) {
            let key = parent_key(batch.source as usize, batch.parent_id);
            // A batch that is never born still has its burst reported, under its first id.
            for number in before..(before + release).min(most).max(before + 1) {
                self.parent_keys.insert(substep.state.unique_id(first_id.wrapping_add(number), batch.at), key);
            }
        }
    }

    /// Marks as dying those whose parent is dead by `now`.
    pub fn mark_orphans(&self, pool: &mut Pool, now: Nanos) {
        if self.paths.first_death > now {
            return;
        }
        for (header, attributes) in pool.headers.iter_mut().zip(&pool.optional_attributes) {
            let alive = header.alive;
            alive.for_each(|lane| {
                if self.paths.get(attributes[lane].strip).is_some_and(|path| path.death <= now) {
                    header.dying.insert(lane);
                }
            });
        }
    }

    /// Call it after the last sub-step, while the log is still in simulation space.
    pub fn end_update(&mut self, pool: &mut Pool, log: &mut EventLog, substep: &Substep<'_>, parents: Parents<'_>) {
        // Retiring can move the living to other slots.
        while self.note_parent_motions(pool, substep, parents) {
            pool.retire();
        }
        if has_every_path(substep) {
            pool.strip_ends
                .ride(|key| Some(self.motion(self.paths.get(key)?, substep.to, substep.state, parents).position));
        }
        self.carry_events(log, substep, parents);
        self.carry_trails(log, substep.state, parents);
    }

    fn motion(&self, path: Path, at: Nanos, state: &EmitterState, parents: Parents<'_>) -> Segment {
        let segment = self.paths.segment(path, at, parents);
        // A parent that has run out of segments waits where the last one ends.
        segment.at(at.min(segment.trail.until + 1), state)
    }

    /// Also measures the pool. Returns whether it has marked any as dying, because their parent is gone.
    fn note_parent_motions(&self, pool: &mut Pool, substep: &Substep<'_>, parents: Parents<'_>) -> bool {
        let span = pool.lists.span();
        pool.parent_motions.resize(span, Motions::zeroed());
        pool.extent = Extent::default();
        let mut has_orphans = false;
        for block in 0..span {
            let alive = pool.headers[block].alive;
            // Neighbours mostly have the same parent.
            let mut last = None;
            alive.for_each(|lane| {
                let key = pool.optional_attributes(block)[lane].strip;
                let path = self.paths.get(key);
                if let Some(path) = path.filter(|path| path.death > substep.to) {
                    let known = last.filter(|(known, _)| *known == key).map(|(_, parent)| parent);
                    let parent = known.unwrap_or_else(|| self.motion(path, substep.to, substep.state, parents));
                    last = Some((key, parent));
                    simd::set(&mut pool.parent_motions[block].position, lane, parent.position);
                    simd::set(&mut pool.parent_motions[block].velocity, lane, parent.velocity);
                } else if path.is_some() || has_every_path(substep) {
                    pool.headers[block].dying.insert(lane);
                    has_orphans = true;
                }
            });
            let mut carried = pool.motions[block];
            pool.add_parent_motions(block, &mut carried);
            pool.extent = pool.extent.union(Extent::of(std::iter::once((&carried.position, alive))));
        }
        has_orphans
    }

    fn path_of(&self, rider: Identity, state: &EmitterState) -> Option<Path> {
        self.paths.get(*self.parent_keys.get(&state.unique_id(rider.id, rider.birth()))?)
    }

    /// Adds the parent's motion to each event. A rider has none after its parent's death, but for its own.
    fn carry_events(&self, log: &mut EventLog, substep: &Substep<'_>, parents: Parents<'_>) {
        let state = substep.state;
        log.events.retain(|event| {
            let is_early_death = event.kind == EventKind::Death && event.at < event.identity.death;
            self.path_of(event.identity, state).is_some_and(|path| event.at + Nanos::from(is_early_death) <= path.death)
        });
        for trail in log.trail_segments.iter().filter(|_| substep.interest.has(EventKind::Death)) {
            let death = self.path_of(trail.identity, state).map(|path| path.death);
            if let Some(at) = death.filter(|&death| trail.after < death && death <= trail.until) {
                let Segment { position, velocity, .. } = trail.at(at);
                log.events.push(RawEvent { kind: EventKind::Death, at, identity: trail.identity, position, velocity });
            }
        }
        for event in &mut log.events {
            let Some(path) = self.path_of(event.identity, state) else { continue };
            let parent = self.motion(path, event.at, state, parents);
            event.position += parent.position;
            event.velocity += parent.velocity;
        }
    }

    /// Adds the parent's motion to each trail segment. Under two different drags the sum has no closed form, so it is
    /// cut into parabolas of at most a tick.
    fn carry_trails(&mut self, log: &mut EventLog, state: &EmitterState, parents: Parents<'_>) {
        std::mem::swap(&mut self.own_segments, &mut log.trail_segments);
        log.trail_segments.clear();
        for own in &self.own_segments {
            let Some(path) = self.path_of(own.identity, state) else { continue };
            let end = own.until.min(path.death - 1);
            let mut after = own.after;
            while after < end {
                let parent = self.paths.segment(path, after + 1, parents);
                let parents_end = if parent.trail.until > after { parent.trail.until } else { end };
                let until = end.min(parents_end).min(tick_around(after + 1).end);
                let start = after.max(own.start);
                let [first, later] = [start, start + FITTED_SPAN].map(|at| {
                    let [mut own, parent] = [own.at(at), parent.at(at, state)];
                    state.wrap_place(at, &mut own.position);
                    Segment {
                        position: own.position + parent.position,
                        velocity: own.velocity + parent.velocity,
                        ..own
                    }
                });
                let acceleration = (later.velocity - first.velocity) / seconds_f32(FITTED_SPAN);
                let segment = Segment { acceleration, drag: 0.0, ..first };
                log.trail_segments.push(TrailSegment { identity: own.identity, segment, start, after, until });
                after = until;
            }
        }
    }
}

/// A release on request takes no time, and the logs then have only the parents that were just born.
fn has_every_path(last: &Substep<'_>) -> bool {
    last.from < last.to
}
