//! Surfaces that particles cannot pass.

use super::check::SettingError;
use super::forces::direction;
use super::keys::{Condition, choice, condition, settings};

choice! {
    /// The form of a [`Collider`].
    pub enum ColliderKind {
        /// An endless plane, solid behind its normal.
        Plane = "plane",
        /// A solid ball, or a hollow one with the particles inside.
        Sphere = "sphere",
    }
}

choice! {
    /// What a particle does when it hits a collider.
    pub enum Response {
        /// It bounces, slides and comes to rest.
        Bounce = "bounce",
        /// It stays where it hit.
        Stick = "stick",
        /// It dies.
        Die = "die",
    }
}

settings! {
    /// A surface that particles cannot pass. One that is born behind it starts on it.
    pub struct Collider {
        /// The form.
        kind: ColliderKind = ColliderKind::Plane, key("Type", NONE);
        /// A point on the plane, or the sphere's centre.
        point: [f32; 3] = [0.0; 3], key("Position", PLACE);
        /// The direction of the plane's free side.
        normal: [f32; 3] = [0.0, 1.0, 0.0], key("Normal", NONE).when(&[PLANE]);
        /// The sphere's radius.
        radius: f32 = 1.0, key("Radius", EXTENT).when(&[SPHERE]);
        /// Whether the sphere keeps particles in rather than out.
        inside: bool = false, key("Keep inside", NONE).when(&[SPHERE]);
        /// What a particle does when it hits.
        response: Response = Response::Bounce, key("On hit", NONE);
        /// The share of the speed into the surface that a bounce gives back.
        restitution: f32 = 0.5, key("Bounciness", FRACTION).when(&[BOUNCES]);
        /// Coulomb's coefficient of friction, for bounces and for sliding.
        friction: f32 = 0.0, key("Friction", FACTOR).when(&[BOUNCES]);
    }
    and checked by Self::check_together;
}

const PLANE: Condition = condition!(Absent, "for a plane", |collider: &Collider| collider.kind == ColliderKind::Plane);
const SPHERE: Condition =
    condition!(Absent, "for a sphere", |collider: &Collider| collider.kind == ColliderKind::Sphere);
const BOUNCES: Condition =
    condition!(Ignored, r#"with `response = "bounce"`"#, |collider: &Collider| collider.response == Response::Bounce);

impl Collider {
    fn check_together(&self) -> Result<(), SettingError> {
        direction(self.normal, "normal")
    }
}
