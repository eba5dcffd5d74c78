//! [`Instance`]: one playing of an effect. This file has what it is, and the factors that a game drives it by.
//!
//! [`placing`](super::placing) moves it, [`playback`](super::playback) lets time pass, [`edit`](super::edit) changes its scene, and [`draw`](super::draw)
//! draws it.

use super::cues::Cues;
use super::gpu::GpuSimulation;
use super::tuning::Tuning;
use super::{CompiledScene, Spawn};
use crate::particle_system::emitter::InstanceParameters;
use crate::particle_system::hold::Hold;
use crate::settings::{check, units};
use crate::sim::collision::world_colliders::WorldColliders;
use crate::sim::events::EventMask;
use crate::sim::time::{Clock, Nanos};
use crate::sim::transform::owner::Owner;
use crate::sim::transform::pose::InterpolatedTransform;
use crate::sim::transform::site::Site;
use crate::{Color, Effect, Event, EventKind, Particle, ParticleSystem, Pose, Result, SystemId};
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
/// Only [`set`](Self::set) and [`edit`](Self::edit) allocate, and releases of more particles than it has held before.
///
/// # Errors
/// Each method refuses a number that is not finite, and then changes nothing. A factor that is out of range is clamped.
pub struct Instance {
    /// That of `source`, until it is edited.
    pub(crate) effect: Arc<CompiledScene>,
    pub(super) source: Effect,
    pub(super) tuning: Tuning,
    pub(crate) systems: Vec<ParticleSystem>,
    /// For each of the scene's objects.
    pub(crate) owners: Vec<Owner>,
    pub(super) seed: u64,

    /// Negative until the prewarm has been played.
    pub(crate) now: Nanos,
    /// What its first update has left to the second.
    pub(super) behind: Nanos,
    /// For the caller's seconds, and for those times `time_scale`.
    pub(super) clock: Clock,
    pub(super) scaled_clock: Clock,
    pub(super) time_scale: f32,
    pub(super) has_begun: bool,
    pub(super) hold: Hold,
    /// Whether it has been stopped since the last update.
    pub(super) is_stopping: bool,
    /// Whether its world keeps it once it has finished.
    pub(super) is_kept: bool,
    pub(super) is_asleep: bool,
    pub(super) is_important: bool,
    /// Of its births, those that its world's budget leaves it.
    pub(super) share: f32,
    pub(super) layer: i32,
    pub(super) tag: u64,

    pub(super) listened: EventMask,
    pub(super) events: Vec<Event>,
    /// Those of releases since the last update.
    pub(super) next_events: Vec<Event>,

    /// In its site.
    pub(super) transform: InterpolatedTransform,
    pub(super) site: Site,
    /// As it was last given.
    pub(super) pose: Pose,
    /// Its colour is `tint`, times `opacity`.
    pub(super) parameters: InstanceParameters,
    pub(super) tint: Color,
    pub(super) opacity: f32,
    pub(super) meets_world: bool,
    pub(super) world_colliders: Option<Arc<WorldColliders>>,

    /// Only a player has these two.
    pub(super) cues: Option<Box<Cues>>,
    pub(crate) gpu: Option<Box<GpuSimulation>>,
    /// The systems that the editor hides and silences. They are simulated all the same, for their children.
    pub(crate) muted: Vec<usize>,
}

impl Instance {
    /// An instance at the origin and at time 0, with the effect's own seed.
    pub fn new(source: &Effect) -> Self {
        let Effect(effect) = source;
        let seed = effect.scene.seed;
        let mut instance = Self {
            effect: effect.clone(),
            source: source.clone(),
            tuning: Tuning::default(),
            systems: effect.systems.iter().map(|system| ParticleSystem::from_compiled(system.clone(), seed)).collect(),
            owners: effect.objects.iter().cloned().map(Owner::Scripted).collect(),
            seed,
            now: 0,
            behind: 0,
            clock: Clock::default(),
            scaled_clock: Clock::default(),
            time_scale: 1.0,
            has_begun: false,
            hold: Hold::default(),
            is_stopping: false,
            is_kept: false,
            is_asleep: false,
            is_important: false,
            share: 1.0,
            layer: 0,
            tag: 0,
            listened: EventMask::default(),
            events: Vec::new(),
            next_events: Vec::new(),
            transform: InterpolatedTransform::default(),
            site: Site::default(),
            pose: Pose::at([0.0; 3]),
            parameters: InstanceParameters::NONE,
            tint: Color::WHITE,
            opacity: 1.0,
            meets_world: true,
            world_colliders: None,
            cues: None,
            gpu: None,
            muted: Vec::new(),
        };
        instance.restart().share_interests();
        instance
    }

