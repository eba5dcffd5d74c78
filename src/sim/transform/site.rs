//! The space that an instance's systems are simulated in: the world, about a floating origin and with y up.
//!
//! Places are `f32`, and 100 km from the origin a slow particle's step would be lost in rounding. So an instance that is
//! far out has an origin of its own. In a world with y down, the site is also turned half a turn about x.

use super::pose::Pose;
use crate::Result;
use crate::sim::Vec3;
use nalgebra::{Isometry3, Quaternion, UnitQuaternion, Vector3};

/// An instance takes a new origin when it is farther than this from its own, along any axis.
const FARTHEST: f64 = 256.0;
/// Origins are whole multiples of this apart, so that a step from one to the next is exact.
const GRID: f64 = 64.0;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Site {
    /// In the world.
    pub origin: Vector3<f64>,
    pub is_y_down: bool,
}

impl Site {
    #[inline(always)]
    pub fn is_the_world(&self) -> bool {
        *self == Self::default()
    }

    fn turn(&self) -> UnitQuaternion<f64> {
        let half_turn = UnitQuaternion::new_unchecked(Quaternion::new(0.0, 1.0, 0.0, 0.0));
        if self.is_y_down { half_turn } else { UnitQuaternion::identity() }
    }

    pub fn to_world(self) -> Isometry3<f64> {
        Isometry3::from_parts(self.origin.into(), self.turn())
    }

    /// Takes a direction into the world, or back.
    pub fn direction(&self, direction: Vec3) -> Vec3 {
        if self.is_y_down { Vec3::new(direction.x, -direction.y, -direction.z) } else { direction }
    }

    /// Takes a place into the world.
    #[inline]
    pub fn point(&self, point: Vec3) -> Vec3 {
        if self.is_the_world() { point } else { (self.origin + self.direction(point).cast()).cast() }
    }

    /// Where a caller's `pose` puts an effect in the site. One that is not turned stands upright.
    pub fn placed(&self, pose: Pose) -> Result<Isometry3<f64>> {
        let in_world = pose.checked()?;
        let mut placed = self.to_world().inv_mul(&in_world);
        placed.rotation = match self.is_y_down {
            false => in_world.rotation,
            // The shortest turn from up the picture, which lies in the picture's plane if the aim does.
            true if pose.is_aimed => {
                let aim = placed * Vector3::y();
                let half_turn = UnitQuaternion::from_euler_angles(0.0, 0.0, std::f64::consts::PI);
                UnitQuaternion::rotation_between(&Vector3::y(), &aim).unwrap_or(half_turn)
            }
            true => placed.rotation * self.turn(),
        };
        Ok(placed)
    }

    /// If a `place` in the site is too far out, moves the origin there. Returns what that adds to every place.
    pub fn approach(&mut self, place: Vector3<f64>) -> Option<Vector3<f64>> {
        (place.amax() > FARTHEST).then(|| {
            let step = place.map(|coordinate| (coordinate / GRID).round() * GRID);
            self.origin += self.turn() * step;
            -step
        })
    }
}
