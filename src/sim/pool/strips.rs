//! Which of a ribbon's strips a particle joins, and where each strip's emitter has got to since its last birth.

use super::{Pool, Record};
use crate::limits;
use crate::particle_system::emitter::EmitterState;
use crate::particle_system::lists::Slot;
use crate::settings::{ShapeKind, Trigger};
use crate::sim::Vec3;
use crate::sim::motion::analytic::Segment;
use crate::sim::simd::Mask;
use crate::sim::sub_emitters::Parents;
use crate::sim::substep::Substep;
use crate::sim::time::{Nanos, nanos, seconds_f32};
use crate::sim::transform::CLEAR_OF_JUMP;
use crate::sim::transform::owner::Owner;
use nalgebra::Point3;
use std::collections::HashMap;

/// The ends of the strips that are laid by a point, one particle at a time.
#[derive(Clone, Default)]
pub(crate) struct StripEnds(HashMap<u64, Ends>);

#[derive(Clone, Copy)]
pub(crate) struct Ends {
    pub tail: Tail,
    pub head: Head,
}

/// What lies before a strip's oldest particle.
#[derive(Clone, Copy)]
pub(crate) enum Tail {
    /// The place at which it was begun.
    Start(Head),
    Dead(DeadParticle),
}

/// The last of a strip to have died, as it was shortly before.
#[derive(Clone, Copy)]
pub(crate) struct DeadParticle {
    pub birth: Nanos,
    pub axis: Vec3,
    seen: Nanos,
    segment: Segment,
}

impl DeadParticle {
    /// Where it would be, had it lived.
    pub fn position(&self, now: Nanos) -> Vec3 {
        self.segment.after(seconds_f32(now - self.seen)).position
    }
}

/// Where the emitter was at an instant, in the space that the particles are stored in.
#[derive(Clone, Copy)]
pub(crate) struct Head {
    pub at: Nanos,
    pub position: Vec3,
    pub axis: Vec3,
}

/// Counts the times that an emitter has jumped or stopped.
#[derive(Clone, Copy, Default)]
pub(crate) struct Breaks {
    count: u32,
    /// At the end of the last sub-step.
    pub last_origin: Option<Point3<f64>>,
}

impl EmitterState {
    /// Call it once in each sub-step, before the births.
    pub(crate) fn count_breaks(&mut self) {
        let span = self.span();
        let origin = self.origin(span.start);
        let last = self.breaks.last_origin.replace(self.origin(span.end));
        let has_jumped = last.is_some_and(|last| (last - origin).norm() > 1e-4 * (1.0 + 0.01 * origin.coords.norm()));
        self.breaks.count = self.breaks.count.wrapping_add((has_jumped || !self.is_laying()).into());
    }

    fn is_laying(&self) -> bool {
        let is_repeated =
            self.emitter().period().is_none_or(|period| (period / f64::from(self.parameters.rate)).is_finite());
        !self.is_stopped && is_repeated
    }

    /// For one that has no parent.
    pub(crate) fn strip_at(&self, birth: Nanos) -> u64 {
        let jumps = self
            .transform
            .owner
            .as_ref()
            .filter(|_| !self.is_local())
            .map_or(0, |owner: &Owner| owner.jumps_before(birth));
        u64::from(self.breaks.count) << 32 | u64::from(jumps as u32)
    }

    /// For a child of the particle `parent_id`, of the system number `source` among those in `from`.
    pub(crate) fn strip_of_child(&self, source: usize, parent_id: u64) -> u64 {
        let is_per_release = self.settings().look.ribbon.as_ref().is_some_and(|ribbon| ribbon.per_release);
        let has_its_own = is_per_release || self.emitter().on == Trigger::Trail;
        if has_its_own { parent_id.wrapping_mul(limits::LIST as u64) + source as u64 } else { 0 }
    }
}

impl StripEnds {
    pub fn get(&self, strip: u64) -> Option<&Ends> {
        self.0.get(&strip)
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }

    /// Follows the emitter, or the particles of its `parents`, to the end of the sub-step.
    pub(crate) fn follow(&mut self, substep: &Substep<'_>, parents: Parents<'_>) {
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
            let jump = state.transform.next_jump(start);
            if jump <= end && jump - CLEAR_OF_JUMP > start {
                self.note(state.strip_at(jump - CLEAR_OF_JUMP), || head(start), head(jump - CLEAR_OF_JUMP));
            }
            let strip = state.strip_at(end);
            let begun = [start, start + CLEAR_OF_JUMP, jump.min(end) + CLEAR_OF_JUMP].map(|at| at.min(end));
            self.note(
                strip,
                || head(begun.into_iter().find(|&at| state.strip_at(at) == strip).unwrap_or(end)),
                head(end),
            );
        }
        for (source, parent) in parents.iter().enumerate() {
            for trail in
                parent.log.trail_segments.iter().filter(|trail| trail.after.max(parents.after) < trail.until.min(end))
            {
                let head = |at: Nanos| {
                    let mut segment = trail.in_world(&parent.state, at);
                    state.particle_from_world(at, &mut segment.position, &mut segment.velocity);
                    let own = substep.state.frame_on_parent(at);
                    Head { at, position: segment.position + own.origin, axis: own.rotation * axis }
                };
                let strip = state.strip_of_child(source, trail.identity.id);
                self.note(strip, || head(trail.start.max(start)), head(trail.until.min(end)));
            }
        }
    }

    fn note(&mut self, strip: u64, start: impl FnOnce() -> Head, head: Head) {
        self.0.entry(strip).or_insert_with(|| Ends { tail: Tail::Start(start()), head }).head = head;
    }
}

impl Pool {
    /// Has each strip remember those of its particles that die of age in this sub-step, so that its tail can go on
    /// evenly from there to the next.
    pub(crate) fn note_the_dying(&mut self, substep: &Substep<'_>) {
        let is_free = !substep.has_fields && substep.colliders.is_empty();
        let (acceleration, drag) =
            if is_free { (substep.constant_acceleration, substep.forces.drag) } else { (Vec3::zeros(), 0.0) };
        for block in 0..self.lists.span() {
            let dying = Mask::of(&self.lives[block].death, |death| death <= substep.to).and(self.headers[block].alive);
            dying.for_each(|lane| {
                let Record { identity, position, velocity } = self.record(Slot::new(block, lane));
                let optional_attributes = self.optional_attributes(block)[lane];
                let dead = DeadParticle {
                    birth: identity.birth(),
                    axis: optional_attributes.direction.into(),
                    seen: substep.from,
                    segment: Segment { position, velocity, acceleration, drag },
                };
                if let Some(Ends { tail, .. }) = self.strip_ends.0.get_mut(&optional_attributes.strip)
                    && !matches!(tail, Tail::Dead(known) if known.birth > dead.birth)
                {
                    *tail = Tail::Dead(dead);
                }
            });
        }
    }
}
