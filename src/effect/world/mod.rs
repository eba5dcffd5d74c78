//! Many instances of many effects, updated and drawn together.

mod budget;
mod colliders;
mod events;
#[cfg(any(feature = "c", feature = "web"))]
mod foreign;
mod sleep;
mod update;

pub use colliders::ColliderHandle;
pub use events::WorldEvent;

use super::{Instance, Spawn};
use crate::draw::batcher::Batcher;
use crate::draw::frame::FillOptions;
use crate::draw::part::{Drawable, Part, PartId};
use crate::gl::Destination;
use crate::settings::{check, units};
use crate::sim::events::EventMask;
use crate::sim::simd::prefetch;
use crate::sim::time::{Clock, Nanos, seconds};
use crate::sim::transform::site::Site;
use crate::{DrawList, DrawReport, Effect, Error, Renderer, Result, View, YAxis, limits};
use budget::Budget;
use colliders::ColliderSet;
use nalgebra::Vector3;
use sleep::{Frustum, Rest};
use std::sync::atomic::{AtomicU32, Ordering};
use update::{INSTANCE_WORK, first_systems};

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

/// All that is read of one that sleeps comes first.
#[derive(Clone)]
#[repr(C)]
struct Occupant {
    rest: Rest,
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
    budget: Budget,
    is_y_down: bool,
    frustums: Vec<Frustum>,
    listened: EventMask,
    /// What is listened to in all instances of an effect.
    listened_in: Vec<(Effect, EventMask)>,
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
        instance.reset(
            &spawn,
            Site { is_y_down: self.is_y_down, ..Site::default() },
            seed,
            self.listened_to(effect),
        )?;
        instance.set_share(self.budget.share());
        self.work += INSTANCE_WORK;

        let slot = self.vacant.pop().unwrap_or_else(|| {
            self.slots.push(None);
            self.slots.len() as u32 - 1
        });
        let handle = Handle { world: self.id, slot, serial: self.spawned };
        self.spawned += 1;
        self.slots[slot as usize] = Some(Occupant { rest: Rest::default(), handle, instance });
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
        self.each_instance(|instance| instance.effect() == old, |instance| instance.replace_effect(new));
        self.listened_in.iter_mut().filter(|(effect, _)| effect == old).for_each(|(effect, _)| *effect = new.clone());
    }

    fn each_instance(&mut self, is_meant: impl Fn(&Instance) -> bool, change: impl Fn(&mut Instance)) {
        for occupant in self.slots.iter_mut().flatten().filter(|occupant| is_meant(&occupant.instance)) {
            occupant.instance.set_world_colliders(self.colliders.between_updates());
            change(occupant.touch(self.now));
        }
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
        let occupant = occupant.filter(|it| it.handle == handle).ok_or(Error::NoInstance)?;
        occupant.instance.set_world_colliders(self.colliders.between_updates());
        Ok(occupant.touch(self.now))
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
    /// If `origin` is not finite, or is over 10¹⁵ units out.
    pub fn shift_origin(&mut self, origin: [f64; 3]) -> Result<&mut Self> {
        origin.iter().try_for_each(|&coordinate| check::argument("origin", coordinate, &units::ORIGIN))?;
        let step = -Vector3::from(origin);
        self.colliders.shift(step);
        self.frustums.iter_mut().for_each(|frustum| frustum.shift(step));
        for Occupant { rest, instance, .. } in self.slots.iter_mut().flatten() {
            if let Rest::Awake(ball) | Rest::Asleep { ball, .. } = rest {
                ball.centre += step;
            }
            instance.site.origin += step;
            instance.share_transforms();
        }
        Ok(self)
    }

    /// Seconds since the world began.
    pub fn time(&self) -> f64 {
        seconds(self.now)
    }

    /// How many instances there are.
    pub fn instance_count(&self) -> usize {
        self.slots.len() - self.vacant.len()
    }

    /// How many particles are alive, in all instances that are awake.
    pub fn active_count(&self) -> usize {
        self.slots.iter().flatten().filter(|it| !it.is_asleep()).map(|it| it.instance.active_count()).sum()
    }

    /// The view of a 2D game, in which a unit is a pixel. It shows `size` pixels from `corner`, which has the least x and y.
    /// Nothing is clipped or hidden by depth. Instances are drawn by [layer](Spawn::layer), and then in order of spawning.
    ///
    /// The world takes this way of y for its own. Poses, colliders, events and particles are then all in the game's
    /// coordinates, while effects stand upright, fall down the picture and are not mirrored.
    ///
    /// ```
    /// use gnist::{Effect, Pose, Spawn, World, YAxis};
    ///
    /// let mut world = World::new();
    /// let view = world.view_2d([0.0, 0.0], [800.0, 600.0], YAxis::Down);
    /// let fire = world.spawn(&Effect::builtin("fire-small")?, Spawn::at(Pose::at([400.0, 500.0, 0.0])).scale(50.0))?;
    /// world.update(1.0)?;
    /// assert!(world.get(fire)?.particles("embers").all(|ember| ember.position[1] < 500.0));
    /// # Ok::<(), gnist::Error>(())
    /// ```
    pub fn view_2d(&mut self, corner: [f32; 2], size: [f32; 2], y_axis: YAxis) -> View {
        let is_y_down = y_axis == YAxis::Down;
        if std::mem::replace(&mut self.is_y_down, is_y_down) != is_y_down {
            self.each_instance(|_| true, |instance| instance.set_y_down(is_y_down));
        }
        View::flat(corner, size, y_axis)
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
            if let Some(Occupant { handle, instance, .. }) = occupant.as_ref().filter(|it| !it.is_asleep()) {
                self.slots.get(slot + 2).into_iter().for_each(prefetch);
                first_systems(&self.slots, slot + 1).for_each(prefetch);
                instance.add_to(batcher, handle.slot, handle.serial, |index| instance.part(index));
            }
        }
    }

    fn part(&self, id: PartId) -> Part<'_> {
        let occupant = self.slots[id.instance as usize].as_ref().expect("the world has given this part");
        occupant.instance.part(id.index as usize)
    }
}

impl std::fmt::Debug for World {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let mut fields = formatter.debug_struct("World");
        fields.field("time", &self.time()).field("instances", &self.instance_count()).finish_non_exhaustive()
    }
}
