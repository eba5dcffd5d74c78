//! Turns what parents reported into the batches of their children.
//!
//! They are gathered a stretch of time at a time, and only while the pool has room. Those that are left then are
//! counted, for their birth numbers, and never worked out.

mod parent_paths;
pub(crate) mod riders;
pub(crate) mod spawn_order;
pub(crate) mod trail;

use super::events::{EventLog, Identity, RawEvent};
use super::pool::Pool;
use super::spawn::clock::SpawnTimes;
use super::spawn::{Batches, spawn};
use super::substep::Substep;
use super::threads::Cost;
use super::time::{Nanos, life_until};
use super::transform::EmitterFrame;
use super::{Vec3, appearance};
use crate::particle_system::emitter::EmitterState;
use crate::{EventKind, ParticleSystem, limits};
use riders::Riders;
use spawn_order::SpawnOrder;
use std::ops::Range;
use trail::{TrailDistances, first_phase};

/// Of gathering and sorting one.
const SPAWN_COST: Cost = Cost(50);
/// Where the pool has room for more, about so many are gathered at a time.
const MOST_GATHERED: f64 = 262_144.0;

/// The systems that one system is born from. They have been updated already, and their logs hold their events.
#[derive(Clone, Copy)]
pub(crate) struct Parents<'a> {
    systems: ParentSystems<'a>,
    /// Their events up to this instant have had their children.
    pub after: Nanos,
}

#[derive(Clone, Copy)]
enum ParentSystems<'a> {
    Listed(&'a [&'a ParticleSystem]),
    /// By their indices in a list from which the child is borrowed. This needs no allocation.
    Around {
        before: &'a [ParticleSystem],
        after: &'a [ParticleSystem],
        indices: &'a [usize],
    },
}

impl<'a> Parents<'a> {
    pub const NONE: Self = Self::listed(&[]);

    pub const fn listed(systems: &'a [&'a ParticleSystem]) -> Self {
        Self { systems: ParentSystems::Listed(systems), after: Nanos::MIN }
    }

    /// Borrows the system number `child`, and its parents, which have these `indices`.
    pub fn split(
        systems: &'a mut [ParticleSystem],
        child: usize,
        indices: &'a [usize],
    ) -> (&'a mut ParticleSystem, Self) {
        let (before, rest) = systems.split_at_mut(child);
        let (child, after) = rest.split_first_mut().expect("the child is one of the systems");
        (child, Self { systems: ParentSystems::Around { before, after, indices }, after: Nanos::MIN })
    }

    pub fn is_empty(self) -> bool {
        self.get(0).is_none()
    }

    pub fn iter(self) -> impl Iterator<Item = &'a ParticleSystem> + Clone {
        (0..).map_while(move |number| self.get(number))
    }

    fn get(self, number: usize) -> Option<&'a ParticleSystem> {
        match self.systems {
            ParentSystems::Listed(systems) => systems.get(number).copied(),
            ParentSystems::Around { before, after, indices } => {
                let index = *indices.get(number)?;
                before.get(index).or_else(|| after.get(index - before.len() - 1))
            }
        }
    }
}

/// One event of one parent.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct ChildSpawn {
    pub at: Nanos,
    pub parent_id: u64,
    /// Which of the systems in `from`.
    pub source: u32,
    /// Tells apart two of one parent at one instant: the event's place in the log, or its number in a trail.
    pub tiebreak: u32,
    pub position: Vec3,
    pub velocity: Vec3,
    pub color: [f32; 3],
    /// For riders, the seconds that the parent has left to live.
    pub life_left: f32,
}

impl EmitterState {
    /// The place and the velocity that children set off from, as they are stored, for their parent's in the world.
    #[inline(always)]
    pub fn starting_point(&self, at: Nanos, mut position: Vec3, mut velocity: Vec3) -> (Vec3, Vec3) {
        if self.settings().rides() {
            return (Vec3::zeros(), Vec3::zeros());
        }
        self.particle_from_site(at, &mut position, &mut velocity);
        (position, velocity)
    }

    /// What its children know a parent by.
    #[inline(always)]
    pub fn parent_number(&self, parent: Identity) -> u64 {
        if self.settings().rides() { self.unique_id(parent.id, parent.birth()) } else { parent.id }
    }

    /// Birth numbers come again in each period of a seamless loop. This tells those of the periods apart.
    fn unique_id(&self, id: u64, birth: Nanos) -> u64 {
        self.loop_period.map_or(id, |period| id.wrapping_add((birth.div_euclid(period) as u64) << 40))
    }
}

