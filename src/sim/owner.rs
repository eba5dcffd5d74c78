//! Where an emitter's owner is, and how it is turned, at any instant.

use super::time::{Nanos, seconds};
use crate::Result;
use crate::settings::{Object, Waypoint, check, units};
use nalgebra::{Isometry3, Quaternion, UnitQuaternion, Vector3};
use std::sync::Arc;

type Placement = Isometry3<f64>;

/// A place and an orientation.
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

    pub(crate) fn checked(self) -> Result<Placement> {
        self.position.iter().try_for_each(|&x| check::argument("pose.position", x, &units::PLACE))?;
        self.rotation.iter().try_for_each(|&x| check::argument("pose.rotation", x, &units::NONE))?;
        let rotation = UnitQuaternion::try_new(Quaternion::from(self.rotation.map(f64::from)), 1e-12)
            .ok_or_else(|| crate::Error::setting("pose.rotation", "is a zero quaternion, which is no rotation"))?;
        Ok(Placement::from_parts(vector(self.position).into(), rotation))
    }
}

pub(crate) fn vector(components: [f32; 3]) -> Vector3<f64> {
    components.map(f64::from).into()
}

/// The rotation by `degrees` about x, then y, then z.
pub(crate) fn turn(degrees: Vector3<f64>) -> UnitQuaternion<f64> {
    UnitQuaternion::from_euler_angles(degrees.x.to_radians(), degrees.y.to_radians(), degrees.z.to_radians())
}

/// What carries an emitter.
#[derive(Clone, Debug)]
pub(crate) enum Owner {
    /// A scene's object, which follows its own settings.
    Scripted(Arc<Object>),
    /// One that the caller moves. Over each update it glides from where it was to where it has been put.
    Driven { from: Placement, to: Placement, start: Nanos, end: Nanos },
}

impl Owner {
    pub fn standing(placement: Placement) -> Self {
        Self::Driven { from: placement, to: placement, start: 0, end: 0 }
    }

    /// Makes this reach `placement` by the end of the next update. One that was not driven is put there at once.
    pub fn move_to(&mut self, placement: Placement) {
        match self {
            Self::Driven { to, .. } => *to = placement,
            Self::Scripted(_) => *self = Self::standing(placement),
        }
    }

    /// Starts the glide of an update.
    pub fn set_off(&mut self, now: Nanos, until: Nanos) {
        if let Self::Driven { start, end, .. } = self {
            (*start, *end) = (now, until);
        }
    }

    /// Ends the glide of an update.
    pub fn arrive(&mut self) {
        if let Self::Driven { to, .. } = self {
            *self = Self::standing(*to);
        }
    }

    /// A glide is carried on past its ends, so that a velocity can be taken there.
    pub fn placement(&self, at: Nanos) -> Placement {
        match self {
            Self::Scripted(object) => scripted(object, seconds(at)),
            Self::Driven { from, to, start, end } if start < end && from != to => {
                let share = (at - start) as f64 / (end - start) as f64;
                let position = from.translation.vector.lerp(&to.translation.vector, share);
                Placement::from_parts(
                    position.into(),
                    from.rotation.rotation_to(&to.rotation).powf(share) * from.rotation,
                )
            }
            Self::Driven { to, .. } => *to,
        }
    }
}

fn scripted(object: &Object, time: f64) -> Placement {
    let along = |time: f64| along_path(object, time, |waypoint| waypoint.position);
    let position = vector(object.position) + vector(object.velocity) * time + along(time);
    let angles =
        vector(object.rotation) + vector(object.spin) * time + along_path(object, time, |waypoint| waypoint.rotation);
    let mut rotation = turn(angles);
    if object.face_forward {
        // Past the ends of a path that does not repeat, it keeps the heading that it had there.
        let ends = object.path.first().zip(object.path.last()).filter(|_| !object.repeat);
        let time = ends.map_or(time, |(first, last)| time.clamp(first.at, last.at));
        let ahead = vector(object.velocity) + (along(time + 1e-4) - along(time - 1e-4)) / 2e-4;
        let (yaw, pitch) = ((-ahead.z).atan2(ahead.x), ahead.y.atan2(ahead.xz().norm()));
        rotation = UnitQuaternion::from_scaled_axis(Vector3::y() * yaw)
            * UnitQuaternion::from_scaled_axis(Vector3::z() * pitch)
            * rotation;
    }
    Placement::from_parts(position.into(), rotation)
}

/// One `part` of the keyframes at `time`: on straight lines, or on a Catmull-Rom curve.
fn along_path(object: &Object, time: f64, part: fn(&Waypoint) -> [f32; 3]) -> Vector3<f64> {
    let path = &object.path[..];
    let [first, .., last] = path else {
        return path.first().map_or(Vector3::zeros(), |only| vector(part(only)));
    };
    let lap = last.at - first.at;
    let time = if object.repeat { first.at + (time - first.at).rem_euclid(lap) } else { time.clamp(first.at, last.at) };
    let right = path.partition_point(|waypoint| waypoint.at <= time).clamp(1, path.len() - 1);
    let value = |index: usize| vector(part(&path[index]));
    let length = path[right].at - path[right - 1].at;
    let (t, rise) = ((time - path[right - 1].at) / length, value(right) - value(right - 1));
    if !object.smooth {
        return value(right - 1) + rise * t;
    }
    let end = path.len() - 1;
    let slope = |index: usize| {
        if object.repeat && (index == 0 || index == end) {
            return (value(1) - value(0) + value(end) - value(end - 1)) / (path[1].at - path[end - 1].at + lap);
        }
        let (before, after) = (index.saturating_sub(1), (index + 1).min(end));
        (value(after) - value(before)) / (path[after].at - path[before].at)
    };
    let bend = (slope(right - 1) * length - rise) * (1.0 - t) - (slope(right) * length - rise) * t;
    value(right - 1) + rise * t + bend * (t * (1.0 - t))
}
