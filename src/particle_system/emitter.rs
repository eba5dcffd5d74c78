//! The half of a system that holds no particles: its clock, its settings as time changes them, and its births.
//!
//! The pool on the CPU and the pool on the GPU are both driven from here, which is why they agree.

use super::launch::EmitterFrame;
use crate::settings::keys::Setting;
use crate::settings::{Collider, ColliderKind, Emitter, Forces, SystemSettings};
use crate::sim::compiled::CompiledSystem;
use crate::sim::events::{EventKind, EventMask};
use crate::sim::forces::fields::{Wave, make_waves};
use crate::sim::pool::strips::Breaks;
use crate::sim::random::Salt;
use crate::sim::spawn::clock::{DistanceAccumulator, SpawnBatches, SpawnClock, SpawnRate, SpawnTimes};
use crate::sim::spawn::shape_table::ShapeTable;
use crate::sim::time::{NEVER, Nanos, SECOND, nanos, seconds_f32, tick_around};
use crate::sim::timeline::Timeline;
use crate::sim::transform::anchor::{Anchor, InstanceParameters, Placer};
use crate::sim::transform::owner::Owner;
use std::ops::Range;
use std::sync::Arc;

/// A step longer than this is not played through: only its end is, from where it decides who is alive.
pub(crate) const LONGEST_REPLAY: Nanos = 600 * SECOND;

/// A length of time, `from < t <= to`, with the settings that hold throughout it.
pub(crate) struct Substep<'a> {
    pub from: Nanos,
    pub to: Nanos,
    pub state: &'a EmitterState,
    pub emitter: &'a Emitter,
    pub forces: &'a Forces,
    pub waves: &'a [Wave],
    pub colliders: &'a [Collider],
    pub interest: EventMask,
}

impl Substep<'_> {
    pub fn seconds(&self) -> f32 {
        seconds_f32(self.to - self.from)
    }

    /// Whoever is born at this instant or before is dead when the sub-step ends.
    pub fn last_expired_birth(&self) -> Nanos {
        self.to - nanos(self.emitter.longest_life() * 1.000_001 + 1e-6)
    }

    pub fn minds_apexes(&self) -> bool {
        self.emitter.end_at_apex || self.interest.has(EventKind::Apex)
    }

    /// Whether some particles must be flown one by one.
    pub fn needs_care(&self) -> bool {
        !self.colliders.is_empty() || self.emitter.end_at_apex || self.interest.has_particles()
    }
}

/// What every step reads comes first, and stays in that order, so that it fills few cache lines.
#[derive(Clone)]
#[repr(C)]
pub(crate) struct EmitterState {
    pub compiled: Arc<CompiledSystem>,
    /// None if there are no timed changes.
    pub(crate) timeline: Option<Box<Timeline>>,
    /// The last sub-step.
    span: Range<Nanos>,
    /// The emitter and the forces hold for sub-steps that start before this.
    fresh_until: Nanos,
    /// When the emitter may release.
    window: Range<Nanos>,
    next_id: u64,
    /// For a seamless loop: births, birth numbers and turbulence repeat after this long.
    pub loop_period: Option<Nanos>,
    has_begun: bool,
    pub is_stopped: bool,
    /// Whether `forces`, `colliders` and `resting_frame` must be worked out again.
    is_misplaced: bool,
    /// An instance's, for as long as its emitter stands still.
    resting_frame: Option<EmitterFrame>,
    spawn_clock: SpawnClock,
    /// As they act now, in the particles' space, with unit vectors for their directions.
    forces: Forces,
    colliders: Vec<Collider>,
    waves: Vec<Wave>,

    pub(crate) parameters: InstanceParameters,
    pub seed: u64,
    pub salt: Salt,
    pub owner: Option<Owner>,
    /// None but for an instance in a world.
    pub(crate) anchor: Option<Anchor>,
    /// Those of the world, which are not moved with the instance.
    outer_colliders: Option<Arc<[Collider]>>,
    pub shape_table: ShapeTable,
    travelled: DistanceAccumulator,
    pub(crate) breaks: Breaks,
}

