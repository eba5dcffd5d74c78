//! The two edges of a strip. At a bend the outer one is round, and the inner one is cut short where it would cross
//! itself, so the strip keeps its width and covers no pixel twice.

use super::spine::Knot;
use crate::draw::view::ViewConstants;
use crate::sim::Vec3;
use nalgebra::{Rotation2, Vector2};

type Vec2 = Vector2<f32>;

/// A bend of more radians than this is rounded, in steps of at most as many.
const LARGEST_MITRE: f32 = 0.3;
/// In half widths. An inner edge that would meet itself farther from the bend is that of a hairpin, which does overlap.
const FARTHEST_CROSSING: f32 = 8.0;
/// A strip that passes behind the eye is cut at this share of the distance of its last joint in front.
const NEAREST_SHARE: f32 = 1e-3;

/// A line across the strip.
#[derive(Clone)]
pub(super) struct Rib {
    pub joint: Knot,
    /// From the joint to where the upper edge would be, were it not cut short.
    pub across: Vec3,
    /// The lower and the upper. The upper is on the left of the way from old to new.
    pub edges: [Vec3; 2],
}

/// Unit vectors at right angles.
#[derive(Clone, Copy)]
pub(super) struct Plane {
    pub right: Vec3,
    pub up: Vec3,
}

impl Plane {
    fn of_screen(camera: &ViewConstants) -> Self {
        Self { right: camera.billboard.column(0).into(), up: camera.billboard.column(1).into() }
    }

    pub fn with_normal(normal: Vec3) -> Self {
        let right = Vec3::y().cross(&normal.normalize()).try_normalize(1e-6).unwrap_or(Vec3::x());
        Self { right, up: normal.normalize().cross(&right) }
    }
}

/// What a strip's width lies in.
#[derive(Clone, Copy)]
pub(super) enum RibbonSurface<'a> {
    Screen(&'a ViewConstants),
    Flat(Plane),
    /// Each joint's own axis.
    Swept,
}

/// A joint, as it lies on a plane or on the screen.
#[derive(Clone, Copy)]
struct FlatJoint<'a> {
    joint: &'a Knot,
    place: Vec2,
    radius: f32,
    /// World units for each of the plane's.
    scale: f32,
}

#[derive(Clone, Copy)]
struct FlatRib<'a> {
    at: FlatJoint<'a>,
    /// The way that the strip goes, of length 1.
    tangent: Vec2,
    edges: [Vec2; 2],
}

impl RibbonSurface<'_> {
    /// Visits each part of the strip that is in front of the eye. `ribs` is room to work in.
    pub fn for_each_edges(self, joints: &[Knot], ribs: &mut Vec<Rib>, mut visit: impl FnMut(&[Rib])) {
        let mut finish = |found: &mut dyn Iterator<Item = Rib>| {
            ribs.clear();
            ribs.extend(found);
            visit(ribs);
        };
        match self {
            Self::Swept => finish(&mut joints.iter().map(|&joint| {
                let across = joint.axis * joint.size;
                Rib { joint, across, edges: [joint.position - across, joint.position + across] }
            })),
            Self::Flat(plane) => {
                let on_plane = |place: Vec3| (Vec2::new(place.dot(&plane.right), place.dot(&plane.up)), 1.0);
                finish(&mut edges(joints, plane, on_plane));
            }
            Self::Screen(camera) => {
                let on_screen = |place: Vec3| {
                    let clip = camera.view_projection * place.push(1.0);
                    (clip.xy().component_div(&Vec2::from(camera.clip_per_unit)) / clip.w, clip.w)
                };
                for_each_part_in_front(joints, camera, |part| {
                    finish(&mut edges(part, Plane::of_screen(camera), on_screen))
                });
            }
        }
    }
}

fn for_each_part_in_front(joints: &[Knot], camera: &ViewConstants, mut visit: impl FnMut(&[Knot])) {
    let depth = |joint: &Knot| camera.clip_w(joint.position);
    if joints.iter().all(|joint| depth(joint) > 0.0) {
        return visit(joints);
    }
    let cut = |front: &Knot, behind: &Knot| {
        front.towards(behind, (1.0 - NEAREST_SHARE) * depth(front) / (depth(front) - depth(behind)))
    };
    let mut part: Vec<Knot> = joints.first().copied().filter(|first| depth(first) > 0.0).into_iter().collect();
    for [from, to] in joints.array_windows() {
        match [from, to].map(|joint| depth(joint) > 0.0) {
            [true, true] => part.push(*to),
            [false, true] => part = vec![cut(to, from), *to],
            [true, false] => {
                part.push(cut(from, to));
                visit(&std::mem::take(&mut part));
            }
            [false, false] => {}
        }
    }
    visit(&part);
}

