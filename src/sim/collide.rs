//! Where a leg meets a collider, and what the particle does there. `shaders/collide.glsl` is the twin.
//!
//! No state is kept: a particle is in contact when it lies within a thin skin of the surface, and is not leaving it.

use super::Vec3;
use super::drift::Leg;
use crate::settings::{Collider, ColliderKind, Response};

/// A bounce that would land again within twice this many seconds ends in rest.
const SHORTEST_RISE: f32 = 1.0 / 240.0;

/// A collider as seen from one place.
#[derive(Clone, Copy)]
pub(super) struct SurfacePoint {
    /// Negative behind it.
    pub distance: f32,
    pub normal: Vec3,
    /// Thick enough for `f32` to tell the two sides apart at this place.
    skin: f32,
}

impl Collider {
    #[inline(always)]
    pub(super) fn seen_from(&self, place: Vec3) -> SurfacePoint {
        let point = Vec3::from(self.point);
        let skin = 4e-6 * (1.0 + place.abs().max().max(point.abs().max()));
        match self.kind {
            ColliderKind::Plane => {
                let normal = Vec3::from(self.normal).normalize();
                SurfacePoint { distance: (place - point).dot(&normal), normal, skin }
            }
            ColliderKind::Sphere => {
                let out = place - point;
                let side = if self.inside { -1.0 } else { 1.0 };
                let normal = out.try_normalize(1e-15).unwrap_or(Vec3::y()) * side;
                SurfacePoint { distance: (out.norm() - self.radius) * side, normal, skin }
            }
        }
    }

    /// How long until `leg` first reaches this collider, if it does within `time`.
    pub(super) fn time_to_hit(&self, leg: &Leg, time: f32) -> Option<f32> {
        let is_behind = |time: f32| self.seen_from(leg.after(time).position).distance < 0.0;
        let is_leaving = |time: f32| {
            let later = leg.after(time);
            self.seen_from(later.position).normal.dot(&later.velocity) > 0.0
        };
        // It may go in and come out again within the step, so look at its closest approach too.
        let deepest = if !is_leaving(0.0) && is_leaving(time) { last_before(time, is_leaving) } else { time };
        is_behind(deepest).then(|| last_before(deepest, is_behind))
    }

    /// Puts `leg` on the surface, and answers with this collider's response.
    pub(super) fn strike(&self, leg: &mut Leg) {
        let normal = self.settle(leg).normal;
        let into = (-leg.velocity.dot(&normal)).max(0.0);
        match self.response {
            Response::Die => {}
            Response::Stick => leg.velocity = Vec3::zeros(),
            Response::Bounce => {
                let rebound = into * self.restitution;
                let rebound = if rebound > resting_speed(leg, normal) { rebound } else { 0.0 };
                let along = leg.velocity + normal * into;
                let kept = 1.0 - self.friction * (into + rebound) / along.norm().max(1e-20);
                leg.velocity = along * kept.max(0.0) + normal * rebound;
            }
        }
    }

    /// Moves `leg` to the middle of the skin.
    pub(super) fn settle(&self, leg: &mut Leg) -> SurfacePoint {
        let surface = self.seen_from(leg.position);
        leg.position += surface.normal * (0.5 * surface.skin - surface.distance);
        surface
    }
}

impl SurfacePoint {
    pub fn touches(&self) -> bool {
        self.distance < self.skin
    }

    /// Whether `leg` could reach the surface within `time`.
    #[inline(always)]
    pub fn is_within_reach(&self, leg: &Leg, time: f32) -> bool {
        self.distance < self.skin + time * (leg.velocity.norm() + 0.5 * time * leg.acceleration.norm())
    }

    /// Whether `leg` lies on the surface, and neither hits it nor leaves it.
    pub fn carries(&self, leg: &Leg) -> bool {
        let slack = 1e-6 * leg.velocity.norm();
        self.touches() && leg.velocity.dot(&self.normal).abs() <= 0.5 * resting_speed(leg, self.normal) + slack
    }
}

/// Slower than this, a particle does not get away from a surface.
pub(super) fn resting_speed(leg: &Leg, normal: Vec3) -> f32 {
    (-leg.acceleration.dot(&normal)).max(0.0) * SHORTEST_RISE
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
pub(super) struct Contact {
    /// A bit for each collider that it presses on.
    pub colliders: u32,
    /// How long it slides before friction stops it.
    pub stops_in: f32,
}

/// Takes from `leg` the motion that the colliders under it forbid, and adds their friction.
pub(super) fn lean(leg: &mut Leg, colliders: &[Collider]) -> Contact {
    let free = *leg;
    let mut contact = Contact { colliders: 0, stops_in: f32::INFINITY };
    let mut first = Vec3::zeros();
    let mut friction = 0.0_f32;
    let mut ways = 3;
    // Twice, since leaning on one may press it against another that was passed over.
    for (index, collider) in colliders.iter().enumerate().chain(colliders.iter().enumerate()) {
        let surface = collider.seen_from(leg.position);
        if collider.response == Response::Stick && surface.touches() && free.velocity == Vec3::zeros() {
            ways = 0;
            contact.colliders |= 1 << index;
        }
        let presses = leg.acceleration.dot(&surface.normal) < 0.0 && contact.colliders >> index & 1 == 0;
        if ways > 0
            && collider.response == Response::Bounce
            && presses
            && surface.carries(&Leg { velocity: leg.velocity, ..free })
        {
            // One surface leaves it a plane to move in, two their crease, and three nothing.
            let barred = (surface.normal - first * surface.normal.dot(&first)).try_normalize(1e-4).unwrap_or(first);
            leg.velocity -= barred * leg.velocity.dot(&barred);
            leg.acceleration -= barred * leg.acceleration.dot(&barred);
            first = barred;
            friction = friction.max(collider.friction);
            ways -= 1;
            contact.colliders |= 1 << index;
        }
    }
    if contact.colliders == 0 {
        return contact;
    }
    let grip = friction * (free.acceleration - leg.acceleration).norm();
    let speed = leg.velocity.norm();
    let pull = leg.acceleration.norm();
    if ways == 0 || (speed < 1e-6 && pull <= grip + 1e-6 * free.acceleration.norm()) {
        leg.velocity = Vec3::zeros();
        leg.acceleration = Vec3::zeros();
    } else if speed < 1e-6 {
        leg.acceleration *= 1.0 - grip / pull;
    } else if grip > 0.0 {
        let heading = leg.velocity / speed;
        leg.acceleration -= heading * grip;
        let slowing = leg.drag * speed - leg.acceleration.dot(&heading);
        contact.stops_in = if slowing > 0.0 { speed / slowing } else { f32::INFINITY };
    }
    contact
}
