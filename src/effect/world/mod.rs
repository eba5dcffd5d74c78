//! Many instances of many effects, updated and drawn together.

mod colliders;

pub use colliders::ColliderHandle;

use super::fast_forward::Pace;
use super::{Instance, Spawn};
use crate::draw::batcher::Batcher;
use crate::draw::frame::FillOptions;
use crate::draw::part::{Drawable, Part, PartId};
use crate::gl::Destination;
use crate::settings::{check, units};
use crate::sim::collision::world_colliders::WorldColliders;
use crate::sim::events::EventMask;
use crate::sim::simd::prefetch;
use crate::sim::time::{Clock, Nanos, seconds};
use crate::sim::transform::site::Site;
use crate::{DrawList, DrawReport, Effect, Error, Event, EventKind, ParticleSystem, Renderer, Result, View, limits};
use colliders::ColliderSet;
use nalgebra::Vector3;
use rayon::prelude::*;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

/// An instance's update costs as much as moving about so many particles, even if it has none.
const INSTANCE_WORK: usize = 100;
/// With less work than this, counted in particles, waking other threads costs more than it saves.
const PARALLEL_WORK: usize = 20_000;
/// More of an instance's systems than this would push each other out of the nearest cache.
const PREFETCHED_SYSTEMS: usize = 4;

/// Names one instance for good. Once that has ended, the handle names nothing. It holds in clones of its world too.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Handle {
    world: WorldId,
    slot: u32,
    serial: u64,
}

/// What a world shares only with its clones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct WorldId(u32);

impl Default for WorldId {
    fn default() -> Self {
        static NEXT: AtomicU32 = AtomicU32::new(0);
        Self(NEXT.fetch_add(1, Ordering::Relaxed))
    }
}

/// An [`Event`], with the instance that it came from.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct WorldEvent {
    /// It may have ended in the same update.
    pub instance: Handle,
    /// What happened. Its `time` is on the world's clock.
    pub event: Event,
}

#[derive(Clone)]
struct Occupant {
    handle: Handle,
    instance: Instance,
}

/// Instances that have ended, with their blocks, which the next ones of the same effect take over.
#[derive(Clone)]
struct Spares {
    effect: Effect,
    instances: Vec<Instance>,
}

/// All the effects that are playing in a game. It needs no OpenGL until it is drawn, and can be sent to any thread.
///
/// ```
/// use gnist::{Effect, Pose, World};
///
/// let fire = Effect::builtin("fire-small")?;
/// let mut world = World::new();
/// let torch = world.spawn(&fire, Pose::at([2.0, 1.0, 0.0]))?;
/// world.get_mut(torch)?.set_scale(0.5)?.set_rate(2.0)?;
/// world.update(1.0 / 60.0)?;
/// assert!(world.active_count() > 0);
/// # Ok::<(), gnist::Error>(())
/// ```
#[derive(Clone, Default)]
pub struct World {
    id: WorldId,
    slots: Vec<Option<Occupant>>,
    vacant: Vec<u32>,
    spares: Vec<Spares>,
    colliders: ColliderSet,
    listened: EventMask,
    events: Vec<WorldEvent>,
    now: Nanos,
    clock: Clock,
    spawned: u64,
    /// What the last update left to do in the next, counted in particles.
    work: usize,
}

impl World {
    /// An empty world.
    pub fn new() -> Self {
        Self::default()
    }

    /// Starts an instance of `effect`. It ends by itself once it has finished, so the handle need not be kept.
    ///
    /// It allocates nothing if an earlier instance of the effect has ended, or room was [reserved](Self::reserve).
    ///
    /// # Errors
    /// If the pose, the scale or the tint is not finite, or the pose is over a million units out.
    pub fn spawn(&mut self, effect: &Effect, spawn: impl Into<Spawn>) -> Result<Handle> {
        let spawn = spawn.into();
        let spare =
            self.spares.iter_mut().find(|spares| spares.effect == *effect).and_then(|spares| spares.instances.pop());
        let mut instance = spare.unwrap_or_else(|| Instance::new(effect));
        let seed = spawn.seed.unwrap_or(effect.scene().seed.wrapping_add(self.spawned));
        instance.reset(&spawn, Site::default(), seed, self.listened)?;
        self.work += INSTANCE_WORK;

        let slot = self.vacant.pop().unwrap_or_else(|| {
            self.slots.push(None);
            self.slots.len() as u32 - 1
        });
        let handle = Handle { world: self.id, slot, serial: self.spawned };
        self.spawned += 1;
        self.slots[slot as usize] = Some(Occupant { handle, instance });
        Ok(handle)
    }

