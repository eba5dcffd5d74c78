//! Where a segment meets a collider, and what the particle does there. `shaders/collide.glsl` is the twin.
//!
//! No state is kept: a particle is in contact when it lies within a thin skin of the surface, and is not leaving it.
//! What is `#[inline(always)]` here also runs in the vector loops of [`narrow_phase`].
//!
//! This file has planes and spheres. Boxes and meshes are made of triangles, in `face`. `level` traces a particle among
//! those, and among colliders that move.

pub(crate) mod body;
pub(crate) mod broad_phase;
mod face;
mod level;
pub(crate) mod narrow_phase;
mod placement;
pub(crate) mod trajectory;
pub(crate) mod world_colliders;

use super::Vec3;
use super::motion::analytic::{AnalyticStep, SERIES_LIMIT, Segment};
use super::simd::{add_scaled, dot, either, larger, largest, length, scale};
use super::transform::pose::vector;
use crate::settings::{Collider, ColliderKind, LevelResponse, Response};
use nalgebra::{Point3, Similarity3};

/// A bounce that would land again within twice this many seconds ends in rest.
const SHORTEST_RISE: f32 = 1.0 / 240.0;
/// From the origin of simulation space.
const FAR: f64 = 100.0;

/// A collider as seen from one place.
#[derive(Clone, Copy)]
pub(crate) struct SurfacePoint {
    /// Negative behind it.
    pub distance: f32,
    pub normal: Vec3,
    /// Thick enough for `f32` to tell the two sides apart at this place.
    pub skin: f32,
}

/// What a collider does to a particle that hits it.
#[derive(Clone, Copy)]
pub(crate) struct SurfaceMaterial {
    pub response: Response,
    pub restitution: f32,
    pub friction: f32,
}

impl SurfaceMaterial {
    pub fn of(collider: &Collider) -> Self {
        Self { response: collider.response, restitution: collider.restitution, friction: collider.friction }
    }

    /// That of one of the world's colliders, for a system that has its own say.
    pub fn in_level(collider: &Collider, level: &LevelResponse) -> Self {
        Self {
            response: level.response.unwrap_or(collider.response),
            restitution: level.restitution.unwrap_or(collider.restitution),
            friction: level.friction.unwrap_or(collider.friction),
        }
    }

