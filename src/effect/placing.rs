//! Where an instance and its objects are.

use super::Instance;
use crate::scene::addresses::find;
use crate::sim::transform::owner::Owner;
use crate::{ParticleSystem, Pose, Result};
use nalgebra::{Isometry3, Point3, Similarity3};

impl Instance {
    /// Where it has been put. After [`move_to`](Self::move_to), that is where it will be.
    pub fn pose(&self) -> Pose {
        let place = self.site.to_world() * Point3::from(self.transform.goal().translation.vector);
        Pose { position: place.cast().into(), ..self.pose }
    }

    /// Has it reach `pose` by the end of the next update. Births are spread along the way, and its forces and colliders
    /// go with it. Particles that are already born stay behind, unless their system is in local space. Before an
    /// effect's `prewarm` has been played, it jumps.
    pub fn move_to(&mut self, pose: Pose) -> Result<&mut Self> {
        if self.now < 0 {
            return self.jump_to(pose);
        }
        let placed = self.take_pose(pose)?;
        self.transform.move_to(placed);
        Ok(self.share_transforms())
    }

    /// Puts it at `pose` at once, and lays no trail on the way there.
    pub fn jump_to(&mut self, pose: Pose) -> Result<&mut Self> {
        let placed = self.take_pose(pose)?;
        self.transform.jump_to(placed);
        Ok(self.share_transforms().wrap_after_jump())
    }

    /// Returns `pose` in its site, which follows it if it goes far.
    pub(super) fn take_pose(&mut self, pose: Pose) -> Result<Isometry3<f64>> {
        let mut placed = self.site.placed(pose)?;
        self.pose = pose;
        // Particles on the GPU are out of reach.
        if self.gpu.is_none()
            && let Some(step) = self.site.approach(placed.translation.vector)
        {
            placed.translation.vector += step;
            self.transform.shift(step);
            self.systems.iter_mut().for_each(|system| system.shift(step));
        }
        Ok(placed)
    }

    /// Stands it upright in a world whose y points down, or up. It stays where it is, and so do the objects that a game has
    /// placed. Its particles turn about it.
    pub(super) fn set_y_down(&mut self, is_y_down: bool) {
        let (pose, placed) = (self.pose(), Point3::from(self.transform.goal().translation.vector));
        let before = self.site.to_world() * placed;
        let to_world =
            |it: &Self| it.site.to_world() * it.transform.goal() * Similarity3::from_scaling(it.transform.scale.into());
        let old_space = to_world(self);
        self.site.is_y_down = is_y_down;
        self.site.origin += before - self.site.to_world() * placed;
        // Only a shift of the origin can have taken the pose out of range, and it then keeps the turn that it had.
        _ = self.jump_to(pose);
        let change = to_world(self).inverse() * old_space;
        for object in self.owners.iter_mut().filter_map(Owner::driven) {
            let mut pose = object.goal();
            pose.translation = (change * Point3::from(pose.translation.vector)).into();
            object.jump_to(pose);
        }
        self.share_transforms();
    }

    /// Takes the object called `name` off its script, and has it reach `pose` by the end of the next update. The pose is
    /// in the effect's own space: see [`local_pose`](Self::local_pose). Births are spread along the way. The first time,
    /// and after a restart, it jumps.
    pub fn move_object(&mut self, name: &str, pose: Pose) -> Result<&mut Self> {
        self.owner(name)?.move_to(pose.checked()?);
        Ok(self.share_transforms())
    }

    /// Like [`move_object`](Self::move_object), but puts the object at `pose` at once, and lays no trail on the way.
    pub fn jump_object(&mut self, name: &str, pose: Pose) -> Result<&mut Self> {
        *self.owner(name)? = Owner::at(pose.checked()?);
        Ok(self.share_transforms().wrap_after_jump())
    }

    /// A `pose` in the world, in the effect's own space. So an object is put on something of the game's:
    ///
    /// ```
    /// use gnist::{Effect, Instance, Pose};
    ///
    /// let mut missiles = Instance::new(&Effect::builtin("magic-missile")?);
    /// let enemy = missiles.jump_to(Pose::at([10.0, 0.0, 0.0]))?.local_pose(Pose::at([14.0, 2.0, 0.0]))?;
    /// assert_eq!(enemy.position, [4.0, 2.0, 0.0]);
    /// missiles.move_object("target", enemy)?;
    /// # Ok::<(), gnist::Error>(())
    /// ```
    pub fn local_pose(&self, pose: Pose) -> Result<Pose> {
        let local = self.transform.goal().inv_mul(&self.site.placed(pose)?).cast::<f32>();
        let position = local.translation.vector / self.transform.scale;
        Ok(Pose::at(position.into()).with_quaternion(local.rotation.coords.into()))
    }

    pub(super) fn wrap_after_jump(&mut self) -> &mut Self {
        self.systems.iter_mut().for_each(ParticleSystem::wrap_after_jump);
        self
    }

    fn owner(&mut self, name: &str) -> Result<&mut Owner> {
        let index = find("object", name, self.effect.scene.objects.iter().map(|object| object.name.as_str()))?;
        Ok(&mut self.owners[index])
    }
}