    /// Makes room for `count` more instances of `effect`, so that even the first ones allocate nothing as they spawn.
    /// Their blocks still come with their first particles.
    ///
    /// # Errors
    /// If `count` is over 100,000.
    pub fn reserve(&mut self, effect: &Effect, count: usize) -> Result<&mut Self> {
        if count > limits::RESERVED {
            return Err(Error::setting("count", format!("must be at most {}, but is {count}", limits::RESERVED)));
        }
        let spares = self.spares_of(effect);
        spares.resize_with(count.max(spares.len()), || Instance::new(effect));
        let all_spares: usize = self.spares.iter().map(|spares| spares.instances.len()).sum();
        self.slots.reserve(all_spares.saturating_sub(self.vacant.len()));
        self.vacant.reserve(self.slots.capacity() - self.vacant.len());
        Ok(self)
    }

    fn spares_of(&mut self, effect: &Effect) -> &mut Vec<Instance> {
        match self.spares.iter().position(|spares| spares.effect == *effect) {
            Some(index) => &mut self.spares[index].instances,
            None => &mut self.spares.push_mut(Spares { effect: effect.clone(), instances: Vec::new() }).instances,
        }
    }

    /// Hot reload: each instance of the `old` effect goes on as one of the `new`. A system that keeps its name keeps its
    /// particles, and what an instance has been [set](Instance::set) to still holds.
    pub fn replace(&mut self, old: &Effect, new: &Effect) {
        let instances = self.slots.iter_mut().flatten().map(|occupant| &mut occupant.instance);
        instances.filter(|instance| instance.source == *old).for_each(|instance| instance.replace_effect(new));
    }

    /// Whether the instance is still in this world.
    pub fn contains(&self, handle: Handle) -> bool {
        self.get(handle).is_ok()
    }

    /// An instance, to read.
    ///
    /// # Errors
    /// [`Error::NoInstance`], if it has ended.
    pub fn get(&self, handle: Handle) -> Result<&Instance> {
        let occupant = self.slots.get(handle.slot as usize).and_then(Option::as_ref);
        occupant.filter(|it| it.handle == handle).map(|it| &it.instance).ok_or(Error::NoInstance)
    }

    /// An instance, to move or to drive.
    ///
    /// # Errors
    /// [`Error::NoInstance`], if it has ended.
    pub fn get_mut(&mut self, handle: Handle) -> Result<&mut Instance> {
        let occupant = self.slots.get_mut(handle.slot as usize).and_then(Option::as_mut);
        let Occupant { instance, .. } = occupant.filter(|it| it.handle == handle).ok_or(Error::NoInstance)?;
        instance.set_world_colliders(self.colliders.between_updates());
        Ok(instance)
    }

    /// Has `drive` change an instance, unless that has ended, which is no error here.
    ///
    /// ```
    /// # let mut world = gnist::World::new();
    /// # let torch = world.spawn(&gnist::Effect::builtin("fire-small")?, gnist::Pose::at([0.0; 3]))?;
    /// world.remove(torch);
    /// world.drive(torch, |torch| torch.set_rate(0.5)?.set_opacity(0.5))?;
    /// # Ok::<(), gnist::Error>(())
    /// ```
    ///
    /// # Errors
    /// Those of `drive`.
    pub fn drive(&mut self, handle: Handle, drive: impl FnOnce(&mut Instance) -> Result<&mut Instance>) -> Result<()> {
        self.get_mut(handle).map_or(Ok(()), |instance| drive(instance).map(drop))
    }

    /// Every instance, with its handle.
    pub fn iter(&self) -> impl Iterator<Item = (Handle, &Instance)> {
        self.slots.iter().flatten().map(|occupant| (occupant.handle, &occupant.instance))
    }

