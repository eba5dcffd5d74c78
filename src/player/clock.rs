//! Lets time pass in a scene: parents before their children, in slices short enough for their events to stay few.

use super::Player;
use super::cues::Cues;
use crate::scene::family::Family;
use crate::settings::{check, units};
use crate::sim::events::EventMask;
use crate::sim::threads::Cost;
use crate::sim::time::{Carry, NEVER, Nanos, SECOND, nanos};
use crate::sim::transform::owner::Owner;
use crate::sim::transform::pose::InterpolatedTransform;
use crate::{ParticleSystem, Result, limits};
use rayon::prelude::*;

/// The longest time that parents run ahead of their children.
const SLICE: Nanos = SECOND / 10;

/// A system's parents, among the systems before it and after it.
#[derive(Clone)]
pub(super) struct Parents<'a> {
    before: &'a [ParticleSystem],
    after: &'a [ParticleSystem],
    numbers: std::slice::Iter<'a, usize>,
}

impl<'a> Iterator for Parents<'a> {
    type Item = &'a ParticleSystem;

    fn next(&mut self) -> Option<Self::Item> {
        let number = *self.numbers.next()?;
        self.before.get(number).or_else(|| self.after.get(number - self.before.len() - 1))
    }
}

impl Player {
    /// Lets `dt` seconds pass.
    ///
    /// # Errors
    /// If `dt` is negative or not finite, or takes the clock past 10⁹ seconds, or if the GPU runs out of room or
    /// its context is not current.
    pub fn update(&mut self, dt: f64) -> Result<()> {
        self.require_gpu_context()?;
        let until = self.carry.add(self.now.max(0), dt)?;
        self.update_to(until)
    }

    pub(crate) fn update_to(&mut self, until: Nanos) -> Result<()> {
        self.events.clear();
        if !self.next_events.is_empty() {
            self.events.append(&mut self.next_events);
        }
        if until <= self.now.max(0) || self.is_paused {
            Ok(())
        } else if self.has_nothing_to_coordinate() && until - self.now <= SECOND {
            self.now = until;
            self.has_begun = true;
            self.systems.iter_mut().for_each(|system| system.advance(until, std::iter::empty()));
            Ok(())
        } else {
            self.play_to(until)
        }
    }

    /// Whether each system can go its own way, and reports to nobody. Most small instances are like that.
    fn has_nothing_to_coordinate(&self) -> bool {
        let is_unheard = self.cues.is_none() && self.listened == EventMask::default();
        is_unheard && self.gpu.is_none() && self.owners.is_empty() && !self.effect.family.has_children
    }

    /// Goes back to time 0, with no particles and the emitters running. The same particles will be born again.
    pub fn restart(&mut self) {
        self.now = -nanos(self.effect.scene.systems.iter().map(|system| system.prewarm).fold(0.0, f64::max));
        self.clear();
        self.systems.iter_mut().for_each(|system| system.rewind(self.now));
        self.owners.iter_mut().filter_map(Owner::driven).for_each(InterpolatedTransform::restart);
        self.events.clear();
        self.next_events.clear();
        self.cues.iter_mut().for_each(Cues::clear);
        self.has_begun = false;
        self.is_stopped = false;
        self.carry = Carry::default();
    }

    /// Restarts, and plays to `time` seconds.
    ///
    /// # Errors
    /// If `time` is negative, not finite, or over 10⁹, or if the GPU runs out of room or
    /// its context is not current.
    pub fn seek(&mut self, time: f64) -> Result<()> {
        check::argument("time", time, &units::TIME)?;
        self.require_gpu_context()?;
        self.restart();
        self.play_to(nanos(time))?;
        self.events.clear();
        Ok(())
    }

    /// Gives each system the owner that it has in the time that comes next, and returns until when they all keep them.
    pub(super) fn lend_owners(&mut self) -> Nanos {
        if self.owners.is_empty() {
            self.systems.iter_mut().for_each(|system| system.state.transform_mut().owner = None);
            return NEVER;
        }
        let family = &self.effect.family;
        let mut lend = |system: usize, owner: Option<usize>| {
            self.systems[system].state.transform_mut().owner = owner.map(|index| self.owners[index].clone());
        };
        family.owners.iter().enumerate().for_each(|(system, &owner)| lend(system, owner));
        // A change holds for births at its own instant.
        for change in &family.owner_changes {
            match nanos(change.at) - 1 {
                last if last > self.now => return last,
                _ => lend(change.system, change.owner),
            }
        }
        NEVER
    }

