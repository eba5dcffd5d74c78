//! [`Instance`]: one playing of an effect. This file has what it is, and how a game places and drives it.
//!
//! [`playback`](super::playback) lets time pass, [`edit`](super::edit) changes its scene, and [`draw`](super::draw)
//! draws it.

use super::cues::Cues;
use super::gpu::GpuSimulation;
use super::{CompiledScene, Spawn};
use crate::particle_system::emitter::InstanceParameters;
use crate::settings::{check, units};
use crate::sim::events::EventMask;
use crate::sim::time::{Clock, NEVER, Nanos, nanos};
use crate::sim::transform::EmitterTransform;
use crate::sim::transform::followed::FollowedObject;
use crate::sim::transform::owner::Owner;
use crate::sim::transform::pose::InterpolatedTransform;
use crate::{Collider, Color, Effect, Error, Event, EventKind, Particle, ParticleSystem, Pose, Result, Scene, Trigger};
use nalgebra::Isometry3;
use std::sync::Arc;

/// One playing of an [`Effect`], with its own clock, seed, pose and particles. It needs no OpenGL until it is drawn.
///
/// A [`World`](crate::World) spawns instances, updates them and lends them out. One can also stand alone:
///
/// ```
/// use gnist::{Effect, Instance, Pose};
///
/// let mut smoke = Instance::new(&Effect::builtin("smoke")?);
/// smoke.jump_to(Pose::at([3.0, 0.0, 0.0]))?.seek(4.005)?;
/// assert_eq!(smoke.active_count(), 1250);
/// # Ok::<(), gnist::Error>(())
/// ```
///
/// Only [`edit`](Self::edit) allocates, and releases of more particles than it has held before.
///
/// # Errors
/// Each method that takes a number refuses one that is not finite or is out of range, and then changes nothing.
pub struct Instance {
    pub(crate) effect: Arc<CompiledScene>,
    pub(crate) systems: Vec<ParticleSystem>,
    /// For each of the scene's objects.
    pub(crate) owners: Vec<Owner>,
    pub(super) seed: u64,

    /// Negative until the prewarm has been played.
    pub(crate) now: Nanos,
    pub(super) clock: Clock,
    pub(super) has_begun: bool,
    pub(super) is_paused: bool,
    pub(super) is_stopped: bool,
    /// Whether its world keeps it once it has finished.
    pub(super) is_kept: bool,

    pub(super) listened: EventMask,
    pub(super) events: Vec<Event>,
    /// Those of releases since the last update.
    pub(super) next_events: Vec<Event>,

    pub(super) transform: InterpolatedTransform,
    /// Its colour is `tint`, times `opacity`.
    pub(super) parameters: InstanceParameters,
    tint: Color,
    opacity: f32,
    meets_world: bool,
    world_colliders: Arc<[Collider]>,

    /// Only a player has these two.
    pub(super) cues: Option<Box<Cues>>,
    pub(crate) gpu: Option<Box<GpuSimulation>>,
    /// The systems that the editor hides and silences. They are simulated all the same, for their children.
    pub(crate) muted: Vec<usize>,
}

impl Instance {
    /// An instance at the origin and at time 0, with the effect's own seed.
    pub fn new(Effect(effect): &Effect) -> Self {
        let seed = effect.scene.seed;
        let mut instance = Self {
            effect: effect.clone(),
            systems: effect.systems.iter().map(|system| ParticleSystem::from_compiled(system.clone(), seed)).collect(),
            owners: effect.objects.iter().cloned().map(Owner::Scripted).collect(),
            seed,
            now: 0,
            clock: Clock::default(),
            has_begun: false,
            is_paused: false,
            is_stopped: false,
            is_kept: false,
            listened: EventMask::default(),
            events: Vec::new(),
            next_events: Vec::new(),
            transform: InterpolatedTransform::default(),
            parameters: InstanceParameters::NONE,
            tint: Color::WHITE,
            opacity: 1.0,
            meets_world: true,
            world_colliders: Arc::default(),
            cues: None,
            gpu: None,
            muted: Vec::new(),
        };
        instance.restart().share_interests();
        instance
    }