    /// Ends an instance at once, with its particles. Returns whether it was there.
    pub fn remove(&mut self, handle: Handle) -> bool {
        let slot = self.slots.get_mut(handle.slot as usize);
        let Some(Occupant { instance, .. }) = slot.and_then(|slot| slot.take_if(|it| it.handle == handle)) else {
            return false;
        };
        self.vacant.push(handle.slot);
        if !instance.is_edited() {
            self.spares_of(&instance.source).push(instance);
        }
        true
    }

    /// Ends every instance at once.
    pub fn clear(&mut self) {
        (0..self.slots.len()).for_each(|slot| self.remove_if(slot, |_| true));
    }

    /// Frees what instances that have ended still hold. It also happens by itself once their effect is dropped.
    pub fn shrink_to_fit(&mut self) {
        self.spares.clear();
    }

    fn remove_if(&mut self, slot: usize, test: impl Fn(&Instance) -> bool) {
        if let Some(occupant) = self.slots[slot].as_ref().filter(|it| test(&it.instance)) {
            self.remove(occupant.handle);
        }
    }

    /// Makes the place `origin` the new origin, as a game does that keeps its camera near it. Instances, their living
    /// particles and the colliders all get new coordinates, and nothing else changes.
    ///
    /// # Errors
    /// If `origin` is not finite.
    pub fn shift_origin(&mut self, origin: [f64; 3]) -> Result<&mut Self> {
        origin.iter().try_for_each(|&coordinate| check::argument("origin", coordinate, &units::FINITE))?;
        let step = -Vector3::from(origin);
        self.colliders.shift(step);
        for Occupant { instance, .. } in self.slots.iter_mut().flatten() {
            instance.site.origin += step;
            instance.share_transforms();
        }
        Ok(self)
    }

    /// Asks for events of this kind, from every instance. [`Instance::listen`] asks one alone.
    pub fn listen(&mut self, kind: EventKind) -> &mut Self {
        self.listened.add(kind);
        self.slots.iter_mut().flatten().for_each(|it| _ = it.instance.listen(kind));
        self
    }

    /// The events of the last update that are listened to, in order of time.
    pub fn events(&self) -> &[WorldEvent] {
        &self.events
    }

    /// Lets `dt` seconds pass for every instance, on all cores if there is enough to do. The result is the same on any
    /// number of threads.
    ///
    /// # Errors
    /// If `dt` is negative or not finite, or takes the clock past 10⁹ seconds.
    pub fn update(&mut self, dt: f64) -> Result<()> {
        let step = self.clock.step(self.now, dt)?;
        self.now += step;
        let is_parallel = self.work >= PARALLEL_WORK && rayon::current_num_threads() > 1;
        self.events.clear();
        let colliders = self.colliders.for_update();
        let Tally { work, needs_tending } = if is_parallel {
            let share = self.slots.len().div_ceil(4 * rayon::current_num_threads()).max(1);
            let tallies = self.slots.par_chunks_mut(share).map(|slots| update_in_turn(slots, step, colliders));
            tallies.try_reduce(Tally::default, |first, second| Ok(first.and(second)))?
        } else {
            update_in_turn(&mut self.slots, step, colliders)?
        };
        self.work = work;
        if step > 0 {
            self.colliders.end_update();
        }
        for slot in (0..self.slots.len()).filter(|_| needs_tending) {
            let Some(Occupant { handle, instance }) = &self.slots[slot] else { continue };
            let ago = |event: &Event| (instance.time() - event.time) / f64::from(instance.time_scale).max(1e-9);
            let heard = |event: &Event| WorldEvent {
                instance: *handle,
                event: Event { time: seconds(self.now) - ago(event), ..*event },
            };
            self.events.extend(instance.events().iter().map(heard));
            self.remove_if(slot, is_spent);
        }
        let order = |it: &WorldEvent| (it.instance.serial, it.event.system, it.event.id, it.event.kind);
        self.events
            .sort_unstable_by(|a, b| a.event.time.total_cmp(&b.event.time).then_with(|| order(a).cmp(&order(b))));
        // Each spare holds its effect twice, and their list once. If nothing else does, it cannot be spawned again.
        self.spares.retain(|spares| Arc::strong_count(&spares.effect.0) > 2 * spares.instances.len() + 1);
        Ok(())
    }

    /// Seconds since the world began.
    pub fn time(&self) -> f64 {
        seconds(self.now)
    }

