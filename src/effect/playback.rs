//! An instance's clock: updating, seeking, pausing, and releasing on request.
//!
//! Parents are updated before their children, in slices of time that are short enough for their events to stay few.

use super::Instance;
use super::fast_forward::Pace;
use crate::particle_system::hold::Hold;
use crate::scene::sub_emitters::SubEmitterGraph;
use crate::settings::{check, units};
use crate::sim::sub_emitters::Parents;
use crate::sim::threads::Cost;
use crate::sim::time::{Clock, Nanos, SECOND, nanos, seconds};
use crate::sim::transform::owner::Owner;
use crate::sim::transform::pose::InterpolatedTransform;
use crate::{Error, ParticleSystem, Result, SystemId, Trigger, limits};
use rayon::prelude::*;

/// The longest time that parents run ahead of their children.
const SLICE: Nanos = SECOND / 10;
/// A longer first step is no frame, and is played whole.
const LONGEST_FRAME: Nanos = SECOND / 4;

/// What an instance is doing. Of several that hold, it is the last here.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum State {
    /// Its clock and its emitters run.
    Playing,
    /// Its emitters are [stopped](Instance::stop), and its particles live on.
    Stopped,
    /// Its clock is [paused](Instance::pause).
    Paused,
    /// No particle is alive, and no emitter will release another by itself.
    Finished,
    /// It is [out of view](crate::World::set_views). Its time and its particles are as they were when it fell asleep.
    Asleep,
}

impl Instance {
    /// Lets `dt` seconds pass. [`World::update`](crate::World::update) does this for each of its instances.
    ///
    /// # Errors
    /// If `dt` is negative or not finite, or takes the clock past 10⁹ seconds. On the GPU, also if that runs out of
    /// room or its context is not current.
    pub fn update(&mut self, dt: f64) -> Result<()> {
        self.require_gpu_context()?;
        let step = self.clock.step(self.now.max(0), dt)?;
        self.update_by(step, Pace::Exact)
    }

    /// `step` is on the caller's clock.
    pub(super) fn update_by(&mut self, step: Nanos, pace: Pace) -> Result<()> {
        self.events.clear();
        if !self.next_events.is_empty() {
            self.events.append(&mut self.next_events);
        }
        // A move waits for an update that has time for it.
        if step == 0 {
            return Ok(());
        }
        let from = self.now;
        let is_frozen = self.hold.is_paused || self.time_scale == 0.0;
        let until = from.max(0) + if is_frozen { step } else { self.own_step(step, pace)? };
        let is_moved = self.moved_transforms().any(|transform| transform.is_moving());
        if is_moved {
            self.moved_transforms().for_each(|transform| transform.begin_update(from, until));
            self.share_transforms();
        }
        if self.world_colliders.as_ref().is_some_and(|world| world.stride > 0.0) {
            // After a sleep, their moves are those of the last frame.
            let start = if pace == Pace::Frame { from.max(0) } else { until };
            self.systems.iter_mut().for_each(|system| system.state.update_span = start..until);
        }
        // What is released by distance is laid up to where the instance was stopped.
        let lays_last_stretch = std::mem::take(&mut self.is_stopping) && is_moved;
        for system in self.systems.iter_mut().filter(|_| lays_last_stretch) {
            system.state.is_stopped &= system.state.emitter().per_distance.is_none();
        }
        let mut played = Ok(());
        if !is_frozen {
            self.skip_hitch(until, pace);
            played = self.play_to(until);
        }
        if lays_last_stretch {
            self.share_hold();
        }
        self.moved_transforms().for_each(InterpolatedTransform::end_update);
        if is_moved {
            self.share_transforms();
        }
        if is_moved && is_frozen {
            self.wrap_after_jump();
        }
        played
    }

    /// What it plays of the caller's `step`, on its own clock.
    #[inline]
    fn own_step(&mut self, mut step: Nanos, pace: Pace) -> Result<Nanos> {
        if self.time_scale != 1.0 {
            step = self.scaled_clock.step(self.now.max(0), seconds(step) * f64::from(self.time_scale))?;
        }
        step += std::mem::take(&mut self.behind);
        if !self.has_begun && pace == Pace::Frame && step <= LONGEST_FRAME {
            self.behind = step - self.first_glimpse(step).unwrap_or(step);
        }
        Ok(step - self.behind)
    }

    /// If a burst would be born and die within a first `step`: the middle of its life, at which it can be seen.
    fn first_glimpse(&self, step: Nanos) -> Option<Nanos> {
        let emitters = self.systems.iter().map(|system| &system.settings().emitter);
        let bursts = emitters.filter(|it| if it.has_parents() { it.on == Trigger::Birth } else { it.rate.is_none() });
        let unseen = bursts.filter(|emitter| nanos(emitter.start + f64::from(emitter.life)) <= step);
        unseen.map(|emitter| nanos(emitter.start + f64::from(emitter.life) / 2.0).max(1)).min()
    }

