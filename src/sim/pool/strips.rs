//! Which of a ribbon's strips a particle joins, and where each strip's emitter has got to since its last birth.

use super::{Pool, Record};
use crate::limits;
use crate::particle_system::emitter::EmitterState;
use crate::particle_system::lists::Slot;
use crate::settings::{Ribbon, ShapeKind, Trigger};
use crate::sim::Vec3;
use crate::sim::motion::analytic::Segment;
use crate::sim::motion::{bits_up_to, for_each_due_group};
use crate::sim::simd::{GROUP, Mask};
use crate::sim::sub_emitters::Parents;
use crate::sim::substep::Substep;
use crate::sim::time::{Nanos, nanos, seconds, seconds_f32};
use crate::sim::transform::CLEAR_OF_JUMP;
use crate::sim::transform::owner::Owner;
use nalgebra::Point3;
use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hasher};

/// A stretch of a trail that is so many times as long as its births are apart lacks one.
const LONGEST_STRETCH: f64 = 1.1;

/// For the particle `id` of the system number `source` among those in `from`.
pub(crate) fn parent_key(source: usize, id: u64) -> u64 {
    id.wrapping_mul(limits::LIST as u64) + source as u64
}

/// A map from the keys of strips or of parents. They are counted up, and so need no hash that withstands an attack.
pub(crate) type KeyMap<T> = HashMap<u64, T, BuildHasherDefault<KeyHasher>>;

#[derive(Default)]
pub(crate) struct KeyHasher(u64);

impl Hasher for KeyHasher {
    fn write(&mut self, bytes: &[u8]) {
        bytes.iter().for_each(|&byte| self.write_u64(byte.into()));
    }

    /// Fibonacci hashing. The high half of the product is the better mixed, and a map looks at the low one.
    #[inline(always)]
    fn write_u64(&mut self, key: u64) {
        let product = (self.0 ^ key).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        self.0 = product ^ product >> 32;
    }

    fn finish(&self) -> u64 {
        self.0
    }
}

/// Where strips end.
#[derive(Clone, Default)]
pub(crate) struct StripEnds {
    /// Of those that are laid by a point, one particle at a time.
    laid: KeyMap<Ends>,
    /// The end of the last sub-step in which a birth found the pool full.
    last_drop: Option<Nanos>,
    /// Room to work in.
    dying: Vec<Slot>,
}

#[derive(Clone, Copy)]
pub(crate) struct Ends {
    pub tail: Tail,
    pub head: Head,
    /// The place that both are relative to: the parent's if the strip rides, and else zero.
    origin: Vec3,
}

/// What lies before a strip's oldest particle: the last of it to have died, or else the place at which it was begun.
#[derive(Clone, Copy)]
pub(crate) struct Tail {
    pub birth: Head,
    /// The length of the line through the places of birth, from the strip's beginning to here.
    pub distance: f64,
    /// The dead particle's motion, from an instant shortly before its death.
    motion: Option<(Nanos, Segment)>,
}

impl Tail {
    pub fn is_dead(&self) -> bool {
        self.motion.is_some()
    }

    /// For a dead particle, that is where it would be, had it lived.
    pub fn position(&self, now: Nanos) -> Vec3 {
        self.motion.map_or(self.birth.position, |(seen, segment)| segment.after(seconds_f32(now - seen)).position)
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
        let has_its_own = is_per_release || self.emitter().on == Trigger::Trail || self.settings().rides();
        if has_its_own { parent_key(source, parent_id) } else { 0 }
    }
}

impl StripEnds {
    pub fn get(&self, strip: u64) -> Option<&Ends> {
        self.laid.get(&strip)
    }

    pub fn clear(&mut self) {
        self.laid.clear();
        self.last_drop = None;
    }

    /// Those of all heads and tails, in no order.
    pub fn places(&self, now: Nanos) -> impl Iterator<Item = Vec3> {
        self.laid
            .values()
            .flat_map(move |ends| [ends.origin + ends.tail.position(now), ends.origin + ends.head.position])
    }

    /// Moves each strip that rides to its parent, and forgets those whose parent is gone.
    pub fn ride(&mut self, place_of_parent: impl Fn(u64) -> Option<Vec3>) {
        self.laid.retain(|&strip, ends| place_of_parent(strip).map(|place| ends.origin = place).is_some());
    }

    /// As [`Pool::shift`].
    pub fn shift(&mut self, step: Vec3, ride: bool) {
        for Ends { tail, head, origin } in self.laid.values_mut() {
            if ride {
                *origin += step;
            } else {
                head.position += step;
                tail.birth.position += step;
                tail.motion.iter_mut().for_each(|(_, segment)| segment.position += step);
            }
        }
    }

    pub fn note_dropped_births(&mut self, substep: &Substep<'_>) {
        self.last_drop = Some(substep.to);
    }

