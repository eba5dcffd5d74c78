//! Where a segment meets one triangle of a box or a mesh.
//!
//! A triangle has two sides, and a particle keeps no note of which it is on. So a particle is never let near enough for
//! rounding to change its side. These shares of the [`skin`] see to that:
//!
//! | Share | Is |
//! |---|---|
//! | 1 | the height under which a particle touches a triangle |
//! | 1/2 | the height at which it rests. So it slides clear over the rim of the next triangle |
//! | 1/4 | the height at which it hits |
//! | 1/8 | how far a triangle reaches past its edges, which closes each seam |
//!
//! Heights are worked out in `f64`, so the size of a triangle adds no error.

use crate::sim::Vec3;
use crate::sim::motion::analytic::{AnalyticStep, Segment};
use crate::sim::simd::largest;
use nalgebra::Vector3;

/// Over a hundred times what rounding can move a particle by, at this place.
#[inline]
pub(super) fn skin(place: Vec3) -> f32 {
    8e-6 * (1.0 + largest(place))
}

/// A segment of a given length, with what each triangle needs to know of it.
pub(super) struct Sweep {
    position: Vector3<f64>,
    velocity: Vector3<f64>,
    acceleration: Vector3<f64>,
    drag: f32,
    time: f32,
    step: AnalyticStep,
    skin: f64,
    /// The skin wherever it may get to.
    thickest_skin: f64,
}

impl Sweep {
    #[inline]
    pub fn new(segment: &Segment, time: f32) -> Self {
        let step = AnalyticStep::new(segment.drag, time);
        let reach = largest(segment.velocity) * step.e1 + largest(segment.acceleration) * step.e2;
        Self {
            position: segment.position.cast(),
            velocity: segment.velocity.cast(),
            acceleration: segment.acceleration.cast(),
            drag: segment.drag,
            time,
            step,
            skin: skin(segment.position).into(),
            thickest_skin: skin(Vec3::repeat(largest(segment.position) + reach)).into(),
        }
    }

    /// How far it is from `origin` along the unit vector `direction`.
    #[inline]
    fn along(&self, origin: Vector3<f64>, direction: Vector3<f64>) -> Height {
        Height {
            start: (self.position - origin).dot(&direction),
            speed: self.velocity.dot(&direction),
            acceleration: self.acceleration.dot(&direction),
            drag: self.drag,
        }
    }
}

/// A distance in one direction, over time. It turns back at most once.
#[derive(Clone, Copy)]
struct Height {
    start: f64,
    speed: f64,
    acceleration: f64,
    drag: f32,
}

/// A time, and the height then.
type Sample = (f32, f64);

impl Height {
    /// The height and its rate of change.
    #[inline]
    fn after(&self, step: AnalyticStep) -> (f64, f64) {
        let [loss, e1, e2] = [step.loss, step.e1, step.e2].map(f64::from);
        (self.start + self.speed * e1 + self.acceleration * e2, self.speed * (1.0 - loss) + self.acceleration * e1)
    }

    #[inline]
    fn at(&self, time: f32) -> (f64, f64) {
        self.after(AnalyticStep::new(self.drag, time))
    }

    /// The start, the turn and the end: it only rises or only falls between them. With no turn, the end comes twice.
    #[inline]
    fn extremes(&self, sweep: &Sweep) -> [Sample; 3] {
        let (last, last_speed) = self.after(sweep.step);
        let mut turn = (sweep.time, last);
        if self.speed * last_speed < 0.0 {
            let without_drag = -self.speed / self.acceleration;
            let z = f64::from(self.drag) * without_drag;
            let time = if z > 1e-6 { z.ln_1p() / f64::from(self.drag) } else { without_drag };
            let time = (time as f32).max(0.0).min(sweep.time);
            turn = (time, self.at(time).0);
        }
        [(0.0, self.start), turn, (sweep.time, last)]
    }

    /// When it passes `level` between two samples on either side of that: Newton's method, kept within the samples.
    fn time_at(&self, level: f64, from: Sample, to: Sample, tolerance: f64) -> f32 {
        let (mut before, mut after) = (from.0, to.0);
        let mut time = before + (after - before) * ((level - from.1) / (to.1 - from.1)) as f32;
        for _ in 0..32 {
            let (height, speed) = self.at(time);
            if (height - level).abs() <= tolerance {
                break;
            }
            *(if (height > level) == (from.1 > level) { &mut before } else { &mut after }) = time;
            let next = time - ((height - level) / speed) as f32;
            time = if before < next && next < after { next } else { 0.5 * (before + after) };
        }
        time.min(to.0)
    }
}