    /// Has its clock run so many times as fast as the caller's: under 1 for slow motion, and 0 to freeze it.
    pub fn set_time_scale(&mut self, factor: f32) -> Result<&mut Self> {
        self.time_scale = check::clamped("time scale", factor, &units::GAIN)?;
        Ok(self)
    }

    /// Its own, and those of the objects that the caller moves.
    fn moved_transforms(&mut self) -> impl Iterator<Item = &mut InterpolatedTransform> {
        self.owners.iter_mut().filter_map(Owner::driven).chain([&mut self.transform])
    }

    /// Restarts, and plays to `time` seconds.
    ///
    /// # Errors
    /// If `time` is negative, not finite, or over 10⁹. On the GPU, also as [`update`](Self::update).
    pub fn seek(&mut self, time: f64) -> Result<()> {
        check::argument("time", time, &units::TIME)?;
        self.require_gpu_context()?;
        self.restart().play_to(nanos(time))?;
        self.moved_transforms().for_each(InterpolatedTransform::end_update);
        self.events.clear();
        Ok(())
    }

    /// Goes back to time 0, with no particles and the emitters running. The same particles will be born again. Its next
    /// move is a jump, and a pause still holds.
    pub fn restart(&mut self) -> &mut Self {
        self.now = -nanos(self.effect.scene.systems.iter().map(|system| system.prewarm).fold(0.0, f64::max));
        self.clock = Clock::default();
        self.scaled_clock = Clock::default();
        self.behind = 0;
        self.has_begun = false;
        self.hold.start();
        self.clear();
        self.systems.iter_mut().for_each(|system| system.rewind(self.now));
        self.events.clear();
        self.next_events.clear();
        self.cues.iter_mut().for_each(|cues| cues.clear());
        self.moved_transforms().for_each(InterpolatedTransform::restart);
        self.share_transforms()
    }

    /// [Restarts](Self::restart), with other random numbers.
    pub fn restart_with_seed(&mut self, seed: u64) -> &mut Self {
        self.seed = seed;
        self.restart().share_all()
    }

    /// Freezes its clock until [`resume`](Self::resume). It is still drawn.
    pub fn pause(&mut self) -> &mut Self {
        self.change_hold(Hold::pause)
    }

    /// Stops its emitters until [`start`](Self::start). The living go on and have their children. Then a world ends it,
    /// unless it is [kept](crate::Spawn::keep). A move that it has yet to make still lays its trail.
    pub fn stop(&mut self) -> &mut Self {
        self.is_stopping |= !self.hold.is_stopped;
        self.change_hold(Hold::stop)
    }

    /// Undoes [`stop`](Self::stop).
    pub fn start(&mut self) -> &mut Self {
        self.change_hold(Hold::start)
    }

    /// Ends a pause, or a stop that no pause has met. A second call does nothing. So a game's pause menu does not light
    /// a fire that was dying down.
    pub fn resume(&mut self) -> &mut Self {
        self.change_hold(Hold::resume)
    }

    fn change_hold(&mut self, change: fn(&mut Hold)) -> &mut Self {
        change(&mut self.hold);
        self.share_hold()
    }

    /// Removes every particle. The clock and the emitters go on.
    pub fn clear(&mut self) -> &mut Self {
        self.systems.iter_mut().for_each(ParticleSystem::clear);
        self.gpu.iter_mut().for_each(|gpu| gpu.clear());
        self
    }

    /// Seconds since it was spawned or restarted, on its own clock.
    pub fn time(&self) -> f64 {
        seconds(self.now.max(0) + self.behind)
    }

    /// What it is doing.
    pub fn state(&self) -> State {
        match self.hold {
            _ if self.is_asleep => State::Asleep,
            _ if self.is_finished() => State::Finished,
            Hold { is_paused: true, .. } => State::Paused,
            Hold { is_stopped: true, .. } => State::Stopped,
            _ => State::Playing,
        }
    }

    /// Whether no particle is alive, and no emitter will release another.
    pub fn is_finished(&self) -> bool {
        let is_spent = |system: &ParticleSystem| {
            self.hold.is_stopped
                || system.settings().emitter.has_parents()
                || system.state.compiled.last_release < seconds(self.now.max(0))
        };
        self.active_count() == 0
            && self.gpu_pools().all(|pool| pool.is_surely_empty())
            && self.systems.iter().all(is_spent)
    }

    /// Has each emitter that has no parents release one batch now, even if it is stopped. Children follow as usual.
    pub fn burst(&mut self) -> Result<&mut Self> {
        self.release_each(|_, system| (!system.settings().emitter.has_parents()).then(|| system.state.batch_size()))
    }

