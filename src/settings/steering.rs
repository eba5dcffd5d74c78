//! Motion in the xy plane that is given outright over a particle's life, as in 2D particle systems.

use super::Tween;
use super::keys::{Condition, condition, settings};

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
    /// A spiral in the xy plane, about the way that a particle would otherwise take.
    pub struct Orbit {
        /// The distance from the centre at birth.
        radius: f32 = 1.0, key("Radius", PLACE);
        /// The most that it differs from `radius`.
        radius_noise: f32 = 0.0, key("Radius variance", LENGTH);
        /// The distance at death, which it goes to evenly. Without it, the orbit is a circle.
        end_radius: Option<f32> = None, key("End radius", PLACE);
        /// The most that it differs from `end_radius`.
        end_radius_noise: f32 = 0.0, key("End variance", LENGTH).when(&[HAS_END_RADIUS]);
        /// Where it starts, anticlockwise from +x.
        angle: f32 = 0.0, key("Angle", ANGLE);
        /// The most that it differs from `angle`.
        angle_noise: f32 = 180.0, key("Angle variance", ANGLE_NOISE);
        /// How fast it goes round, anticlockwise.
        speed: f32 = 90.0, key("Speed", SPIN);
        /// The most that it differs from `speed`.
        speed_noise: f32 = 0.0, key("Speed variance", SPIN_NOISE);
    }
}

const IS_STEERED: Condition = condition!(Ignored, "with `speed`", |steering: &Steering| steering.speed.is_some());
const HAS_END_RADIUS: Condition = condition!(Ignored, "with `end_radius`", |orbit: &Orbit| orbit.end_radius.is_some());

impl Steering {
    pub(crate) fn is_on(&self) -> bool {
        self.speed.is_some() || self.x.is_some() || self.y.is_some()
    }
}