impl EmitterState {
    pub fn new(compiled: Arc<CompiledSystem>, seed: u64) -> Self {
        let origin = -nanos(compiled.settings.prewarm);
        Self {
            seed,
            salt: Salt::new(seed, compiled.settings.seeding_name()),
            owner: None,
            is_stopped: false,
            loop_period: None,
            timeline: Timeline::new(&compiled.settings),
            anchor: None,
            parameters: InstanceParameters::NONE,
            outer_colliders: None,
            forces: compiled.settings.forces.clone(),
            colliders: compiled.settings.colliders.clone(),
            is_misplaced: true,
            fresh_until: Nanos::MIN,
            window: 0..0,
            resting_frame: None,
            shape_table: compiled.shape_table.clone(),
            waves: Vec::new(),
            span: origin..origin,
            has_begun: false,
            spawn_clock: SpawnClock::new(SpawnRate { start: 0, interval: None }),
            travelled: DistanceAccumulator::default(),
            breaks: Breaks::default(),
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
        self.shape_table = self.compiled.shape_table.clone();
        // A program may move the emitter by an edit in each frame, and those are no jumps.
        self.breaks.last_origin = None;
        self.set_seed(self.seed);
        self.fresh_until = Nanos::MIN;
        if !self.has_begun && self.next_id == 0 {
            let origin = -nanos(self.settings().prewarm);
            self.span = origin..origin;
        }
    }

    pub fn set_seed(&mut self, seed: u64) {
        self.seed = seed;
        self.salt = Salt::new(seed, self.settings().seeding_name());
    }

    /// Starts afresh at `origin`, which is 0, or earlier to prewarm.
    pub fn rewind(&mut self, origin: Nanos) {
        self.span = origin..origin;
        self.has_begun = false;
        self.is_stopped = false;
        self.travelled = DistanceAccumulator::default();
        self.breaks = Breaks::default();
        self.next_id = 0;
        self.fresh_until = Nanos::MIN;
        if let Some(timeline) = &mut self.timeline {
            timeline.rewind(&self.compiled.settings);
            self.shape_table = self.compiled.shape_table.clone();
        }
    }

    /// The time as callers see it. A prewarm, which lies before 0, is played by the first update.
    pub fn now(&self) -> Nanos {
        self.span.end.max(0)
    }

    /// The last sub-step.
    pub fn span(&self) -> Range<Nanos> {
        self.span.clone()
    }

    pub fn emitter(&self) -> &Emitter {
        self.timeline.as_ref().map_or(&self.settings().emitter, |timeline| &timeline.present.emitter)
    }

    pub fn capacity(&self) -> usize {
        self.settings().capacity as usize
    }

    /// Bounds the work of one sub-step. The capacity alone would not, since those that die within it take no slot.
    pub fn most_births(&self) -> u64 {
        (4 * self.capacity() + crate::limits::EVENTS) as u64
    }

    /// Moves the clock on by one sub-step towards `until`, unless it is there.
    #[inline]
    pub fn next_substep(&mut self, until: Nanos) -> bool {
        self.next_span(until, true)
    }

    #[inline]
    fn next_span(&mut self, until: Nanos, moves_particles: bool) -> bool {
        let from = self.span.end;
        if from > until || (from == until && self.has_begun) {
            return false;
        }
        self.refresh();
        if self.is_misplaced {
            self.place(from);
        }
        let mut to = until.min(self.fresh_until);
        let has_spheres = self.colliders.iter().any(|collider| collider.kind == ColliderKind::Sphere);
        let has_friction = self.colliders.iter().any(|collider| collider.friction > 0.0);
        let needs_ticks = self.emitter().per_distance.is_some() || self.emitter().keep_alive > 0;
        if moves_particles && (self.forces.has_fields() || has_spheres || has_friction || needs_ticks) {
            to = to.min(tick_around(from + 1).end);
        } else if moves_particles && !self.colliders.is_empty() {
            // Exact at any length, but a sub-step has room for only so many bounces.
            to = to.min(from + SECOND / 20);
        }
        if moves_particles && self.emitter().per_distance.is_some() {
            to = to.min(self.next_jump(from));
        }
        if self.emitter().keep_alive > 0 && from < self.window.start {
            to = to.min(self.window.start);
        }
        if let Some(loop_period) = self.loop_period {
            let into_loop = (from + 1).rem_euclid(loop_period);
            self.next_id = if into_loop == 0 { 0 } else { self.next_id };
            to = to.min(from + loop_period - into_loop);
        }
        self.span = from..to;
        self.has_begun = true;
        if self.forces.turbulence.strength != 0.0 || !self.waves.is_empty() {
            make_waves(&mut self.waves, &self.forces.turbulence, self.salt, from.midpoint(to), self.loop_period);
        }
        if self.resting_frame.is_none() && self.anchor.is_some_and(|anchor| anchor.glide.is_moving()) {
            self.place(to);
        }
        if let Some(placer) = (!self.waves.is_empty()).then(|| self.placer(to)).flatten() {
            self.waves.iter_mut().for_each(|wave| placer.wave(wave));
        }
        true
    }

    /// Moves the clock to `until` and uses up the birth numbers on the way, with no particles.
    pub fn fast_forward(&mut self, until: Nanos) {
        // There may be too many repeats to count their births, and the last one alone decides the settings.
        if self.settings().repeat.is_some() {
            let start = self.span.end.max(until - LONGEST_REPLAY);
            self.span = start..start;
        }
        while self.next_span(until, false) {
            self.take_series();
        }
    }

    /// The sub-step that [`Self::next_substep`] entered.
    #[inline]
    pub fn substep(&self, interest: EventMask) -> Substep<'_> {
        Substep {
            from: self.span.start,
            to: self.span.end,
            state: self,
            emitter: self.emitter(),
            forces: &self.forces,
            waves: &self.waves,
            colliders: &self.colliders,
            interest,
        }
    }

