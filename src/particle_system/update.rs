//! Tutorial B's `update`: move the particles, retire the dead, and release those that are due.

use super::ParticleSystem;
use crate::Result;
use crate::sim::motion;
use crate::sim::spawn::clock::SpawnBatches;
use crate::sim::spawn::{Batches, spawn};
use crate::sim::sub_emitters::{ChildQueue, Parents};
use crate::sim::time::{Nanos, nanos, replay_start};
use nalgebra::Vector3;

impl ParticleSystem {
    /// Lets `dt` seconds pass. With only gravity, wind and drag, the result is the same however time is cut up,
    /// but for rounding.
    ///
    /// # Errors
    /// If `dt` is negative or not finite, or takes the clock past 10⁹ seconds.
    #[doc(alias = "Move")]
    pub fn update(&mut self, dt: f64) -> Result<()> {
        if let Some(until) = self.begin_update(dt)? {
            self.update_to(until, Parents::NONE);
            self.end_update();
        }
        Ok(())
    }

    /// The tutorial's three steps. They are taken once for a frame, or once for each sub-step of it if the settings
    /// change on the way, or a force needs short steps. An instance calls this too, with the system's `parents`.
    pub(crate) fn update_to(&mut self, until: Nanos, mut parents: Parents<'_>) {
        self.log.clear();
        let before = self.state.span();
        self.begin_riding(parents);
        while let Some(due) = self.next_substep(until, parents) {
            let reported = self.log.events.len();
            self.move_particles();
            self.retire_dead();
            self.release_due(due, &mut parents);
            self.wrap_around(reported);
            self.limit_events();
        }
        if self.state.span() != before || before.is_empty() {
            self.end_riding(parents);
        }
        self.state.events_to_site(&mut self.log.events);
        self.log.sort();
    }

    /// Applies gravity, wind and the other forces. The tutorial retires first; here the dying are moved first, so that
    /// a death is reported where it happens.
    fn move_particles(&mut self) {
        let substep = self.state.substep(self.interest());
        motion::integrate(&mut self.pool, &substep, &mut self.log);
    }

    /// Relinks the dead from the active list to the free list.
    fn retire_dead(&mut self) {
        if let Some(riders) = &self.riders {
            riders.mark_orphans(&mut self.pool, self.state.span().end);
        }
        self.pool.retire();
    }

    /// Takes particles from the free list, or else allocates them, and never goes past the most that may be alive.
    fn release_due(&mut self, due: DueBatches, parents: &mut Parents<'_>) {
        for batches in due.into_iter().flatten() {
            self.release_batches(batches);
        }
        self.release_children(parents);
    }
}

/// What an emitter releases in one sub-step: to keep up a count, and by its interval or by distance.
type DueBatches = [Option<SpawnBatches>; 2];

/// What the tutorial has no need of: sub-steps, children, and very long steps.
impl ParticleSystem {
    /// Returns the instant to update to, unless no time passes.
    fn begin_update(&mut self, dt: f64) -> Result<Option<Nanos>> {
        let step = self.clock.step(self.state.now(), dt)?;
        self.log.clear();
        if step == 0 || self.hold.is_paused {
            return Ok(None);
        }
        let until = self.state.now() + step;
        let from = self.state.span().end;
        if let Some(owner) = self.linked_owner() {
            owner.begin_update(from, until);
        }
        self.skip_ahead(until);
        Ok(Some(until))
    }

    pub(super) fn end_update(&mut self) {
        if let Some(owner) = self.linked_owner() {
            owner.end_update();
        }
    }

    /// Skips the part of a very long step that leaves no trace at `until`.
    pub(super) fn skip_ahead(&mut self, until: Nanos) {
        if let Some(start) = replay_start(self.state.now()..until, nanos(self.state.compiled.longest_life)) {
            self.fast_forward(start);
        }
    }

    /// Removes every particle, and moves the clock to `until`. The births on the way use up their numbers.
    pub(crate) fn fast_forward(&mut self, until: Nanos) {
        self.pool.clear();
        self.state.fast_forward(until);
    }

    /// Moves the clock on by one sub-step towards `until`, unless it is there.
    #[inline]
    fn next_substep(&mut self, until: Nanos, parents: Parents<'_>) -> Option<DueBatches> {
        if !self.state.next_substep(until) {
            return None;
        }
        let batches = self.state.take_batches();
        if self.state.compiled.has_optional_attributes && self.settings().look.ribbon.is_some() {
            self.follow_ribbons(parents);
        }
        let expected = batches.as_ref().map_or(0, SpawnBatches::births).saturating_add(self.active_count() as u64);
        Some([self.state.top_up(expected), batches])
    }

    /// Under `space = "parent"`, finds out where the `parents` go in this update.
    #[inline]
    pub(super) fn begin_riding(&mut self, parents: Parents<'_>) {
        if self.settings().rides() {
            let interest = self.interest();
            self.riders.get_or_insert_default().begin_update(&self.pool, &self.state, interest, parents);
        } else {
            self.riders = None;
        }
    }

    /// Takes the riders, and what they have reported, to their parents.
    #[inline]
    pub(super) fn end_riding(&mut self, parents: Parents<'_>) {
        let interest = self.interest();
        if let Some(riders) = &mut self.riders {
            riders.end_update(&mut self.pool, &mut self.log, &self.state.substep(interest), parents);
        }
    }

    /// Applies `forces.wrap` to the particles, and to the events after the first so many that were `reported`.
    #[inline]
    pub(super) fn wrap_around(&mut self, reported: usize) {
        if self.state.wraps() {
            self.state.wrap_pool(&mut self.pool, self.state.span().end);
            self.state.wrap_events(&mut self.log.events[reported..]);
        }
    }

    /// Applies `forces.wrap` after the emitter has moved in no time, so that no frame shows an empty box.
    pub(crate) fn wrap_after_jump(&mut self) {
        // A rider's box goes with its parent.
        if !self.settings().rides() {
            self.wrap_around(self.log.events.len());
        }
    }

    /// Children get every event, since their parents take short steps.
    #[inline]
    fn limit_events(&mut self) {
        if !self.listened.is_empty() && !self.needed.has_particles() {
            self.log.drop_excess();
        }
    }

    fn follow_ribbons(&mut self, parents: Parents<'_>) {
        self.state.count_breaks();
        let substep = self.state.substep(self.interest());
        self.pool.strip_ends.follow(&substep, parents);
        self.pool.note_the_dying(&substep);
    }

    pub(super) fn release_batches(&mut self, batches: SpawnBatches) {
        let substep = self.state.substep(self.interest());
        spawn(&mut self.pool, Batches::Own(batches), &substep, &mut self.log);
    }

    /// Releases a batch for each event of the `parents` in this sub-step.
    pub(super) fn release_children(&mut self, parents: &mut Parents<'_>) {
        if parents.is_empty() {
            return;
        }
        let substep = self.state.substep(self.interest());
        let children = ChildQueue::new(*parents, &substep, &mut self.trail_distances, &mut self.spawn_order);
        let births = children.release(&mut self.pool, &mut self.log, self.riders.as_deref_mut());
        parents.after = substep.to;
        self.state.take_ids(births);
    }

    /// Adds `step` to every place that it holds in the site, since the site's origin has moved.
    pub(crate) fn shift(&mut self, step: Vector3<f64>) {
        if self.state.is_local() {
            return;
        }
        let rides = self.settings().rides();
        self.pool.shift(step.cast(), rides);
        self.state.breaks.last_origin.iter_mut().filter(|_| !rides).for_each(|origin| *origin += step);
    }
}
