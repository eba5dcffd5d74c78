//! A smooth curve through a strip's joints. Those on a circle give that circle, and a lone sharp bend stays a corner.

use super::spine::Knot;
use crate::sim::Vec3;

/// A curve is cut into pieces that each turn by at most this many radians.
const LARGEST_TURN: f32 = 0.1;
const MOST_PIECES: f32 = 16.0;
/// A bend of more radians than this is a corner, if it is so many times as sharp as one next to it.
const LEAST_CORNER: f32 = 0.6;
const CORNER_CONTRAST: f32 = 3.0;

pub(super) fn through(joints: &[Knot], has_axis: bool) -> Vec<Knot> {
    let chords: Vec<Vec3> = joints.array_windows().map(|[from, to]| to.position - from.position).collect();
    let bends: Vec<f32> = chords.array_windows().map(|[before, after]| before.angle(after)).collect();
    let tangent = |joint: usize| {
        let inner = joint.checked_sub(1).filter(|&inner| inner < bends.len())?;
        let mut neighbours = [inner.wrapping_sub(1), inner + 1].into_iter().filter_map(|other| bends.get(other));
        let is_corner = bends[inner] > LEAST_CORNER && neighbours.any(|other| bends[inner] > CORNER_CONTRAST * other);
        let [before, after] = [chords[inner], chords[joint]];
        (before * after.norm_squared() + after * before.norm_squared()).try_normalize(1e-18).filter(|_| !is_corner)
    };
    let mut curve = Vec::with_capacity(2 * joints.len());
    for (index, ([from, to], chord)) in joints.array_windows().zip(&chords).enumerate() {
        curve.push(*from);
        let length = chord.norm();
        let way = chord / length.max(1e-20);
        let given = [tangent(index), tangent(index + 1)];
        let mirrored = |tangent: Option<Vec3>| tangent.map_or(way, |tangent| way * (2.0 * way.dot(&tangent)) - tangent);
        let start = given[0].unwrap_or_else(|| mirrored(given[1]));
        let end = given[1].unwrap_or_else(|| mirrored(given[0]));
        // Where joints are much closer than it is wide, the outline rounds a bend better.
        let bend = if has_axis || length > 0.5 * from.size { (start - way).norm() + (end - way).norm() } else { 0.0 };
        let swing = if has_axis { (to.axis - from.axis).norm() } else { 0.0 };
        let pieces = (bend.max(swing) / LARGEST_TURN).ceil().min(MOST_PIECES);
        let reach = 2.0 * length / (1.0 + (way.dot(&(start + end)) / 2.0).max(0.0));
        for t in (1..pieces as u32).map(|piece| piece as f32 / pieces) {
            let mut joint = from.towards(to, t);
            joint.position += ((start * reach - chord) * (1.0 - t) - (end * reach - chord) * t) * (t * (1.0 - t));
            curve.push(joint);
        }
    }
    curve.extend(joints.last());
    curve
}
