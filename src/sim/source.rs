//! The half of a system that holds no particles: its clock, its settings as time changes them, and its births.
//!
//! The pool on the CPU and the pool on the GPU are both driven from here, which is why they agree.

use super::Vec3;
use super::compiled::CompiledSystem;
use super::events::Interest;
use super::field::{Wave, make_waves};
use super::launch::{Frame, aim};
use super::outline::Outline;
use super::owner::{Owner, vector};
use super::random::Salt;
use super::schedule::{Beat, Cadence, Schedule, Series};
use super::time::{NEVER, Nanos, SECOND, nanos, seconds, seconds_f32, tick_around};
use super::timeline::Timeline;
use crate::settings::keys::Setting;
use crate::settings::{Collider, ColliderKind, Emitter, Forces, SystemSettings};
use nalgebra::{Matrix3, Point3, Rotation3, Vector3};
use std::ops::Range;
use std::sync::Arc;

/// A step longer than this is not played through: only its end is, from where it decides who is alive.
pub(crate) const LONGEST_REPLAY: Nanos = 600 * SECOND;

/// A length of time, `from < t <= to`, with the settings that hold throughout it.
pub(crate) struct Stage<'a> {
    pub from: Nanos,
    pub to: Nanos,
    pub source: &'a Source,
    pub emitter: &'a Emitter,
    pub forces: &'a Forces,
    pub waves: &'a [Wave],
    pub colliders: &'a [Collider],
    pub interest: Interest,
}

impl Stage<'_> {
    pub fn seconds(&self) -> f32 {
        seconds_f32(self.to - self.from)
    }

    /// Whoever is born at this instant or before is dead when the stage ends.
    pub fn last_doomed_birth(&self) -> Nanos {
        self.to - nanos(self.emitter.longest_life() * 1.000_001 + 1e-6)
    }

    /// Whether some particles must be flown one by one.
    pub fn needs_care(&self) -> bool {
        !self.colliders.is_empty() || self.emitter.end_at_apex || self.interest.has_particles()
    }

    /// Whether every particle moves by the same formula.
    pub fn is_plain(&self) -> bool {
        !self.forces.has_fields() && !self.needs_care()
    }
}

#[derive(Clone)]
pub(crate) struct Source {
    pub compiled: Arc<CompiledSystem>,
    pub seed: u64,
    pub salt: Salt,
    pub owner: Option<Owner>,
    pub is_stopped: bool,
    /// For a seamless loop: births, birth numbers and turbulence repeat after this long.
    pub lap: Option<Nanos>,
    /// None if there are no timed changes.
    timeline: Option<Box<Timeline>>,
    /// As they act now.
    forces: Forces,
    /// The emitter and the forces hold for stages that start before this.
    fresh_until: Nanos,
    pub outline: Outline,
    waves: Vec<Wave>,
    /// The last stage.
    span: Range<Nanos>,
    has_begun: bool,
    schedule: Schedule,
    /// For `per_distance`: the share of the spacing that is left to travel before the next batch.
    gap: f64,
    next_id: u64,
}

impl Source {
    pub fn new(compiled: Arc<CompiledSystem>, seed: u64) -> Self {
        let origin = -nanos(compiled.settings.prewarm);
        Self {
            seed,
            salt: Salt::new(seed, &compiled.settings.name),
            owner: None,
            is_stopped: false,
            lap: None,
            timeline: Timeline::new(&compiled.settings),
            forces: compiled.settings.forces.clone(),
            fresh_until: Nanos::MIN,
            outline: compiled.outline.clone(),
            waves: Vec::new(),
            span: origin..origin,
            has_begun: false,
            schedule: Schedule::new(Cadence { start: 0, interval: None }),
            gap: 1.0,
            next_id: 0,
            compiled,
        }
    }

    /// The settings, before any timed change.
    pub fn settings(&self) -> &SystemSettings {
        &self.compiled.settings
    }