    /// A sub-step of no length at the present instant, for a release on demand.
    pub fn pause_here(&mut self) {
        self.refresh();
        self.place(self.span.end);
        self.span.start = self.span.end;
    }

    /// One batch of `count`, in a sub-step of no length.
    pub fn release_now(&mut self, count: u32) -> SpawnBatches {
        self.pause_here();
        self.series(SpawnTimes::once(self.now()), 0..1, count)
    }

    /// When the emitter may release.
    pub fn window(&self) -> Range<Nanos> {
        self.window.clone()
    }

    /// The emitter's own batches in this sub-step.
    #[inline]
    pub fn take_series(&mut self) -> Option<SpawnBatches> {
        let (times, batches) = match self.emitter().per_distance {
            Some(density) => self.batches_by_distance(density * f64::from(self.parameters.rate / self.scale()))?,
            None => self.spawn_clock.take(self.span.end, self.window().end),
        };
        (!batches.is_empty() && !self.is_stopped && !self.emitter().has_parents())
            .then(|| self.series(times, batches, self.batch_size()))
    }

    /// The births that `keep_alive` asks for at the start of this sub-step, if so many are `alive` or due.
    #[inline]
    pub fn top_up(&mut self, alive: u64) -> Option<SpawnBatches> {
        if self.emitter().keep_alive == 0 {
            return None;
        }
        let Range { start, end } = self.span;
        let wanted = (self.emitter().keep_alive as f32 * self.parameters.rate).round() as u64;
        let lacking = wanted.min(self.capacity() as u64).saturating_sub(alive);
        let is_due = || start == self.window.start || tick_around(start).end == start;
        (lacking > 0 && start < end && !self.is_stopped && self.window.contains(&start) && is_due())
            .then(|| self.series(SpawnTimes::once(start), 0..1, lacking as u32))
    }

    /// Gives these batches their birth numbers.
    #[inline]
    pub fn series(&mut self, times: SpawnTimes, batches: Range<u64>, release: u32) -> SpawnBatches {
        let first_id = self.take_ids((batches.end - batches.start).wrapping_mul(u64::from(release)));
        SpawnBatches { times, batches, release, first_id }
    }

    pub fn next_id(&self) -> u64 {
        self.next_id
    }

    pub fn take_ids(&mut self, count: u64) -> u64 {
        let first = self.next_id;
        self.next_id = first.wrapping_add(count);
        first
    }

    /// A chord spans a whole tick wherever the way is known that far, so that frames which cut it change nothing.
    fn batches_by_distance(&mut self, density: f64) -> Option<(SpawnTimes, Range<u64>)> {
        let window = self.window();
        let time = self.span.start.max(window.start)..self.span.end.min(window.end);
        if time.is_empty() {
            return None;
        }
        let is_gliding = self.is_gliding();
        if is_gliding {
            self.travelled.cut(time.start);
        }
        if !self.travelled.is_on_chord(time.start) {
            let known =
                tick_around(time.start + 1).end.min(self.fresh_until).min(window.end).min(self.next_jump(time.start));
            let chord = time.start..if is_gliding { time.end } else { known.max(time.end) };
            self.travelled.begin(chord.clone(), self.distance(chord) * density);
        }
        self.travelled.batches(time)
    }

    /// Works out the forces and the colliders as they are in the world at an instant.
    fn place(&mut self, at: Nanos) {
        let settings = &self.compiled.settings;
        self.forces.mix(self.timeline.as_ref().map_or(&settings.forces, |timeline| &timeline.present.forces), 1.0);
        self.colliders.clone_from(&settings.colliders);
        if let Some(placer) = self.placer(at) {
            placer.forces(&mut self.forces);
            self.colliders.iter_mut().for_each(|collider| placer.collider(collider));
        }
        let own = self.colliders.len();
        self.colliders.extend_from_slice(self.outer_colliders.as_deref().unwrap_or_default());
        // In local space it is the world that moves, from each sub-step to the next.
        let sees_the_world_move = self.colliders.len() > own && self.is_local();
        if sees_the_world_move {
            let placer = Placer(self.carrier(at).inverse().cast());
            self.colliders[own..].iter_mut().for_each(|collider| placer.collider(collider));
        }
        for vortex in &mut self.forces.vortices {
            vortex.axis = crate::sim::Vec3::from(vortex.axis).normalize().into();
        }
        for plane in self.colliders.iter_mut().filter(|collider| collider.kind == ColliderKind::Plane) {
            plane.normal = crate::sim::Vec3::from(plane.normal).normalize().into();
        }
        self.resting_frame = (self.is_instance() && !self.is_moving()).then(|| self.frame(at));
        self.is_misplaced = sees_the_world_move;
    }

