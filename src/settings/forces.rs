//! What acts on every particle of a system.

use super::check::{SettingError, at_most, require};
use super::keys::{Rules, settings};
use super::{Curve, Orbit, Steering};
use crate::limits;

settings! {
    /// What acts on every particle of a system: dv/dt = gravity + drag·(wind − v) + the fields.
    pub struct Forces {
        /// A constant acceleration.
        gravity: [f32; 3] = [0.0; 3], ACCELERATION;
        /// The velocity of the air. It acts through `drag`.
        wind: [f32; 3] = [0.0; 3], VELOCITY;
        /// Whether the wind blows. When it does not, `drag` acts as in still air.
        wind_on: bool = true, NONE;
        /// Air resistance: the rate at which a particle's velocity approaches the wind's.
        drag: f32 = 0.0, PER_SECOND;
        /// The speed limit.
        max_speed: Option<f32> = None, SPEED;
        /// Multiplies the velocity that the launch and the forces give, over the life.
        speed_by_age: Option<Curve<f32>> = None, GAIN;
        /// An acceleration away from where the emitter was at the particle's birth.
        radial: f32 = 0.0, ACCELERATION;
        /// The most that it differs from `radial`.
        radial_noise: f32 = 0.0, ACCELERATION_NOISE;
        /// An acceleration around that place, anticlockwise seen from the tip of `tangential_axis`.
        tangential: f32 = 0.0, ACCELERATION;
        /// The most that it differs from `tangential`.
        tangential_noise: f32 = 0.0, ACCELERATION_NOISE;
        /// The direction of the axis that `tangential` turns about.
        tangential_axis: [f32; 3] = [0.0, 0.0, 1.0], NONE;
        /// A velocity in the xy plane that is added over the life.
        steering: Steering = Steering::default(), NONE;
        /// A spiral in the xy plane that is added to the way.
        orbit: Option<Orbit> = None, NONE;
        /// Curl noise: a smooth, swirling field that neither gathers particles nor scatters them.
        turbulence: Turbulence = Turbulence::default(), NONE;
        /// Whirls about an axis.
        vortices as "vortex": Vec<Vortex> = Vec::new(), NONE;
        /// Pulls towards a point.
        attractors as "attractor": Vec<Attractor> = Vec::new(), NONE;
    }
}

settings! {
    /// Curl noise: a smooth field of acceleration with no divergence.
    pub struct Turbulence {
        /// The root mean square of the acceleration.
        strength: f32 = 0.0, ACCELERATION;
        /// The width of the largest swirls.
        scale: f32 = 1.0, EXTENT;
        /// How fast the field changes, in radians a second.
        speed: f32 = 1.0, PER_SECOND;
        /// How many sizes of swirl there are, each half as wide and half as strong as the one before.
        octaves: u32 = 2, OCTAVES;
    }
}

settings! {
    /// A whirl about an axis. At the distance r from it, each acceleration is scaled by 2·r·radius/(r² + radius²).
    pub struct Vortex {
        /// A point on the axis.
        position: [f32; 3] = [0.0; 3], PLACE;
        /// The direction of the axis.
        axis: [f32; 3] = [0.0, 1.0, 0.0], NONE;
        /// The distance from the axis at which the whirl is strongest.
        radius: f32 = 1.0, EXTENT;
        /// The acceleration around the axis, anticlockwise seen from its tip.
        strength: f32 = 1.0, ACCELERATION;
        /// The acceleration towards the axis.
        pull: f32 = 0.0, ACCELERATION;
        /// The acceleration along the axis.
        lift: f32 = 0.0, ACCELERATION;
    }
}

settings! {
    /// A pull towards a point at the distance d, of strength·d/(d² + radius²)^1.5.
    pub struct Attractor {
        /// The point.
        position: [f32; 3] = [0.0; 3], PLACE;
        /// The acceleration at a distance of 1, were the radius 0. A negative one repels.
        strength: f32 = 1.0, GRAVITATION;
        /// Within this distance the pull softens, so that it stays finite.
        radius: f32 = 0.1, EXTENT;
    }
}

impl Forces {
    /// Whether the acceleration differs from particle to particle, so that there is no closed form.
    pub(crate) fn has_fields(&self) -> bool {
        self.turbulence.strength != 0.0
            || !self.vortices.is_empty()
            || !self.attractors.is_empty()
            || self.max_speed.is_some()
            || self.speed_by_age.is_some()
            || self.is_radial()
            || self.is_guided()
    }

    /// Whether a part of the velocity is given outright, by steering or an orbit.
    pub(crate) fn is_guided(&self) -> bool {
        self.steering.is_on() || self.orbit.is_some()
    }

    /// Whether the acceleration depends on where a particle was born.
    pub(crate) fn is_radial(&self) -> bool {
        [self.radial, self.radial_noise, self.tangential, self.tangential_noise] != [0.0; 4]
    }
}

/// Checks that a vector has a direction.
pub(super) fn direction(vector: [f32; 3], key: &'static str) -> Result<(), SettingError> {
    require(vector.iter().any(|component| component.abs() > 1e-12), key, "is a zero vector, which has no direction")
}

impl Rules for Forces {
    fn check(&self) -> Result<(), SettingError> {
        direction(self.tangential_axis, "tangential_axis")?;
        at_most(self.vortices.len(), limits::PARTS, "vortex")?;
        at_most(self.attractors.len(), limits::PARTS, "attractor")
    }
}

impl Rules for Vortex {
    fn check(&self) -> Result<(), SettingError> {
        direction(self.axis, "axis")
    }
}

impl Rules for Turbulence {}
impl Rules for Attractor {}