    /// Goes on under other settings.
    pub fn replace(&mut self, compiled: Arc<CompiledSystem>) {
        let old = std::mem::replace(&mut self.compiled, compiled);
        let before = std::mem::replace(&mut self.timeline, Timeline::new(&self.compiled.settings));
        if let Some(timeline) = self.timeline.as_mut().filter(|_| self.has_begun) {
            timeline.note_edit(before, &old.settings, &self.compiled, self.span.end);
        }
        self.outline = self.compiled.outline.clone();
        self.set_seed(self.seed);
        self.fresh_until = Nanos::MIN;
        if !self.has_begun && self.next_id == 0 {
            let origin = -nanos(self.settings().prewarm);
            self.span = origin..origin;
        }
    }

    pub fn set_seed(&mut self, seed: u64) {
        self.seed = seed;
        self.salt = Salt::new(seed, &self.settings().name);
    }

    /// Starts afresh at `origin`, which is 0, or earlier to prewarm.
    pub fn rewind(&mut self, origin: Nanos) {
        self.span = origin..origin;
        self.has_begun = false;
        self.is_stopped = false;
        self.gap = 1.0;
        self.next_id = 0;
        self.fresh_until = Nanos::MIN;
        if let Some(timeline) = &mut self.timeline {
            timeline.rewind(&self.compiled.settings);
            self.outline = self.compiled.outline.clone();
        }
    }

    /// The time as callers see it. A prewarm, which lies before 0, is played by the first update.
    pub fn now(&self) -> Nanos {
        self.span.end.max(0)
    }

    /// The last stage.
    pub fn span(&self) -> Range<Nanos> {
        self.span.clone()
    }

    pub fn emitter(&self) -> &Emitter {
        self.timeline.as_ref().map_or(&self.settings().emitter, |timeline| &timeline.present.emitter)
    }

    pub fn capacity(&self) -> usize {
        self.settings().capacity as usize
    }

    /// Bounds the work of one stage. The capacity alone would not, since those that die within it take no slot.
    pub fn most_births(&self) -> u64 {
        (4 * self.capacity() + crate::limits::EVENTS) as u64
    }

    /// Moves the clock on by one stage towards `until`, unless it is there.
    pub fn next_stage(&mut self, until: Nanos) -> bool {
        self.next_span(until, true)
    }

    fn next_span(&mut self, until: Nanos, moves_particles: bool) -> bool {
        let from = self.span.end;
        if from > until || (from == until && self.has_begun) {
            return false;
        }
        self.refresh();
        let mut to = until.min(self.fresh_until);
        let has_spheres = self.settings().colliders.iter().any(|collider| collider.kind == ColliderKind::Sphere);
        let has_friction = self.settings().colliders.iter().any(|collider| collider.friction > 0.0);
        if moves_particles
            && (self.forces.has_fields() || has_spheres || has_friction || self.emitter().per_distance.is_some())
        {
            to = to.min(tick_around(from + 1).end);
        } else if moves_particles && !self.settings().colliders.is_empty() {
            // Exact at any length, but a stage has room for only so many bounces.
            to = to.min(from + SECOND / 20);
        }
        if let Some(lap) = self.lap {
            let into_lap = (from + 1).rem_euclid(lap);
            self.next_id = if into_lap == 0 { 0 } else { self.next_id };
            to = to.min(from + lap - into_lap);
        }
        (self.span, self.has_begun) = (from..to, true);
        make_waves(&mut self.waves, &self.forces.turbulence, self.salt, from.midpoint(to), self.lap);
        true
    }

    /// Moves the clock to `until` and uses up the birth numbers on the way, with no particles.
    pub fn leap(&mut self, until: Nanos) {
        while self.next_span(until, false) {
            self.take_series();
        }
    }