    /// Makes it as new, and allocates nothing.
    pub(super) fn reset(&mut self, spawn: &Spawn, site: Site, seed: u64, listened: EventMask) -> Result<()> {
        for (owner, object) in self.owners.iter_mut().zip(&self.effect.objects) {
            *owner = Owner::Scripted(object.clone());
        }
        self.untune();
        self.seed = seed;
        self.hold = Hold::default();
        self.time_scale = 1.0;
        self.is_kept = spawn.is_kept;
        self.is_asleep = false;
        self.is_important = spawn.is_important;
        self.layer = spawn.layer;
        self.tag = spawn.tag;
        self.listened = listened;
        self.parameters = InstanceParameters::NONE;
        self.tint = clamped_tint(spawn.tint)?;
        self.opacity = 1.0;
        self.meets_world = true;
        self.restart();
        self.site = site;
        let scale = check::clamped("scale", spawn.scale, &units::SCALE)?;
        self.transform = InterpolatedTransform::new(self.take_pose(spawn.pose)?, scale);
        self.share_all();
        Ok(())
    }

    /// The effect that it was made from, or that has [replaced](crate::World::replace) that.
    pub fn effect(&self) -> &Effect {
        &self.source
    }

    /// What it was [spawned with](Spawn::tag).
    pub fn tag(&self) -> u64 {
        self.tag
    }

    /// Multiplies every length, speed and acceleration, so that the effect is the same but for its size.
    pub fn set_scale(&mut self, scale: f32) -> Result<&mut Self> {
        self.transform.scale = check::clamped("scale", scale, &units::SCALE)?;
        Ok(self.share_transforms())
    }

    /// Multiplies the colour and the opacity of its particles and objects.
    pub fn set_tint(&mut self, tint: Color) -> Result<&mut Self> {
        self.tint = clamped_tint(tint)?;
        Ok(self.share_parameters())
    }

    /// Multiplies the opacity of its particles and objects, by 0 to 1.
    pub fn set_opacity(&mut self, factor: f32) -> Result<&mut Self> {
        self.opacity = check::clamped("opacity", factor, &units::FRACTION)?;
        Ok(self.share_parameters())
    }

    /// Multiplies the size of its particles, and nothing else.
    pub fn set_size(&mut self, factor: f32) -> Result<&mut Self> {
        self.parameters.size = check::clamped("size", factor, &units::GAIN)?;
        Ok(self.share_parameters())
    }

    /// Multiplies how many are born: how often an emitter releases by time or by distance, or how large its one burst
    /// is. Each parent has as many children as before, and each system keeps its `capacity`.
    pub fn set_rate(&mut self, factor: f32) -> Result<&mut Self> {
        self.parameters.rate = check::clamped("rate", factor, &units::GAIN)?;
        Ok(self.share_parameters())
    }

    /// Multiplies the launch of the particles that are born from now on, other than children.
    pub fn set_speed(&mut self, factor: f32) -> Result<&mut Self> {
        self.parameters.speed = check::clamped("speed", factor, &units::GAIN)?;
        Ok(self.share_parameters())
    }

    /// Whether its particles hit the [world's colliders](crate::World::add_collider), as they do at first.
    pub fn set_world_collision(&mut self, on: bool) -> &mut Self {
        self.meets_world = on;
        self.share_world_colliders()
    }

    #[inline]
    pub(super) fn set_world_colliders(&mut self, colliders: Option<&Arc<WorldColliders>>) {
        if self.world_colliders.as_ref().map(Arc::as_ptr) != colliders.map(Arc::as_ptr) {
            self.world_colliders = colliders.cloned();
            self.share_world_colliders();
        }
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

    /// The live particles of one system, oldest first, in the world's space. There are none if there is no such system.
    /// Those on the GPU are fetched from there, if its context is current, and that waits for it.
    pub fn particles(&self, system: impl SystemId) -> impl Iterator<Item = Particle> {
        let index = system.index_in(&self.effect.scene).ok();
        let fetched: Option<Vec<Particle>> = index.and_then(|it| self.fetch(it)).map(|copy| copy.particles().collect());
        index.into_iter().flat_map(|index| self.systems[index].particles()).chain(fetched.into_iter().flatten())
    }
}

fn clamped_tint(Color { r, g, b, a }: Color) -> Result<Color> {
    let clamped = |channel: f32| check::clamped("tint", channel, &units::FRACTION);
    Ok(Color::rgba(clamped(r)?, clamped(g)?, clamped(b)?, clamped(a)?))
}

/// A copy goes on exactly as the original would. Particles on the GPU are copied by way of the CPU, so their context
/// must be current.
impl Clone for Instance {
    fn clone(&self) -> Self {
        let copy = |(index, system): (usize, &ParticleSystem)| self.fetch(index).unwrap_or_else(|| system.clone());
        Self {
            effect: self.effect.clone(),
            source: self.source.clone(),
            tuning: self.tuning.clone(),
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