impl ChildSpawn {
    /// What children are born in the order of. No two have the same.
    #[inline(always)]
    pub fn order(&self) -> impl Ord + Clone + use<> {
        (self.at, self.parent_id, self.source, self.tiebreak)
    }

    pub fn frame(&self, substep: &Substep<'_>) -> EmitterFrame {
        let own = substep.state.frame_on_parent(self.at);
        let velocity = self.velocity * substep.emitter.inherit_velocity;
        EmitterFrame { origin: self.position + own.origin, velocity, ..own }
    }
}

/// The children that are due in one sub-step.
pub(crate) struct ChildQueue<'a> {
    parents: Parents<'a>,
    substep: &'a Substep<'a>,
    /// The instants that have yet to be gathered.
    time: Range<Nanos>,
    distances: &'a TrailDistances,
    order: &'a mut SpawnOrder,
    /// How many batches have been released.
    released: u64,
    /// The fewest that the next stretch should hold. It doubles, so that there are few stretches.
    fewest: f64,
}

impl<'a> ChildQueue<'a> {
    pub fn new(
        parents: Parents<'a>,
        substep: &'a Substep<'a>,
        distances: &'a mut TrailDistances,
        order: &'a mut SpawnOrder,
    ) -> Self {
        distances.measure(parents, substep);
        let after = parents.after;
        let window = substep.state.window();
        // Children that start at 0 are also born while their parents prewarm.
        let start = if substep.emitter.start > 0.0 { window.start.max(after + 1) } else { after + 1 };
        let mut queue = Self {
            parents,
            substep,
            time: start..window.end.min(substep.to + 1),
            distances,
            order,
            released: 0,
            fewest: 0.0,
        };
        // A stretch reads all reports, so it may as well gather a fair part of as many.
        queue.fewest = 64.0 + queue.reports() as f64 / 4.0;
        queue
    }

    /// Gathers the next stretch of time, which is about long enough to fill `room` slots.
    fn gather(&mut self, room: usize) {
        let wanted = (room as f64 / f64::from(self.substep.emitter.release.max(1))).min(MOST_GATHERED).max(self.fewest);
        let expected = self.expected();
        let left_for_later = (self.length() as f64 * (1.0 - wanted / expected.max(wanted))) as Nanos;
        let end = (self.time.end - left_for_later).max(self.time.start + 1);
        let time = std::mem::replace(&mut self.time.start, end)..end;
        self.fewest *= 2.0;

        let spread = time.start.max(self.substep.from)..time.end;
        let sources = self.sources(time);
        let gather = |share: usize, shares: usize, list: &mut Vec<ChildSpawn>| {
            for source in sources.clone() {
                source.gather(source.reports() * share / shares..source.reports() * (share + 1) / shares, list);
            }
        };
        if SPAWN_COST.times(expected.min(wanted) as usize).is_worth_sharing() {
            let shares = 4 * rayon::current_num_threads();
            self.order.sort_on_all_threads(spread, shares, |share, list| gather(share, shares, list));
        } else {
            self.order.sort(spread, |list| gather(0, 1, list));
        }
    }

    /// Releases them in order until the pool is full, and returns how many birth numbers all of them use up.
    pub fn release(mut self, pool: &mut Pool, log: &mut EventLog, mut riders: Option<&mut Riders>) -> u64 {
        let state = self.substep.state;
        let each = state.emitter().release;
        while self.wants_more(pool.room(state.capacity())) {
            self.gather(pool.room(state.capacity()));
            let child_spawns = &self.order.sorted;
            let first_id = state.next_id().wrapping_add(self.released.wrapping_mul(each.into()));
            spawn(pool, Batches::Children { child_spawns, release: each, first_id }, self.substep, log);
            if let Some(riders) = &mut riders {
                riders.note_batches(child_spawns, first_id, self.substep);
            }
            self.released += child_spawns.len() as u64;
        }
        let dropped = self.count_the_rest();
        pool.drop_births(dropped.saturating_mul(each.into()), self.substep);
        self.released.wrapping_add(dropped).wrapping_mul(each.into())
    }

    /// A burst is reported even if it is dropped.
    fn wants_more(&self, room: usize) -> bool {
        let births = self.released.saturating_mul(self.substep.emitter.release.into());
        let is_heard = self.substep.interest.has(EventKind::Burst) && self.released < limits::EVENTS as u64;
        ((room > 0 && births < self.substep.state.most_births()) || is_heard) && !self.time.is_empty()
    }

    fn count_the_rest(&self) -> u64 {
        if self.time.is_empty() { 0 } else { self.sources(self.time.clone()).map(|source| source.count()).sum() }
    }