/// A triangle, where its collider is at the start of the sub-step.
#[derive(Clone, Copy)]
pub(super) struct Face {
    /// Tells it from the others of its mesh.
    pub id: u32,
    corners: [Vector3<f64>; 3],
    /// Towards the side from which its corners run anticlockwise.
    normal: Vector3<f64>,
}

impl Face {
    #[inline]
    pub fn new(id: u32, corners: [Vector3<f64>; 3]) -> Self {
        let normal = (corners[1] - corners[0]).cross(&(corners[2] - corners[0]));
        Self { id, corners, normal: normal * normal.norm().recip() }
    }

    pub fn normal(&self) -> Vec3 {
        self.normal.cast()
    }

    /// Negative behind it.
    #[inline]
    pub fn height_of(&self, place: Vec3) -> f32 {
        (place.cast() - self.corners[0]).dot(&self.normal) as f32
    }

    /// A corner of each edge, and the direction from that edge into the triangle.
    #[inline]
    fn edges(&self) -> impl Iterator<Item = (Vector3<f64>, Vector3<f64>)> {
        (0..3).map(|index| {
            let edge = self.corners[(index + 1) % 3] - self.corners[index];
            (self.corners[index], self.normal.cross(&edge) * edge.norm().recip())
        })
    }

    /// Whether `place` is within the skin, on either side.
    #[inline]
    pub fn touches(&self, place: Vec3) -> bool {
        let skin = skin(place);
        self.height_of(place).abs() < skin
            && self.edges().all(|(corner, inward)| (place.cast() - corner).dot(&inward) >= f64::from(-skin / 8.0))
    }

    /// When `sweep` first hits it, and on which side: 1 for the front, and −1 for the back.
    #[inline]
    pub fn first_hit(&self, sweep: &Sweep) -> Option<(f32, f32)> {
        let height = sweep.along(self.corners[0], self.normal);
        let [start, turn, end] = height.extremes(sweep);
        // It may pass the plane beside the triangle, turn, and hit the other side.
        [(start, turn), (turn, end)].into_iter().find_map(|(from, to)| {
            let side = 1_f64.copysign(from.1);
            // One that starts close must come closer, so that rounding alone makes no hit.
            let level = (0.5 * from.1.abs()).max(sweep.skin / 8.0).min(sweep.thickest_skin / 4.0);
            if side * to.1 >= level.min(side * from.1) {
                return None;
            }
            Some((self.entry(sweep, &height, [from, to], side * level)?, side as f32))
        })
    }

    /// When it is first over the triangle, on its way from the height `level` down to the plane.
    fn entry(&self, sweep: &Sweep, height: &Height, [from, to]: [Sample; 2], level: f64) -> Option<f32> {
        let tolerance = level.abs() / 32.0;
        let first = if from.1.abs() > level.abs() { height.time_at(level, from, to, tolerance) } else { from.0 };
        let last = if to.1 * level < 0.0 { height.time_at(0.0, from, to, tolerance) } else { to.0 };
        let steps = [first, last].map(|time| AnalyticStep::new(sweep.drag, time));
        let (mut enters, mut leaves) = (0.0_f64, 1.0_f64);
        for (corner, inward) in self.edges() {
            let inside = sweep.along(corner, inward);
            let [before, after] = steps.map(|step| inside.after(step).0 + 0.5 * level.abs());
            match (before < 0.0, after < 0.0) {
                (true, true) => return None,
                (true, false) => enters = enters.max(before / (before - after)),
                (false, true) => leaves = leaves.min(before / (before - after)),
                (false, false) => {}
            }
        }
        (enters <= leaves).then_some(first + (last - first) * enters as f32)
    }

    /// When a `sweep` that slides on it is so far past an edge that it touches no more.
    pub fn time_to_leave(&self, sweep: &Sweep) -> Option<f32> {
        let level = -sweep.thickest_skin / 4.0;
        let times = self.edges().filter_map(|(corner, inward)| {
            let inside = sweep.along(corner, inward);
            let [start, turn, end] = inside.extremes(sweep);
            let (from, to) = [(start, turn), (turn, end)].into_iter().find(|(_, to)| to.1 < level)?;
            Some(inside.time_at(level, from, to, level.abs() / 8.0))
        });
        times.reduce(f32::min)
    }
}
