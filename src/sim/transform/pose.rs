//! Places and orientations, and the move from one to the next.

use crate::Result;
use crate::settings::{check, units};
use crate::sim::Vec3;
use crate::sim::simd::{self, BLOCK, Columns, add_scaled};
use crate::sim::time::Nanos;
use nalgebra::{Isometry3, Matrix3, Quaternion, Similarity3, UnitQuaternion, Vector3};
use std::ops::Range;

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
    /// Whether it was given the way that it faces, and no turn. With y down, the two differ by half a turn.
    pub(crate) is_aimed: bool,
}

impl Pose {
    /// At `position`, and not turned.
    pub const fn at(position: [f32; 3]) -> Self {
        Self { position, rotation: [0.0, 0.0, 0.0, 1.0], is_aimed: false }
    }

    /// Turned by these degrees about x, then y, then z, on fixed axes.
    #[must_use]
    pub fn with_angles(self, degrees: [f32; 3]) -> Self {
        self.with_quaternion(turn(vector(degrees)).coords.cast::<f32>().into())
    }

    /// Turned by the quaternion x, y, z, w.
    #[must_use]
    pub const fn with_quaternion(self, rotation: [f32; 4]) -> Self {
        Self { rotation, is_aimed: false, ..self }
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
        Self { is_aimed: true, ..self.with_quaternion(rotation.coords.cast::<f32>().into()) }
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

/// A pose that the caller moves, with a scale. Over each update it goes evenly from where it was to where it was put.
#[derive(Clone, Copy, Debug)]
pub(crate) struct InterpolatedTransform {
    from: Isometry3<f64>,
    to: Isometry3<f64>,
    pub scale: f32,
    /// The instants of `from` and `to`.
    start: Nanos,
    end: Nanos,
    /// After a restart it has not been anywhere, so its next move is a jump.
    is_placed: bool,
    is_moving: bool,
}

impl InterpolatedTransform {
    pub fn new(pose: Isometry3<f64>, scale: f32) -> Self {
        Self { from: pose, to: pose, scale, start: 0, end: 0, is_placed: true, is_moving: false }
    }

    /// Makes it reach `pose` by the end of the next update.
    pub fn move_to(&mut self, pose: Isometry3<f64>) {
        let from = if self.is_placed { self.from } else { pose };
        *self = Self { from, is_moving: from != pose, ..Self::new(pose, self.scale) };
    }

    pub fn jump_to(&mut self, pose: Isometry3<f64>) {
        *self = Self::new(pose, self.scale);
    }

    /// Where the next update finds it.
    pub fn start(&self) -> Isometry3<f64> {
        self.from
    }

    /// Where it is to be by the end of the next update.
    pub fn goal(&self) -> Isometry3<f64> {
        self.to
    }

    pub fn shift(&mut self, step: Vector3<f64>) {
        self.from.translation.vector += step;
        self.to.translation.vector += step;
    }

    pub fn restart(&mut self) {
        self.jump_to(self.to);
        self.is_placed = false;
    }

    pub fn is_moving(&self) -> bool {
        self.is_moving
    }

    pub fn is_identity(&self) -> bool {
        !self.is_moving && self.scale == 1.0 && self.to == Isometry3::identity()
    }

    /// Spreads the move over an update from `now` to `until`.
    pub fn begin_update(&mut self, now: Nanos, until: Nanos) {
        self.start = now;
        self.end = until;
    }

    pub fn end_update(&mut self) {
        if self.is_moving || !self.is_placed {
            self.jump_to(self.to);
        }
    }

    /// The move goes on past both ends, so that a velocity can be taken there.
    pub fn pose(&self, at: Nanos) -> Isometry3<f64> {
        let Self { from, to, start, end, .. } = *self;
        if start >= end || !self.is_moving {
            return to;
        }
        let share = (at - start) as f64 / (end - start) as f64;
        let position = from.translation.vector.lerp(&to.translation.vector, share);
        let turned = || from.rotation.rotation_to(&to.rotation).powf(share) * from.rotation;
        Isometry3::from_parts(position.into(), if from.rotation == to.rotation { to.rotation } else { turned() })
    }

    /// The pose, with the scale.
    pub fn at(&self, at: Nanos) -> Similarity3<f64> {
        Similarity3::from_isometry(self.pose(at), self.scale.into())
    }
}

impl Default for InterpolatedTransform {
    fn default() -> Self {
        Self::new(Isometry3::identity(), 1.0)
    }
}

/// A rotation, a scale and a translation, in the form that vector loops take.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Affine {
    pub matrix: Matrix3<f32>,
    pub translation: Vec3,
}

impl Affine {
    #[inline(always)]
    pub fn point(&self, point: Vec3) -> Vec3 {
        let column = |axis: usize| Vec3::new(self.matrix[(0, axis)], self.matrix[(1, axis)], self.matrix[(2, axis)]);
        let sum = add_scaled(add_scaled(self.translation, column(0), point.x), column(1), point.y);
        add_scaled(sum, column(2), point.z)
    }

    /// Transforms `lanes` of `points` in place.
    #[inline(always)]
    pub fn transform(self, points: &mut Columns, lanes: Range<usize>) {
        for lane in lanes.start..lanes.end.min(BLOCK) {
            simd::set(points, lane, self.point(simd::get(points, lane)));
        }
    }
}

impl From<Similarity3<f64>> for Affine {
    fn from(transform: Similarity3<f64>) -> Self {
        let rotation = transform.isometry.rotation.cast::<f32>().to_rotation_matrix().into_inner();
        Self {
            matrix: rotation * transform.scaling() as f32,
            translation: transform.isometry.translation.vector.cast(),
        }
    }
}
