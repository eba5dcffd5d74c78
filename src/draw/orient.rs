//! How a mesh is turned, as the roll, yaw and pitch that a vertex carries, and which picture of it an impostor shows.

use super::view::ViewConstants;
use crate::Look;
use crate::sim::Vec3;
use nalgebra::Rotation3;
use std::f32::consts::{PI, TAU};

/// An impostor's pictures go round its mesh in so many steps, at so many heights.
pub(crate) const AROUND: usize = 16;
pub(crate) const HEIGHTS: usize = 8;

/// The roll, yaw and pitch that point +x along `ahead`.
pub(crate) fn heading(ahead: Vec3, roll: f32) -> [f32; 3] {
    [roll, (-ahead.z).atan2(ahead.x + 0.0), ahead.y.atan2(ahead.xz().norm())]
}

pub(crate) fn rotation([roll, yaw, pitch]: [f32; 3]) -> Rotation3<f32> {
    Rotation3::new(Vec3::y() * yaw) * Rotation3::new(Vec3::z() * pitch) * Rotation3::new(Vec3::x() * roll)
}

/// The shortest turn from one direction to another. Half a turn is made about y, or from y about z.
pub(crate) fn between(from: Vec3, to: Vec3) -> Rotation3<f32> {
    let half_turn = || Rotation3::new(if from.y == 0.0 { Vec3::y() } else { Vec3::z() } * PI);
    Rotation3::rotation_between(&from, &to).unwrap_or_else(half_turn)
}

/// Turns a mesh so that its `forward` is the axis that leads: +x if it flies, and +y if it stands.
pub(crate) fn model_rotation(look: &Look) -> Rotation3<f32> {
    let leading = if look.keeps_heading() { Vec3::x() } else { Vec3::y() };
    let as_made = if look.has_standing_mesh() { Vec3::y() } else { leading };
    between(look.forward.map_or(as_made, |forward| forward.vector().into()), leading)
}

/// The inverse of [`rotation`].
pub(crate) fn attitude(turned: Rotation3<f32>) -> [f32; 3] {
    let [_, yaw, pitch] = heading(turned * Vec3::x(), 0.0);
    let up = rotation([0.0, yaw, pitch]).inverse() * turned * Vec3::y();
    [up.z.atan2(up.y), yaw, pitch]
}

/// The angle on the screen and the frame of the picture that looks most like a mesh at `place`.
pub(crate) fn nearest_picture(attitude: [f32; 3], place: Vec3, camera: &ViewConstants) -> [f32; 3] {
    let turned = rotation(attitude);
    let eye = turned.inverse() * (camera.eye - place);
    let step = (eye.x.atan2(eye.z) / TAU * AROUND as f32).round().rem_euclid(AROUND as f32);
    let height = ((eye.y.atan2(eye.xz().norm()) / PI + 0.5) * HEIGHTS as f32).floor().clamp(0.0, HEIGHTS as f32 - 1.0);
    let (sin, cos) = (step / AROUND as f32 * TAU).sin_cos();
    let right = camera.billboard.tr_mul(&(turned * Vec3::new(cos, 0.0, -sin)));
    [right.y.atan2(right.x), height * AROUND as f32 + step, 0.0]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rotation_survives_being_written_as_roll_yaw_and_pitch() {
        for angles in [[0.3, 1.0, -2.0], [3.0, 0.1, 0.2], [0.0, 0.0, PI / 2.0]] {
            let turned = Rotation3::from_euler_angles(angles[0], angles[1], angles[2]);
            assert!((rotation(attitude(turned)).matrix() - turned.matrix()).norm() < 1e-5);
        }
    }
}
