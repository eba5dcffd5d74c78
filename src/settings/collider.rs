//! Surfaces that particles cannot pass.

use super::check::SettingError;
use super::forces::direction;
use super::keys::{Rules, choice, settings};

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
        kind: ColliderKind = ColliderKind::Plane, NONE;
        /// A point on the plane, or the sphere's centre.
        point: [f32; 3] = [0.0; 3], PLACE;
        /// The direction of the plane's free side.
        normal: [f32; 3] = [0.0, 1.0, 0.0], NONE;
        /// The sphere's radius.
        radius: f32 = 1.0, EXTENT;
        /// Whether the sphere keeps particles in rather than out.
        inside: bool = false, NONE;
        /// What a particle does when it hits.
        response: Response = Response::Bounce, NONE;
        /// The share of the speed into the surface that a bounce gives back.
        restitution: f32 = 0.5, FRACTION;
        /// Coulomb's coefficient of friction, for bounces and for sliding.
        friction: f32 = 0.0, FACTOR;
    }
}

impl Rules for Collider {
    fn applies(&self, key: &str) -> bool {
        match key {
            "normal" => self.kind == ColliderKind::Plane,
            "radius" | "inside" => self.kind == ColliderKind::Sphere,
            _ => true,
        }
    }

    fn check(&self) -> Result<(), SettingError> {
        direction(self.normal, "normal")
    }
}
