//! One playing of an effect, at a place in a world.

use super::spawn::Spawn;
use crate::draw::batcher::Part;
use crate::draw::vertex::{Vertex, pack_color};
use crate::particle_system::emitter::InstanceParameters;
use crate::settings::{check, units};
use crate::sim::events::EventMask;
use crate::sim::time::Nanos;
use crate::sim::transform::EmitterTransform;
use crate::sim::transform::pose::InterpolatedTransform;
use crate::{Bounds, Collider, Color, Effect, Particle, Player, Pose, Result};
use nalgebra::Isometry3;
use std::sync::Arc;

/// One playing of an [`Effect`], with its own clock, seed, pose and particles.
/// [`World::get_mut`](crate::World::get_mut) lends it out.
///
/// No method allocates, unless it releases more particles than the instance has held before.
///
/// # Errors
/// Each method that takes a number refuses one that is not finite or is out of range, and then changes nothing.
#[derive(Clone, Debug)]
pub struct Instance {
    pub(crate) player: Player,
    transform: InterpolatedTransform,
    /// Its colour is `tint`, times `opacity`.
    parameters: InstanceParameters,
    tint: Color,
    opacity: f32,
    pub(super) is_kept: bool,
    meets_world: bool,
    world_colliders: Arc<[Collider]>,
}

impl Instance {
    pub(super) fn new(effect: &Effect) -> Self {
        Self {
            player: Player::of(effect, None),
            transform: InterpolatedTransform::default(),
            parameters: InstanceParameters::NONE,
            tint: Color::WHITE,
            opacity: 1.0,
            is_kept: false,
            meets_world: true,
            world_colliders: Arc::default(),
        }
    }

    /// Makes it as new. `spawn` must have been checked, which gave `pose`.
    pub(super) fn reset(&mut self, spawn: &Spawn, pose: Isometry3<f64>, seed: u64, listened: EventMask) {
        self.player.reset(seed, listened);
        self.transform = InterpolatedTransform::new(pose, spawn.scale);
        self.parameters = InstanceParameters::NONE;
        self.tint = spawn.tint;
        self.opacity = 1.0;
        self.is_kept = spawn.is_kept;
        self.meets_world = true;
        self.share_transform().share_parameters();
    }

    /// Has it reach `pose` by the end of the next update. Births are spread along the way, and its forces and colliders
    /// go with it. Particles that are already born stay behind, unless their system is in local space. Before an
    /// effect's `prewarm` has been played, it jumps.
    pub fn move_to(&mut self, pose: Pose) -> Result<&mut Self> {
        if self.player.now < 0 {
            return self.jump_to(pose);
        }
        self.transform.move_to(pose.checked()?);
        Ok(self.share_transform())
    }

    /// Puts it at `pose` at once, and lays no trail on the way there.
    pub fn jump_to(&mut self, pose: Pose) -> Result<&mut Self> {
        self.transform.jump_to(pose.checked()?);
        Ok(self.share_transform())
    }

    /// Multiplies every length, speed and acceleration, so that the effect is the same but for its size.
    pub fn set_scale(&mut self, scale: f32) -> Result<&mut Self> {
        check::argument("scale", scale, &units::SCALE)?;
        self.transform.scale = scale;
        Ok(self.share_transform())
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
        self.set_world_colliders(&self.world_colliders.clone());
        self
    }

    /// Has each emitter that has no parents release one batch now, even if it is stopped. Children follow as usual.
    pub fn burst(&mut self) -> Result<&mut Self> {
        let batch = |system: &crate::ParticleSystem| system.state.batch_size();
        self.player.release_each(|_, system| (!system.settings().emitter.has_parents()).then(|| batch(system)))?;
        Ok(self)
    }

    /// Releases `count` particles now from the system called `system`, which it must have.
    pub fn release(&mut self, system: &str, count: u32) -> Result<&mut Self> {
        self.player.release(system, count)?;
        Ok(self)
    }

