//! Flies one particle by the careful path, and writes what happens to it into the log.

use super::drift::Leg;
use super::emitter_state::Substep;
use super::events::{EventKind, EventLog, EventMask, Identity, RawEvent, Track};
use super::flight::{FlightObserver, fly};
use super::time::{Nanos, nanos, seconds_f32};

/// Flies one particle until the sub-step or its life ends, and reports on it. Returns whether it died.
/// A newborn sets off at its `birth`, and the others at the start of the sub-step.
pub(super) fn travel(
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
