//! A running scene: one clock for its systems, their owners, their children, and the flashes and sounds that they make.

mod clock;
pub(crate) mod cues;
mod draw;
mod fast_forward;
mod gpu;
mod release;

use crate::effect::{CompiledScene, Effect};
use crate::settings::Color;
use crate::sim::compiled::CompiledSystem;
use crate::sim::events::EventMask;
use crate::sim::time::{Carry, Nanos, seconds};
use crate::sim::transform::owner::Owner;
use crate::{Error, Event, EventKind, Particle, ParticleSystem, Pose, Result, Scene};
use cues::Cues;
use gpu::Gpu;
use std::sync::Arc;

/// Runs a [`Scene`]. It needs no OpenGL until it is drawn.
///
/// ```
/// let mut player = gnist::Player::new(gnist::Scene::builtin("sparks")?)?;
/// player.listen(gnist::EventKind::Collision);
/// player.update(2.0)?;
/// assert!(player.events().iter().any(|event| event.position[1].abs() < 1e-3));
/// # Ok::<(), gnist::Error>(())
/// ```
pub struct Player {
    pub(crate) effect: Arc<CompiledScene>,
    pub(crate) systems: Vec<ParticleSystem>,
    /// For each object.
    pub(crate) owners: Vec<Owner>,
    pub(crate) gpu: Option<Box<Gpu>>,
    /// Negative until the prewarm has been played.
    pub(crate) now: Nanos,
    has_begun: bool,
    carry: Carry,
    pub(crate) is_paused: bool,
    is_stopped: bool,
    listened: EventMask,
    events: Vec<Event>,
    /// Those of releases since the last update.
    next_events: Vec<Event>,
    /// None for an instance in a world, which has no sky to flash and no camera to hear.
    pub(crate) cues: Option<Cues>,
    /// The systems that the editor hides and silences. They are simulated all the same, for their children.
    pub(crate) muted: Vec<usize>,
}

impl Player {
    /// A player at time 0.
    ///
    /// # Errors
    /// If a setting is out of range, or names a system or an object that the scene lacks.
    pub fn new(scene: Scene) -> Result<Self> {
        Ok(Self::from(&Effect::new(scene)?))
    }

    pub(crate) fn of(Effect(effect): &Effect, cues: Option<Cues>) -> Self {
        let system =
            |compiled: &Arc<CompiledSystem>| ParticleSystem::from_compiled(compiled.clone(), effect.scene.seed);
        let mut player = Self {
            effect: effect.clone(),
            systems: effect.systems.iter().map(system).collect(),
            owners: effect.objects.iter().cloned().map(Owner::Scripted).collect(),
            gpu: None,
            now: 0,
            has_begun: false,
            carry: Carry::default(),
            is_paused: false,
            is_stopped: false,
            listened: EventMask::default(),
            events: Vec::new(),
            next_events: Vec::new(),
            cues,
            muted: Vec::new(),
        };
        player.note_interests();
        player.restart();
        player
    }

    /// Makes it as new, with another seed. It keeps its memory, and allocates nothing.
    pub(crate) fn reset(&mut self, seed: u64, listened: EventMask) {
        self.owners
            .iter_mut()
            .zip(&self.effect.objects)
            .for_each(|(owner, object)| *owner = Owner::Scripted(object.clone()));
        self.systems.iter_mut().for_each(|system| system.state.set_seed(seed));
        self.is_paused = false;
        self.listen_to(listened);
        self.restart();
    }

    pub(crate) fn listen_to(&mut self, listened: EventMask) {
        self.listened = listened;
        self.note_interests();
    }

    pub(crate) fn effect(&self) -> Effect {
        Effect(self.effect.clone())
    }

    /// The scene that it runs.
    pub fn scene(&self) -> &Scene {
        &self.effect.scene
    }

    /// Changes the scene while it runs. A system that keeps its name keeps its particles, and a new value
    /// holds until a later timed change sets it.
    ///
    /// ```
    /// let mut player = gnist::Player::new(gnist::Scene::builtin("smoke")?)?;
    /// player.edit(|scene| scene.systems[0].forces.wind = [-2.0, 0.0, 0.0])?;
    /// # Ok::<(), gnist::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the result is not valid. The player then keeps its scene.
    pub fn edit(&mut self, edit: impl FnOnce(&mut Scene)) -> Result<&mut Self> {
        let mut scene = self.effect.scene.clone();
        edit(&mut scene);
        self.set_scene(scene)?;
        Ok(self)
    }

