//! An instance's part in its world's [budget](super::world): which of its systems are thinned, and how many particles
//! they would have otherwise.

use super::Instance;
use crate::scene::sub_emitters::SubEmitterGraph;
use crate::sim::time::seconds;
use crate::{ParticleSystem, SystemSettings};

/// A system with no more alive than this is not thinned, since each one would be missed: a flash, a shock wave.
const FEW: f64 = 4.0;
/// The same for one that has children, such as a firework's shells. Its children are thinned instead.
const FEW_PARENTS: f64 = 32.0;

/// What a budget does to a system.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Saving {
    /// Nothing.
    Important,
    /// Nothing, until there is no other way. It has few particles, or is a ribbon.
    Spared,
    /// It leaves out some of its births.
    Thinned,
    /// It has fewer particles, because it has fewer parents.
    Inherited,
}

impl Saving {
    /// For each of the `systems`.
    pub fn of(systems: &[SystemSettings], graph: &SubEmitterGraph) -> Vec<Self> {
        let mut is_important: Vec<bool> = systems.iter().map(|system| system.important).collect();
        let mut few = vec![FEW; systems.len()];
        for &child in graph.order.iter().rev() {
            for &parent in &graph.parents[child] {
                is_important[parent] |= is_important[child];
                few[parent] = FEW_PARENTS;
            }
        }
        let mut savings = vec![Self::Spared; systems.len()];
        for &index in &graph.order {
            let (system, parents) = (&systems[index], &graph.parents[index]);
            let is_numerous = graph.alive[index] > few[index] || system.emitter.per_distance.is_some();
            if is_important[index] {
                savings[index] = Self::Important;
            } else if !parents.is_empty() && parents.iter().all(|&parent| savings[parent].is_fewer()) {
                savings[index] = Self::Inherited;
            } else if is_numerous && system.look.ribbon.is_none() {
                savings[index] = Self::Thinned;
            }
        }
        savings
    }

    pub fn is_fewer(self) -> bool {
        matches!(self, Self::Thinned | Self::Inherited)
    }
}

/// One system's, as the last update left it.
#[derive(Clone, Copy, Default)]
pub(crate) struct Demand {
    alive: usize,
    /// How many of those were born in that update.
    pub newborn: usize,
    /// How many there would be with no thinning.
    wanted: f32,
}

/// Of some instances.
#[derive(Clone, Copy, Default)]
pub(super) struct Load {
    pub alive: usize,
    /// Those of them in systems that are not thinned.
    pub spared: usize,
    /// How many the other systems would have. It is whole, so that any order of adding gives the same.
    pub wanted: usize,
}

impl Load {
    pub fn and(self, other: Self) -> Self {
        Self { alive: self.alive + other.alive, spared: self.spared + other.spared, wanted: self.wanted + other.wanted }
    }
}

impl Instance {
    pub(super) fn saving(&self, system: usize) -> Saving {
        if self.is_important { Saving::Important } else { self.effect.savings[system] }
    }

    /// Has it keep this `share` of its births.
    #[inline]
    pub(super) fn set_share(&mut self, share: f32) {
        if std::mem::replace(&mut self.share, share) != share {
            self.share_thinning();
        }
    }

    pub(super) fn share_thinning(&mut self) -> &mut Self {
        for index in 0..self.systems.len() {
            self.systems[index].state.share = if self.saving(index) == Saving::Thinned { self.share } else { 1.0 };
        }
        self
    }

    /// Call it after each update.
    pub(super) fn weigh(&mut self) -> Load {
        let mut load = Load::default();
        for index in 0..self.systems.len() {
            let is_fewer = self.saving(index).is_fewer();
            let system = &mut self.systems[index];
            let wanted = system.note_demand(self.share);
            let alive = system.active_count();
            let [spared, wanted] = if is_fewer { [0, wanted.round() as usize] } else { [alive, 0] };
            load = load.and(Load { alive, spared, wanted });
        }
        load
    }
}

impl ParticleSystem {
    /// Returns how many it would have with no thinning, now or once its stream is in full flow.
    fn note_demand(&mut self, share: f32) -> f32 {
        let alive = self.active_count();
        let newborn = std::mem::take(&mut self.pool.admitted).min(alive);
        let survival = (alive - newborn) as f32 / self.demand.alive.max(1) as f32;
        let wanted = self.demand.wanted * survival.min(1.0) + newborn as f32 / share.max(1e-6);
        self.demand = Demand { alive, newborn, wanted };

        let (window, now) = (self.state.window(), self.state.span().end);
        let emitter = self.state.emitter();
        let life = f64::from(emitter.life);
        // Once a life has passed, the count tells more than the settings do of those that may be killed.
        let may_be_killed = emitter.end_at_apex || self.state.substep(Default::default()).has_colliders();
        let is_known = window.contains(&now) && (!may_be_killed || seconds(now - window.start) < life);
        let period = emitter.period().filter(|_| is_known && !self.state.is_stopped && !emitter.has_parents());
        let batches = period.map_or(0.0, |period| life.min(seconds(window.end - window.start)) / period);
        let in_full_flow = batches as f32 * emitter.release as f32 * self.state.parameters.rate;
        wanted.max(in_full_flow.min(self.state.capacity() as f32))
    }

    /// Removes those of its `youngest` so many of which `goes` says so.
    pub(super) fn trim(&mut self, youngest: usize, goes: impl FnMut() -> bool) {
        self.pool.remove_among(youngest, goes);
        let removed = self.demand.alive.saturating_sub(self.active_count());
        self.demand =
            Demand { alive: self.active_count(), newborn: self.demand.newborn.saturating_sub(removed), ..self.demand };
    }
}
