//! A sub-step: a part of an update within which the settings are constant, with all that acts on the particles in it.

use super::Vec3;
use super::events::{EventKind, EventMask};
use super::forces::fields::Wave;
use super::time::{Nanos, nanos, seconds_f32};
use super::transform::EmitterFrame;
use super::transform::pose::Affine;
use crate::particle_system::emitter::EmitterState;
use crate::settings::{Collider, ColliderKind, Emitter, Forces};
use nalgebra::{Point3, Similarity3};

/// The time `from < t <= to`.
pub(crate) struct Substep<'a> {
    pub from: Nanos,
    pub to: Nanos,
    pub state: &'a EmitterState,
    /// These two are as the timed changes leave them.
    pub emitter: &'a Emitter,
    pub forces: &'a Forces,
    /// The turbulence.
    pub waves: &'a [Wave],
    /// These four are the [`Environment`]'s.
    pub has_fields: bool,
    pub constant_acceleration: Vec3,
    pub effect_space: Option<&'a EffectSpace>,
    pub colliders: &'a [Collider],
    /// The events that somebody wants.
    pub interest: EventMask,
}

impl Substep<'_> {
    pub fn seconds(&self) -> f32 {
        seconds_f32(self.to - self.from)
    }

    /// Whoever is born at this instant or before is dead when the sub-step ends.
    pub fn last_expired_birth(&self) -> Nanos {
        self.to - nanos(self.emitter.longest_life() * 1.000_001 + 1e-6)
    }

    pub fn needs_apexes(&self) -> bool {
        self.emitter.end_at_apex || self.interest.has(EventKind::Apex)
    }

    /// Whether some particles may have to be traced one by one.
    pub fn needs_tracing(&self) -> bool {
        !self.colliders.is_empty() || self.emitter.end_at_apex || self.interest.has_particles()
    }
}

/// Where an instance has put its effect's space, seen from simulation space.
#[derive(Clone, Copy)]
pub(crate) struct EffectSpace {
    pub to_simulation: Affine,
    pub from_simulation: Affine,
    pub scale: f32,
}

/// What follows from the settings and the transform, in simulation space. It is kept until one of them changes.
#[derive(Clone, Default)]
pub(crate) struct Environment {
    pub is_fresh: bool,
    /// Whether the acceleration differs from particle to particle.
    pub has_fields: bool,
    /// Gravity + drag·wind. An instance scales both, and turns only the wind.
    pub constant_acceleration: Vec3,
    /// The effect's own, and then the world's. Each plane has a unit normal.
    pub colliders: Vec<Collider>,
    /// The emitter's frame, if it stands still.
    pub resting_frame: Option<EmitterFrame>,
    /// None if it is the same as simulation space.
    pub effect_space: Option<EffectSpace>,
}

impl Environment {
    pub fn invalidate(&mut self) {
        self.is_fresh = false;
        self.resting_frame = None;
    }
}

impl EmitterState {
    /// Works out the environment at an instant.
    pub fn refresh_environment(&mut self, at: Nanos) {
        let to_simulation = self.effect_to_simulation(at);
        let effect_space = to_simulation.map(|transform| EffectSpace {
            to_simulation: transform.into(),
            from_simulation: transform.inverse().into(),
            scale: transform.scaling() as f32,
        });
        let forces = self.forces();
        let mut gravity = Vec3::from(forces.gravity);
        let mut wind = if forces.wind_on { forces.wind.into() } else { Vec3::zeros() };
        if let Some(space) = effect_space {
            gravity *= space.scale;
            wind = space.to_simulation.matrix * wind;
        }
        let constant_acceleration = gravity + wind * forces.drag;
        let has_fields = forces.has_fields();

        let mut colliders = std::mem::take(&mut self.environment.colliders);
        let world_colliders = self.world_colliders.as_deref().unwrap_or_default();
        // In local space it is the world that moves, from each sub-step to the next.
        let sees_the_world_move = self.is_local() && !world_colliders.is_empty();
        let from_world = sees_the_world_move.then(|| self.transform.local_to_world(at).inverse());
        colliders.clear();
        colliders.extend(self.settings().colliders.iter().map(|collider| transformed(collider, to_simulation)));
        colliders.extend(world_colliders.iter().map(|collider| transformed(collider, from_world)));

        let is_fresh = !sees_the_world_move;
        self.environment =
            Environment { is_fresh, has_fields, constant_acceleration, colliders, resting_frame: None, effect_space };
        self.environment.resting_frame = (!self.is_moving()).then(|| self.frame(at));
    }
}

fn transformed(collider: &Collider, transform: Option<Similarity3<f64>>) -> Collider {
    let mut collider = collider.clone();
    if let Some(transform) = transform.map(Similarity3::cast::<f32>) {
        collider.point = (transform * Point3::from(collider.point)).into();
        collider.normal = (transform.isometry.rotation * Vec3::from(collider.normal)).into();
        collider.radius *= transform.scaling();
    }
    if collider.kind == ColliderKind::Plane {
        collider.normal = Vec3::from(collider.normal).normalize().into();
    }
    collider
}
