//! What acts on every particle of a system: accelerations, and the steering and orbits of 2D particle systems.

use super::check::{SettingError, at_most, require};
use super::keys::{Condition, Implied, Setting, Table, condition, implied, settings};
use super::{Curve, Tween};
use crate::limits;

settings! {
    /// What acts on every particle of a system: dv/dt = gravity + drag·(wind − v) + the fields.
    pub struct Forces {
        /// A constant acceleration.
        gravity: [f32; 3] = [0.0; 3], key("Gravity", ACCELERATION).common(10).closed_form();
        /// The velocity of the air. It acts through `drag`.
        wind: [f32; 3] = [0.0; 3], key("Wind", VELOCITY).common(12).when(&[HAS_DRAG]);
        /// Whether the wind blows. When it does not, `drag` acts as in still air.
        wind_on: bool = true, key("Wind blows", NONE).when(&[HAS_WIND]);
        /// Air resistance: the rate at which a particle's velocity approaches the wind's.
        drag: f32 = 0.0,
            key("Drag", PER_SECOND).common(11).closed_form().or_else(DRAG_IN_WIND)
                .also_called(&["damping", "air_resistance"]);
        /// The speed limit. It leaves an `orbit` alone.
        max_speed: Option<f32> = None, key("Speed limit", SPEED);
        /// Multiplies the velocity that the launch and the forces give, over the life.
        speed_by_age: Option<Curve<f32>> = None, key("Speed over life", GAIN).common(13);
        /// An acceleration away from where the emitter was at the particle's birth.
        radial: f32 = 0.0, key("Radial", ACCELERATION);
        /// The most that it differs from `radial`.
        radial_noise: f32 = 0.0, key("Radial ±", ACCELERATION_NOISE);
        /// An acceleration around that place, anticlockwise seen from the tip of `tangential_axis`.
        tangential: f32 = 0.0, key("Tangential", ACCELERATION);
        /// The most that it differs from `tangential`.
        tangential_noise: f32 = 0.0, key("Tangential ±", ACCELERATION_NOISE);
        /// The direction of the axis that `tangential` turns about.
        tangential_axis: [f32; 3] = [0.0, 0.0, 1.0], key("Tangential axis", NONE).when(&[HAS_TANGENTIAL]);
        /// A velocity in the xy plane that is added over the life.
        steering: Steering = Steering::default(), key("Steering", NONE);
        /// A circle or a spiral that is added to the way.
        orbit: Option<Orbit> = None, key("Orbit", NONE).common(14);
        /// Curl noise: a smooth, swirling field that neither gathers particles nor scatters them.
        turbulence: Turbulence = Turbulence::default(), key("Turbulence", NONE).common(15).also_called(&["noise"]);
        /// Whirls about an axis.
        vortices as "vortex": Vec<Vortex> = Vec::new(), key("Vortices", NONE).common(16);
        /// Pulls towards a point.
        attractors as "attractor": Vec<Attractor> = Vec::new(), key("Attractors", NONE).common(17);
        /// A box about the emitter. What leaves by one side comes in by the other.
        wrap: Option<Wrap> = None, key("Wrap around", NONE).closed_form();
    }
    and checked by Self::check_together;
}

settings! {
    /// Curl noise: a smooth field of acceleration with no divergence.
    pub struct Turbulence {
        /// The root mean square of the acceleration.
        strength: f32 = 0.0, key("Strength", ACCELERATION);
        /// The width of the largest swirls.
        scale: f32 = 1.0, key("Scale", EXTENT).when(&[HAS_STRENGTH]);
        /// How fast the field changes, in radians a second.
        speed: f32 = 1.0, key("Speed", PER_SECOND).when(&[HAS_STRENGTH]);
        /// How many sizes of swirl there are, each half as wide and half as strong as the one before.
        octaves: u32 = 2, key("Octaves", OCTAVES).when(&[HAS_STRENGTH]);
    }
}