    pub(crate) fn play_to(&mut self, until: Nanos) -> Result<()> {
        if self.has_begun && until <= self.now {
            return Ok(());
        }
        self.owners.iter_mut().filter_map(Owner::driven).for_each(|glide| glide.begin_update(self.now, until));
        self.skip_the_forgotten(until);
        while self.now < until || !self.has_begun {
            let end = until.min(self.lend_owners());
            self.advance_on_gpu(end)?;
            while self.now < end || !self.has_begun {
                self.now = if self.effect.family.has_children { end.min(self.now + SLICE) } else { end };
                self.has_begun = true;
                self.advance_on_cpu();
                self.collect_events();
            }
        }
        self.events.sort_unstable_by(|a, b| {
            a.time.total_cmp(&b.time).then((a.system, a.id, a.kind).cmp(&(b.system, b.id, b.kind)))
        });
        self.owners.iter_mut().filter_map(Owner::driven).for_each(InterpolatedTransform::end_update);
        Ok(())
    }

    /// A system that the GPU or a leap has taken past `self.now` stays as it is.
    fn advance_on_cpu(&mut self) {
        let until = self.now;
        let family = &self.effect.family;
        self.systems.iter_mut().for_each(|system| system.log.clear());
        if self.systems.iter().map(ParticleSystem::cost).sum::<Cost>().is_worth_sharing() {
            // Within one scope the threads stay awake from each part of the step to the next.
            rayon::scope(|_| advance_side_by_side(&mut self.systems, family, until));
            return;
        }
        for place in 0..self.systems.len() {
            match self.effect.family.order[place] {
                root if self.effect.family.parents[root].is_empty() => {
                    self.systems[root].advance(until, std::iter::empty())
                }
                child => self.with_parents(child, |child, parents| child.advance(until, parents)),
            }
        }
    }

    /// Gives `work` the system number `index` and its parents, if it has any.
    pub(super) fn with_parents(&mut self, index: usize, work: impl FnOnce(&mut ParticleSystem, Parents<'_>)) {
        let numbers = self.effect.family.parents[index].iter();
        if let ((before, [child, after @ ..]), 1..) = (self.systems.split_at_mut(index), numbers.len()) {
            work(child, Parents { before, after, numbers });
        }
    }

    pub(super) fn collect_events(&mut self) {
        if let Some(cues) = &mut self.cues {
            cues.forget(self.now);
            let heard = self.systems.iter().enumerate().filter(|(index, _)| !self.muted.contains(index));
            heard.for_each(|(_, system)| cues.note(system));
        }
        for (index, system) in self.systems.iter().enumerate() {
            let heard = system.log.events.iter().filter(|event| self.listened.has(event.kind));
            let room = limits::EVENTS.saturating_sub(self.events.len());
            self.events.extend(heard.take(room).map(|event| event.to_event(index)));
        }
    }
}

/// A generation at a time, with its systems shared out among the threads.
fn advance_side_by_side(systems: &mut [ParticleSystem], family: &Family, until: Nanos) {
    let mut waiting: Vec<(usize, &mut ParticleSystem)> = systems.iter_mut().enumerate().collect();
    let mut done: Vec<Option<&ParticleSystem>> = vec![None; waiting.len()];
    while !waiting.is_empty() {
        let has_its_parents = |index: usize| family.parents[index].iter().all(|&parent| done[parent].is_some());
        let mut generation: Vec<_> = waiting.extract_if(.., |(index, _)| has_its_parents(*index)).collect();
        generation.par_iter_mut().for_each(|(index, system)| {
            system.advance(until, family.parents[*index].iter().filter_map(|&parent| done[parent]));
        });
        generation.into_iter().for_each(|(index, system)| done[index] = Some(system));
    }
}
