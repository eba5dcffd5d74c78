//! A light, as the shaders and the fixed pipeline take it. `shaders/light.glsl` is the twin.

use super::canvas::Canvas;
use crate::gl::Program;
use crate::sim::Vec3;
use crate::{Color, Light, Material};
use nalgebra::Vector4;

pub(super) struct Lighting {
    /// Towards the light.
    direction: Vec3,
    color: Vec3,
    ambient: Vec3,
    /// Whether a mesh is lit from the opposite direction too.
    is_two_sided: bool,
    eye: Vector4<f32>,
}

impl Lighting {
    pub fn of(canvas: &Canvas<'_>, material: &Material) -> Self {
        let unlit = || Light { color: Color::BLACK, ambient: Color::WHITE, ..Light::default() };
        let light = material.light.as_ref().map_or_else(unlit, |own| canvas.light.unwrap_or(own).clone());
        let over_the_shoulder = canvas.camera.billboard * Vec3::new(-0.36, 0.66, 0.66).normalize();
        let rgb = |Color { r, g, b, .. }| Vec3::new(r, g, b);
        // In a 2D view, an effect's light stands upright with it.
        let is_upright = canvas.camera.is_flat && canvas.light.is_none();
        let in_world = |direction: Vec3| if is_upright { canvas.camera.billboard * direction } else { direction };
        Self {
            direction: light.direction.map_or(over_the_shoulder, |direction| in_world(direction.into()).normalize()),
            color: rgb(light.color),
            ambient: rgb(light.ambient),
            is_two_sided: light.direction.is_none(),
            eye: canvas.camera.homogeneous_eye(),
        }
    }

    pub fn apply(&self, program: &mut Program) {
        for (name, vector) in [("u_light", self.direction), ("u_light_color", self.color), ("u_ambient", self.ambient)]
        {
            program.set(name, <[f32; 3]>::from(vector));
        }
        program.set("u_is_two_sided", self.is_two_sided).set("u_homogeneous_eye", <[f32; 4]>::from(self.eye));
    }

    /// The light on a mesh's corner.
    pub fn on(&self, normal: Vec3) -> Vec3 {
        let cosine = normal.dot(&self.direction);
        self.ambient + self.color * if self.is_two_sided { cosine.abs() } else { cosine.max(0.0) }
    }
}