    /// Changes the velocity of a `segment` that has hit a surface with this `normal`.
    #[inline(always)]
    pub fn deflect(&self, segment: &mut Segment, normal: Vec3) {
        let into = (-dot(segment.velocity, normal)).max(0.0);
        match self.response {
            Response::Die => {}
            Response::Stick => segment.velocity = Vec3::new(0.0, 0.0, 0.0),
            Response::Bounce => {
                let rebound = into * self.restitution;
                let rebound = if rebound > resting_speed(segment, normal) { rebound } else { 0.0 };
                let along = add_scaled(segment.velocity, normal, into);
                let kept = 1.0 - self.friction * (into + rebound) / length(along).max(1e-20);
                segment.velocity = add_scaled(scale(along, kept.max(0.0)), normal, rebound);
            }
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum PrimitiveKind {
    Plane,
    Sphere,
}

/// A plane or a sphere, in simulation space. Its fields are a [`Collider`]'s, but a plane has a unit normal.
#[derive(Clone, Copy)]
pub(crate) struct Primitive {
    pub kind: PrimitiveKind,
    pub point: [f32; 3],
    pub normal: [f32; 3],
    pub radius: f32,
    pub inside: bool,
    pub material: SurfaceMaterial,
}

impl Primitive {
    /// `transform` takes the collider's settings into simulation space.
    pub fn new(collider: &Collider, material: SurfaceMaterial, transform: Option<Similarity3<f64>>) -> Self {
        let Collider { mut point, mut normal, mut radius, inside, .. } = *collider;
        let kind = if collider.kind == ColliderKind::Plane { PrimitiveKind::Plane } else { PrimitiveKind::Sphere };
        if let Some(transform) = transform {
            let turned = transform.isometry.rotation * vector(normal).normalize();
            let mut placed = (transform * Point3::from(vector(point))).coords;
            // The skin grows with the point's distance, so a plane that is far out takes the nearest that it has.
            if kind == PrimitiveKind::Plane && placed.amax() > FAR {
                placed = turned * turned.dot(&placed);
            }
            point = placed.cast().into();
            normal = turned.cast().into();
            radius *= transform.scaling() as f32;
        }
        if kind == PrimitiveKind::Plane {
            normal = Vec3::from(normal).normalize().into();
        }
        Self { kind, point, normal, radius, inside, material }
    }

    #[inline(always)]
    pub(crate) fn seen_from(&self, place: Vec3) -> SurfacePoint {
        let point = Vec3::new(self.point[0], self.point[1], self.point[2]);
        let skin = 4e-6 * (1.0 + larger(largest(place), largest(point)));
        let out = add_scaled(place, point, -1.0);
        match self.kind {
            PrimitiveKind::Plane => {
                let normal = Vec3::new(self.normal[0], self.normal[1], self.normal[2]);
                SurfacePoint { distance: dot(out, normal), normal, skin }
            }
            PrimitiveKind::Sphere => {
                let side = if self.inside { -1.0 } else { 1.0 };
                let far = length(out);
                let outward = Vec3::new(out.x / far, out.y / far, out.z / far);
                let normal = scale(either(far > 1e-15, outward, Vec3::new(0.0, 1.0, 0.0)), side);
                SurfacePoint { distance: (far - self.radius) * side, normal, skin }
            }
        }
    }

    /// How long until `segment` first reaches this collider, if it does within `time`.
    pub(crate) fn time_to_hit(&self, segment: &Segment, time: f32) -> Option<f32> {
        if self.kind == PrimitiveKind::Plane && segment.drag * time < SERIES_LIMIT {
            let approach = self.approach(segment, time);
            return approach.hits.then(|| approach.time_to_hit());
        }
        let is_behind = |time: f32| self.seen_from(segment.after(time).position).distance < 0.0;
        let is_leaving = |time: f32| {
            let later = segment.after(time);
            dot(self.seen_from(later.position).normal, later.velocity) > 0.0
        };
        // It may go in and come out again within the step, so look at its closest approach too.
        let deepest = if !is_leaving(0.0) && is_leaving(time) { last_before(time, is_leaving) } else { time };
        is_behind(deepest).then(|| last_before(deepest, is_behind))
    }

    /// For a plane, and a `time` that [`AnalyticStep::series`] can cover.
    #[inline(always)]
    pub(crate) fn approach(&self, segment: &Segment, time: f32) -> Approach {
        let surface = self.seen_from(segment.position);
        let speed = dot(segment.velocity, surface.normal);
        let acceleration = dot(segment.acceleration, surface.normal);
        // The speed is 0 where E₁ is −v / (a − k·v), and t = −ln(1 − k·E₁) / k.
        let slope = acceleration - segment.drag * speed;
        let e1 = -speed / slope;
        let z = segment.drag * e1;
        let turn = e1 * (1.0 + z * (0.5 + z * (1.0 / 3.0 + z * (0.25 + z * 0.2))));
        let turns_back = (speed <= 0.0) & (speed + slope * AnalyticStep::series(segment.drag, time).e1 > 0.0);
        let deepest = if turns_back { turn.min(time) } else { time };
        let hits = self.seen_from(segment.shortly_after(deepest).position).distance < 0.0;
        Approach { hits, height: surface.distance, speed, acceleration, drag: segment.drag, deepest }
    }

    /// Puts `segment` on the surface, and answers with this collider's response.
    #[inline(always)]
    pub(crate) fn respond(&self, segment: &mut Segment) {
        let normal = self.settle(segment).normal;
        self.material.deflect(segment, normal);
    }

    /// Moves `segment` to the middle of the skin.
    #[inline(always)]
    fn settle(&self, segment: &mut Segment) -> SurfacePoint {
        let surface = self.seen_from(segment.position);
        segment.position = add_scaled(segment.position, surface.normal, 0.5 * surface.skin - surface.distance);
        surface
    }

    /// A straight segment leaves a curved surface, or cuts into it. This puts it back, if it cut in.
    #[inline(always)]
    pub(crate) fn keep_contact(&self, segment: &mut Segment) {
        let mut settled = *segment;
        let SurfacePoint { distance, normal, .. } = self.settle(&mut settled);
        settled.velocity = add_scaled(segment.velocity, normal, -dot(segment.velocity, normal).min(0.0));
        *segment = Segment::either(distance < 0.0, &settled, segment);
    }

    /// Whether `segment` is stuck to it.
    #[inline(always)]
    pub(crate) fn holds(&self, surface: &SurfacePoint, segment: &Segment) -> bool {
        (self.material.response == Response::Stick) & surface.touches() & (largest(segment.velocity) == 0.0)
    }

    /// Whether `segment` lies on it and presses on it, and neither hits it nor leaves it. `free` is its acceleration before
    /// any collider took a part of that.
    #[inline(always)]
    pub(crate) fn carries(&self, surface: &SurfacePoint, segment: &Segment, free: Vec3) -> bool {
        let slow = creeping_speed(&Segment { acceleration: free, ..*segment }, surface.normal);
        (self.material.response == Response::Bounce)
            & surface.touches()
            & (dot(segment.acceleration, surface.normal) < 0.0)
            & (dot(segment.velocity, surface.normal).abs() <= slow)
    }
}

/// A segment along the normal of a plane.
pub(crate) struct Approach {
    pub hits: bool,
    height: f32,
    speed: f32,
    acceleration: f32,
    drag: f32,
    /// When it is farthest behind the plane, if it hits.
    deepest: f32,
}

impl Approach {
    /// Given that it hits. Each round follows the parabola that touches the true path, and triples the right digits.
    #[inline(always)]
    pub fn time_to_hit(&self) -> f32 {
        self.improve(self.improve(self.follow_parabola(0.0, self.height, self.speed)))
    }

    #[inline(always)]
    fn improve(&self, time: f32) -> f32 {
        let mut height = self.height;
        let mut speed = self.speed;
        AnalyticStep::series(self.drag, time).apply(&mut height, &mut speed, self.acceleration);
        self.follow_parabola(time, height, speed)
    }

    /// When the parabola comes down through the plane, by whichever form of its root does not cancel.
    #[inline(always)]
    fn follow_parabola(&self, time: f32, height: f32, speed: f32) -> f32 {
        let bend = self.acceleration - self.drag * speed;
        let root = (speed * speed - 2.0 * height * bend).max(0.0).sqrt();
        let above = if speed > 0.0 { speed + root } else { 2.0 * height };
        let below = if speed > 0.0 { -bend } else { root - speed };
        (time + above / below.max(1e-30)).max(0.0).min(self.deepest)
    }
}

impl SurfacePoint {
    #[inline(always)]
    pub fn touches(&self) -> bool {
        self.distance < self.skin
    }

    /// How far short of the surface `segment` must stay for `time`, whichever way a bounce may send it.
    #[inline(always)]
    pub fn clearance(&self, segment: &Segment, time: f32) -> f32 {
        self.distance - self.skin - time * (length(segment.velocity) + 0.5 * time * length(segment.acceleration))
    }
}

/// Slower than this, a particle does not get away from a surface.
#[inline(always)]
pub(crate) fn resting_speed(segment: &Segment, normal: Vec3) -> f32 {
    (-dot(segment.acceleration, normal)).max(0.0) * SHORTEST_RISE
}

/// Slower than this along the normal, a particle lies on a surface that it touches.
#[inline(always)]
fn creeping_speed(segment: &Segment, normal: Vec3) -> f32 {
    0.5 * resting_speed(segment, normal) + 1e-6 * length(segment.velocity)
}

/// By bisection, the last time in `0..end` before `test` becomes true, given that it is true at `end`.
fn last_before(end: f32, test: impl Fn(f32) -> bool) -> f32 {
    let (mut before, mut after) = (0.0, end);
    for _ in 0..22 {
        let middle = 0.5 * (before + after);
        *(if test(middle) { &mut after } else { &mut before }) = middle;
    }
    before
}

/// What the surfaces that carry a particle do to it.
pub(crate) struct Contact {
    /// A bit for each collider that it presses on.
    pub colliders: u32,
    /// How long it slides before friction stops it.
    pub stops_in: f32,
}

/// Takes from `segment` the motion that the colliders under it forbid, and adds their friction.
#[inline]
pub(crate) fn resolve_contacts(segment: &mut Segment, colliders: &[Primitive]) -> Contact {
    let free = *segment;
    let mut contact = Contact { colliders: 0, stops_in: f32::INFINITY };
    let mut first = Vec3::zeros();
    let mut friction = 0.0_f32;
    let mut freedoms = 3;
    // Twice, since contact with one may press it against another that was passed over.
    for (index, collider) in colliders.iter().enumerate().chain(colliders.iter().enumerate()) {
        let surface = collider.seen_from(segment.position);
        if collider.holds(&surface, &free) {
            freedoms = 0;
            contact.colliders |= 1 << index;
        }
        if freedoms > 0 && contact.colliders >> index & 1 == 0 && collider.carries(&surface, segment, free.acceleration)
        {
            // One surface leaves it a plane to move in, two their crease, and three nothing.
            let across = || (surface.normal - first * surface.normal.dot(&first)).try_normalize(1e-4).unwrap_or(first);
            first = if freedoms == 3 { surface.normal } else { across() };
            project_out(segment, first);
            friction = friction.max(collider.material.friction);
            freedoms -= 1;
            contact.colliders |= 1 << index;
        }
    }
    if contact.colliders != 0 {
        contact.stops_in = apply_friction(segment, free.acceleration, friction, freedoms == 0);
    }
    contact
}

/// Takes from `segment` its motion along the unit vector `direction`.
#[inline(always)]
pub(crate) fn project_out(segment: &mut Segment, direction: Vec3) {
    segment.velocity = add_scaled(segment.velocity, direction, -dot(segment.velocity, direction));
    segment.acceleration = add_scaled(segment.acceleration, direction, -dot(segment.acceleration, direction));
}

/// Adds Coulomb friction to a projected `segment`, whose acceleration was `free`. Returns how long it slides before it stops.
#[inline(always)]
pub(crate) fn apply_friction(segment: &mut Segment, free: Vec3, friction: f32, is_held: bool) -> f32 {
    let grip = friction * length(add_scaled(free, segment.acceleration, -1.0));
    let speed = length(segment.velocity);
    let pull = length(segment.acceleration);
    let is_still = speed < 1e-6;
    let rests = is_held | (is_still & (pull <= grip + 1e-6 * length(free)));
    // Friction acts against the motion, or against the pull that is about to start it.
    let along = either(is_still, segment.acceleration, segment.velocity);
    let heading = scale(along, 1.0 / (if is_still { pull } else { speed }).max(1e-30));
    let moves = if rests { 0.0 } else { 1.0 };
    segment.velocity = scale(segment.velocity, moves);
    segment.acceleration = scale(add_scaled(segment.acceleration, heading, -grip), moves);
    let slowing = segment.drag * speed - dot(segment.acceleration, heading);
    if !rests & !is_still & (grip > 0.0) & (slowing > 0.0) { speed / slowing } else { f32::INFINITY }
}
