//! Where a particle lies on the picture, worked out from the camera in double precision. It shares no code with the
//! renderer, which `selftest` checks against it.

use crate::app::export::Size;
use crate::{Camera, Look, Particle, Projection};
use nalgebra::{Isometry3, Point3, Vector2, Vector3};

pub struct ReferenceProjector {
    world_to_eye: Isometry3<f64>,
    /// The pixels that one unit covers at a depth of 1.
    pub focal: f64,
    pub size: Vector2<f64>,
    is_orthographic: bool,
}

/// In pixels, from the picture's lower left corner.
#[derive(Clone, Copy)]
pub struct Footprint {
    pub centre: Vector2<f64>,
    pub width: f64,
    /// The width, with any stretch.
    pub length: f64,
    /// In radians, anticlockwise.
    pub angle: f64,
    /// In world units: along the line of sight, and straight from the eye.
    pub depth: f64,
    pub distance: f64,
}

impl ReferenceProjector {
    pub fn new(camera: &Camera, size: Size) -> Self {
        let [eye, target] = [camera.eye, camera.target].map(|place| Point3::from(place).cast::<f64>());
        // Straight from above or below, +x is to the right.
        let is_vertical = (target - eye).normalize().xz().norm() < 1e-6;
        let up = if is_vertical { Vector3::z() * (target - eye).y } else { Vector3::y() };
        let size = Vector2::new(size.width, size.height).cast::<f64>();
        let is_orthographic = camera.projection == Projection::Orthographic;
        let height =
            if is_orthographic { camera.height.into() } else { 2.0 * (f64::from(camera.fov).to_radians() / 2.0).tan() };
        let focal = size.y / height;
        Self { world_to_eye: Isometry3::look_at_rh(&eye, &target, &up), focal, size, is_orthographic }
    }

    /// A direction in the world, as the camera sees it: right, up and back.
    pub fn to_eye(&self, direction: Vector3<f64>) -> Vector3<f64> {
        self.world_to_eye * direction
    }

    /// The footprint of a square that faces the camera. `size` is half its width.
    pub fn square(&self, position: [f32; 3], size: f32) -> Footprint {
        let seen = self.world_to_eye * Point3::from(position).cast::<f64>();
        let pixels_per_unit = if self.is_orthographic { self.focal } else { self.focal / -seen.z };
        let width = 2.0 * f64::from(size) * pixels_per_unit;
        let centre = self.size / 2.0 + seen.coords.xy() * pixels_per_unit;
        Footprint { centre, width, length: width, angle: 0.0, depth: -seen.z, distance: seen.coords.norm() }
    }

    pub fn particle(&self, particle: &Particle, look: &Look) -> Footprint {
        let square = self.square(particle.position, particle.size);
        let width = self.point_width(particle, look, square.distance).unwrap_or(square.width);
        // The derivative of the centre, along the motion.
        let motion = self.to_eye(Vector3::from(particle.velocity).cast() * f64::from(look.stretch));
        let stretch = match self.is_orthographic {
            true => motion.xy() * self.focal,
            false => (motion.xy() * self.focal + (square.centre - self.size / 2.0) * motion.z) / square.depth,
        };
        let heading = if stretch.norm() > 0.0 { (-stretch.x).atan2(stretch.y) } else { 0.0 };
        let angle = f64::from(particle.rotation).to_radians() + heading;
        Footprint { width, length: width + stretch.norm(), angle, ..square }
    }

    /// The width at `distance`, by OpenGL's formula for attenuation, if the look has a `point_size`.
    pub fn point_width(&self, particle: &Particle, look: &Look, distance: f64) -> Option<f64> {
        look.point_size.as_ref()?;
        let [constant, linear, quadratic] = look.attenuation.map(f64::from);
        let attenuated =
            f64::from(particle.size) / (constant + linear * distance + quadratic * distance.powi(2)).sqrt();
        Some(attenuated.min(look.max_point_size.map_or(f64::INFINITY, f64::from)) * self.size.y / 480.0)
    }

    /// Whether a place is on the picture, or at most `margin` pixels off it.
    pub fn reaches(&self, place: Vector2<f64>, margin: f64) -> bool {
        ((place - self.size / 2.0).abs() - self.size / 2.0).max() <= margin
    }
}