    /// Freezes its clock until [`resume`](Self::resume). It is still drawn.
    pub fn pause(&mut self) -> &mut Self {
        self.player.pause();
        self
    }

    /// Stops its emitters. The living go on and have their children. Then it ends, unless it is [kept](Spawn::keep).
    pub fn stop(&mut self) -> &mut Self {
        self.player.stop();
        self
    }

    /// Undoes [`pause`](Self::pause), or if it is not paused, [`stop`](Self::stop). So a game's pause menu does not
    /// light a fire that was dying down.
    pub fn resume(&mut self) -> &mut Self {
        if !std::mem::take(&mut self.player.is_paused) {
            self.player.resume();
        }
        self
    }

    /// Goes back to time 0, with no particles and the emitters running. Its next move is a jump. A pause still holds.
    pub fn restart(&mut self) -> &mut Self {
        self.player.restart();
        self.transform.restart();
        self.share_transform()
    }

    /// Seconds since it was spawned or restarted, not counting pauses.
    pub fn time(&self) -> f64 {
        self.player.time()
    }

    /// How many of its particles are alive.
    pub fn active_count(&self) -> usize {
        self.player.active_count()
    }

    /// Whether no particle is alive, and no emitter will release another.
    pub fn is_finished(&self) -> bool {
        self.player.is_finished()
    }

    /// The live particles of the effect's system number `system`, oldest first, in the world's space.
    pub fn particles(&self, system: usize) -> impl Iterator<Item = Particle> + '_ {
        self.player.particles(system)
    }

    /// A box around all that it draws, if it draws anything. Of particles with a `point_size` it holds only the
    /// middles.
    pub fn bounds(&self) -> Option<Bounds> {
        self.parts().filter_map(|part| part.bounds()).reduce(Bounds::union)
    }

    pub(super) fn parts(&self) -> impl Iterator<Item = Part<'_>> {
        let Color { r, g, b, a } = self.parameters.color;
        let objects =
            self.player.objects_at(self.transform.pose(0), self.transform.scale).map(move |(object, vertex)| {
                let [red, green, blue] = vertex.rgb();
                let color = pack_color([red * r, green * g, blue * b]);
                Part::Object(object, Vertex { color, opacity: vertex.opacity * a, ..vertex })
            });
        objects.chain(self.player.systems.iter().map(|system| Part::Particles(system.view())))
    }

    pub(super) fn set_world_colliders(&mut self, colliders: &Arc<[Collider]>) {
        self.world_colliders = colliders.clone();
        let met = (self.meets_world && !colliders.is_empty()).then_some(colliders);
        self.player.systems.iter_mut().for_each(|system| system.state.set_world_colliders(met.cloned()));
    }

    /// Whether the world should remove it.
    pub(super) fn is_spent(&self) -> bool {
        !self.is_kept && self.is_finished()
    }

    pub(super) fn update(&mut self, step: Nanos) -> Result<()> {
        let until = self.player.now.max(0) + step;
        if step == 0 {
            // A move waits for an update that has time for it.
            return self.player.update_to(until);
        }
        if !self.transform.is_moving() {
            self.transform.end_update();
            return self.player.update_to(until);
        }
        self.transform.begin_update(self.player.now, until);
        let played = self.share_transform().player.update_to(until);
        self.transform.end_update();
        self.share_transform();
        played
    }

    fn share_transform(&mut self) -> &mut Self {
        self.player.systems.iter_mut().for_each(|system| {
            system.state.set_transform(EmitterTransform {
                instance: self.transform,
                owner: system.state.transform.owner.clone(),
            })
        });
        self
    }

    fn share_parameters(&mut self) -> &mut Self {
        self.parameters.color = Color { a: self.tint.a * self.opacity, ..self.tint };
        self.player.systems.iter_mut().for_each(|system| system.state.set_parameters(self.parameters));
        self
    }
}

pub(super) fn check_tint(tint: Color) -> Result<()> {
    Ok(<[f32; 4]>::from(tint).into_iter().try_for_each(|channel| check::argument("tint", channel, &units::FRACTION))?)
}