/// `flatten` gives a place on the `plane`, and the world units for each of its own there.
fn edges(joints: &[Knot], plane: Plane, flatten: impl Fn(Vec3) -> (Vec2, f32)) -> impl Iterator<Item = Rib> {
    let mut flat: Vec<FlatJoint<'_>> = Vec::with_capacity(joints.len());
    for joint in joints {
        let (place, scale) = flatten(joint.position);
        let radius = joint.size / scale;
        // From one joint to another at nearly the same place, the way is only rounding.
        flat.pop_if(|last| (last.place - place).norm() <= 1e-3 * radius + 1e-6 * place.norm());
        flat.push(FlatJoint { joint, place, radius, scale });
    }
    let mut ribs = flat_ribs(&flat);
    (0..2).for_each(|edge| cut_loops(&mut ribs, edge));
    ribs.into_iter().map(move |FlatRib { at, tangent, edges }| {
        let in_world = |offset: Vec2| plane.right * offset.x + plane.up * offset.y;
        Rib {
            joint: *at.joint,
            // Where it has no width it still needs a direction, to be widened to a pixel in.
            across: in_world(left_of(tangent)) * at.joint.size.max(1e-7 * at.scale),
            edges: edges.map(|edge| at.joint.position + in_world(edge - at.place) * at.scale),
        }
    })
}

fn left_of(way: Vec2) -> Vec2 {
    Vec2::new(-way.y, way.x)
}

fn flat_ribs<'a>(joints: &[FlatJoint<'a>]) -> Vec<FlatRib<'a>> {
    let ways: Vec<Vec2> = joints
        .array_windows()
        .map(|[from, to]| (to.place - from.place).try_normalize(0.0).unwrap_or(Vec2::x()))
        .collect();
    let mut ribs = Vec::with_capacity(joints.len());
    for (index, &at) in joints.iter().enumerate().filter(|_| !ways.is_empty()) {
        let before = ways[index.saturating_sub(1)];
        let after = ways[index.min(ways.len() - 1)];
        let mut add = |tangent: Vec2, mitre: f32| {
            let across = left_of(tangent) * (at.radius * mitre);
            ribs.push(FlatRib { at, tangent, edges: [at.place - across, at.place + across] });
        };
        let sum = before + after;
        if (after - before).norm() <= LARGEST_MITRE {
            add(sum.normalize(), 2.0 / sum.norm());
        } else {
            let angle = before.perp(&after).atan2(before.dot(&after));
            let steps = (angle.abs() / LARGEST_MITRE).ceil();
            (0..=steps as u32).for_each(|step| add(Rotation2::new(angle * step as f32 / steps) * before, 1.0));
        }
    }
    ribs
}

/// Where an `edge` runs backwards, gathers that stretch of it into one point.
fn cut_loops(ribs: &mut [FlatRib<'_>], edge: usize) {
    let runs_backwards = |ribs: &[FlatRib<'_>], from: usize| {
        let Some([from, to]) = ribs.get(from..).and_then(<[_]>::first_chunk) else { return false };
        (to.edges[edge] - from.edges[edge]).dot(&(from.tangent + to.tangent)) < 0.0
    };
    let mut start = 0;
    while start + 1 < ribs.len() {
        let end = (start..).find(|&from| !runs_backwards(ribs, from)).unwrap_or(start);
        if end > start {
            let (gathered, point) = crossing(ribs, edge, start, end)
                .unwrap_or((start..=end, ribs[if start == 0 { end } else { start }].edges[edge]));
            start = *gathered.end();
            ribs[gathered].iter_mut().for_each(|rib| rib.edges[edge] = point);
        } else {
            start += 1;
        }
    }
}

/// Where the `edge` before the rib `start` meets the one after `end`, with the ribs that lie between.
fn crossing(
    ribs: &[FlatRib<'_>],
    edge: usize,
    start: usize,
    end: usize,
) -> Option<(std::ops::RangeInclusive<usize>, Vec2)> {
    let point = |rib: usize| ribs[rib].edges[edge];
    let is_near = |place: Vec2| (place - ribs[start].at.place).norm() <= FARTHEST_CROSSING * ribs[start].at.radius;
    let mut first = start;
    let mut last = end;
    while first > 0 && last + 1 < ribs.len() && is_near(point(first)) && is_near(point(last)) {
        let arriving = point(first) - point(first - 1);
        let leaving = point(last + 1) - point(last);
        let gap = point(last) - point(first - 1);
        let along_arriving = gap.perp(&leaving) / arriving.perp(&leaving);
        let along_leaving = gap.perp(&arriving) / arriving.perp(&leaving);
        if first > 1 && (arriving == Vec2::zeros() || along_arriving < 0.0) {
            first -= 1;
        } else if last + 2 < ribs.len() && (leaving == Vec2::zeros() || along_leaving > 1.0) {
            last += 1;
        } else {
            // At an end of the strip, the lines are followed past it.
            let crossing = point(first - 1) + arriving * along_arriving;
            let gathered = first - usize::from(along_arriving < 0.0)..=last + usize::from(along_leaving > 1.0);
            let is_beside = |from: usize| {
                let [from, to] = [ribs[from].at, ribs[from + 1].at];
                let way = to.place - from.place;
                let share = ((crossing - from.place).dot(&way) / way.norm_squared().max(1e-30)).clamp(0.0, 1.0);
                (crossing - from.place - way * share).norm() <= 1.5 * from.radius.max(to.radius)
            };
            return (is_beside(first - 1) && is_beside(last)).then_some((gathered, crossing));
        }
    }
    None
}
