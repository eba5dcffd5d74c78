//! The inner edge of a bend that is tighter than the strip is wide. It would run backwards and cross itself.
//!
//! At a corner, the loop is gathered into the point where the edges cross, so that no pixel is covered twice. The arms of
//! a hairpin are too close for that, and overlap.

use super::edges::{Cut, Plane, Rib, Vec2};
use super::joint::Joint;
use std::ops::RangeInclusive;

/// In half widths. An inner edge that would meet itself farther from the bend is that of a hairpin.
const FARTHEST_CROSSING: f32 = 8.0;
/// A hairpin's arms share the room between them for so many half widths, times the square of the angle between them in
/// radians. If arms that lie on each other did so for long, the brighter would be seen to lack one side.
const FOLD: f32 = 24.0;
const SHORTEST_FOLD: f32 = 0.25;
/// In half widths: how long its inner halves then take to widen.
const TAPER: f32 = 1.5;
const SHORTEST_TAPER: f32 = 0.05;
/// In half widths.
const LONGEST_EASING: f32 = 0.5;
/// A crossing is searched for among so many ribs on each side of a loop.
const SEARCHED: usize = 128;
/// A cut sees so many ribs ahead, which limits the cost of adding one.
const LOOK_AHEAD: usize = 2048;

/// Cuts an `edge` short wherever it runs backwards. `uncut` is room to work in.
pub(super) fn cut_loops(ribs: &mut Vec<Rib>, uncut: &mut Vec<Rib>, edge: usize, spine: &mut Vec<Joint>, plane: &Plane) {
    uncut.clone_from(ribs);
    ribs.clear();
    let mut rest = uncut.iter();
    let mut start = 0;
    loop {
        ribs.extend(rest.by_ref().take((start + LOOK_AHEAD).saturating_sub(ribs.len())));
        if start + 1 >= ribs.len() {
            return;
        }
        let end = end_of_loop(ribs, edge, start);
        start = if end == start {
            start + 1
        } else if let Some((gathered, point)) =
            crossing(ribs, edge, start, end).or_else(|| first_crossing(ribs, edge, start, end))
        {
            gather(&mut ribs[gathered.clone()], edge, point, 1.0);
            *gathered.end()
        } else {
            fold_hairpin(ribs, edge, [start, end], spine, plane)
        };
    }
}

/// The last rib that the `edge` runs backwards to, from `start` on. A bend that eases for a moment is still one bend.
fn end_of_loop(ribs: &[Rib], edge: usize, start: usize) -> usize {
    let mut end = start;
    for (next, [from, to]) in (start + 1..).zip(ribs[start..].array_windows()) {
        if from.runs_backwards(to, edge) {
            end = next;
        } else if end == start || to.distance - ribs[end].distance > LONGEST_EASING * to.at.radius {
            break;
        }
    }
    end
}

fn gather(ribs: &mut [Rib], edge: usize, point: Vec2, shown: f32) {
    for rib in ribs {
        rib.edges[edge] = point - rib.at.place;
        rib.cuts[edge] = Cut::Gathered(shown);
    }
}

/// Where the `edge` before the rib `start` meets the one after `end`, with the ribs that lie between.
fn crossing(ribs: &[Rib], edge: usize, start: usize, end: usize) -> Option<(RangeInclusive<usize>, Vec2)> {
    let point = |rib: usize| ribs[rib].end(edge);
    let is_near = |place: Vec2| (place - ribs[start].at.place).norm() <= FARTHEST_CROSSING * ribs[start].at.radius;
    let is_idle = |from: usize| [from, from + 1].iter().all(|&rib| matches!(ribs[rib].cuts[edge], Cut::Gathered(_)));
    let mut first = start;
    let mut last = end;
    while first > 0 && last + 1 < ribs.len() && is_near(point(first)) && is_near(point(last)) {
        let arriving = point(first) - point(first - 1);
        let leaving = point(last + 1) - point(last);
        let gap = point(last) - point(first - 1);
        let along_arriving = gap.perp(&leaving) / arriving.perp(&leaving);
        let along_leaving = gap.perp(&arriving) / arriving.perp(&leaving);
        if is_idle(first - 1) || along_arriving < 0.0 {
            first -= 1;
        } else if leaving == Vec2::zeros() || along_leaving > 1.0 {
            last += 1;
        } else {
            let crossing = point(first - 1) + arriving * along_arriving;
            // Edges that are nearly parallel meet far from both.
            return (along_arriving <= 2.0 && along_leaving >= -1.0).then_some((first..=last, crossing));
        }
    }
    None
}

/// The same by trying each pair of pieces. Following the edges is quicker, but can go astray on arms that are curved.
fn first_crossing(ribs: &[Rib], edge: usize, start: usize, end: usize) -> Option<(RangeInclusive<usize>, Vec2)> {
    let point = |rib: usize| ribs[rib].end(edge);
    let is_near =
        |rib: &usize| (point(*rib) - ribs[start].at.place).norm() <= FARTHEST_CROSSING * ribs[start].at.radius;
    let lasts = (end..ribs.len() - 1).take(SEARCHED).take_while(is_near);
    (1..=start).rev().take(SEARCHED).take_while(is_near).find_map(|first| {
        let arriving = point(first) - point(first - 1);
        lasts.clone().find_map(|last| {
            let [leaving, gap] = [point(last + 1) - point(last), point(last) - point(first - 1)];
            let shares = [leaving, arriving].map(|way| gap.perp(&way) / arriving.perp(&leaving));
            let is_on_both = shares.iter().all(|share| (0.0..=1.0).contains(share));
            is_on_both.then(|| (first..=last, point(first - 1) + arriving * shares[0]))
        })
    })
}

