//! Traces one particle through one sub-step, segment by segment.
//!
//! This is the slow path. It is for particles whose events are wanted, and for collisions
//! that [`narrow_phase`](crate::sim::collision::narrow_phase) has no vector loop for.

use super::level::{Level, LevelScratch};
use super::{Primitive, resolve_contacts, resting_speed};
use crate::settings::Response;
use crate::sim::Vec3;
use crate::sim::events::{EventKind, EventLog, EventMask, Identity, RawEvent, TrailSegment};
use crate::sim::motion::analytic::Segment;
use crate::sim::substep::Substep;
use crate::sim::time::{Nanos, nanos, seconds_f32};
use std::cell::RefCell;

/// What a particle may run into. It is asked about one segment after another. Times are from the start of the path.
pub(super) trait Obstacles {
    /// After this many segments in one sub-step, a particle waits where it is for the next.
    const MOST_SEGMENTS: usize;

    /// Takes from `segment` the motion that its contacts forbid, and finds how much of the time `left` it lasts.
    fn plan(&mut self, segment: &mut Segment, now: f32, left: f32) -> Stretch;

    /// Given the `end` of the segment that was planned, puts it right, gives it back its `free` acceleration, and
    /// responds to the hit, if there is one.
    fn arrive(&mut self, end: &mut Segment, free: Vec3, stretch: &Stretch, now: f32) -> Option<Impact>;

    /// Passes the time that is left after the last segment.
    fn wait(&mut self, _segment: &mut Segment, _from: f32, _to: f32) {}
}

/// How long a segment lasts.
pub(super) struct Stretch {
    pub length: f32,
    pub is_carried: bool,
    /// Whether it reaches the end of the path.
    pub is_last: bool,
}

pub(super) struct Impact {
    pub response: Response,
    /// Whether it is hard enough to be an event.
    pub is_blow: bool,
}

/// Planes and spheres that rest.
struct Primitives<'a> {
    colliders: &'a [Primitive],
    /// A bit for each that the segment presses on.
    pressed: u32,
    hit: Option<usize>,
}

impl Obstacles for Primitives<'_> {
    /// The shader has the same bound.
    const MOST_SEGMENTS: usize = 12;

    #[inline]
    fn plan(&mut self, segment: &mut Segment, _now: f32, left: f32) -> Stretch {
        let colliders = self.colliders;
        let buried = colliders.iter().position(|collider| collider.seen_from(segment.position).distance < 0.0);
        let contact = resolve_contacts(segment, if buried.is_some() { &[] } else { colliders });
        let (mut length, mut hit) = if buried.is_some() { (0.0, buried) } else { (left.min(contact.stops_in), None) };
        for (index, collider) in colliders.iter().enumerate().filter(|(index, _)| contact.colliders >> index & 1 == 0) {
            let is_near = buried.is_none() && collider.seen_from(segment.position).clearance(segment, length) < 0.0;
            if let Some(sooner) = is_near.then(|| collider.time_to_hit(segment, length)).flatten() {
                length = sooner;
                hit = Some(index);
            }
        }
        self.pressed = contact.colliders;
        self.hit = hit;
        Stretch { length, is_carried: contact.colliders != 0, is_last: hit.is_none() && length >= left }
    }

    #[inline]
    fn arrive(&mut self, end: &mut Segment, free: Vec3, stretch: &Stretch, _now: f32) -> Option<Impact> {
        if self.hit.is_none() && !stretch.is_last {
            end.velocity = Vec3::zeros();
        }
        let pressed = self.colliders.iter().enumerate().filter(|(index, _)| self.pressed >> index & 1 == 1);
        pressed.for_each(|(_, collider)| collider.keep_contact(end));
        end.acceleration = free;

        let collider = &self.colliders[self.hit?];
        let response = collider.material.response;
        let normal = collider.seen_from(end.position).normal;
        let is_blow = response != Response::Bounce || -end.velocity.dot(&normal) > resting_speed(end, normal);
        collider.respond(end);
        Some(Impact { response, is_blow })
    }
}

/// Advances `segment` to the end of the `reporter`'s time. If a collider or its apex kills it first, returns when.
fn trace<O: Obstacles>(
    segment: &mut Segment,
    mut obstacles: O,
    ends_at_apex: bool,
    reporter: &mut Reporter<'_>,
) -> Option<f32> {
    let time = reporter.time;
    let free = segment.acceleration;
    let mut now = 0.0;
    for _ in 0..O::MOST_SEGMENTS {
        let stretch = obstacles.plan(segment, now, time - now);
        let Stretch { length, is_carried, is_last } = stretch;
        let end = segment.after(length);
        if !is_carried && segment.velocity.y > 0.0 && end.velocity.y <= 0.0 {
            let rise = segment.time_to_apex(length);
            reporter.event(EventKind::Apex, &segment.after(rise), now + rise);
            if ends_at_apex {
                reporter.segment(segment, now, now + rise);
                *segment = segment.after(rise);
                return Some(now + rise);
            }
        }
        reporter.segment(segment, now, if is_last { time } else { now + length });
        now += length;
        *segment = end;

        if let Some(impact) = obstacles.arrive(segment, free, &stretch, now) {
            if impact.is_blow {
                reporter.event(EventKind::Collision, segment, now);
            }
            if impact.response == Response::Die {
                return Some(now);
            }
        } else if is_last {
            return None;
        }
    }
    obstacles.wait(segment, now, time);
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
    let ends_at_apex = substep.emitter.end_at_apex;
    let killed = substep.with_bodies_near(&{ *segment }, time, |bodies| {
        if bodies.len() <= substep.colliders.len() {
            let primitives = Primitives { colliders: substep.colliders, pressed: 0, hit: None };
            return trace(segment, primitives, ends_at_apex, &mut reporter);
        }
        thread_local! {
            static SCRATCH: RefCell<LevelScratch> = RefCell::default();
        }
        SCRATCH.with_borrow_mut(|scratch| {
            let mut level = Level::new(bodies, scratch, segment, seconds_f32(start - substep.from));
            if birth.is_some() {
                level.lift_newborn(segment);
            }
            trace(segment, level, ends_at_apex, &mut reporter)
        })
    });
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