    fn sources(&self, time: Range<Nanos>) -> impl Iterator<Item = ParentEvents<'a>> + Clone + use<'a> {
        let state = self.substep.state;
        let spawn_times = &self.distances.spawn_times;
        (0..).zip(self.parents.iter()).map(move |(source, parent)| ParentEvents {
            state,
            parent,
            source,
            spawn_times: spawn_times.get(source as usize).map(Vec::as_slice),
            time: time.clone(),
        })
    }

    fn reports(&self) -> usize {
        self.sources(self.time.clone()).map(|source| source.reports()).sum()
    }

    /// Of the part of the sub-step that has yet to be gathered.
    fn length(&self) -> Nanos {
        (self.time.end - self.time.start.max(self.substep.from)).max(0)
    }

    /// A high guess at how many are left.
    fn expected(&self) -> f64 {
        if self.substep.emitter.per_distance.is_some() {
            return self.count_the_rest() as f64;
        }
        let period = self.substep.emitter.period().filter(|_| self.substep.emitter.on.event().is_none());
        self.reports() as f64 * period.map_or(1.0, |period| self.length() as f64 / (period * 1e9))
    }
}

/// One of the systems in `from`, during a stretch of time.
struct ParentEvents<'a> {
    /// The child's.
    state: &'a EmitterState,
    parent: &'a ParticleSystem,
    source: u32,
    /// For each trail segment, if the trail is laid by distance.
    spawn_times: Option<&'a [SpawnTimes]>,
    time: Range<Nanos>,
}

impl ParentEvents<'_> {
    /// How many trail segments the parent has logged, or for any trigger but a trail, how many events.
    fn reports(&self) -> usize {
        let log = &self.parent.log;
        if self.state.emitter().on.event().is_some() { log.events.len() } else { log.trail_segments.len() }
    }

    fn gather(&self, reports: Range<usize>, list: &mut Vec<ChildSpawn>) {
        let log = &self.parent.log;
        let Some(kind) = self.state.emitter().on.event() else {
            return reports.for_each(|index| list.extend(self.trail(index)));
        };
        let due = (reports.start as u32..).zip(&log.events[reports]).filter(|(_, it)| self.is_due(it, kind));
        for (tiebreak, event) in due {
            list.push(ChildSpawn { tiebreak, ..self.spawn(event.identity, event.at, event.position, event.velocity) });
        }
    }

    fn count(&self) -> u64 {
        match self.state.emitter().on.event() {
            Some(kind) => self.parent.log.events.iter().filter(|it| self.is_due(it, kind)).count() as u64,
            None => (0..self.reports()).map(|index| self.trail(index).len() as u64).sum(),
        }
    }

    fn is_due(&self, event: &RawEvent, kind: EventKind) -> bool {
        event.kind == kind && self.time.contains(&event.at)
    }

    #[inline]
    fn trail(&self, index: usize) -> impl ExactSizeIterator<Item = ChildSpawn> {
        let trail = &self.parent.log.trail_segments[index];
        let after = trail.after.max(self.time.start - 1);
        let until = trail.until.min(self.time.end - 1);
        let times = match (self.spawn_times, self.state.emitter().period()) {
            (Some(spawn_times), _) if after < until => spawn_times[index],
            (_, Some(period)) if after < until => SpawnTimes {
                anchor: trail.identity.birth(),
                phase: first_phase(self.state, trail),
                interval: period * 1e9,
            },
            _ => SpawnTimes::new(after, f64::INFINITY),
        };
        let first = times.count_through(after);
        (0..(times.count_through(until) - first) as usize).map(move |number| {
            let number = first + number as u64;
            let at = times.instant(number);
            let segment = trail.in_site(&self.parent.state, at);
            ChildSpawn { tiebreak: number as u32, ..self.spawn(trail.identity, at, segment.position, segment.velocity) }
        })
    }

    #[inline(always)]
    fn spawn(&self, identity: Identity, at: Nanos, position: Vec3, velocity: Vec3) -> ChildSpawn {
        let (position, velocity) = self.state.starting_point(at, position, velocity);
        let parent_id = self.state.parent_number(identity);
        let life_left = if self.state.settings().rides() { life_until(identity.death - at) } else { f32::INFINITY };
        let inherits = self.state.settings().look.inherit_color;
        let color = if inherits { appearance::own_color(&self.parent.state, identity, at) } else { [1.0; 3] };
        ChildSpawn { at, parent_id, source: self.source, tiebreak: 0, position, velocity, color, life_left }
    }
}