    /// How many instances there are.
    pub fn instance_count(&self) -> usize {
        self.slots.len() - self.vacant.len()
    }

    /// How many particles are alive, in all instances.
    pub fn active_count(&self) -> usize {
        self.iter().map(|(_, instance)| instance.active_count()).sum()
    }

    /// Replaces what `list` holds with the world as `view` sees it: systems outside the view are left out, instances
    /// blend from far to near, and those that share a material share a batch wherever that order allows.
    ///
    /// # Errors
    /// If the view's matrices are not finite or cannot be inverted.
    pub fn fill(&self, list: &mut DrawList, view: &View) -> Result<()> {
        list.fill_from(self, view, FillOptions::default())
    }

    /// Draws every instance over what the bound framebuffer holds, and leaves the OpenGL state as it was. It is
    /// [`fill`](Self::fill) and [`Renderer::draw_list`] in one, and spares large systems a copy.
    ///
    /// # Errors
    /// If the view's matrices are not finite or cannot be inverted, if the renderer's context is not current, or if the
    /// driver runs out of room.
    pub fn draw(&self, renderer: &mut Renderer, view: &View) -> Result<DrawReport> {
        self.draw_to(renderer, view, Destination::query(&renderer.gl)?)
    }

    pub(crate) fn draw_to(&self, renderer: &mut Renderer, view: &View, destination: Destination) -> Result<DrawReport> {
        renderer.draw_from(self, &|_| None, view, destination)
    }
}

impl Drawable for World {
    fn add_to(&self, batcher: &mut Batcher<'_>) {
        for (slot, occupant) in self.slots.iter().enumerate() {
            self.slots.get(slot + 2).into_iter().for_each(prefetch);
            first_systems(&self.slots, slot + 1).for_each(prefetch);
            if let Some(Occupant { handle, instance }) = occupant {
                instance.add_to(batcher, handle.slot, handle.serial, |index| instance.part(index));
            }
        }
    }

    fn part(&self, id: PartId) -> Part<'_> {
        let occupant = self.slots[id.instance as usize].as_ref().expect("the world has given this part");
        occupant.instance.part(id.index as usize)
    }
}

/// Whether the world should remove it.
fn is_spent(instance: &Instance) -> bool {
    !instance.is_kept && instance.is_finished()
}

/// What updating some instances came to.
#[derive(Clone, Copy, Default)]
struct Tally {
    /// Counted in particles.
    work: usize,
    /// Whether any of them has events, or is to be removed.
    needs_tending: bool,
}

impl Tally {
    fn and(self, other: Self) -> Self {
        Self { work: self.work + other.work, needs_tending: self.needs_tending || other.needs_tending }
    }
}

fn update_in_turn(
    slots: &mut [Option<Occupant>],
    step: Nanos,
    colliders: Option<&Arc<WorldColliders>>,
) -> Result<Tally> {
    let mut tally = Tally::default();
    for slot in 0..slots.len() {
        prefetch_after(slots, slot);
        let Some(Occupant { instance, .. }) = &mut slots[slot] else { continue };
        instance.set_world_colliders(colliders);
        instance.update_by(step, Pace::Frame)?;
        let alive = instance.active_count();
        let needs_tending = !instance.events().is_empty() || (alive == 0 && is_spent(instance));
        tally = tally.and(Tally { work: INSTANCE_WORK + alive, needs_tending });
    }
    Ok(tally)
}

/// While the instance in `slot` is updated, the next three load. Each is one pointer further on its way.
#[inline(always)]
fn prefetch_after(slots: &[Option<Occupant>], slot: usize) {
    slots.get(slot + 3).into_iter().for_each(prefetch);
    first_systems(slots, slot + 2).for_each(prefetch);
    first_systems(slots, slot + 1).for_each(|system| system.pool.prefetch_first_block());
}

#[inline(always)]
fn first_systems(slots: &[Option<Occupant>], slot: usize) -> impl Iterator<Item = &ParticleSystem> {
    slots.get(slot).into_iter().flatten().flat_map(|it| &it.instance.systems).take(PREFETCHED_SYSTEMS)
}

impl std::fmt::Debug for World {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let mut fields = formatter.debug_struct("World");
        fields.field("time", &self.time()).field("instances", &self.instance_count()).finish_non_exhaustive()
    }
}
