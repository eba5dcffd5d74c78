//! A quad for each particle, with an aspect and a pivot, facing any way.

use super::material::PointSize;
use super::polygon::{Corner, DrawnParticle, Polygon};
use super::vertex::Vertex;
use super::view::ViewConstants;
use crate::particle_system::emitter::EmitterState;
use crate::settings::{Facing, Forward, Look};
use crate::sim::Vec3;

/// Unit vectors along a quad's edges.
#[derive(Clone, Copy)]
pub(super) struct Plane {
    pub right: Vec3,
    pub up: Vec3,
}

impl Plane {
    pub fn of_screen(camera: &ViewConstants) -> Self {
        Self { right: camera.billboard.column(0).into(), up: camera.billboard.column(1).into() }
    }

    /// Its top is as near +y as it can be. A level one has +x to the right.
    pub fn with_normal(normal: Vec3) -> Self {
        let normal = normal.normalize();
        let right = Vec3::y().cross(&normal).try_normalize(1e-6).unwrap_or(Vec3::x());
        Self { right, up: normal.cross(&right) }
    }

    /// It faces the eye as nearly as it can.
    fn along(up: Vec3, to_eye: Vec3) -> Self {
        let up = up.try_normalize(1e-20).unwrap_or(Vec3::y());
        Self { right: up.cross(&to_eye).try_normalize(1e-12).unwrap_or_else(|| Self::with_normal(up).right), up }
    }

    fn turned(self, angle: f32) -> Self {
        let (sin, cos) = angle.sin_cos();
        Self { right: self.right * cos + self.up * sin, up: self.up * cos - self.right * sin }
    }
}

pub(super) fn append(
    state: &EmitterState,
    camera: &ViewConstants,
    particles: &[DrawnParticle],
    out: &mut Vec<Polygon>,
) {
    let look = &state.settings().look;
    let attitude = state.attitude();
    let fixed = Plane::with_normal(look.axis.into());
    let fixed = Plane { right: attitude * fixed.right, up: attitude * fixed.up };
    let axis = attitude * Vec3::from(look.axis);
    let point_size = PointSize::of(look);
    let aspect = look.aspect_ratio();
    for particle in particles {
        let Vertex { position, size, detail: [screen_angle, _, screen_stretch], .. } = particle.vertex;
        let place = Vec3::from(position);
        let plane = match look.facing {
            Facing::Camera => Plane::of_screen(camera).turned(screen_angle),
            Facing::Axis => Plane::along(axis, camera.to_eye(place)).turned(particle.angle),
            Facing::Fixed => fixed.turned(particle.angle),
            Facing::Velocity => Plane::along(particle.heading, camera.to_eye(place)).turned(particle.angle),
        };
        let stretch =
            if look.facing == Facing::Camera { screen_stretch } else { particle.velocity.norm() * look.stretch };
        let half_width = camera.half_width(point_size, place, size);
        if half_width > 0.0 {
            let right = particle.tumble * plane.right * half_width;
            let up = particle.tumble * plane.up * (half_width / aspect + stretch / 2.0);
            out.push(corners(look, particle, place - right * look.pivot[0] - up * look.pivot[1], right, up));
        }
    }
}

/// `across` and `ahead` reach from the `middle` to the edges.
fn corners(look: &Look, particle: &DrawnParticle, middle: Vec3, across: Vec3, ahead: Vec3) -> Polygon {
    let [x, y, _] = look.forward.unwrap_or(Forward::Y).vector();
    let right = ahead * x + across * y;
    let up = ahead * y - across * x;
    [[0.0, 1.0], [1.0, 1.0], [0.0, 0.0], [1.0, 0.0]].map(|[u, v]| Corner {
        position: (middle + right * (2.0 * u - 1.0) + up * (1.0 - 2.0 * v)).into(),
        right: right.into(),
        up: up.into(),
        uv: [u, v],
        color: particle.vertex.color,
        opacity: particle.vertex.opacity,
        frame: particle.frame,
        dissolved: particle.dissolved,
    })
}
