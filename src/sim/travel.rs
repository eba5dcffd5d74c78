//! Flies one particle by the careful path, and writes what happens to it into the log.

use super::drift::Leg;
use super::emitter_state::Substep;
use super::events::{EventKind, EventLog, EventMask, Identity, RawEvent, Track};
use super::flight::{FlightObserver, fly};
use super::integrator::BlockInput;
use super::pool::UNTINTED;
use super::time::{Nanos, nanos, seconds_f32};
use crate::settings::Collider;

/// Flies one particle until the sub-step or its life ends, and reports on it. Returns whether it died.
pub(super) fn travel(
    leg: &mut Leg,
    lane: usize,
    colliders: &[Collider],
    input: &BlockInput<'_>,
    substep: &Substep<'_>,
    log: &mut EventLog,
) -> bool {
    let BlockInput { lives, tints, births, .. } = input;
    let tint = tints.map_or(UNTINTED, |tints| tints[lane]);
    let who = Identity { id: lives.id[lane], death: lives.death[lane], life: lives.life[lane], tint };
    let start = births.map_or(substep.from, |births| births[lane]);
    let end = substep.to.min(who.death);
    let time = seconds_f32(end - start);
    let told = start - Nanos::from(births.is_some());
    let mut reporter = Reporter { log, interest: substep.interest, who, start, end, time, told };
    if births.is_some() {
        reporter.event(EventKind::Birth, leg, 0.0);
    }
    let killed = fly(leg, time, colliders, substep.emitter.end_at_apex, &mut reporter);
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
