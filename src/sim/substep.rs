//! A sub-step: a part of an update within which the settings are constant, with all that acts on the particles in it.

use super::Vec3;
use super::collision::Primitive;
use super::collision::body::Body;
use super::collision::world_colliders::ColliderSearch;
use super::events::{EventKind, EventMask};
use super::forces::fields::Wave;
use super::time::{Nanos, nanos, seconds_f32};
use super::transform::EmitterFrame;
use super::transform::pose::Affine;
use crate::particle_system::emitter::EmitterState;
use crate::settings::{Emitter, Forces};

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
    /// These six are the [`Environment`]'s.
    pub has_fields: bool,
    pub constant_acceleration: Vec3,
    pub effect_space: Option<&'a EffectSpace>,
    pub colliders: &'a [Primitive],
    pub bodies: &'a [Body],
    pub search: Option<&'a ColliderSearch>,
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

    pub fn has_colliders(&self) -> bool {
        !self.colliders.is_empty() || !self.bodies.is_empty() || self.search.is_some()
    }

    /// Whether some particles may have to be traced one by one.
    pub fn needs_tracing(&self) -> bool {
        self.has_colliders() || self.emitter.end_at_apex || self.interest.has_particles()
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
    /// The planes and spheres that rest: the effect's own, and then the world's.
    pub colliders: Vec<Primitive>,
    /// Empty if those are all. Otherwise those again, and then the other colliders.
    pub bodies: Vec<Body>,
    /// Whether the bodies must be placed again for each sub-step.
    pub bodies_may_move: bool,
    /// The emitter's frame, if it stands still.
    pub resting_frame: Option<EmitterFrame>,
    /// None if it is the same as simulation space.
    pub effect_space: Option<EffectSpace>,
    /// None unless the world has bounded colliders.
    pub search: Option<ColliderSearch>,
}

impl Environment {
    /// Whether there is any collider but planes and spheres that rest.
    #[inline]
    pub fn has_bodies(&self) -> bool {
        !self.bodies.is_empty() || self.search.is_some()
    }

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

        self.environment.is_fresh = true;
        self.environment.has_fields = has_fields;
        self.environment.constant_acceleration = constant_acceleration;
        self.environment.effect_space = effect_space;
        self.environment.resting_frame = None;
        self.place_colliders(at);
        self.environment.resting_frame = (!self.is_moving()).then(|| self.frame(at));
    }
}
