//! A world's update: its instances in turn, on all threads if that pays.

use super::budget::Budget;
use super::sleep::Frustum;
use super::{Occupant, World};
use crate::effect::demand::Load;
use crate::effect::fast_forward::Pace;
use crate::sim::collision::world_colliders::WorldColliders;
use crate::sim::simd::prefetch;
use crate::sim::time::{Nanos, seconds};
use crate::{Instance, ParticleSystem, Result};
use rayon::prelude::*;
use std::sync::Arc;

/// An instance's update costs as much as moving about so many particles, even if it has none.
pub(super) const INSTANCE_WORK: usize = 100;
/// With less work than this, counted in particles, waking other threads costs more than it saves.
const PARALLEL_WORK: usize = 20_000;
/// More of an instance's systems than this would push each other out of the nearest cache.
const PREFETCHED_SYSTEMS: usize = 4;

/// What is the same for all instances in one update.
struct Frame<'a> {
    /// The world's time before it.
    from: Nanos,
    step: Nanos,
    colliders: Option<&'a Arc<WorldColliders>>,
    budget: Budget,
    frustums: &'a [Frustum],
}

/// What updating some instances came to.
#[derive(Clone, Copy, Default)]
struct Tally {
    /// Counted in particles.
    work: usize,
    /// Whether any of them has events, or is to be removed.
    needs_tending: bool,
    /// Only under a budget.
    load: Load,
}

impl Tally {
    fn and(self, other: Self) -> Self {
        Self {
            work: self.work + other.work,
            needs_tending: self.needs_tending || other.needs_tending,
            load: self.load.and(other.load),
        }
    }
}

impl World {
    /// Lets `dt` seconds pass for every instance, on all cores if there is enough to do. The result is the same on any
    /// number of threads.
    ///
    /// # Errors
    /// If `dt` is negative or not finite, or takes the clock past 10⁹ seconds.
    pub fn update(&mut self, dt: f64) -> Result<()> {
        let step = self.clock.step(self.now, dt)?;
        self.now += step;
        self.events.clear();
        let frame = Frame {
            from: self.now - step,
            step,
            frustums: &self.frustums,
            colliders: self.colliders.for_update(),
            budget: self.budget,
        };
        let tally = if self.work >= PARALLEL_WORK && rayon::current_num_threads() > 1 {
            let share = self.slots.len().div_ceil(4 * rayon::current_num_threads()).max(1);
            let tallies = self.slots.par_chunks_mut(share).map(|slots| frame.update_in_turn(slots));
            tallies.try_reduce(Tally::default, |first, second| Ok(first.and(second)))?
        } else {
            frame.update_in_turn(&mut self.slots)?
        };
        self.work = tally.work;
        self.keep_to_budget(tally.load);
        if step > 0 {
            self.colliders.end_update();
        }
        for slot in (0..self.slots.len()).filter(|_| tally.needs_tending) {
            self.events.extend(self.slots[slot].iter().flat_map(|occupant| occupant.events(seconds(self.now))));
            self.remove_if(slot, is_spent);
        }
        self.sort_events();
        self.forget_dropped_effects();
        Ok(())
    }

    /// Each spare holds its effect twice, and each list once. If nothing else does, it cannot be spawned again.
    fn forget_dropped_effects(&mut self) {
        self.spares.retain(|spares| {
            let listeners = self.listened_in.iter().filter(|(effect, _)| *effect == spares.effect).count();
            Arc::strong_count(&spares.effect.0) > 2 * spares.instances.len() + 1 + listeners
        });
        self.listened_in.retain(|(effect, _)| Arc::strong_count(&effect.0) > 1);
    }
}

/// Whether the world should remove it.
fn is_spent(instance: &Instance) -> bool {
    !instance.is_kept && !instance.is_asleep && instance.is_finished()
}

impl Frame<'_> {
    fn update_in_turn(&self, slots: &mut [Option<Occupant>]) -> Result<Tally> {
        let mut tally = Tally::default();
        for slot in 0..slots.len() {
            let Some(occupant) = &mut slots[slot] else { continue };
            if occupant.sleeps_on(self.frustums, self.from) {
                continue;
            }
            occupant.instance.set_world_colliders(self.colliders);
            occupant.instance.set_share(self.budget.share());
            if occupant.falls_asleep(self.frustums, self.from)? {
                continue;
            }
            prefetch_after(slots, slot);
            let Some(Occupant { instance, .. }) = &mut slots[slot] else { continue };
            instance.update_by(self.step, Pace::Frame)?;
            let alive = instance.active_count();
            let needs_tending = !instance.events().is_empty() || (alive == 0 && is_spent(instance));
            let load = if self.budget.most_alive.is_some() { instance.weigh() } else { Load::default() };
            tally = tally.and(Tally { work: INSTANCE_WORK + alive, needs_tending, load });
        }
        Ok(tally)
    }
}

/// While the instance in `slot` is updated, the next three load. Each is one pointer further on its way.
#[inline(always)]
fn prefetch_after(slots: &[Option<Occupant>], slot: usize) {
    slots.get(slot + 3).into_iter().for_each(prefetch);
    first_systems(slots, slot + 2).for_each(prefetch);
    first_systems(slots, slot + 1).for_each(|system| system.pool.prefetch_first_block());
}

#[inline(always)]
pub(super) fn first_systems(slots: &[Option<Occupant>], slot: usize) -> impl Iterator<Item = &ParticleSystem> {
    slots.get(slot).into_iter().flatten().flat_map(|it| &it.instance.systems).take(PREFETCHED_SYSTEMS)
}