    /// Releases `count` particles now from one system, even if the emitters are stopped. Their children
    /// follow as usual, and their events come with those of the next update.
    ///
    /// ```
    /// let mut instance = gnist::Instance::new(&gnist::Effect::builtin("figure-1")?);
    /// assert_eq!(instance.stop().release("emitter", 20)?.active_count(), 20);
    /// # Ok::<(), gnist::Error>(())
    /// ```
    ///
    /// # Errors
    /// If there is no such system, or it has `space = "parent"`. On the GPU, also as [`update`](Self::update).
    pub fn release(&mut self, system: impl SystemId, count: u32) -> Result<&mut Self> {
        let chosen = system.index_in(&self.effect.scene)?;
        let settings = self.systems[chosen].settings();
        if settings.rides() {
            return Err(Error::setting(&settings.name, "rides on its parents, and cannot be released without them"));
        }
        self.release_each(|index, _| (index == chosen).then_some(count))
    }

    /// `count` is asked how many each system is to release, if any.
    fn release_each(&mut self, count: impl Fn(usize, &ParticleSystem) -> Option<u32>) -> Result<&mut Self> {
        self.require_gpu_context()?;
        // What is collected here is not the last update's.
        std::mem::swap(&mut self.events, &mut self.next_events);
        let released = self.release_now(count);
        std::mem::swap(&mut self.events, &mut self.next_events);
        released.map(|()| self)
    }

    fn release_now(&mut self, count: impl Fn(usize, &ParticleSystem) -> Option<u32>) -> Result<()> {
        self.play_to(self.now.max(0))?;
        self.update_gpu_systems(self.now)?;
        for place in 0..self.systems.len() {
            let index = self.effect.graph.order[place];
            let (system, parents) = Parents::split(&mut self.systems, index, &self.effect.graph.parents[index]);
            system.release_children_now(parents);
            if let Some(count) = count(index, system)
                && !self.release_on_gpu(index, count)?
            {
                self.systems[index].release(count);
            }
        }
        self.collect_events();
        Ok(())
    }

    /// Plays to the instant `until`, whether it is paused or not.
    pub(crate) fn play_to(&mut self, until: Nanos) -> Result<()> {
        self.skip_ahead(until);
        while self.now < until || !self.has_begun {
            let owner_change = self.next_owner_change();
            let end = until.min(owner_change);
            self.update_gpu_systems(end)?;
            while self.now < end || !self.has_begun {
                self.now = if self.effect.graph.has_children { end.min(self.now + SLICE) } else { end };
                self.has_begun = true;
                self.update_cpu_systems();
                self.collect_events();
            }
            if self.now == owner_change {
                self.share_transforms();
            }
        }
        self.events.sort_unstable_by(|a, b| {
            a.time.total_cmp(&b.time).then((a.system, a.id, a.kind).cmp(&(b.system, b.id, b.kind)))
        });
        Ok(())
    }

    /// A system that the GPU or a skip has taken past `self.now` stays as it is.
    fn update_cpu_systems(&mut self) {
        let Self { systems, effect, now, .. } = self;
        if systems.iter().map(ParticleSystem::cost).sum::<Cost>().is_worth_sharing() {
            // Within one scope the threads stay awake from each part of the step to the next.
            return rayon::scope(|_| update_side_by_side(systems, &effect.graph, *now));
        }
        for &index in &effect.graph.order {
            let (system, parents) = Parents::split(systems, index, &effect.graph.parents[index]);
            system.update_to(*now, parents);
        }
    }

    fn collect_events(&mut self) {
        if let Some(cues) = &mut self.cues {
            cues.forget(self.now);
            let audible = self.systems.iter().enumerate().filter(|(index, _)| !self.muted.contains(index));
            audible.for_each(|(_, system)| cues.note(system));
        }
        for (index, system) in self.systems.iter_mut().enumerate().filter(|_| !self.listened.is_empty()) {
            let mut heard = system.heard_events(index);
            let room = limits::EVENTS.saturating_sub(self.events.len());
            self.events.extend(heard.by_ref().take(room));
            let left_out = heard.count() as u64;
            system.log.dropped += left_out;
        }
    }
}

/// A generation at a time, with its systems shared out among the threads.
fn update_side_by_side(systems: &mut [ParticleSystem], graph: &SubEmitterGraph, until: Nanos) {
    if !graph.has_children {
        return systems.par_iter_mut().for_each(|system| system.update_to(until, Parents::NONE));
    }
    let mut waiting: Vec<(usize, &mut ParticleSystem)> = systems.iter_mut().enumerate().collect();
    let mut done: Vec<Option<&ParticleSystem>> = vec![None; waiting.len()];
    waiting.sort_unstable_by_key(|(index, _)| graph.generations[*index]);
    for generation in waiting.chunk_by_mut(|a, b| graph.generations[a.0] == graph.generations[b.0]) {
        generation.par_iter_mut().for_each(|(index, system)| {
            let parents: Vec<_> = graph.parents[*index].iter().filter_map(|&parent| done[parent]).collect();
            system.update_to(until, Parents::listed(&parents));
        });
        generation.iter().for_each(|(index, system)| done[*index] = Some(system));
    }
}