/// Cuts the inner `edge` of a hairpin, whose arms are too close or too short for their edges to cross. About the `bend`
/// it is gathered on the line between the arms. Beyond that the inner halves widen gradually, and overlap. Returns the
/// first rib after those that were gathered.
fn fold_hairpin(ribs: &mut Vec<Rib>, edge: usize, bend: [usize; 2], spine: &mut Vec<Joint>, plane: &Plane) -> usize {
    let [older, newer] = bend.map(|rib| ribs[rib]);
    let radius = older.at.radius;
    let length = ribs[ribs.len() - 1].distance;
    // A long bend is a coil, and has many centres.
    let end = newer.distance.min(older.distance + FARTHEST_CROSSING * radius).max(ribs[bend[0] + 1].distance);
    // Past the end of the shorter arm, nothing would fill what the longer one gives up.
    let arm = older.distance.min(length - end);
    let tangent = |distance: f32| ribs[ribs.partition_point(|rib| rib.distance < distance).min(ribs.len() - 1)].tangent;
    let opening = (tangent(older.distance - radius) + tangent(end + radius)).norm();
    let mut fold = arm.min((FOLD * opening * opening).clamp(SHORTEST_FOLD, FARTHEST_CROSSING) * radius);
    // Where the arms have parted, the room between them is not theirs to share.
    let place = |distance: f32| ribs[ribs.partition_point(|rib| rib.distance < distance).min(ribs.len() - 1)].at.place;
    while fold > SHORTEST_FOLD * radius && (place(older.distance - fold) - place(end + fold)).norm() > 2.0 * radius {
        fold *= 0.8;
    }
    let taper = (arm - fold).clamp(SHORTEST_TAPER * radius, TAPER * radius);
    let mut ends = [older.distance - fold, end + fold];
    let mut between = |ribs: &mut Vec<Rib>, [start, end]: [f32; 2]| {
        [start, end].into_iter().for_each(|distance| split(ribs, distance, spine, plane));
        [ribs.partition_point(|rib| rib.distance < start), ribs.partition_point(|rib| rib.distance <= end) - 1]
    };

    // The largest circle that touches the shorter arm, and crosses no tangent of the bend.
    let folded = between(ribs, ends);
    let longer = usize::from(older.distance < length - end);
    let [anchor, opposite] = [1 - longer, longer].map(|arm| ribs[folded[arm]]);
    let circle = |rib: &Rib| {
        let turn = 1.0 - rib.tangent.dot(&anchor.tangent);
        (turn > 1e-3).then(|| (anchor.at.place - rib.at.place).dot(&rib.normal(edge)).max(0.0) / turn)
    };
    let gap = ribs[folded[0]..=folded[1]].iter().filter_map(circle).fold(f32::INFINITY, f32::min);
    // Each arm shows the same share of its inner half, so the wider one gets more of the room.
    let shown = (2.0 * gap / (anchor.at.radius + opposite.at.radius)).min(1.0);
    let centre = anchor.at.place + anchor.normal(edge) * (shown * anchor.at.radius);
    // The longer arm is gathered as far as where it touches that circle.
    ends[longer] += (centre - opposite.at.place).dot(&opposite.tangent);
    let [start, end] = [ends[0].min(older.distance), ends[1].max(end)];
    between(ribs, [start - taper, end + taper]);
    let [first, last] = between(ribs, [start, end]);
    gather(&mut ribs[first..=last], edge, centre, shown);

    let tapered = ribs.partition_point(|rib| rib.distance <= start - taper)..first;
    for index in tapered.chain(last + 1..ribs.partition_point(|rib| rib.distance < end + taper)) {
        let rib = &mut ribs[index];
        let widened = (start - rib.distance).max(rib.distance - end) / taper;
        let reach = shown + (1.0 - shown) * widened;
        rib.edges[edge] = rib.normal(edge) * (reach * rib.at.radius);
        // What lies past the line between the arms is squeezed, so that the overlap begins with a soft edge.
        rib.cuts[edge] = Cut::Shortened(1.0 - (shown / reach * (1.0 - reach)).clamp(0.0, 1.0));
    }
    last + 1
}

/// Adds a rib at this `distance`, if that lies between two. The edges stay where they are.
fn split(ribs: &mut Vec<Rib>, distance: f32, spine: &mut Vec<Joint>, plane: &Plane) {
    let next = ribs.partition_point(|rib| rib.distance <= distance);
    let Some(&[from, to]) = ribs.get(next.wrapping_sub(1)..).and_then(<[_]>::first_chunk) else { return };
    if from.distance < distance {
        let share = (distance - from.distance) / (to.distance - from.distance);
        // On the screen, the nearer half of a piece is the longer.
        let in_world = share * from.at.scale / (share * from.at.scale + (1.0 - share) * to.at.scale);
        spine.push(spine[from.at.joint as usize].towards(&spine[to.at.joint as usize], in_world));
        let rib = Rib {
            at: plane.flatten(&spine[spine.len() - 1], spine.len() - 1),
            distance,
            tangent: from.tangent.lerp(&to.tangent, share).normalize(),
            edges: [0, 1].map(|edge| from.edges[edge].lerp(&to.edges[edge], share)),
            cuts: [0, 1].map(|edge| from.cuts[edge].towards(to.cuts[edge], share)),
        };
        ribs.insert(next, rib);
    }
}
