//! A smooth curve through a strip's joints. Those on a circle give that circle, and a lone sharp bend stays a corner.

use super::joint::Joint;
use crate::sim::Vec3;

/// A curve is cut into pieces that each turn by at most this many radians.
const LARGEST_TURN: f32 = 0.1;
const MOST_PIECES: f32 = 16.0;
/// A bend of more radians than this is a corner, if it is so many times as sharp as one next to it.
const LEAST_CORNER: f32 = 0.6;
const CORNER_CONTRAST: f32 = 3.0;
/// No curve is farther than this from its chord, as a share of the chord's length.
pub(super) const LARGEST_BULGE: f32 = 0.5;

/// Adds joints between the two or more that there are. `curve` is room to work in.
pub(super) fn smooth(joints: &mut Vec<Joint>, has_axis: bool, curve: &mut Vec<Joint>) {
    curve.clear();
    // So many of the joints are in the curve.
    let mut copied = 0;
    let mut starts_straight = true;
    let mut start = (0, None);
    for (index, [from, to]) in joints.array_windows().enumerate() {
        let chord = to.place() - from.place();
        let ends_straight = joints.get(index + 2).is_none_or(|next| is_straight(chord, next.place() - to.place()));
        let is_straight = std::mem::replace(&mut starts_straight, ends_straight) && ends_straight;
        // Where joints are much closer than it is wide, the outline rounds a bend better.
        if !has_axis && (is_straight || chord.norm_squared() <= 0.25 * from.size * from.size) {
            continue;
        }
        let given = [if start.0 == index { start.1 } else { tangent(joints, index) }, tangent(joints, index + 1)];
        start = (index + 1, given[1]);
        let length = chord.norm();
        let way = chord / length.max(1e-20);
        let mirrored = |tangent: Option<Vec3>| tangent.map_or(way, |tangent| way * (2.0 * way.dot(&tangent)) - tangent);
        let leaving = given[0].unwrap_or_else(|| mirrored(given[1]));
        let arriving = given[1].unwrap_or_else(|| mirrored(given[0]));
        let bend = (leaving - way).norm() + (arriving - way).norm();
        let turn = bend.max((Vec3::from(to.across) - Vec3::from(from.across)).norm());
        if turn > LARGEST_TURN {
            curve.extend_from_slice(&joints[copied..=index]);
            copied = index + 1;
            let pieces = (turn / LARGEST_TURN).ceil().min(MOST_PIECES);
            let reach = 2.0 * length / (1.0 + (way.dot(&(leaving + arriving)) / 2.0).max(0.0));
            for t in (1..pieces as u32).map(|piece| piece as f32 / pieces) {
                let joint = from.towards(to, t);
                let bulge = ((leaving * reach - chord) * (1.0 - t) - (arriving * reach - chord) * t) * (t * (1.0 - t));
                curve.push(Joint { position: (joint.place() + bulge).into(), ..joint });
            }
        }
    }
    if copied > 0 {
        curve.extend_from_slice(&joints[copied..]);
        joints.clone_from(curve);
    }
}

/// Whether the tangent between two chords is within half the largest turn of both. Most are, and this needs no root:
/// the angle between a circle's tangent and a chord is the one that the chord subtends on the circle.
#[inline(always)]
fn is_straight(before: Vec3, after: Vec3) -> bool {
    let [first, second, both] = [before.norm_squared(), after.norm_squared(), before.dot(&after)];
    let sine = 0.499 * LARGEST_TURN;
    let shorter = if first < second { first } else { second };
    (both > 0.0) & (first * second - both * both <= sine * sine * shorter * (first + second + 2.0 * both))
}

/// That of the circle through a joint and its neighbours. There is none at an end or at a corner.
fn tangent(joints: &[Joint], joint: usize) -> Option<Vec3> {
    let chords = |joint: usize| {
        let [older, middle, newer] = joints.get(joint.wrapping_sub(1)..)?.first_chunk()?;
        Some([middle.place() - older.place(), newer.place() - middle.place()])
    };
    let [before, after] = chords(joint)?;
    let [first, second] = [before.norm_squared(), after.norm_squared()];
    let is_corner = before.dot(&after) < LEAST_CORNER.cos() * (first * second).sqrt() && {
        let mut neighbours = [joint - 1, joint + 1].into_iter().filter_map(chords);
        neighbours.any(|[older, newer]| before.angle(&after) > CORNER_CONTRAST * older.angle(&newer))
    };
    (before * second + after * first).try_normalize(1e-18).filter(|_| !is_corner)
}