    /// Makes it as new, and allocates nothing. `spawn` must have been checked, which gave `pose`.
    pub(super) fn reset(&mut self, spawn: &Spawn, pose: Isometry3<f64>, seed: u64, listened: EventMask) {
        for (owner, object) in self.owners.iter_mut().zip(&self.effect.objects) {
            *owner = Owner::Scripted(object.clone());
        }
        self.seed = seed;
        self.is_paused = false;
        self.is_kept = spawn.is_kept;
        self.listened = listened;
        self.parameters = InstanceParameters::NONE;
        self.tint = spawn.tint;
        self.opacity = 1.0;
        self.meets_world = true;
        self.restart();
        self.transform = InterpolatedTransform::new(pose, spawn.scale);
        self.share_all();
    }

    /// The scene that it runs.
    pub fn scene(&self) -> &Scene {
        &self.effect.scene
    }

    pub(crate) fn effect(&self) -> Effect {
        Effect(self.effect.clone())
    }

    /// Has it reach `pose` by the end of the next update. Births are spread along the way, and its forces and colliders
    /// go with it. Particles that are already born stay behind, unless their system is in local space. Before an
    /// effect's `prewarm` has been played, it jumps.
    pub fn move_to(&mut self, pose: Pose) -> Result<&mut Self> {
        if self.now < 0 {
            return self.jump_to(pose);
        }
        self.transform.move_to(pose.checked()?);
        Ok(self.share_transforms())
    }

    /// Puts it at `pose` at once, and lays no trail on the way there.
    pub fn jump_to(&mut self, pose: Pose) -> Result<&mut Self> {
        self.transform.jump_to(pose.checked()?);
        Ok(self.share_transforms().wrap_after_jump())
    }

    /// Takes the object called `name` off its script, and has it reach `pose` by the end of the next update. The pose is
    /// in the effect's own space. Births are spread along the way. The first time, and after a restart, it jumps.
    pub fn move_object(&mut self, name: &str, pose: Pose) -> Result<&mut Self> {
        self.owner(name)?.move_to(pose.checked()?);
        Ok(self.share_transforms())
    }

    /// Like [`move_object`](Self::move_object), but puts the object at `pose` at once, and lays no trail on the way.
    pub fn jump_object(&mut self, name: &str, pose: Pose) -> Result<&mut Self> {
        *self.owner(name)? = Owner::at(pose.checked()?);
        Ok(self.share_transforms().wrap_after_jump())
    }

    pub(super) fn wrap_after_jump(&mut self) -> &mut Self {
        self.systems.iter_mut().for_each(ParticleSystem::wrap_after_jump);
        self
    }

    fn owner(&mut self, name: &str) -> Result<&mut Owner> {
        let index = find("object", name, self.effect.scene.objects.iter().map(|object| object.name.as_str()))?;
        Ok(&mut self.owners[index])
    }

    /// Multiplies every length, speed and acceleration, so that the effect is the same but for its size.
    pub fn set_scale(&mut self, scale: f32) -> Result<&mut Self> {
        check::argument("scale", scale, &units::SCALE)?;
        self.transform.scale = scale;
        Ok(self.share_transforms())
    }

    /// Multiplies the colour and the opacity of its particles and objects.
    pub fn set_tint(&mut self, tint: Color) -> Result<&mut Self> {
        check_tint(tint)?;
        self.tint = tint;
        Ok(self.share_parameters())
    }

    /// Multiplies the opacity of its particles and objects, by 0 to 1.
    pub fn set_opacity(&mut self, factor: f32) -> Result<&mut Self> {
        check::argument("opacity", factor, &units::FRACTION)?;
        self.opacity = factor;
        Ok(self.share_parameters())
    }

    /// Multiplies the size of its particles, and nothing else.
    pub fn set_size(&mut self, factor: f32) -> Result<&mut Self> {
        check::argument("size", factor, &units::GAIN)?;
        self.parameters.size = factor;
        Ok(self.share_parameters())
    }

