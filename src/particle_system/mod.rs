//! [`ParticleSystem`]: one pool, one emitter, one look.

pub(crate) mod emitter;
mod free_list;
pub(crate) mod launch;
pub(crate) mod lists;
mod particle;
mod setters;

pub use particle::Particle;

use crate::Result;
use crate::settings::{SystemSettings, check, units};
use crate::sim::compiled::CompiledSystem;
use crate::sim::events::{Event, EventKind, EventLog, EventMask};
use crate::sim::motion::{block_cost, integrate};
use crate::sim::pool::{Pool, Record};
use crate::sim::spawn::{Batches, release};
use crate::sim::sub_emitters::ChildQueue;
use crate::sim::sub_emitters::spawn_order::SpawnOrder;
use crate::sim::sub_emitters::trail::TrailDistances;
use crate::sim::threads::Cost;
use crate::sim::time::{Carry, Nanos, nanos, seconds};
use crate::sim::transform::owner::Owner;
use crate::sim::transform::pose::{InterpolatedTransform, Pose};
use emitter::{EmitterState, LONGEST_REPLAY};
use lists::Slot;
use std::sync::Arc;

/// A pool of particles with its emitter, forces and look. It needs no OpenGL.
///
/// Settings can be changed at any time, through the setters or [`edit`](Self::edit). Each change is checked, and one
/// that is refused changes nothing. For children and keyframed owners, put systems in a [`Scene`](crate::Scene).
///
/// ```
/// let mut smoke = gnist::ParticleSystem::new();
/// smoke.set_release_number(5)?.set_release_interval(0.01)?.set_life(2.5)?.init();
/// smoke.update(4.005)?;
/// assert_eq!(smoke.active_count(), 1250);
/// # Ok::<(), gnist::Error>(())
/// ```
#[derive(Clone)]
#[doc(alias = "C_PARTICLE_EMITOR")]
pub struct ParticleSystem {
    pub(crate) state: EmitterState,
    pub(crate) pool: Pool,
    pub(crate) log: EventLog,
    /// What the caller listens to, and what children, flashes and sounds need.
    pub(crate) listened: EventMask,
    pub(crate) needed: EventMask,
    spawn_order: SpawnOrder,
    trail_distances: TrailDistances,
    carry: Carry,
    is_paused: bool,
}

impl ParticleSystem {
    /// A system with the default settings: one white particle at the origin, for one second.
    pub fn new() -> Self {
        Self::from_checked(SystemSettings::default())
    }

    /// A system with these settings.
    ///
    /// # Errors
    /// If one of them is out of range, or contradicts another.
    pub fn with_settings(mut settings: SystemSettings) -> Result<Self> {
        check::table(&mut settings)?;
        Ok(Self::from_checked(settings))
    }

    fn from_checked(settings: SystemSettings) -> Self {
        Self::from_compiled(Arc::new(CompiledSystem::new(settings, std::iter::empty())), 0)
    }

    pub(crate) fn from_compiled(compiled: Arc<CompiledSystem>, seed: u64) -> Self {
        let mut system = Self {
            state: EmitterState::new(compiled, seed),
            pool: Pool::default(),
            log: EventLog::default(),
            listened: EventMask::default(),
            needed: EventMask::default(),
            spawn_order: SpawnOrder::default(),
            trail_distances: TrailDistances::default(),
            carry: Carry::default(),
            is_paused: false,
        };
        system.reserve();
        system
    }

    /// The settings, before any timed change.
    pub fn settings(&self) -> &SystemSettings {
        self.state.settings()
    }

    /// Changes any of the settings. Those of the emitter apply to later births, and the others to all particles.
    /// The new values hold until a later timed change sets them.
    ///
    /// ```
    /// let mut sparks = gnist::ParticleSystem::new();
    /// sparks.edit(|settings| settings.emitter.spread = 20.0)?;
    /// assert!(sparks.edit(|settings| settings.emitter.life = -1.0).is_err());
    /// # Ok::<(), gnist::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the result is not valid. The system then keeps its settings.
    pub fn edit(&mut self, edit: impl FnOnce(&mut SystemSettings)) -> Result<&mut Self> {
        let mut settings = self.settings().clone();
        edit(&mut settings);
        check::table(&mut settings)?;
        let compiled = CompiledSystem::new(settings, std::iter::once(&self.state.compiled.shape_table));
        self.state.replace(Arc::new(compiled));
        Ok(self)
    }

    /// Chooses other random numbers. Two systems with the same name and seed draw the same ones.
    pub fn set_seed(&mut self, seed: u64) -> &mut Self {
        self.state.set_seed(seed);
        self
    }

    /// Restarts, and fills the free list with as many slots as release number, interval and life predict.
    /// Without it, the pool grows as it is needed.
    pub fn init(&mut self) {
        self.restart();
        self.reserve();
        self.fill_free_list(usize::MAX);
    }

