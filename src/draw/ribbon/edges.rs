//! The two edges of a strip. At a bend the outer one is round, and the inner one is [cut short](super::bends), so
//! the strip keeps its width.
//!
//! A strip that is cut anywhere is sent as two halves, which meet at its spine. So the middle of its texture stays on
//! its particles' path.

use super::bends::cut_loops;
use super::joint::{Joint, side};
use crate::draw::vertex::pack_share;
use crate::draw::view::ViewConstants;
use crate::particle_system::emitter::EmitterState;
use crate::sim::Vec3;
use crate::{Blend, Facing};
use nalgebra::{Rotation2, Vector2, Vector4};

pub(super) type Vec2 = Vector2<f32>;

/// A bend of more radians than this is rounded, in steps of at most as many.
const LARGEST_MITRE: f32 = 0.3;
/// A strip that passes behind the eye is cut at this share of the distance of its last joint in front.
const NEAREST_SHARE: f32 = 1e-3;
/// Where a strip has no width it still needs a direction, to be widened to a pixel in.
const LEAST_RADIUS: f32 = 1e-7;

/// What a strip's width lies in.
pub(super) enum RibbonSurface {
    Screen(Plane),
    Flat(Plane),
    /// Each joint's own axis.
    Swept,
}

impl RibbonSurface {
    pub fn of(state: &EmitterState, camera: &ViewConstants) -> Self {
        let look = &state.settings().look;
        match look.facing {
            Facing::Axis => Self::Swept,
            Facing::Fixed => Self::Flat(Plane::with_normal(state.attitude() * Vec3::from(look.axis))),
            Facing::Camera | Facing::Velocity => Self::Screen(Plane::of_screen(camera)),
        }
    }
}

pub(super) struct Plane {
    /// Of length 1, in the world.
    right: Vec3,
    up: Vec3,
    /// They give a place's x and y on it, both times the third: the world units for each of its own there.
    projection: [Vector4<f32>; 3],
}

impl Plane {
    fn of_screen(camera: &ViewConstants) -> Self {
        let row = |index: usize| camera.view_projection.row(index).transpose();
        let projection = [row(0) / camera.clip_per_unit[0], row(1) / camera.clip_per_unit[1], row(3)];
        Self { right: camera.billboard.column(0).into(), up: camera.billboard.column(1).into(), projection }
    }

    fn with_normal(normal: Vec3) -> Self {
        let normal = normal.normalize();
        let right = Vec3::y().cross(&normal).try_normalize(1e-6).unwrap_or(Vec3::x());
        let up = normal.cross(&right);
        Self { right, up, projection: [right.push(0.0), up.push(0.0), Vector4::w()] }
    }

    pub fn normal(&self) -> Vec3 {
        self.right.cross(&self.up)
    }

    /// At that joint. Behind the eye it is negative.
    #[inline(always)]
    fn scale(&self, joint: &Joint) -> f32 {
        self.project(2, joint)
    }

    #[inline(always)]
    fn project(&self, row: usize, &Joint { position: [x, y, z], .. }: &Joint) -> f32 {
        let row = &self.projection[row];
        (row.x * x + row.y * y) + (row.z * z + row.w)
    }

    /// For the joint that has this `index` in its spine.
    #[inline(always)]
    pub fn flatten(&self, joint: &Joint, index: usize) -> FlatJoint {
        let scale = self.scale(joint);
        let shrink = 1.0 / scale;
        let place = Vec2::new(self.project(0, joint), self.project(1, joint)) * shrink;
        FlatJoint { joint: index as u32, place, radius: joint.size * shrink + LEAST_RADIUS, scale }
    }
}

/// A joint, as it lies on a plane or on the screen.
#[derive(Clone, Copy)]
pub(super) struct FlatJoint {
    /// Its index in the spine.
    pub joint: u32,
    pub place: Vec2,
    pub radius: f32,
    /// World units for each of the plane's.
    pub scale: f32,
}

/// A line across the strip.
#[derive(Clone, Copy)]
pub(super) struct Rib {
    pub at: FlatJoint,
    /// Along the spine, on the plane. It is measured only if the strip must be cut.
    pub distance: f32,
    /// The way that the strip goes, of length 1.
    pub tangent: Vec2,
    /// From the spine to the lower edge and to the upper, which is on the left of the way from old to new.
    pub edges: [Vec2; 2],
    pub cuts: [Cut; 2],
}

/// What became of one half of a rib, with the share of its half of the texture that it then shows.
#[derive(Clone, Copy)]
pub(super) enum Cut {
    Whole,
    /// It ends in one point with its neighbours.
    Gathered(f32),
    Shortened(f32),
}

impl Cut {
    fn shown(self) -> f32 {
        if let Self::Gathered(share) | Self::Shortened(share) = self { share } else { 1.0 }
    }

