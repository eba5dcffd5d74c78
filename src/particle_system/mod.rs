//! The port: the tutorials' particle system.
//!
//! | File | Holds | From |
//! |---|---|---|
//! | this one | [`ParticleSystem`], and `init` | tutorial B |
//! | [`update`] | its three steps: move, retire, release | B |
//! | [`lists`], [`free_list`] | the active list and the free list | B |
//! | [`setters`] | the settings, which may change while it runs | A and B |
//! | [`emitter`] | when particles are released, and how many | A and B |
//! | [`launch`] | each newborn's life, place and velocity | A |
//! | [`hold`] | pausing and stopping | B |
//! | [`particle`] | [`Particle`] | A, B and C |
//!
//! All that the tutorials lack is in [`sim`](crate::sim). Drawing is in `src/render`: `sprite.rs`, `quad.rs` and
//! `fixed.rs`.

pub(crate) mod emitter;
mod free_list;
pub(crate) mod hold;
pub(crate) mod launch;
pub(crate) mod lists;
mod particle;
mod setters;
mod update;

pub use particle::Particle;

use crate::Result;
use crate::effect::demand::Demand;
use crate::settings::{SystemSettings, check, units};
use crate::sim::compiled::CompiledSystem;
use crate::sim::events::{Event, EventKind, EventLog, EventMask};
use crate::sim::motion::block_cost;
use crate::sim::pool::{Pool, Record};
use crate::sim::sub_emitters::Parents;
use crate::sim::sub_emitters::riders::Riders;
use crate::sim::sub_emitters::spawn_order::SpawnOrder;
use crate::sim::sub_emitters::trail::TrailDistances;
use crate::sim::threads::Cost;
use crate::sim::time::{Clock, Nanos, nanos, seconds};
use crate::sim::transform::pose::InterpolatedTransform;
use emitter::EmitterState;
use hold::Hold;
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
    /// The emitter, with the settings and the time.
    pub(crate) state: EmitterState,
    /// The particles, with the active and the free list.
    pub(crate) pool: Pool,
    /// What happened in the last update.
    pub(crate) log: EventLog,
    /// What the caller listens to, and what children, flashes and sounds need.
    pub(crate) listened: EventMask,
    pub(crate) needed: EventMask,
    /// These two serve a system that has parents.
    spawn_order: SpawnOrder,
    trail_distances: TrailDistances,
    /// Only if its particles ride on their parents.
    riders: Option<Box<Riders>>,
    /// What a budget knows of it.
    pub(crate) demand: Demand,
    clock: Clock,
    hold: Hold,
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
        Self::from_compiled(Arc::new(CompiledSystem::alone(settings, None)), 0)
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
            riders: None,
            demand: Demand::default(),
            clock: Clock::default(),
            hold: Hold::default(),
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
        let compiled = CompiledSystem::alone(settings, Some(&self.state.compiled.shape_table));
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

    fn interest(&self) -> EventMask {
        if self.listened.is_empty() {
            self.needed
        } else {
            self.listened.reported_by(self.settings()).union(self.needed)
        }
    }

    /// Of one sub-step like the last.
    pub(crate) fn cost(&self) -> Cost {
        block_cost(&self.state.substep(self.interest())).times(self.pool.lists.span() + 2)
    }

    fn linked_owner(&mut self) -> Option<&mut InterpolatedTransform> {
        self.state.transform.owner.as_mut()?.driven()
    }

    /// Releases `count` particles now, as tutorial A's emitter does on request. Those that do not fit are dropped.
    #[doc(alias = "New_Particle")]
    pub fn release(&mut self, count: u32) {
        if self.state.span().end < 0 {
            self.update_to(0, Parents::NONE);
            self.end_update();
        }
        let reported = self.log.events.len();
        let batch = self.state.release_now(count);
        self.release_batches(batch);
        self.wrap_around(reported);
        self.state.events_to_site(&mut self.log.events[reported..]);
    }

    /// Releases the children of what `parents` have just released on request.
    pub(crate) fn release_children_now(&mut self, mut parents: Parents<'_>) {
        self.log.clear();
        if !parents.is_empty() {
            self.state.begin_empty_substep();
            self.begin_riding(parents);
            self.release_children(&mut parents);
            self.wrap_around(0);
            self.end_riding(parents);
            self.state.events_to_site(&mut self.log.events);
        }
    }

    /// Freezes the clock: updates do nothing until [`resume`](Self::resume).
    pub fn pause(&mut self) {
        self.hold.pause();
    }

    /// Stops the emitter's own releases until [`start`](Self::start). The living go on, and drain away.
    pub fn stop(&mut self) {
        self.change_hold(Hold::stop);
    }

    /// Undoes [`stop`](Self::stop).
    pub fn start(&mut self) {
        self.change_hold(Hold::start);
    }

    /// Ends a pause, or a stop that no pause has met. A second call does nothing.
    pub fn resume(&mut self) {
        self.change_hold(Hold::resume);
    }

    fn change_hold(&mut self, change: fn(&mut Hold)) {
        change(&mut self.hold);
        self.state.is_stopped = self.hold.is_stopped;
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
        self.pool.dropped = 0;
        self.pool.admitted = 0;
        self.demand = Demand::default();
        self.log.clear();
        self.log.dropped = 0;
        self.trail_distances.clear();
        self.state.rewind(origin);
        self.hold.start();
        self.linked_owner().into_iter().for_each(InterpolatedTransform::restart);
        self.clock = Clock::default();
    }

    /// Restarts, and plays to `time` seconds.
    ///
    /// # Errors
    /// If `time` is negative, not finite, or over 10⁹.
    pub fn seek(&mut self, time: f64) -> Result<()> {
        check::argument("time", time, &units::TIME)?;
        self.restart();
        self.skip_ahead(nanos(time));
        self.update_to(nanos(time), Parents::NONE);
        self.end_update();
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

    /// How many births have found the pool full, since the start.
    pub fn dropped_births(&self) -> u64 {
        self.pool.dropped
    }

    /// How many [events](Self::events) have been left out since the start, because one update had over 4,000,000.
    pub fn dropped_events(&self) -> u64 {
        self.log.dropped
    }

    /// The live particles, oldest first.
    pub fn particles(&self) -> impl Iterator<Item = Particle> + '_ {
        self.pool.lists.walk().map(|slot| self.particle(slot))
    }

    fn particle(&self, slot: Slot) -> Particle {
        let Record { identity, mut position, mut velocity } = self.pool.record(slot);
        let (parent_position, parent_velocity) = self.pool.parent_motion(slot);
        position += parent_position;
        velocity += parent_velocity;
        self.state.particle_to_site(self.state.now(), &mut position, &mut velocity);
        let site = &self.state.site;
        Particle::new(&self.state, identity, self.state.now(), site.point(position), site.direction(velocity))
    }

    /// Asks for events of this kind. Only bursts are free: the other kinds make the step slower.
    pub fn listen(&mut self, kind: EventKind) -> &mut Self {
        self.listened.add(kind);
        self
    }

    /// The events of the last update that are listened to, in order of time.
    pub fn events(&self) -> impl Iterator<Item = Event> + '_ {
        self.heard_events(0)
    }

    /// The same, for the system with this `index` in its scene.
    pub(crate) fn heard_events(&self, index: usize) -> impl Iterator<Item = Event> + '_ {
        self.log.events.iter().flat_map(move |event| {
            let heard_as = move |kind: EventKind| Event { kind, ..event.to_event(index, &self.state.site) };
            self.listened.heard(event.kind, self.settings()).map(heard_as)
        })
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