    /// With as many as are predicted, but no more than `most`.
    pub(crate) fn fill_free_list(&mut self, most: usize) {
        self.pool.allocate((self.state.compiled.predicted as usize).min(most), self.state.capacity());
    }

    fn reserve(&mut self) {
        self.pool.reserve(((self.state.compiled.predicted * 1.34) as usize).min(self.state.capacity()));
    }

    /// Lets `dt` seconds pass. With only gravity, wind and drag, the result is the same however time is cut up.
    ///
    /// # Errors
    /// If `dt` is negative or not finite, or takes the clock past 10⁹ seconds.
    #[doc(alias = "Move")]
    pub fn update(&mut self, dt: f64) -> Result<()> {
        let until = self.carry.add(self.state.now(), dt)?;
        self.log.clear();
        if until > self.state.now() && !self.is_paused {
            self.play_to(until);
        }
        Ok(())
    }

    /// Plays to `until`, in sub-steps within which the settings are constant. `parents` have got there already.
    pub(crate) fn advance<'a>(&mut self, until: Nanos, parents: impl Iterator<Item = &'a Self> + Clone + Send) {
        let mut after = Nanos::MIN;
        let reported = self.log.events.len();
        while self.state.next_substep(until) {
            let series = self.state.take_series();
            if self.state.compiled.has_optional_attributes && self.settings().look.ribbon.is_some() {
                self.state.count_breaks();
                let substep = self.state.substep(self.interest());
                self.pool.strip_ends.follow(&substep, parents.clone(), after);
                self.pool.note_the_dying(&substep);
            }
            if parents.clone().next().is_some() {
                self.step_with_children(parents.clone(), std::mem::replace(&mut after, self.state.span().end));
                continue;
            }
            let due = series.as_ref().map_or(0, |series| series.births());
            let top_up = self.state.top_up(due.saturating_add(self.active_count() as u64));
            let substep = self.state.substep(self.interest());

            // Tutorial B's three steps. The dead are moved first, so that a death is reported where it happens.
            integrate(&mut self.pool, &substep, &mut self.log);
            self.pool.retire();
            for series in series.into_iter().chain(top_up) {
                release(&mut self.pool, Batches::SpawnBatches(series), &substep, &mut self.log);
            }
        }
        self.state.events_to_world(&mut self.log.events[reported..]);
        self.log.sort();
    }

    /// The same three steps, for a system that is born of what `parents` report later than `after`.
    fn step_with_children<'a>(&mut self, parents: impl Iterator<Item = &'a Self> + Clone + Send, after: Nanos) {
        let substep = self.state.substep(self.interest());
        let mut children = ChildQueue::new(parents, after, &substep, &mut self.trail_distances, &mut self.spawn_order);
        let room = self.pool.room(self.state.capacity());
        let move_and_retire = || {
            integrate(&mut self.pool, &substep, &mut self.log);
            self.pool.retire();
        };
        children.cost().join(move_and_retire, || children.gather(room));
        let births = children.release(&mut self.pool, &mut self.log);
        self.state.take_ids(births);
    }

    fn interest(&self) -> EventMask {
        self.listened.union(self.needed)
    }

    /// Of one sub-step like the last.
    pub(crate) fn cost(&self) -> Cost {
        block_cost(&self.state.substep(self.interest())).times(self.pool.lists.span() + 2)
    }

    fn play_to(&mut self, until: Nanos) {
        let now = self.state.span().end;
        self.glide().into_iter().for_each(|glide| glide.begin_update(now, until));
        let remembered = until - nanos(self.state.compiled.longest_life + 1.0);
        if remembered - self.state.now() > LONGEST_REPLAY {
            self.pool.clear();
            self.state.fast_forward(remembered);
        }
        self.advance(until, std::iter::empty());
        self.glide().into_iter().for_each(InterpolatedTransform::end_update);
    }

    fn glide(&mut self) -> Option<&mut InterpolatedTransform> {
        self.state.transform.owner.as_mut()?.driven()
    }

    /// Releases `count` particles now, as tutorial A's emitter does on request. Those that do not fit are dropped.
    #[doc(alias = "New_Particle")]
    pub fn release(&mut self, count: u32) {
        if self.state.span().end < 0 {
            self.play_to(0);
        }
        let series = self.state.release_now(count);
        let substep = self.state.substep(self.interest());
        let reported = self.log.events.len();
        release(&mut self.pool, Batches::SpawnBatches(series), &substep, &mut self.log);
        self.state.events_to_world(&mut self.log.events[reported..]);
    }

    /// Bears the children of what `parents` have just released on request.
    pub(crate) fn follow_release<'a>(&mut self, parents: impl Iterator<Item = &'a Self> + Clone + Send) {
        self.state.pause_here();
        let substep = self.state.substep(self.interest());
        let children = ChildQueue::new(parents, Nanos::MIN, &substep, &mut self.trail_distances, &mut self.spawn_order);
        let reported = self.log.events.len();
        let births = children.release(&mut self.pool, &mut self.log);
        self.state.events_to_world(&mut self.log.events[reported..]);
        self.state.take_ids(births);
    }

    /// Links the emitter to an owner at `pose`, which turns and carries its position and its launch. Called again,
    /// it moves the owner: births are spread along the way there during the next update. Particles follow only in
    /// [local space](crate::Space::Local).
    ///
    /// # Errors
    /// If the pose is not finite.
    #[doc(alias = "Link_To_Object")]
    pub fn link(&mut self, pose: Pose) -> Result<&mut Self> {
        let pose = pose.checked()?;
        self.state.transform_mut().owner.get_or_insert(Owner::at(pose)).move_to(pose);
        Ok(self)
    }

    /// Like [`link`](Self::link), but puts the owner at `pose` at once, and lays no trail on the way there.
    ///
    /// # Errors
    /// If the pose is not finite.
    pub fn jump(&mut self, pose: Pose) -> Result<&mut Self> {
        self.state.transform_mut().owner = Some(Owner::at(pose.checked()?));
        Ok(self)
    }

    /// Takes the emitter off its owner.
    pub fn unlink(&mut self) -> &mut Self {
        self.state.transform_mut().owner = None;
        self
    }

    /// Freezes the clock: updates do nothing until [`resume`](Self::resume).
    pub fn pause(&mut self) {
        self.is_paused = true;
    }

    /// Stops the emitter's own releases until [`resume`](Self::resume). The living go on, and drain away.
    pub fn stop(&mut self) {
        self.state.is_stopped = true;
    }

    /// Undoes [`pause`](Self::pause) and [`stop`](Self::stop).
    pub fn resume(&mut self) {
        self.is_paused = false;
        self.state.is_stopped = false;
    }

    /// Removes every particle. The clock and the emitter go on.
    pub fn clear(&mut self) {
        self.pool.clear();
    }

    /// Goes back to time 0, with no particles and the emitter running. The same particles will be born again.
    pub fn restart(&mut self) {
        self.rewind(-nanos(self.settings().prewarm));
    }

    pub(crate) fn rewind(&mut self, origin: Nanos) {
        self.pool.clear();
        self.log.clear();
        self.trail_distances.clear();
        self.state.rewind(origin);
        self.glide().into_iter().for_each(InterpolatedTransform::restart);
        self.carry = Carry::default();
    }

    /// Restarts, and plays to `time` seconds.
    ///
    /// # Errors
    /// If `time` is negative, not finite, or over 10⁹.
    pub fn seek(&mut self, time: f64) -> Result<()> {
        check::argument("time", time, &units::TIME)?;
        self.restart();
        self.play_to(nanos(time));
        self.log.clear();
        Ok(())
    }

    /// Seconds since the start.
    pub fn time(&self) -> f64 {
        seconds(self.state.now())
    }

    /// The length of the active list.
    pub fn active_count(&self) -> usize {
        self.pool.lists.active()
    }

    /// How many more can be born before the pool is full or has to allocate.
    pub fn free_count(&self) -> usize {
        self.pool.lists.free().min(self.state.capacity().saturating_sub(self.active_count()))
    }

    /// The live particles, oldest first.
    pub fn particles(&self) -> impl Iterator<Item = Particle> + '_ {
        self.pool.lists.walk().map(|slot| self.particle(slot))
    }

    fn particle(&self, slot: Slot) -> Particle {
        let Record { identity, mut position, mut velocity } = self.pool.record(slot);
        self.state.particle_to_world(self.state.now(), &mut position, &mut velocity);
        Particle::new(&self.state, identity, self.state.now(), position, velocity)
    }

    /// Asks for events of this kind. Only bursts are free: the other kinds make the step slower.
    pub fn listen(&mut self, kind: EventKind) -> &mut Self {
        self.listened.add(kind);
        self
    }

    /// The events of the last update that are listened to, in order of time.
    pub fn events(&self) -> impl Iterator<Item = Event> + '_ {
        self.log.events.iter().filter(|event| self.listened.has(event.kind)).map(|event| event.to_event(0))
    }
}

impl Default for ParticleSystem {
    fn default() -> Self {
        Self::new()
    }
}

impl std::fmt::Debug for ParticleSystem {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let mut fields = formatter.debug_struct("ParticleSystem");
        fields.field("name", &self.settings().name).field("time", &self.time()).field("active", &self.active_count());
        fields.finish_non_exhaustive()
    }
}