    /// The stage that [`Self::next_stage`] entered.
    pub fn stage(&self, interest: Interest) -> Stage<'_> {
        Stage {
            from: self.span.start,
            to: self.span.end,
            source: self,
            emitter: self.emitter(),
            forces: &self.forces,
            waves: &self.waves,
            colliders: &self.settings().colliders,
            interest,
        }
    }

    /// A stage of no length at the present instant, for a release on demand.
    pub fn pause_here(&mut self) {
        self.refresh();
        self.span.start = self.span.end;
    }

    /// When the emitter may release.
    pub fn window(&self) -> Range<Nanos> {
        let start = nanos(self.emitter().start);
        start - nanos(self.settings().prewarm)
            ..self.emitter().duration.map_or(NEVER, |duration| start + nanos(duration))
    }

    /// The emitter's own batches in this stage.
    pub fn take_series(&mut self) -> Option<Series> {
        let (beat, batches) = match self.emitter().per_distance {
            Some(density) => self.travel(density)?,
            None => self.schedule.take(self.span.end, self.window().end),
        };
        (!batches.is_empty() && !self.is_stopped && !self.emitter().has_parents())
            .then(|| self.series(beat, batches, self.emitter().release))
    }

    /// Gives these batches their birth numbers.
    pub fn series(&mut self, beat: Beat, batches: Range<u64>, release: u32) -> Series {
        let first_id = self.take_ids((batches.end - batches.start).wrapping_mul(u64::from(release)));
        Series { beat, batches, release, first_id }
    }

    pub fn take_ids(&mut self, count: u64) -> u64 {
        let first = self.next_id;
        self.next_id = first.wrapping_add(count);
        first
    }

    fn travel(&mut self, density: f64) -> Option<(Beat, Range<u64>)> {
        let window = self.window();
        let (from, to) = (self.span.start.max(window.start), self.span.end.min(window.end));
        let spacings = (from < to).then(|| (self.origin(to) - self.origin(from)).norm() * density)?;
        let beat = Beat { anchor: from, phase: self.gap, interval: ((to - from) as f64 / spacings).max(1e-3) };
        let count = beat.count_through(to);
        self.gap = (self.gap + count as f64 - spacings).clamp(0.0, 1.0);
        Some((beat, 0..count))
    }

    /// Applies the timed changes for the stage that starts now.
    fn refresh(&mut self) {
        let pivot = self.span.end + 1;
        if self.span.end < self.fresh_until && self.has_begun {
            return;
        }
        match &mut self.timeline {
            Some(timeline) => {
                self.fresh_until = timeline.refresh(&self.compiled, pivot);
                self.forces.mix(&timeline.present.forces, 1.0);
                self.outline.follow(&timeline.present.emitter.shape);
            }
            None => {
                self.fresh_until = NEVER;
                self.forces.mix(&self.compiled.settings.forces, 1.0);
            }
        }
        let cadence = Cadence::new(self.emitter().start - self.settings().prewarm, self.emitter().period(), self.lap);
        if self.has_begun { self.schedule.retune(cadence, pivot) } else { self.schedule = Schedule::new(cadence) }
    }

    /// Whether [`Self::frame`] may differ from one instant of a stage to the next.
    pub fn is_moving(&self) -> bool {
        self.owner.is_some()
            || self.emitter().twist_speed != 0.0
            || self.timeline.as_ref().is_some_and(|timeline| timeline.is_moving())
    }

    /// Where the emitter is in the world.
    fn origin(&self, at: Nanos) -> Vector3<f64> {
        let settings = self.settings();
        let position =
            self.timeline.as_ref().map_or(settings.emitter.position, |timeline| timeline.position(settings, at));
        let position = Point3::from(vector(position));
        self.owner.as_ref().map_or(position, |owner| owner.placement(at) * position).coords
    }

    /// The third angle, as a rotation.
    pub fn twist(&self, at: Nanos) -> Matrix3<f32> {
        let degrees = f64::from(self.emitter().twist) + f64::from(self.emitter().twist_speed) * seconds(at);
        if degrees == 0.0 {
            return Matrix3::identity();
        }
        let [alpha, beta] = self.emitter().angles;
        Rotation3::new(aim(alpha, beta) * (degrees % 360.0).to_radians() as f32).into_inner()
    }

    /// The emitter's place, orientation and motion at an instant.
    pub fn frame(&self, at: Nanos) -> Frame {
        const MOMENT: Nanos = 50_000;
        let mut frame = Frame { origin: self.origin(at).cast(), rotation: self.twist(at), velocity: Vec3::zeros() };
        if let Some(owner) = &self.owner {
            frame.rotation = owner.placement(at).rotation.cast::<f32>().to_rotation_matrix() * frame.rotation;
        }
        if self.emitter().inherit_velocity != 0.0 {
            let velocity = (self.origin(at + MOMENT) - self.origin(at - MOMENT)) / seconds(2 * MOMENT);
            frame.velocity = (velocity * f64::from(self.emitter().inherit_velocity)).cap_magnitude(1e6).cast();
        }
        frame
    }
}
