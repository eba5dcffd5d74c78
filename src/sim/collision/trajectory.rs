//! One particle's way through one sub-step, leg by leg: the careful path, for those that are listened to, and for
//! collisions that [`narrow_phase`](crate::sim::collision::narrow_phase) has no vector loop for.

use super::{lean, resting_speed};
use crate::particle_system::emitter::Substep;
use crate::settings::{Collider, Response};
use crate::sim::events::{EventKind, EventLog, EventMask, Identity, RawEvent, Track};
use crate::sim::motion::analytic::Leg;
use crate::sim::time::{Nanos, nanos, seconds_f32};

/// After this many legs in one sub-step, a particle waits where it is for the next. The shader has the same bound.
const MOST_LEGS: usize = 12;

/// Hears what happens on the way. Times are seconds from the start of the flight.
pub(crate) trait FlightObserver {
    fn leg(&mut self, leg: &Leg, from: f32, to: f32);
    fn event(&mut self, kind: EventKind, leg: &Leg, at: f32);
}

/// Advances `leg` by `time`. If a collider or its apex kills it first, returns when.
pub(crate) fn fly(
    leg: &mut Leg,
    time: f32,
    colliders: &[Collider],
    ends_at_apex: bool,
    observer: &mut impl FlightObserver,
) -> Option<f32> {
    let free = leg.acceleration;
    let mut now = 0.0;
    for _ in 0..MOST_LEGS {
        leg.acceleration = free;
        let buried = colliders.iter().position(|collider| collider.seen_from(leg.position).distance < 0.0);
        let contact = lean(leg, if buried.is_some() { &[] } else { colliders });
        let left = time - now;
        let (mut length, mut hit) = if buried.is_some() { (0.0, buried) } else { (left.min(contact.stops_in), None) };
        for (index, collider) in colliders.iter().enumerate().filter(|(index, _)| contact.colliders >> index & 1 == 0) {
            let is_near = buried.is_none() && collider.seen_from(leg.position).clearance(leg, length) < 0.0;
            if let Some(sooner) = is_near.then(|| collider.time_to_hit(leg, length)).flatten() {
                length = sooner;
                hit = Some(index);
            }
        }

        let mut end = leg.after(length);
        if contact.colliders == 0 && leg.velocity.y > 0.0 && end.velocity.y <= 0.0 {
            let rise = leg.time_to_apex(length);
            observer.event(EventKind::Apex, &leg.after(rise), now + rise);
            if ends_at_apex {
                observer.leg(leg, now, now + rise);
                *leg = leg.after(rise);
                return Some(now + rise);
            }
        }
        let is_last = hit.is_none() && length >= left;
        observer.leg(leg, now, if is_last { time } else { now + length });
        now += length;
        if hit.is_none() && !is_last {
            end.velocity = crate::sim::Vec3::zeros();
        }
        let pressed = colliders.iter().enumerate().filter(|(index, _)| contact.colliders >> index & 1 == 1);
        pressed.for_each(|(_, collider)| collider.keep_contact(&mut end));
        *leg = Leg { acceleration: free, ..end };

        if let Some(collider) = hit.map(|index| &colliders[index]) {
            let normal = collider.seen_from(leg.position).normal;
            let is_blow =
                collider.response != Response::Bounce || -leg.velocity.dot(&normal) > resting_speed(leg, normal);
            collider.strike(leg);
            if is_blow {
                observer.event(EventKind::Collision, leg, now);
            }
            if collider.response == Response::Die {
                return Some(now);
            }
        } else if is_last {
            break;
        }
    }
    None
}

/// Flies one particle until the sub-step or its life ends, and reports on it. Returns whether it died.
/// A newborn sets off at its `birth`, and the others at the start of the sub-step.
pub(crate) fn travel(
    leg: &mut Leg,
    who: Identity,
    birth: Option<Nanos>,
    substep: &Substep<'_>,
    log: &mut EventLog,
) -> bool {
    let start = birth.unwrap_or(substep.from);
    let end = substep.to.min(who.death);
    let time = seconds_f32(end - start);
    let told = start - Nanos::from(birth.is_some());
    let mut reporter = Reporter { log, interest: substep.interest, who, start, end, time, told };
    if birth.is_some() {
        reporter.event(EventKind::Birth, leg, 0.0);
    }
    let killed = fly(leg, time, substep.colliders, substep.emitter.end_at_apex, &mut reporter);
    let death = killed.or((who.death <= substep.to).then_some(time));
    death.inspect(|&at| reporter.event(EventKind::Death, leg, at)).is_some()
}

/// Writes one flight into the log.
struct Reporter<'a> {
    log: &'a mut EventLog,
    interest: EventMask,
    who: Identity,
    start: Nanos,
    end: Nanos,
    /// From `start` to `end`.
    time: f32,
    /// The tracks so far reach to here.
    told: Nanos,
}

impl Reporter<'_> {
    fn instant(&self, at: f32) -> Nanos {
        if at >= self.time { self.end } else { (self.start + nanos(f64::from(at))).min(self.end) }
    }
}

impl FlightObserver for Reporter<'_> {
    fn leg(&mut self, leg: &Leg, from: f32, to: f32) {
        if self.interest.has_trails() {
            let until = self.instant(to).min(self.who.death - 1);
            let after = std::mem::replace(&mut self.told, until);
            self.log.track(Track { who: self.who, leg: *leg, start: self.instant(from), after, until });
        }
    }

    fn event(&mut self, kind: EventKind, leg: &Leg, at: f32) {
        if self.interest.has(kind) {
            let position = leg.position;
            let velocity = leg.velocity;
            self.log.note(RawEvent { kind, at: self.instant(at), who: self.who, position, velocity });
        }
    }
}