    pub fn has_dropped_since(&self, instant: Nanos) -> bool {
        self.last_drop.is_some_and(|drop| drop >= instant)
    }

    /// Whether a full pool dropped a birth of a trail between two points of it. A particle that died early leaves no gap
    /// unless births have been dropped too, which cannot be told apart.
    pub fn lacks_birth(&self, state: &EmitterState, older: &Head, newer: &Head) -> bool {
        if !self.has_dropped_since(older.at) {
            return false;
        }
        let emitter = state.emitter();
        let births = match emitter.per_distance {
            Some(density) => density * f64::from((newer.position - older.position).norm() / state.scale()),
            None => emitter.period().map_or(0.0, |period| seconds(newer.at - older.at) / period),
        };
        births * if emitter.has_parents() { 1.0 } else { f64::from(state.parameters.rate) } > LONGEST_STRETCH
    }

    /// Follows the emitter, or the particles of its `parents`, to the end of the sub-step.
    pub(crate) fn follow(&mut self, substep: &Substep<'_>, parents: Parents<'_>) {
        let Substep { state, emitter, .. } = *substep;
        let forgotten = substep.to - nanos(state.compiled.longest_life);
        self.laid.retain(|_, ends| ends.head.at >= forgotten);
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
                    let Segment { position, velocity, .. } = trail.in_site(&parent.state, at);
                    let (position, _) = state.starting_point(at, position, velocity);
                    let own = substep.state.frame_on_parent(at);
                    Head { at, position: position + own.origin, axis: own.rotation * axis }
                };
                let strip = state.strip_of_child(source, state.parent_number(trail.identity));
                self.note(strip, || head(trail.start.max(start)), head(trail.until.min(end)));
            }
        }
    }

    fn note(&mut self, strip: u64, start: impl FnOnce() -> Head, head: Head) {
        let begun = || Ends { tail: Tail { birth: start(), distance: 0.0, motion: None }, head, origin: Vec3::zeros() };
        self.laid.entry(strip).or_insert_with(begun).head = head;
    }
}

impl Pool {
    /// Where the emitter was when a particle was born.
    pub(crate) fn birth(&self, slot: Slot) -> Head {
        let attributes = &self.optional_attributes(slot.block())[slot.lane()];
        let at = self.lives[slot.block()].identity(slot.lane(), None).birth();
        Head { at, position: attributes.origin.into(), axis: attributes.direction.into() }
    }

    /// Whether a birth was dropped between two particles of one strip, which then has a gap there.
    pub(crate) fn lacks_birth_between(&self, state: &EmitterState, older: Slot, newer: Slot) -> bool {
        let id = |slot: Slot| self.lives[slot.block()].id[slot.lane()];
        if state.emitter().has_parents() && state.emitter().on == Trigger::Trail {
            // The trails of all parents take their birth numbers in turn.
            self.strip_ends.lacks_birth(state, &self.birth(older), &self.birth(newer))
        } else {
            id(newer).saturating_sub(id(older)) > 1 && self.strip_ends.has_dropped_since(self.birth(older).at)
        }
    }

    /// Has each strip remember those of its particles that die of age in this sub-step, so that its tail can go on
    /// evenly from there to the next.
    pub(crate) fn note_the_dying(&mut self, substep: &Substep<'_>) {
        let is_free = !substep.has_fields && !substep.has_colliders();
        let (acceleration, drag) =
            if is_free { (substep.constant_acceleration, substep.forces.drag) } else { (Vec3::zeros(), 0.0) };
        let mut all_dying = std::mem::take(&mut self.strip_ends.dying);
        for block in 0..self.lists.span() {
            let header = &self.headers[block];
            let mut dying = Mask::default();
            for_each_due_group(header, substep.to, |group| {
                let deaths = &self.lives[block].death.as_chunks::<GROUP>().0[group];
                dying.insert_group(group, bits_up_to(deaths, substep.to));
            });
            dying.and(header.alive).for_each(|lane| all_dying.push(Slot::new(block, lane)));
        }
        if substep.state.settings().look.ribbon.as_ref().is_some_and(Ribbon::is_anchored_to_world) {
            // The distance is then the same, however many die in one sub-step.
            all_dying.sort_unstable_by_key(|&slot| self.birth(slot).at);
        }
        for slot in all_dying.drain(..) {
            let Record { position, velocity, .. } = self.record(slot);
            let birth = self.birth(slot);
            let strip = self.optional_attributes(slot.block())[slot.lane()].strip;
            if let Some(Ends { tail, .. }) = self.strip_ends.laid.get_mut(&strip)
                && !(tail.is_dead() && tail.birth.at > birth.at)
            {
                let segment = Segment { position, velocity, acceleration, drag };
                let distance = tail.distance + f64::from((birth.position - tail.birth.position).norm());
                *tail = Tail { birth, distance, motion: Some((substep.from, segment)) };
            }
        }
        self.strip_ends.dying = all_dying;
    }
}
