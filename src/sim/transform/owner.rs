//! Where an emitter's owner is, and how it is turned, at any instant.

use super::pose::{InterpolatedTransform, turn, vector};
use crate::settings::{Object, Waypoint};
use crate::sim::time::{NEVER, Nanos, nanos, seconds};
use nalgebra::{Isometry3, UnitQuaternion, Vector3};
use std::sync::Arc;

/// In seconds. A ribbon breaks between two keyframes that are this close.
const LONGEST_JUMP: f64 = 1.001e-3;

/// What carries an emitter.
#[derive(Clone, Debug)]
pub(crate) enum Owner {
    /// A scene's object, which follows its own settings.
    Scripted(Arc<Object>),
    /// One that the caller moves.
    Driven(InterpolatedTransform),
}

impl Owner {
    /// One that the caller moves, and that stands at `pose`.
    pub fn at(pose: Isometry3<f64>) -> Self {
        Self::Driven(InterpolatedTransform::new(pose, 1.0))
    }

    /// Makes it reach `pose` by the end of the next update. One that follows a script is put there at once.
    pub fn move_to(&mut self, pose: Isometry3<f64>) {
        match self {
            Self::Driven(transform) => transform.move_to(pose),
            Self::Scripted(_) => *self = Self::at(pose),
        }
    }

    pub fn is_being_moved(&self) -> bool {
        matches!(self, Self::Driven(transform) if transform.is_moving())
    }

    pub fn driven(&mut self) -> Option<&mut InterpolatedTransform> {
        if let Self::Driven(transform) = self { Some(transform) } else { None }
    }

    pub fn pose(&self, at: Nanos) -> Isometry3<f64> {
        match self {
            Self::Scripted(object) => scripted(object, seconds(at)),
            Self::Driven(transform) => transform.pose(at),
        }
    }

    /// A number that changes at each jump of a path: where it starts again somewhere else, and between keyframes that
    /// are at most [`LONGEST_JUMP`] apart. It rounds as [`along_path`] does.
    pub fn jumps_before(&self, at: Nanos) -> i64 {
        let Self::Scripted(object) = self else { return 0 };
        let [first, .., last] = &object.path[..] else { return 0 };
        let period = last.at - first.at;
        let time = seconds(at) - first.at;
        let into_period = if object.repeat { time.rem_euclid(period) } else { time };
        let jumps = || object.path.array_windows().filter(|[from, to]| to.at - from.at <= LONGEST_JUMP);
        let in_a_period = jumps().count() + usize::from(self.next_jump(at) != NEVER);
        let in_this_period = jumps().filter(|[from, _]| from.at - first.at < into_period).count();
        // Whoever is born on the way is on a strip of their own.
        let landings = jumps().filter(|[_, to]| to.at - first.at <= into_period).count();
        ((time - into_period) / period).round() as i64 * (in_a_period + jumps().count()) as i64
            + (in_this_period + landings) as i64
    }

    /// The first instant after `after` at which a path starts again somewhere else than it ended.
    pub fn next_jump(&self, after: Nanos) -> Nanos {
        let Self::Scripted(object) = self else { return NEVER };
        let ([first, .., last], true) = (&object.path[..], object.repeat) else { return NEVER };
        if first.position == last.position && turn(vector(first.rotation)).angle_to(&turn(vector(last.rotation))) < 1e-6
        {
            return NEVER;
        }
        let period = last.at - first.at;
        let periods = ((seconds(after) - first.at) / period).floor();
        (0..3)
            .map(|more| nanos(first.at + (periods + f64::from(more)) * period))
            .find(|&at| at > after)
            .unwrap_or(NEVER)
    }
}

fn scripted(object: &Object, time: f64) -> Isometry3<f64> {
    let along = |time: f64| along_path(object, time, |waypoint| waypoint.position);
    let position = vector(object.position) + vector(object.velocity) * time + along(time);
    let angles =
        vector(object.rotation) + vector(object.spin) * time + along_path(object, time, |waypoint| waypoint.rotation);
    let mut rotation = turn(angles);
    if object.face_forward {
        // Past the ends of a path that does not repeat, it keeps the heading that it had there.
        let ends = object.path.first().zip(object.path.last()).filter(|_| !object.repeat);
        let time = ends.map_or(time, |(first, last)| time.clamp(first.at, last.at));
        // Next to a jump, the step across it is the longer one, and is no heading.
        let [behind, before] = [along(time) - along(time - 1e-4), along(time + 1e-4) - along(time)];
        let is_jump =
            |step: Vector3<f64>, other: Vector3<f64>| object.repeat && step.norm() > 100.0 * other.norm() + 1e-2;
        let step = match (is_jump(behind, before), is_jump(before, behind)) {
            (true, _) => before,
            (_, true) => behind,
            _ => (behind + before) / 2.0,
        };
        let ahead = vector(object.velocity) + step / 1e-4;
        let yaw = (-ahead.z).atan2(ahead.x);
        let pitch = ahead.y.atan2(ahead.xz().norm());
        rotation = UnitQuaternion::from_scaled_axis(Vector3::y() * yaw)
            * UnitQuaternion::from_scaled_axis(Vector3::z() * pitch)
            * rotation;
    }
    Isometry3::from_parts(position.into(), rotation)
}

/// One `part` of the keyframes at `time`: on straight lines, or on a Catmull-Rom curve.
fn along_path(object: &Object, time: f64, part: fn(&Waypoint) -> [f32; 3]) -> Vector3<f64> {
    let path = &object.path[..];
    let [first, .., last] = path else {
        return path.first().map_or(Vector3::zeros(), |only| vector(part(only)));
    };
    let period = last.at - first.at;
    let time =
        if object.repeat { first.at + (time - first.at).rem_euclid(period) } else { time.clamp(first.at, last.at) };
    let right = path.partition_point(|waypoint| waypoint.at <= time).clamp(1, path.len() - 1);
    let value = |index: usize| vector(part(&path[index]));
    let length = path[right].at - path[right - 1].at;
    let t = (time - path[right - 1].at) / length;
    let rise = value(right) - value(right - 1);
    if !object.smooth {
        return value(right - 1) + rise * t;
    }
    let end = path.len() - 1;
    let slope = |index: usize| {
        if object.repeat && (index == 0 || index == end) {
            return (value(1) - value(0) + value(end) - value(end - 1)) / (path[1].at - path[end - 1].at + period);
        }
        let before = index.saturating_sub(1);
        let after = (index + 1).min(end);
        (value(after) - value(before)) / (path[after].at - path[before].at)
    };
    let bend = (slope(right - 1) * length - rise) * (1.0 - t) - (slope(right) * length - rise) * t;
    value(right - 1) + rise * t + bend * (t * (1.0 - t))
}