    pub fn is_instance(&self) -> bool {
        self.resting_frame.is_some() || self.anchor.is_some()
    }

    fn placer(&self, at: Nanos) -> Option<Placer> {
        self.anchor.filter(|_| !self.is_local()).map(|anchor| Placer(anchor.at(at).cast()))
    }

    /// Turns and scales a vector of the forces as the instance does.
    pub(crate) fn force_frame(&self) -> nalgebra::Matrix3<f32> {
        self.placer(self.span.end).map_or(nalgebra::Matrix3::identity(), |placer| EmitterFrame::of(placer.0).rotation)
    }

    pub fn set_anchor(&mut self, anchor: Anchor) {
        if self.anchor.is_some_and(|before| before.scale != anchor.scale) {
            self.travelled.cut(self.span.end);
        }
        self.anchor = Some(anchor);
        self.is_misplaced = true;
    }

    pub fn set_parameters(&mut self, parameters: InstanceParameters) {
        if parameters.rate != self.parameters.rate {
            self.fresh_until = Nanos::MIN;
        }
        self.is_misplaced |= parameters.speed != self.parameters.speed;
        self.parameters = parameters;
    }

    pub fn set_outer_colliders(&mut self, colliders: Option<Arc<[Collider]>>) {
        self.outer_colliders = colliders;
        self.is_misplaced = true;
    }

    pub fn scale(&self) -> f32 {
        self.anchor.map_or(1.0, |anchor| anchor.scale)
    }

    /// The least that any of its particles may have.
    pub fn least_opacity(&self) -> f32 {
        self.settings().look.least_opacity() * self.parameters.color.a
    }

    /// What every size is multiplied by.
    pub fn size_factor(&self) -> f32 {
        self.scale() * self.parameters.size
    }

    /// The particles in one batch. The rate acts on how often batches come, or if there is only one, on its size.
    #[inline]
    pub fn batch_size(&self) -> u32 {
        let emitter = self.emitter();
        let is_repeated = emitter.period().is_some() || emitter.per_distance.is_some();
        if is_repeated {
            emitter.release
        } else {
            // Only a rate of 0 takes away a lone particle, such as an impact's flash.
            let size = f64::from(emitter.release) * f64::from(self.parameters.rate);
            (size.round() as u32).max(u32::from(size > 0.0))
        }
    }

    /// Applies the timed changes for the sub-step that starts now.
    #[inline(always)]
    fn refresh(&mut self) {
        if self.span.end >= self.fresh_until || !self.has_begun {
            self.apply_settings();
        }
    }

    fn apply_settings(&mut self) {
        let pivot = self.span.end + 1;
        self.travelled.cut(self.span.end);
        let repeat = self.settings().repeat.map(nanos);
        let origin = repeat.map_or(0, |period| pivot.max(0) / period * period);
        self.fresh_until = repeat.map_or(NEVER, |period| origin + period - 1);
        if let Some(timeline) = &mut self.timeline {
            timeline.start_at(origin, &self.compiled.settings);
            self.fresh_until = self.fresh_until.min(origin + timeline.refresh(&self.compiled, pivot - origin));
            self.shape_table.follow(&timeline.present.emitter.shape);
        }
        self.is_misplaced = true;
        let emitter = self.emitter();
        // A stream with no end keeps its beat from one repeat to the next.
        let origin = if emitter.is_stream() && emitter.duration.is_none() { 0 } else { origin };
        let prewarm = if origin == 0 { self.settings().prewarm } else { 0.0 };
        let start = origin + nanos(emitter.start);
        let end = emitter.duration.map_or(NEVER, |duration| (start + nanos(duration)).min(NEVER));
        let period = emitter.period().map(|period| period / f64::from(self.parameters.rate));
        let mut spawn_rate = SpawnRate::new(emitter.start - prewarm, period, self.loop_period);
        spawn_rate.start += origin;
        self.window = start - nanos(prewarm)..end;
        if self.has_begun {
            self.spawn_clock.retune(spawn_rate, pivot)
        } else {
            self.spawn_clock = SpawnClock::new(spawn_rate)
        }
    }
}