    /// Multiplies how many are born: how often an emitter releases by time or by distance, or how large its one burst
    /// is. Each parent has as many children as before, and each system keeps its `capacity`.
    pub fn set_rate(&mut self, factor: f32) -> Result<&mut Self> {
        check::argument("rate", factor, &units::GAIN)?;
        self.parameters.rate = factor;
        Ok(self.share_parameters())
    }

    /// Multiplies the launch of the particles that are born from now on, other than children.
    pub fn set_speed(&mut self, factor: f32) -> Result<&mut Self> {
        check::argument("speed", factor, &units::GAIN)?;
        self.parameters.speed = factor;
        Ok(self.share_parameters())
    }

    /// Whether its particles hit the [world's colliders](crate::World::set_colliders), as they do at first.
    pub fn set_world_collision(&mut self, on: bool) -> &mut Self {
        self.meets_world = on;
        self.share_world_colliders()
    }

    pub(super) fn set_world_colliders(&mut self, colliders: &Arc<[Collider]>) {
        self.world_colliders = colliders.clone();
        self.share_world_colliders();
    }

    /// Asks for events of this kind, from each of its systems. Only bursts are free: the other kinds make the step
    /// slower. Any kind keeps a player's systems off the GPU.
    pub fn listen(&mut self, kind: EventKind) -> &mut Self {
        self.listened.add(kind);
        self.share_interests()
    }

    /// The events of the last update that are listened to, in order of time.
    pub fn events(&self) -> &[Event] {
        &self.events
    }

    /// How many [events](Self::events) have been left out since the start, because one update had over 4,000,000.
    pub fn dropped_events(&self) -> u64 {
        self.systems.iter().map(ParticleSystem::dropped_events).sum()
    }

    /// How many births have found their pool full, since the start. Those on the GPU are not counted.
    pub fn dropped_births(&self) -> u64 {
        self.systems.iter().map(ParticleSystem::dropped_births).fold(0, u64::saturating_add)
    }

    /// How many of its particles are alive. For a system on the GPU, the count is a few frames old.
    #[inline]
    pub fn active_count(&self) -> usize {
        (0..self.systems.len()).map(|system| self.active_count_of(system)).sum()
    }

    /// The same for one system.
    #[inline]
    pub(crate) fn active_count_of(&self, system: usize) -> usize {
        self.systems[system].active_count() + self.gpu_pool(system).map_or(0, |pool| pool.count())
    }

    /// The live particles of the scene's system number `system`, oldest first, in the world's space. There are none if
    /// there is no such system. Those on the GPU are fetched from there, if its context is current, and that waits for it.
    pub fn particles(&self, system: usize) -> impl Iterator<Item = Particle> + '_ {
        let fetched: Option<Vec<Particle>> = self.fetch(system).map(|copy| copy.particles().collect());
        self.systems.get(system).into_iter().flat_map(ParticleSystem::particles).chain(fetched.into_iter().flatten())
    }
}

/// Each system has its own copy of what it needs of the instance, so that it can be updated on any thread.
impl Instance {
    pub(super) fn share_all(&mut self) -> &mut Self {
        self.systems.iter_mut().for_each(|system| system.state.set_seed(self.seed));
        self.share_transforms().share_parameters().share_world_colliders().share_interests()
    }

    /// Gives each system the instance's transform, the objects that it follows, and the owner that it has in the time
    /// that comes next.
    pub(super) fn share_transforms(&mut self) -> &mut Self {
        let graph = &self.effect.graph;
        let first_owners = graph.owners.iter().copied().enumerate();
        let changes = graph.owner_changes.iter().take_while(|change| last_instant_before(change.at) <= self.now);
        for (system, owner) in first_owners.chain(changes.map(|change| (change.system, change.owner))) {
            let owner = owner.map(|index| self.owners[index].clone());
            self.systems[system].state.set_transform(EmitterTransform { instance: self.transform, owner });
        }
        let follow = |(name, index): &(Arc<str>, usize)| FollowedObject {
            name: name.clone(),
            motion: self.owners[*index].clone(),
        };
        for (system, followed) in self.systems.iter_mut().zip(&graph.followed) {
            system.state.set_followed(followed.iter().map(follow));
        }
        self
    }