settings! {
    /// A whirl about an axis. At the distance r from it, each acceleration is scaled by 2·r·radius/(r² + radius²).
    pub struct Vortex {
        /// A point on the axis.
        position: [f32; 3] = [0.0; 3], key("Position", PLACE);
        /// The direction of the axis.
        axis: [f32; 3] = [0.0, 1.0, 0.0], key("Axis", NONE);
        /// The distance from the axis at which the whirl is strongest.
        radius: f32 = 1.0, key("Radius", EXTENT);
        /// The acceleration around the axis, anticlockwise seen from its tip.
        strength: f32 = 1.0, key("Strength", ACCELERATION);
        /// The acceleration towards the axis.
        pull: f32 = 0.0, key("Pull", ACCELERATION);
        /// The acceleration along the axis.
        lift: f32 = 0.0, key("Lift", ACCELERATION);
        /// The name of the object that it moves and turns with. `position` and `axis` are then in that object's frame.
        object: Option<String> = None, key("Moves with", NONE);
    }
    and checked by Self::check_together;
}

settings! {
    /// A pull towards a point at the distance d, of strength·d/(d² + radius²)^1.5.
    pub struct Attractor {
        /// The point.
        position: [f32; 3] = [0.0; 3], key("Position", PLACE);
        /// The acceleration at a distance of 1, were the radius 0. A negative one repels.
        strength: f32 = 1.0, key("Strength", GRAVITATION);
        /// Within this distance the pull softens, so that it stays finite.
        radius: f32 = 0.1, key("Radius", EXTENT);
        /// The name of the object that it moves with. `position` is then in that object's frame.
        object: Option<String> = None, key("Moves with", NONE);
    }
}

settings! {
    /// A box that goes with the emitter, and never turns. What leaves by one side comes in by the other.
    pub struct Wrap {
        /// The corner with the least x, y and z, as an offset from the emitter.
        min: [f32; 3] = [-1.0; 3], key("Lower corner", PLACE);
        /// The opposite corner.
        max: [f32; 3] = [1.0; 3], key("Upper corner", PLACE);
    }
    and checked by Self::check_together;
}

impl Wrap {
    fn check_together(&self) -> Result<(), SettingError> {
        let has_room = (0..3).all(|axis| self.max[axis] - self.min[axis] >= 1e-6);
        require(has_room, "max", "must be above `min` along each axis")
    }
}

/// The tutorial's.
const DRAG_IN_WIND: Implied =
    implied!("1 once there is a `wind`", |forces: &Forces| (forces.wind != [0.0; 3]).then_some(1.0_f32));
const HAS_DRAG: Condition = condition!(Ignored, "with a `drag` above 0", Forces::feels_air).met_by("drag", "1.0");
const HAS_WIND: Condition = condition!(Ignored, "with `wind`", |forces: &Forces| forces.wind != [0.0; 3]);
const HAS_TANGENTIAL: Condition = condition!(Ignored, "with `tangential` or `tangential_noise`", |forces: &Forces| {
    forces.tangential != 0.0 || forces.tangential_noise != 0.0
});
const HAS_STRENGTH: Condition =
    condition!(Ignored, "with `strength`", |turbulence: &Turbulence| turbulence.strength != 0.0);

impl Forces {
    /// Whether the acceleration differs from particle to particle, so that there is no closed form.
    /// It follows from the declarations: any force counts that is not declared `closed_form`.
    #[inline]
    pub(crate) fn has_fields(&self) -> bool {
        self.sets_field(Self::default)
    }

    /// Whether there is a drag, or a wind would bring one.
    fn feels_air(&self) -> bool {
        self.drag > 0.0 || self.index_of("drag").is_some_and(|drag| !self.given.has(drag))
    }

    /// Whether a part of the velocity is given outright, by steering or an orbit.
    pub(crate) fn is_guided(&self) -> bool {
        self.steering.is_on() || self.orbit.is_some()
    }

    /// Whether the acceleration depends on where a particle was born.
    pub(crate) fn is_radial(&self) -> bool {
        [self.radial, self.radial_noise, self.tangential, self.tangential_noise] != [0.0; 4]
    }

