//! A long step skips ahead, and simulates only its last stretch: as long as the longest life, descendants included.
//!
//! Where births can be counted, that gives the particles that playing would. Other systems get other birth numbers from
//! a skip, and so are played through, unless that is more work than the caller can wait for.

use super::Instance;
use crate::scene::sub_emitters::SystemGroup;
use crate::sim::time::{LONGEST_REPLAY, Nanos, SECOND, nanos, replay_start, seconds};
use crate::{EventKind, Trigger};

/// In steps of one particle: the most work that a seek plays through. It takes some seconds.
const MOST_REPLAY_WORK: f64 = 3e8;
/// A shorter step is a frame, and is always played.
const SHORTEST_HITCH: Nanos = SECOND / 10;
/// What a system costs in a step, even when it is empty, as a number of particles.
const SYSTEM_WORK: f64 = 30.0;

/// What a system did not simulate.
#[derive(Clone, Copy, Default)]
struct Skipped {
    births: u64,
    deaths: u64,
}

/// What an update is for.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Pace {
    /// An instance by itself, which must have the same particles however time is cut up.
    Exact,
    /// A game's frame.
    Frame,
    /// The end of a sleep.
    Waking,
}

impl Pace {
    /// The most work that is played through, in steps of one particle.
    fn patience(self) -> f64 {
        match self {
            Self::Exact => f64::INFINITY,
            Self::Frame => 1e5,
            Self::Waking => 1e7,
        }
    }
}

impl Instance {
    /// For a seek, or a step of many minutes.
    pub(crate) fn skip_ahead(&mut self, until: Nanos) {
        if until - self.now > LONGEST_REPLAY {
            self.skip(until, |group, now, memory| {
                let start = replay_start(now..until, memory)?;
                (group.is_countable || group.work(start - now) > MOST_REPLAY_WORK).then_some(start)
            });
        }
    }

    /// Keeps a step from costing more than the longest life, unless somebody would miss its events.
    #[inline]
    pub(super) fn skip_hitch(&mut self, until: Nanos, pace: Pace) {
        let is_heard = || !self.listened.is_empty() || self.systems.iter().any(|it| it.needed.has(EventKind::Burst));
        if until - self.now > SHORTEST_HITCH && !is_heard() {
            self.skip(until, |group, now, memory| {
                let start = until - memory - SHORTEST_HITCH;
                let is_exact = group.is_countable && !group.may_fill;
                (start > now && (is_exact || group.work(start - now) > pace.patience())).then_some(start)
            });
        }
    }

    /// `start` says where a group skips to, from its time and its memory. One that is ahead then waits for the others.
    fn skip(&mut self, until: Nanos, start: impl Fn(&SystemGroup, Nanos, Nanos) -> Option<Nanos>) {
        let effect = self.effect.clone();
        let mut skipped = Vec::new();
        for group in &effect.graph.groups {
            let now = self.systems[group.systems[0]].state.span().end;
            if let Some(start) = start(group, now, nanos(self.memory_of(group))) {
                skipped.resize(self.systems.len(), Skipped::default());
                self.fast_forward(group, start, &mut skipped);
            }
        }
        let slowest = self.systems.iter().map(|system| system.state.span().end).min();
        self.now = self.now.max(slowest.unwrap_or(until));
        self.share_transforms();
    }

    /// In seconds. Its own lives may be longer than its effect's, or have been before an edit.
    pub(super) fn memory_of(&self, group: &SystemGroup) -> f64 {
        let excess = |&index: &usize| self.systems[index].state.longest_life - self.effect.systems[index].longest_life;
        group.memory + group.systems.iter().map(excess).sum::<f64>()
    }

    /// Children use up the birth numbers that the skipped parents would have given them.
    fn fast_forward(&mut self, group: &SystemGroup, to: Nanos, skipped: &mut [Skipped]) {
        for &index in &group.systems {
            self.gpu.iter_mut().for_each(|gpu| gpu.clear_system(index));
            let system = &mut self.systems[index];
            let alive = system.active_count() as u64;
            let first_id = system.state.next_id();
            system.fast_forward(to);
            let emitter = system.state.emitter();
            let events = |parent: &usize| match emitter.on {
                Trigger::Death => skipped[*parent].deaths,
                _ => skipped[*parent].births,
            };
            let events = self.effect.graph.parents[index].iter().map(events).fold(0, u64::wrapping_add);
            let children = events.wrapping_mul(emitter.release.into());
            let births = system.state.take_ids(children).wrapping_add(children).wrapping_sub(first_id);
            skipped[index] = Skipped { births, deaths: births.wrapping_add(alive) };
        }
    }
}

impl SystemGroup {
    /// Of playing it for so long, in steps of one particle.
    fn work(&self, time: Nanos) -> f64 {
        (self.alive + SYSTEM_WORK * self.systems.len() as f64) * 60.0 * seconds(time)
    }
}
