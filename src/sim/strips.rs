//! Which of a ribbon's strips a particle joins, and where each strip's emitter has got to since its last birth.

use super::children::frame_without_parent;
use super::emitter_state::{EmitterState, Substep};
use super::frame::CLEAR_OF_JUMP;
use super::owner::Owner;
use super::time::{Nanos, nanos};
use super::{ParticleSystem, Vec3};
use crate::limits;
use crate::settings::{ShapeKind, Trigger};
use nalgebra::Vector3;
use std::collections::HashMap;

/// The ends of the strips that are laid by a point, one particle at a time.
#[derive(Clone, Default)]
pub(crate) struct StripEnds(HashMap<u64, Ends>);

#[derive(Clone, Copy)]
pub(crate) struct Ends {
    /// When the strip was begun.
    pub start: Nanos,
    pub head: Head,
}

/// Where the emitter last was, in the space that the particles are stored in.
#[derive(Clone, Copy)]
pub(crate) struct Head {
    pub at: Nanos,
    pub position: Vec3,
    pub axis: Vec3,
}

/// Counts the times that an emitter has jumped or stopped.
#[derive(Clone, Copy, Default)]
pub(super) struct Breaks {
    count: u32,
    /// At the end of the last sub-step.
    pub last_origin: Option<Vector3<f64>>,
}

impl EmitterState {
    /// Call it once in each sub-step, before the births.
    pub(super) fn count_breaks(&mut self) {
        let span = self.span();
        let origin = self.origin(span.start);
        let last = self.breaks.last_origin.replace(self.origin(span.end));
        let has_jumped = last.is_some_and(|last| (last - origin).norm() > 1e-4 * (1.0 + 0.01 * origin.norm()));
        self.breaks.count = self.breaks.count.wrapping_add((has_jumped || !self.is_laying()).into());
    }

    fn is_laying(&self) -> bool {
        let is_repeated =
            self.emitter().period().is_none_or(|period| (period / f64::from(self.modulation.rate)).is_finite());
        !self.is_stopped && is_repeated
    }

    /// For one that has no parent.
    pub(super) fn strip_at(&self, birth: Nanos) -> u64 {
        let laps =
            self.owner.as_ref().filter(|_| !self.is_local()).map_or(0, |owner: &Owner| owner.jumps_before(birth));
        u64::from(self.breaks.count) << 32 | u64::from(laps as u32)
    }

    /// For a child of the particle `parent_id`, of the system number `family` among those in `from`.
    pub(super) fn strip_of_child(&self, family: usize, parent_id: u64) -> u64 {
        let is_per_release = self.settings().look.ribbon.as_ref().is_some_and(|ribbon| ribbon.per_release);
        let has_its_own = is_per_release || self.emitter().on == Trigger::Trail;
        if has_its_own { parent_id.wrapping_mul(limits::LIST as u64) + family as u64 } else { 0 }
    }
}

impl StripEnds {
    pub fn get(&self, strip: u64) -> Option<&Ends> {
        self.0.get(&strip)
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }

    /// Follows the emitter, or what `parents` flew later than `after`, to the end of the sub-step.
    pub(super) fn follow<'a>(
        &mut self,
        substep: &Substep<'_>,
        parents: impl Iterator<Item = &'a ParticleSystem>,
        after: Nanos,
    ) {
        let Substep { state, emitter, .. } = *substep;
        let forgotten = substep.to - nanos(state.compiled.longest_life);
        self.0.retain(|_, ends| ends.head.at >= forgotten);
        let is_repeated = emitter.period().is_some() || emitter.per_distance.is_some();
        let start = substep.from.max(state.window().start);
        let end = substep.to.min(state.window().end);
        if !is_repeated || emitter.release != 1 || emitter.shape.kind != ShapeKind::Point || start >= end {
            return;
        }
        let axis = Vec3::from(state.settings().look.axis);
        if !emitter.has_parents() && state.is_laying() {
            let head = |at: Nanos| {
                let frame = state.frame(at);
                Head { at, position: frame.origin, axis: frame.rotation * axis }
            };
            let jump = state.next_jump(start);
            if jump <= end {
                self.note(state.strip_at(jump - CLEAR_OF_JUMP), start, head(jump - CLEAR_OF_JUMP));
            }
            self.note(state.strip_at(end), if jump <= end { jump } else { start }, head(end));
        }
        for (family, parent) in parents.enumerate() {
            for track in parent.log.tracks.iter().filter(|track| track.after.max(after) < track.until.min(end)) {
                let at = track.until.min(end);
                let mut leg = track.in_world(&parent.state, at);
                state.carry_out_of_world(at, &mut leg.position, &mut leg.velocity);
                let own = frame_without_parent(at, substep);
                let head = Head { at, position: leg.position + own.origin, axis: own.rotation * axis };
                self.note(
                    state.strip_of_child(family, track.who.id),
                    track.who.birth().max(state.window().start),
                    head,
                );
            }
        }
    }

    fn note(&mut self, strip: u64, start: Nanos, head: Head) {
        self.0.entry(strip).or_insert(Ends { start, head }).head = head;
    }
}
