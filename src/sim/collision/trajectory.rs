//! Traces one particle through one sub-step, segment by segment.
//!
//! This is the slow path. It is for particles whose events are wanted, and for collisions
//! that [`narrow_phase`](crate::sim::collision::narrow_phase) has no vector loop for.

use super::{resolve_contacts, resting_speed};
use crate::settings::{Collider, Response};
use crate::sim::events::{EventKind, EventLog, EventMask, Identity, RawEvent, TrailSegment};
use crate::sim::motion::analytic::Segment;
use crate::sim::substep::Substep;
use crate::sim::time::{Nanos, nanos, seconds_f32};

/// After this many segments in one sub-step, a particle waits where it is for the next. The shader has the same bound.
const MOST_SEGMENTS: usize = 12;

/// Advances `segment` by `time`. If a collider or its apex kills it first, returns when.
fn trace(
    segment: &mut Segment,
    time: f32,
    colliders: &[Collider],
    ends_at_apex: bool,
    reporter: &mut Reporter<'_>,
) -> Option<f32> {
    let free = segment.acceleration;
    let mut now = 0.0;
    for _ in 0..MOST_SEGMENTS {
        segment.acceleration = free;
        let buried = colliders.iter().position(|collider| collider.seen_from(segment.position).distance < 0.0);
        let contact = resolve_contacts(segment, if buried.is_some() { &[] } else { colliders });
        let left = time - now;
        let (mut length, mut hit) = if buried.is_some() { (0.0, buried) } else { (left.min(contact.stops_in), None) };
        for (index, collider) in colliders.iter().enumerate().filter(|(index, _)| contact.colliders >> index & 1 == 0) {
            let is_near = buried.is_none() && collider.seen_from(segment.position).clearance(segment, length) < 0.0;
            if let Some(sooner) = is_near.then(|| collider.time_to_hit(segment, length)).flatten() {
                length = sooner;
                hit = Some(index);
            }
        }

        let mut end = segment.after(length);
        if contact.colliders == 0 && segment.velocity.y > 0.0 && end.velocity.y <= 0.0 {
            let rise = segment.time_to_apex(length);
            reporter.event(EventKind::Apex, &segment.after(rise), now + rise);
            if ends_at_apex {
                reporter.segment(segment, now, now + rise);
                *segment = segment.after(rise);
                return Some(now + rise);
            }
        }
        let is_last = hit.is_none() && length >= left;
        reporter.segment(segment, now, if is_last { time } else { now + length });
        now += length;
        if hit.is_none() && !is_last {
            end.velocity = crate::sim::Vec3::zeros();
        }
        let pressed = colliders.iter().enumerate().filter(|(index, _)| contact.colliders >> index & 1 == 1);
        pressed.for_each(|(_, collider)| collider.keep_contact(&mut end));
        *segment = Segment { acceleration: free, ..end };

        if let Some(collider) = hit.map(|index| &colliders[index]) {
            let normal = collider.seen_from(segment.position).normal;
            let is_blow = collider.response != Response::Bounce
                || -segment.velocity.dot(&normal) > resting_speed(segment, normal);
            collider.respond(segment);
            if is_blow {
                reporter.event(EventKind::Collision, segment, now);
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

/// Traces one particle until the sub-step or its life ends, and reports on it. Returns whether it died.
/// A newborn sets off at its `birth`, and the others at the start of the sub-step.
pub(crate) fn trace_and_report(
    segment: &mut Segment,
    identity: Identity,
    birth: Option<Nanos>,
    substep: &Substep<'_>,
    log: &mut EventLog,
) -> bool {
    let start = birth.unwrap_or(substep.from);
    let end = substep.to.min(identity.death);
    let time = seconds_f32(end - start);
    let told = start - Nanos::from(birth.is_some());
    let mut reporter = Reporter { log, interest: substep.interest, identity, start, end, time, told };
    if birth.is_some() {
        reporter.event(EventKind::Birth, segment, 0.0);
    }
    let killed = trace(segment, time, substep.colliders, substep.emitter.end_at_apex, &mut reporter);
    let death = killed.or((identity.death <= substep.to).then_some(time));
    death.inspect(|&at| reporter.event(EventKind::Death, segment, at)).is_some()
}

/// Writes one trajectory into the log. Its methods take times in seconds from the start.
struct Reporter<'a> {
    log: &'a mut EventLog,
    interest: EventMask,
    identity: Identity,
    start: Nanos,
    end: Nanos,
    /// From `start` to `end`.
    time: f32,
    /// The trail segments so far reach to here.
    told: Nanos,
}

impl Reporter<'_> {
    fn instant(&self, at: f32) -> Nanos {
        if at >= self.time { self.end } else { (self.start + nanos(f64::from(at))).min(self.end) }
    }

    fn segment(&mut self, segment: &Segment, from: f32, to: f32) {
        if self.interest.has_trails() {
            let until = self.instant(to).min(self.identity.death - 1);
            let after = std::mem::replace(&mut self.told, until);
            self.log.trail_segments.push(TrailSegment {
                identity: self.identity,
                segment: *segment,
                start: self.instant(from),
                after,
                until,
            });
        }
    }

    fn event(&mut self, kind: EventKind, segment: &Segment, at: f32) {
        if self.interest.has(kind) {
            let position = segment.position;
            let velocity = segment.velocity;
            self.log.events.push(RawEvent { kind, at: self.instant(at), identity: self.identity, position, velocity });
        }
    }
}
