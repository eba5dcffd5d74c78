//! Places and orientations, and the glide from one to the next.

use crate::Result;
use crate::settings::{check, units};
use crate::sim::time::Nanos;
use nalgebra::{Isometry3, Quaternion, UnitQuaternion, Vector3};

/// A place and an orientation. Each method that turns it replaces the orientation that it had.
///
/// ```
/// let banking = gnist::Pose::at([0.0, 5.0, 0.0]).with_angles([30.0, 0.0, 0.0]);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Pose {
    /// The place.
    pub position: [f32; 3],
    /// The orientation, as the quaternion x, y, z, w.
    pub rotation: [f32; 4],
}

impl Pose {
    /// At `position`, and not turned.
    pub const fn at(position: [f32; 3]) -> Self {
        Self { position, rotation: [0.0, 0.0, 0.0, 1.0] }
    }

    /// Turned by these degrees about x, then y, then z, on fixed axes.
    #[must_use]
    pub fn with_angles(self, degrees: [f32; 3]) -> Self {
        self.with_quaternion(turn(vector(degrees)).coords.cast::<f32>().into())
    }

    /// Turned by the quaternion x, y, z, w.
    #[must_use]
    pub const fn with_quaternion(self, rotation: [f32; 4]) -> Self {
        Self { rotation, ..self }
    }

    /// Turned so that its +y, which is where an emitter points by default, lies along `normal`. That may have any
    /// length. A zero normal leaves the pose as it is.
    #[must_use]
    pub fn facing(self, normal: [f32; 3]) -> Self {
        if normal == [0.0; 3] {
            return self;
        }
        // The shortest turn from +y. Straight down it has no axis, and any half turn will do.
        let normal = vector(normal).normalize();
        let halfway = Quaternion::new(1.0 + normal.y, normal.z, 0.0, -normal.x);
        let rotation = if halfway.norm() < 1e-7 { Quaternion::new(0.0, 1.0, 0.0, 0.0) } else { halfway.normalize() };
        self.with_quaternion(rotation.coords.cast::<f32>().into())
    }

    pub(crate) fn checked(self) -> Result<Isometry3<f64>> {
        self.position.iter().try_for_each(|&x| check::argument("pose.position", x, &units::PLACE))?;
        self.rotation.iter().try_for_each(|&x| check::argument("pose.rotation", x, &units::NONE))?;
        let rotation = UnitQuaternion::try_new(Quaternion::from(self.rotation.map(f64::from)), 1e-12)
            .ok_or_else(|| crate::Error::setting("pose.rotation", "is a zero quaternion, which is no rotation"))?;
        Ok(Isometry3::from_parts(vector(self.position).into(), rotation))
    }
}

pub(crate) fn vector(components: [f32; 3]) -> Vector3<f64> {
    components.map(f64::from).into()
}

/// The rotation by `degrees` about x, then y, then z.
pub(crate) fn turn(degrees: Vector3<f64>) -> UnitQuaternion<f64> {
    UnitQuaternion::from_euler_angles(degrees.x.to_radians(), degrees.y.to_radians(), degrees.z.to_radians())
}

/// A pose that the caller moves. Over each update it glides from where it was to where it has been put.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Glide {
    from: Isometry3<f64>,
    to: Isometry3<f64>,
    start: Nanos,
    end: Nanos,
    /// After a restart it has not been anywhere, so its next move is a jump.
    is_placed: bool,
    is_moving: bool,
}

impl Glide {
    pub fn standing(pose: Isometry3<f64>) -> Self {
        Self { from: pose, to: pose, start: 0, end: 0, is_placed: true, is_moving: false }
    }

    /// Makes this reach `pose` by the end of the next update.
    pub fn move_to(&mut self, pose: Isometry3<f64>) {
        let from = if self.is_placed { self.from } else { pose };
        *self = Self { from, is_moving: from != pose, ..Self::standing(pose) };
    }

    pub fn restart(&mut self) {
        *self = Self { is_placed: false, ..Self::standing(self.to) };
    }

    pub fn is_moving(&self) -> bool {
        self.is_moving
    }

    /// Starts the glide of an update.
    pub fn set_off(&mut self, now: Nanos, until: Nanos) {
        self.start = now;
        self.end = until;
    }

    /// Ends the glide of an update.
    pub fn arrive(&mut self) {
        if self.is_moving || !self.is_placed {
            *self = Self::standing(self.to);
        }
    }

    /// It is carried on past its ends, so that a velocity can be taken there.
    pub fn at(&self, instant: Nanos) -> Isometry3<f64> {
        let Self { from, to, start, end, .. } = *self;
        if start >= end || !self.is_moving() {
            return to;
        }
        let share = (instant - start) as f64 / (end - start) as f64;
        let position = from.translation.vector.lerp(&to.translation.vector, share);
        Isometry3::from_parts(position.into(), from.rotation.rotation_to(&to.rotation).powf(share) * from.rotation)
    }
}