    fn check_together(&self) -> Result<(), SettingError> {
        direction(self.tangential_axis, "tangential_axis")?;
        at_most(self.vortices.len(), limits::PARTS, "vortex")?;
        at_most(self.attractors.len(), limits::PARTS, "attractor")
    }
}

/// Checks that a vector has a direction.
pub(super) fn direction(vector: [f32; 3], key: &'static str) -> Result<(), SettingError> {
    require(vector.iter().any(|component| component.abs() > 1e-12), key, "is a zero vector, which has no direction")
}

impl Vortex {
    fn check_together(&self) -> Result<(), SettingError> {
        direction(self.axis, "axis")
    }
}

settings! {
    /// A velocity in the xy plane that is added to a particle's own, over its life.
    pub struct Steering {
        /// The speed along `angle`.
        speed: Option<Tween> = None, key("Speed", NONE);
        /// The direction, in degrees anticlockwise from +x.
        angle: Option<Tween> = None, key("Angle", NONE).when(&[IS_STEERED]);
        /// A further speed along x.
        x: Option<Tween> = None, key("Along x", NONE);
        /// A further speed along y.
        y: Option<Tween> = None, key("Along y", NONE);
    }
}

settings! {
    /// A circle or a spiral about the way that a particle would otherwise take.
    pub struct Orbit {
        /// The distance from the centre at birth.
        radius: f32 = 1.0, key("Radius", PLACE);
        /// The most that it differs from `radius`.
        radius_noise: f32 = 0.0, key("Radius ±", LENGTH);
        /// The distance at death, which it goes to evenly. Without it, the orbit is a circle.
        end_radius: Option<f32> = None, key("End radius", PLACE);
        /// The most that it differs from `end_radius`.
        end_radius_noise: f32 = 0.0, key("End radius ±", LENGTH).when(&[HAS_END_RADIUS]);
        /// The direction of the axis that it goes round.
        axis: [f32; 3] = [0.0, 0.0, 1.0], key("Axis", NONE);
        /// Where it starts, anticlockwise from +x.
        angle: f32 = 0.0, key("Angle", ANGLE);
        /// The most that it differs from `angle`.
        angle_noise: f32 = 180.0, key("Angle ±", ANGLE_NOISE);
        /// How fast it goes round, anticlockwise seen from the tip of `axis`.
        speed: f32 = 90.0, key("Speed", SPIN);
        /// The most that it differs from `speed`.
        speed_noise: f32 = 0.0, key("Speed ±", SPIN_NOISE);
    }
    and checked by Self::check_together;
}

impl Orbit {
    fn check_together(&self) -> Result<(), SettingError> {
        direction(self.axis, "axis")
    }
}

const IS_STEERED: Condition = condition!(Ignored, "with `speed`", |steering: &Steering| steering.speed.is_some());
const HAS_END_RADIUS: Condition = condition!(Ignored, "with `end_radius`", |orbit: &Orbit| orbit.end_radius.is_some());

impl Steering {
    pub(crate) fn is_on(&self) -> bool {
        self.speed.is_some() || self.x.is_some() || self.y.is_some()
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_force_but_gravity_drag_and_wind_is_a_field_and_a_key_that_only_tunes_one_is_not() {
        let has_fields = |keys: &str| {
            let text = format!("format = 2\n[[system]]\nforces = {{ {keys} }}");
            crate::Scene::parse(&text, "s.toml").unwrap().systems[0].forces.has_fields()
        };
        assert!(!has_fields("gravity = [0, 1, 0], drag = 1, wind = [1, 0, 0], wind_on = false, wrap = {}"));
        assert!(!has_fields("turbulence.scale = 2, steering.angle = {}, tangential_axis = [1, 0, 0]"));
        let fields = "max_speed = 0; speed_by_age = 1; radial = 1; radial_noise = 1; tangential = 1; \
                      tangential_noise = 1; steering.speed = {}; steering.x = {}; steering.y = {}; orbit = {}; \
                      turbulence.strength = 1; vortex = [{}]; attractor = [{}]";
        fields.split(';').for_each(|key| assert!(has_fields(key), "{key}"));
    }
}