    /// Until when all systems keep the owners that they have.
    pub(super) fn next_owner_change(&self) -> Nanos {
        let mut instants = self.effect.graph.owner_changes.iter().map(|change| last_instant_before(change.at));
        instants.find(|&instant| instant > self.now).unwrap_or(NEVER)
    }

    fn share_parameters(&mut self) -> &mut Self {
        self.parameters.color = Color { a: self.tint.a * self.opacity, ..self.tint };
        self.systems.iter_mut().for_each(|system| system.state.set_parameters(self.parameters));
        self
    }

    fn share_world_colliders(&mut self) -> &mut Self {
        let met = Some(&self.world_colliders).filter(|colliders| self.meets_world && !colliders.is_empty());
        for system in &mut self.systems {
            // A rider is simulated about its parent, where the world's colliders have no one place.
            system.state.set_world_colliders(met.filter(|_| !system.settings().rides()).cloned());
        }
        self
    }

    /// Tells each system which of its events are wanted.
    pub(super) fn share_interests(&mut self) -> &mut Self {
        for system in &mut self.systems {
            system.listened = self.listened;
            system.needed = EventMask::default();
            if self.cues.is_some() && (system.settings().flash.is_some() || system.settings().sound.is_some()) {
                system.needed.add(EventKind::Burst);
            }
        }
        for (parents, child) in self.effect.graph.parents.iter().zip(&self.effect.scene.systems) {
            parents.iter().for_each(|&parent| self.systems[parent].needed.add_trigger(child.emitter.on));
            for &parent in parents.iter().filter(|_| child.rides()) {
                self.systems[parent].needed.add_trigger(Trigger::Trail);
                self.systems[parent].needed.add(EventKind::Death);
            }
        }
        // Where a rider is when its parent dies follows from its trail.
        for system in self.systems.iter_mut().filter(|system| system.settings().rides()) {
            if system.listened.union(system.needed).has(EventKind::Death) {
                system.needed.add_trigger(Trigger::Trail);
            }
        }
        self
    }
}

/// A timed change holds for births at its own instant, so a sub-step must end just before it.
fn last_instant_before(change: f64) -> Nanos {
    nanos(change) - 1
}

/// The index of the system or the object that is called `name`.
pub(super) fn find<'a>(what: &str, name: &str, names: impl Iterator<Item = &'a str> + Clone) -> Result<usize> {
    names.clone().position(|known| known == name).ok_or_else(|| {
        let advice = crate::error::suggest(name, &names.collect::<Vec<_>>());
        Error::setting(name, format!("is no {what} of this scene; {advice}"))
    })
}

pub(super) fn check_tint(tint: Color) -> Result<()> {
    Ok(<[f32; 4]>::from(tint).into_iter().try_for_each(|channel| check::argument("tint", channel, &units::FRACTION))?)
}

/// A copy goes on exactly as the original would. Particles on the GPU are copied by way of the CPU, so their context
/// must be current.
impl Clone for Instance {
    fn clone(&self) -> Self {
        let copy = |(index, system): (usize, &ParticleSystem)| self.fetch(index).unwrap_or_else(|| system.clone());
        Self {
            effect: self.effect.clone(),
            systems: self.systems.iter().enumerate().map(copy).collect(),
            owners: self.owners.clone(),
            events: self.events.clone(),
            next_events: self.next_events.clone(),
            world_colliders: self.world_colliders.clone(),
            cues: self.cues.clone(),
            gpu: self.gpu.as_ref().and_then(|gpu| gpu.fresh().ok()),
            muted: self.muted.clone(),
            ..*self
        }
    }
}

impl std::fmt::Debug for Instance {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let mut fields = formatter.debug_struct("Instance");
        fields.field("time", &self.time()).field("systems", &self.systems).finish_non_exhaustive()
    }
}
