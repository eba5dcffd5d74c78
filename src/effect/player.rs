//! [`Player`]: an instance, with the scene's camera, background and flashes.

use super::cues::Cues;
use super::gpu::GpuSimulation;
use crate::{Camera, Color, Effect, EventKind, Instance, Pose, Renderer, Result, Scene, SystemId, Value};
use std::ops::{Deref, DerefMut};

/// Shows a [`Scene`] by itself, as the window does.
///
/// It is an [`Instance`], and has all of its methods. It adds what a [`World`](crate::World) ignores: the scene's camera,
/// its background and its flashes. It can also be simulated on the GPU.
///
/// ```
/// let mut player = gnist::Player::new(gnist::Scene::builtin("sparks")?)?;
/// player.listen(gnist::EventKind::Collision);
/// player.update(2.0)?;
/// assert!(player.events().iter().any(|event| event.position[1].abs() < 1e-3));
/// # Ok::<(), gnist::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Player(Instance);

impl Player {
    /// A player at time 0.
    ///
    /// # Errors
    /// If a setting is out of range, or names a system or an object that the scene lacks.
    pub fn new(scene: Scene) -> Result<Self> {
        Ok(Self::from(&Effect::new(scene)?))
    }

    /// The scene's camera where it is now, which differs only if it follows an object.
    pub fn camera(&self) -> Camera {
        self.placed(&self.scene().camera)
    }

    pub(crate) fn placed(&self, camera: &Camera) -> Camera {
        let shift = self.followed_place(camera);
        let shifted = |place: [f32; 3]| std::array::from_fn(|axis| place[axis] + shift[axis]);
        Camera { eye: shifted(camera.eye), target: shifted(camera.target), follow: None, ..camera.clone() }
    }

    /// Where the object is that `camera` follows, or else the origin.
    pub(crate) fn followed_place(&self, camera: &Camera) -> [f32; 3] {
        let object = camera.follow.as_ref().and_then(|name| self.scene().object_index(name));
        object.map_or([0.0; 3], |index| self.object_pose(index).translation.vector.cast().into())
    }

    /// The scene's background, with the light of its flashes. Clear to it before drawing.
    pub fn background(&self) -> Color {
        let sky = self.scene().background;
        let [r, g, b] = self.cues.as_ref().map_or([0.0; 3], |cues| cues.light(self.now));
        Color::rgba((sky.r + r).min(1.0), (sky.g + g).min(1.0), (sky.b + b).min(1.0), sky.a)
    }

    /// Restarts, and from then on simulates in compute shaders on the renderer's context, which must be current
    /// whenever the player is used or dropped. See [`cpu_reason`](Self::cpu_reason) for the systems that stay behind.
    ///
    /// # Errors
    /// Without OpenGL 4.3, or if the context is not current. The player then goes on as it was.
    pub fn use_gpu(&mut self, renderer: &Renderer) -> Result<&mut Self> {
        self.0.gpu = Some(GpuSimulation::new(&renderer.gl, self.systems.len())?);
        self.restart();
        Ok(self)
    }

    /// Why a system runs on the CPU even after [`use_gpu`](Self::use_gpu), if it does.
    pub fn cpu_reason(&self, system: impl SystemId) -> Option<&'static str> {
        crate::gpu::obstacle(&self.systems[system.index_in(&self.effect.scene).ok()?])
    }
}

/// The instance's playback controls. They are spelled out so that a chain of calls stays a player, and so that an
/// argument can read the player, as in `player.seek(player.scene().preview)`. `DerefMut` allows neither.
impl Player {
    /// See [`Instance::update`].
    pub fn update(&mut self, dt: f64) -> Result<()> {
        self.0.update(dt)
    }

    /// See [`Instance::seek`].
    pub fn seek(&mut self, time: f64) -> Result<()> {
        self.0.seek(time)
    }

    /// See [`Instance::restart`].
    pub fn restart(&mut self) {
        self.0.restart();
    }

    /// See [`Instance::pause`].
    pub fn pause(&mut self) {
        self.0.pause();
    }

    /// See [`Instance::stop`].
    pub fn stop(&mut self) {
        self.0.stop();
    }

    /// See [`Instance::start`].
    pub fn start(&mut self) {
        self.0.start();
    }

    /// See [`Instance::resume`].
    pub fn resume(&mut self) {
        self.0.resume();
    }

    /// See [`Instance::clear`].
    pub fn clear(&mut self) {
        self.0.clear();
    }

    /// See [`Instance::release`].
    pub fn release(&mut self, system: impl SystemId, count: u32) -> Result<&mut Self> {
        self.0.release(system, count)?;
        Ok(self)
    }

    /// See [`Instance::set`].
    pub fn set(&mut self, key: &str, value: impl Into<Value>) -> Result<&mut Self> {
        self.0.set(key, value)?;
        Ok(self)
    }

    /// See [`Instance::edit`].
    pub fn edit(&mut self, edit: impl FnOnce(&mut Scene)) -> Result<&mut Self> {
        self.0.edit(edit)?;
        Ok(self)
    }

    /// See [`Instance::move_object`].
    pub fn move_object(&mut self, name: &str, pose: Pose) -> Result<&mut Self> {
        self.0.move_object(name, pose)?;
        Ok(self)
    }

    /// See [`Instance::jump_object`].
    pub fn jump_object(&mut self, name: &str, pose: Pose) -> Result<&mut Self> {
        self.0.jump_object(name, pose)?;
        Ok(self)
    }

    /// See [`Instance::listen`].
    pub fn listen(&mut self, kind: EventKind) -> &mut Self {
        self.0.listen(kind);
        self
    }
}

/// A player at time 0, which shares the effect's settings and assets.
impl From<&Effect> for Player {
    fn from(effect: &Effect) -> Self {
        let mut instance = Instance::new(effect);
        instance.cues = Some(Box::new(Cues::default()));
        instance.share_interests();
        Self(instance)
    }
}

impl Deref for Player {
    type Target = Instance;

    fn deref(&self) -> &Instance {
        &self.0
    }
}

impl DerefMut for Player {
    fn deref_mut(&mut self) -> &mut Instance {
        &mut self.0
    }
}