    /// That of a rib at this `share` of the way to an `other`.
    pub fn towards(self, other: Self, share: f32) -> Self {
        match (self, other) {
            (Self::Whole, Self::Whole) | (Self::Gathered(_), Self::Gathered(_)) => self,
            _ => Self::Shortened(self.shown() + (other.shown() - self.shown()) * share),
        }
    }
}

impl Rib {
    #[inline(always)]
    fn new(at: FlatJoint, tangent: Vec2, mitre: f32) -> Self {
        let across = Vec2::new(-tangent.y, tangent.x) * (at.radius * mitre);
        Self { at, distance: 0.0, tangent, edges: [-across, across], cuts: [Cut::Whole; 2] }
    }

    /// Of length 1, towards that `edge`.
    pub fn normal(&self, edge: usize) -> Vec2 {
        Vec2::new(-self.tangent.y, self.tangent.x) * [-1.0, 1.0][edge]
    }

    pub fn end(&self, edge: usize) -> Vec2 {
        self.at.place + self.edges[edge]
    }

    /// Whether its `edge` goes against the strip's way, to get to that of the `next`.
    #[inline(always)]
    pub fn runs_backwards(&self, next: &Self, edge: usize) -> bool {
        let step = (next.at.place - self.at.place) + (next.edges[edge] - self.edges[edge]);
        step.dot(&(self.tangent + next.tangent)) < 0.0
    }

    /// The joint whose texture's upper edge lies `across` the plane from the spine.
    #[inline(always)]
    fn joint(&self, spine: &[Joint], plane: &Plane, across: Vec2) -> Joint {
        let across = across * self.at.scale;
        let size = self.at.radius * self.at.scale;
        Joint { across: (plane.right * across.x + plane.up * across.y).into(), size, ..spine[self.at.joint as usize] }
    }

    /// The joint that draws it from the spine to one `edge`.
    fn half(&self, spine: &[Joint], plane: &Plane, edge: usize) -> Joint {
        let shown = self.cuts[edge].shown();
        let [middle, end] = [0.5, 0.5 + [-0.5, 0.5][edge] * shown.max(1e-3)].map(pack_share);
        let across = self.edges[edge] / side(end);
        let mut joint = Joint { span: [middle.min(end), middle.max(end)], ..self.joint(spine, plane, across) };
        match self.cuts[edge] {
            Cut::Whole => {}
            Cut::Gathered(_) => joint.join_fan(),
            Cut::Shortened(_) => joint.size = across.norm() * self.at.scale,
        }
        joint
    }
}

/// Room to work in. Each step is a short loop of its own, so that the processor overlaps its roots and divisions.
#[derive(Clone, Default)]
pub(super) struct Edges {
    flat: Vec<FlatJoint>,
    /// From each of those to the next, of length 1.
    ways: Vec<Vec2>,
    ribs: Vec<Rib>,
    uncut: Vec<Rib>,
}

impl Edges {
    /// Appends the strip that has this `spine`, as far as it is in front of the eye. The spine may gain joints.
    pub fn append(&mut self, spine: &mut Vec<Joint>, surface: &RibbonSurface, blend: Blend, out: &mut Vec<Joint>) {
        let (RibbonSurface::Screen(plane) | RibbonSurface::Flat(plane)) = surface else {
            return append_swept(spine, out);
        };
        let count = spine.len();
        let mut next = 0;
        while let Some(first) = (next..count).find(|&joint| plane.scale(&spine[joint]) > 0.0) {
            next = (first..count).find(|&joint| plane.scale(&spine[joint]) <= 0.0).unwrap_or(count);
            let cut = |spine: &mut Vec<Joint>, front: usize, behind: usize| {
                let [near, far] = [front, behind].map(|joint| plane.scale(&spine[joint]));
                spine.push(spine[front].towards(&spine[behind], (1.0 - NEAREST_SHARE) * near / (near - far)));
                plane.flatten(&spine[spine.len() - 1], spine.len() - 1)
            };
            self.flat.clear();
            self.flat.extend((first > 0).then(|| cut(spine, first, first - 1)));
            self.flat
                .extend(spine[first..next].iter().zip(first..next).map(|(joint, index)| plane.flatten(joint, index)));
            self.flat.extend((next < count).then(|| cut(spine, next - 1, next)));
            self.find_ribs();
            self.append_ribs(spine, plane, blend, out);
        }
    }