    pub(crate) fn set_scene(&mut self, scene: Scene) -> Result<()> {
        let Effect(effect) = Effect::compile(scene, &self.effect.systems)?;
        let old = std::mem::replace(&mut self.effect, effect.clone());
        let owner = |object: &Arc<crate::Object>| {
            let before = old.objects.iter().zip(&self.owners).find(|(before, _)| before.name == object.name);
            let driven = before.map(|(_, owner)| owner).filter(|owner| !matches!(owner, Owner::Scripted(_)));
            driven.cloned().unwrap_or_else(|| Owner::Scripted(object.clone()))
        };
        self.owners = effect.objects.iter().map(owner).collect();

        let mut before: Vec<_> = self.systems.drain(..).map(Some).collect();
        let place_before = |new: &crate::SystemSettings| {
            let olds = || old.scene.systems.iter();
            let is_renamed = |old: &crate::SystemSettings| {
                old.seeding_name() == new.seeding_name() && effect.scene.systems.iter().all(|it| it.name != old.name)
            };
            olds().position(|old| old.name == new.name).or_else(|| olds().position(is_renamed))
        };
        let kept: Vec<_> = effect.scene.systems.iter().map(place_before).collect();
        for (compiled, kept) in effect.systems.iter().zip(&kept) {
            self.systems.push(match kept.and_then(|index| before[index].take()) {
                Some(mut system) => {
                    system.state.set_seed(effect.scene.seed);
                    system.state.replace(compiled.clone());
                    system
                }
                None => {
                    let mut system = ParticleSystem::from_compiled(compiled.clone(), effect.scene.seed);
                    system.state.fast_forward(self.now);
                    system
                }
            });
        }
        self.gpu.iter_mut().for_each(|gpu| gpu.rearrange(&kept));
        self.note_interests();
        let is_stopped = self.is_stopped;
        if !self.has_begun {
            self.restart();
        }
        if is_stopped {
            self.stop();
        }
        Ok(())
    }

    /// Tells each system which of its events are wanted.
    fn note_interests(&mut self) {
        for system in &mut self.systems {
            system.listened = self.listened;
            system.needed = EventMask::default();
            if self.cues.is_some() && (system.settings().flash.is_some() || system.settings().sound.is_some()) {
                system.needed.add(EventKind::Burst);
            }
        }
        for (parents, child) in self.effect.family.parents.iter().zip(&self.effect.scene.systems) {
            parents.iter().for_each(|&parent| self.systems[parent].needed.add_trigger(child.emitter.on));
        }
    }

    /// Takes the object called `name` off its script, and has it reach `pose` by the end of the next update. Births
    /// are spread along the way. The first time, and after a restart, it is put there at once.
    ///
    /// # Errors
    /// If there is no such object, or the pose is not finite.
    pub fn move_object(&mut self, name: &str, pose: Pose) -> Result<&mut Self> {
        self.owner(name)?.move_to(pose.checked()?);
        self.lend_owners();
        Ok(self)
    }

    /// Like [`move_object`](Self::move_object), but puts the object at `pose` at once, and lays no trail on the way.
    ///
    /// # Errors
    /// If there is no such object, or the pose is not finite.
    pub fn jump_object(&mut self, name: &str, pose: Pose) -> Result<&mut Self> {
        *self.owner(name)? = Owner::at(pose.checked()?);
        self.lend_owners();
        Ok(self)
    }

    fn owner(&mut self, name: &str) -> Result<&mut Owner> {
        let index = find("object", name, self.effect.scene.objects.iter().map(|object| object.name.as_str()))?;
        Ok(&mut self.owners[index])
    }

    /// Freezes the clock: updates do nothing until [`resume`](Self::resume).
    pub fn pause(&mut self) {
        self.is_paused = true;
    }

    /// Stops the emitters until [`resume`](Self::resume). The living go on, have their children, and drain away.
    pub fn stop(&mut self) {
        self.is_stopped = true;
        self.systems.iter_mut().for_each(ParticleSystem::stop);
    }

    /// Undoes [`pause`](Self::pause) and [`stop`](Self::stop).
    pub fn resume(&mut self) {
        self.is_paused = false;
        self.is_stopped = false;
        self.systems.iter_mut().for_each(ParticleSystem::resume);
    }

