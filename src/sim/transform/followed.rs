//! The objects that a system's `object` keys name, and where each is at any instant.

use super::owner::Owner;
use crate::particle_system::emitter::EmitterState;
use crate::sim::time::Nanos;
use nalgebra::Isometry3;
use std::sync::Arc;

/// An object that a part of a system moves with.
#[derive(Clone, Debug)]
pub(crate) struct FollowedObject {
    /// As the system spells it.
    pub name: Arc<str>,
    pub motion: Owner,
}

impl EmitterState {
    /// It allocates only for more objects than it has held before.
    pub fn set_followed(&mut self, objects: impl Iterator<Item = FollowedObject>) {
        self.followed.clear();
        self.followed.extend(objects);
    }

    /// From the frame of the object `name` to the space that forces and colliders are given in: the effect's, or in
    /// local space the owner's. A system that is no part of a scene has no objects, and finds each at the origin.
    pub fn object_pose(&self, name: &str, at: Nanos) -> Isometry3<f64> {
        let Some(object) = self.followed.iter().find(|object| *object.name == *name) else {
            return Isometry3::identity();
        };
        let pose = object.motion.pose(at);
        let owner = self.transform.owner.as_ref().filter(|_| self.is_local());
        owner.map_or(pose, |owner| owner.pose(at).inv_mul(&pose))
    }
}