    fn find_ribs(&mut self) {
        let Self { flat, ways, ribs, .. } = self;
        // From one joint to another at nearly the same place, the way is only rounding. The newer is kept.
        flat.dedup_by(|newer, older| {
            let near = 1e-3 * newer.radius + 1e-6 * (newer.place.x.abs() + newer.place.y.abs());
            let is_same = (newer.place - older.place).norm_squared() <= near * near;
            is_same.then(|| *older = *newer).is_some()
        });
        ways.clear();
        ways.extend(flat.array_windows().map(|[from, to]| {
            let step = to.place - from.place;
            step * (1.0 / (step.norm() + 1e-30))
        }));
        ribs.clear();
        let (Some(&first), Some(&last)) = (ways.first(), ways.last()) else { return };
        ribs.push(Rib::new(flat[0], first, 1.0));
        for (at, [before, after]) in flat[1..].iter().zip(ways.array_windows()) {
            let bend = (after - before).norm_squared();
            if bend <= LARGEST_MITRE * LARGEST_MITRE {
                // The mean of the two ways has the square 1 − bend / 4. This is its inverse root, to 4e-6.
                let mitre = 1.0 + bend * (1.0 / 8.0 + bend * (3.0 / 128.0));
                ribs.push(Rib::new(*at, (before + after) * (0.5 * mitre), mitre));
            } else {
                round_corner(at, before, after, ribs);
            }
        }
        ribs.push(Rib::new(flat[ways.len()], last, 1.0));
    }

    fn append_ribs(&mut self, spine: &mut Vec<Joint>, plane: &Plane, blend: Blend, out: &mut Vec<Joint>) {
        let ribs = &mut self.ribs;
        // Until they are cut, one edge is the other's mirror image.
        let has_loop = |[from, to]: &[Rib; 2]| {
            let way = from.tangent + to.tangent;
            (to.at.place - from.at.place).dot(&way) < (to.edges[1] - from.edges[1]).dot(&way).abs()
        };
        if !ribs.array_windows().any(has_loop) {
            return append_strip(ribs.iter().map(|rib| rib.joint(spine, plane, rib.edges[1])), out);
        }
        for index in 1..ribs.len() {
            ribs[index].distance = ribs[index - 1].distance + (ribs[index].at.place - ribs[index - 1].at.place).norm();
        }
        if !ribs[ribs.len() - 1].distance.is_finite() {
            return;
        }
        (0..2).for_each(|edge| cut_loops(ribs, &mut self.uncut, edge, spine, plane));
        // Where the order matters, both halves of a piece must come before the next.
        let pieces = if blend == Blend::Add { ribs.len() - 1 } else { 1 };
        for first in (0..ribs.len() - 1).step_by(pieces) {
            for edge in 0..2 {
                // On the inside of a corner, all its ribs are the same.
                let same = |from: &Rib, to: &Rib| from.at.joint == to.at.joint && from.edges[edge] == to.edges[edge];
                let distinct = ribs[first..=first + pieces].chunk_by(same);
                append_strip(distinct.map(|same| same[0].half(spine, plane, edge)), out);
            }
        }
    }
}

/// Adds ribs that turn `at` one joint, from the way `before` it to the way `after`.
#[cold]
fn round_corner(at: &FlatJoint, before: &Vec2, after: &Vec2, ribs: &mut Vec<Rib>) {
    let angle = before.perp(after).atan2(before.dot(after));
    let steps = (angle.abs() / LARGEST_MITRE).ceil();
    let turned = |step: u32| Rotation2::new(angle * step as f32 / steps) * before;
    ribs.extend((0..=steps as u32).map(|step| Rib::new(*at, turned(step), 1.0)));
}

/// A lone joint makes no strip.
#[inline(always)]
fn append_strip(joints: impl Iterator<Item = Joint>, out: &mut Vec<Joint>) {
    let first = out.len();
    out.extend(joints);
    match &mut out[first..] {
        [_, .., last] => last.end_strip(),
        _ => out.truncate(first),
    }
}

fn append_swept(spine: &mut [Joint], out: &mut Vec<Joint>) {
    for joint in spine.iter_mut() {
        joint.size += LEAST_RADIUS;
        joint.across = joint.across.map(|part| part * joint.size);
    }
    let mut first = 0;
    for (index, &[older, newer]) in spine.array_windows().enumerate() {
        // A blade that turns about a point of its own sweeps two fans, one each way.
        let [step, swing] = [newer.place() - older.place(), Vec3::from(newer.across) - Vec3::from(older.across)];
        let [lower, upper] = [step - swing, step + swing];
        if lower.dot(&upper) < 0.0 {
            append_strip(spine[first..=index].iter().copied(), out);
            first = index + 1;
            let pivot = lower.norm() / (lower.norm() + upper.norm());
            for span in [[0.0, pivot], [pivot, 1.0]].map(|span| span.map(pack_share)) {
                append_strip([older, newer].into_iter().map(|joint| Joint { span, ..joint }), out);
            }
        }
    }
    append_strip(spine[first..].iter().copied(), out);
}
