//! What sets one instance of an effect apart from the others: where it is, and how a game drives it.

use super::pose::Glide;
use crate::settings::{Collider, Color, Forces};
use crate::sim::Vec3;
use crate::sim::forces::fields::Wave;
use crate::sim::time::Nanos;
use nalgebra::{Point3, Similarity3};

/// An instance's pose and scale, which take its effect's own space into the world.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Anchor {
    pub glide: Glide,
    pub scale: f32,
}

/// Factors on an effect's own settings.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct InstanceParameters {
    /// These two act on emitters that have no parents. Children follow from those.
    pub rate: f32,
    pub speed: f32,
    /// These act on every live particle at once.
    pub size: f32,
    pub color: Color,
}

impl InstanceParameters {
    pub const NONE: Self = Self { rate: 1.0, speed: 1.0, size: 1.0, color: Color::WHITE };
}

impl Anchor {
    pub fn at(&self, instant: Nanos) -> Similarity3<f64> {
        Similarity3::from_isometry(self.glide.at(instant), self.scale.into())
    }
}

/// Moves, turns and scales what acts on particles, so that each flies a similar path. Only gravity is not turned.
pub(crate) struct Placer(pub Similarity3<f32>);

impl Placer {
    pub fn forces(&self, forces: &mut Forces) {
        let scale = self.0.scaling();
        forces.gravity = forces.gravity.map(|component| component * scale);
        forces.wind = (self.0 * Vec3::from(forces.wind)).into();
        forces.max_speed.iter_mut().for_each(|speed| *speed *= scale);
        for measure in
            [&mut forces.radial, &mut forces.radial_noise, &mut forces.tangential, &mut forces.tangential_noise]
        {
            *measure *= scale;
        }
        forces.tangential_axis = self.direction(forces.tangential_axis);
        for vortex in &mut forces.vortices {
            vortex.position = self.point(vortex.position);
            vortex.axis = self.direction(vortex.axis);
            for measure in [&mut vortex.radius, &mut vortex.strength, &mut vortex.pull, &mut vortex.lift] {
                *measure *= scale;
            }
        }
        for attractor in &mut forces.attractors {
            attractor.position = self.point(attractor.position);
            attractor.radius *= scale;
            // It is an acceleration times the square of a distance.
            attractor.strength *= scale.powi(3);
        }
    }

    pub fn collider(&self, collider: &mut Collider) {
        collider.point = self.point(collider.point);
        collider.normal = self.direction(collider.normal);
        collider.radius *= self.0.scaling();
    }

    pub fn wave(&self, wave: &mut Wave) {
        wave.number = self.0.isometry.rotation * wave.number / self.0.scaling();
        wave.amplitude = self.0 * wave.amplitude;
        wave.phase -= wave.number.dot(&self.0.isometry.translation.vector);
    }

    fn point(&self, place: [f32; 3]) -> [f32; 3] {
        (self.0 * Point3::from(place)).into()
    }

    fn direction(&self, direction: [f32; 3]) -> [f32; 3] {
        (self.0.isometry.rotation * Vec3::from(direction)).into()
    }
}