    /// Removes every particle. The clock and the emitters go on.
    pub fn clear(&mut self) {
        self.systems.iter_mut().for_each(ParticleSystem::clear);
        self.gpu.iter_mut().for_each(|gpu| gpu.clear());
    }

    /// Seconds since the start.
    pub fn time(&self) -> f64 {
        seconds(self.now.max(0))
    }

    /// How many particles are alive. For a system on the GPU, the count is a few frames old.
    #[inline]
    pub fn active_count(&self) -> usize {
        self.systems.iter().map(ParticleSystem::active_count).sum::<usize>()
            + self.gpu.as_ref().map_or(0, |gpu| gpu.pools.iter().flatten().map(|pool| pool.count()).sum())
    }

    /// The same for one system.
    #[cfg(feature = "app")]
    pub(crate) fn active_count_of(&self, system: usize) -> usize {
        self.systems[system].active_count() + self.gpu_pool(system).map_or(0, |pool| pool.count())
    }

    /// Whether no particle is alive, and no emitter will release another.
    pub fn is_finished(&self) -> bool {
        let is_spent = |system: &ParticleSystem| {
            system.state.is_stopped
                || system.settings().emitter.has_parents()
                || system.state.compiled.last_release < self.time()
        };
        self.active_count() == 0
            && self.gpu_pools().all(|pool| pool.is_surely_empty())
            && self.systems.iter().all(is_spent)
    }

    /// The live particles of the scene's system number `system`, oldest first; none if there is no such system.
    /// Those on the GPU are fetched from there, which waits for it; there are none unless its context is current.
    pub fn particles(&self, system: usize) -> impl Iterator<Item = Particle> + '_ {
        let fetched: Option<Vec<Particle>> = self.fetch(system).map(|copy| copy.particles().collect());
        self.systems.get(system).into_iter().flat_map(ParticleSystem::particles).chain(fetched.into_iter().flatten())
    }

    /// Asks for events of this kind, from every system. Only bursts are free: the other kinds make the step slower.
    /// Any kind keeps a system off the GPU.
    pub fn listen(&mut self, kind: EventKind) -> &mut Self {
        self.listened.add(kind);
        self.note_interests();
        self
    }

    /// The events of the last update that are listened to, in order of time.
    pub fn events(&self) -> &[Event] {
        &self.events
    }

    /// The scene's background, with the light of its flashes. Clear to it before drawing.
    pub fn background(&self) -> Color {
        let sky = self.scene().background;
        let [r, g, b] = self.cues.as_ref().map_or([0.0; 3], |cues| cues.light(self.now));
        Color::rgba((sky.r + r).min(1.0), (sky.g + g).min(1.0), (sky.b + b).min(1.0), sky.a)
    }
}

fn find<'a>(what: &str, name: &str, names: impl Iterator<Item = &'a str> + Clone) -> Result<usize> {
    names.clone().position(|known| known == name).ok_or_else(|| {
        let advice = crate::error::suggest(name, &names.collect::<Vec<_>>());
        Error::setting(name, format!("is no {what} of this scene; {advice}"))
    })
}

/// A player at time 0, which shares the effect's settings and assets.
impl From<&Effect> for Player {
    fn from(effect: &Effect) -> Self {
        Self::of(effect, Some(Cues::default()))
    }
}

/// A copy goes on exactly as the original would. Particles on the GPU are copied by way of the CPU, so their context
/// must be current.
impl Clone for Player {
    fn clone(&self) -> Self {
        let copy = |(index, system): (usize, &ParticleSystem)| self.fetch(index).unwrap_or_else(|| system.clone());
        Self {
            effect: self.effect.clone(),
            systems: self.systems.iter().enumerate().map(copy).collect(),
            owners: self.owners.clone(),
            gpu: self.gpu.as_ref().and_then(|gpu| gpu.fresh().ok()),
            events: self.events.clone(),
            next_events: self.next_events.clone(),
            cues: self.cues.clone(),
            muted: self.muted.clone(),
            ..*self
        }
    }
}

impl std::fmt::Debug for Player {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter
            .debug_struct("Player")
            .field("time", &self.time())
            .field("systems", &self.systems)
            .finish_non_exhaustive()
    }
}
