//! The half of a system that holds no particles: its clock, its settings as time changes them, and its births.
//!
//! The pool on the CPU and the pool on the GPU are both driven from here, which is why they agree.

use crate::settings::keys::KeyValues;
use crate::settings::{Color, Emitter, Forces, SystemSettings};
use crate::sim::collision::world_colliders::WorldColliders;
use crate::sim::collision::{Primitive, PrimitiveKind};
use crate::sim::compiled::CompiledSystem;
use crate::sim::events::EventMask;
use crate::sim::forces::fields::{PlacedFields, Wave, make_waves};
use crate::sim::pool::strips::Breaks;
use crate::sim::random::Salt;
use crate::sim::spawn::clock::{DistanceAccumulator, SpawnBatches, SpawnClock, SpawnRate, SpawnTimes};
use crate::sim::spawn::shape_table::ShapeTable;
use crate::sim::substep::{Environment, Substep};
use crate::sim::time::{LONGEST_REPLAY, NEVER, Nanos, SECOND, nanos, tick_around};
use crate::sim::timeline::Timeline;
use crate::sim::transform::EmitterTransform;
use crate::sim::transform::followed::FollowedObject;
use crate::sim::transform::site::Site;
use std::ops::Range;
use std::sync::Arc;

/// An instance's factors on its effect's own settings.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct InstanceParameters {
    /// These two act on emitters that have no parents. Children follow from those.
    pub rate: f32,
    pub speed: f32,
    /// These two act on every live particle at once.
    pub size: f32,
    pub color: Color,
}

impl InstanceParameters {
    pub const NONE: Self = Self { rate: 1.0, speed: 1.0, size: 1.0, color: Color::WHITE };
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
    /// Birth numbers that `keep_alive` has used ahead of their turn.
    taken_ids: Range<u64>,
    /// For a seamless loop: births, birth numbers and turbulence repeat after this long.
    pub loop_period: Option<Nanos>,
    has_begun: bool,
    pub is_stopped: bool,
    /// Of its births, those that a budget leaves it.
    pub share: f32,
    spawn_clock: SpawnClock,
    /// The turbulence in the last sub-step.
    waves: Vec<Wave>,
    pub environment: Environment,
    /// The objects that its `object` keys name.
    pub followed: Vec<FollowedObject>,

    pub parameters: InstanceParameters,
    pub site: Site,
    pub seed: u64,
    pub salt: Salt,
    /// Change it through [`Self::transform_mut`].
    pub transform: EmitterTransform,
    pub world_colliders: Option<Arc<WorldColliders>>,
    /// The update over which those move.
    pub update_span: Range<Nanos>,
    pub shape_table: ShapeTable,
    /// In seconds, under any settings that it has had since it was rewound.
    pub longest_life: f64,
    travelled: DistanceAccumulator,
    pub(crate) breaks: Breaks,
    /// In the last sub-step, if it follows any object.
    pub placed_fields: PlacedFields,
}

impl EmitterState {
    pub fn new(compiled: Arc<CompiledSystem>, seed: u64) -> Self {
        let origin = -nanos(compiled.settings.prewarm);
        Self {
            seed,
            salt: Salt::new(seed, compiled.settings.seeding_name()),
            is_stopped: false,
            share: 1.0,
            loop_period: None,
            timeline: Timeline::new(&compiled.settings),
            transform: EmitterTransform::default(),
            parameters: InstanceParameters::NONE,
            site: Site::default(),
            world_colliders: None,
            update_span: 0..0,
            environment: Environment::default(),
            fresh_until: Nanos::MIN,
            window: 0..0,
            shape_table: compiled.shape_table.clone(),
            longest_life: compiled.longest_life,
            waves: Vec::new(),
            followed: Vec::new(),
            placed_fields: PlacedFields::default(),
            span: origin..origin,
            has_begun: false,
            spawn_clock: SpawnClock::new(SpawnRate { start: 0, interval: None }),
            travelled: DistanceAccumulator::default(),
            breaks: Breaks::default(),
            next_id: 0,
            taken_ids: 0..0,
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
        self.set_seed(self.seed);
        self.follow_settings(|new| KeyValues::differences(&old.settings.animated(), &new.animated()));
        if !self.has_begun && self.next_id == 0 {
            let origin = -nanos(self.settings().prewarm);
            self.span = origin..origin;
        }
    }

    /// Goes on after its emitter or its forces have been edited. `edited` finds the keys that have new values.
    pub fn follow_settings(&mut self, edited: impl FnOnce(&SystemSettings) -> KeyValues) {
        let before = std::mem::replace(&mut self.timeline, Timeline::new(&self.compiled.settings));
        if let Some(timeline) = self.timeline.as_mut().filter(|_| self.has_begun) {
            timeline.note_edit(before, edited(&self.compiled.settings), &self.compiled, self.span.end);
        }
        if !Arc::ptr_eq(&self.shape_table.pieces, &self.compiled.shape_table.pieces) {
            self.shape_table = self.compiled.shape_table.clone();
        }
        self.longest_life = self.longest_life.max(self.compiled.longest_life);
        // A program may move the emitter by an edit in each frame, and those are no jumps.
        self.breaks.last_origin = None;
        self.fresh_until = Nanos::MIN;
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
        self.longest_life = self.compiled.longest_life;
        self.next_id = 0;
        self.taken_ids = 0..0;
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

    pub fn forces(&self) -> &Forces {
        self.timeline.as_ref().map_or(&self.settings().forces, |timeline| &timeline.present.forces)
    }

    pub fn capacity(&self) -> usize {
        self.compiled.capacity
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
        if !self.environment.is_fresh {
            self.refresh_environment(from);
        }
        let mut to = until.min(self.fresh_until);
        if moves_particles {
            to = to.min(self.longest_substep_end(from));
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
        if self.forces().turbulence.strength != 0.0 || !self.waves.is_empty() {
            let turbulence = self.forces().turbulence.clone();
            make_waves(&mut self.waves, &turbulence, self.salt, from.midpoint(to), self.loop_period);
        }
        if !self.followed.is_empty() {
            self.place_fields(from.midpoint(to));
        }
        let is_level_moving = || self.world_colliders.as_ref().is_some_and(|world| world.stride > 0.0);
        if (self.transform.instance.is_moving() && self.is_moving())
            || (!self.environment.is_fresh && is_level_moving())
        {
            self.refresh_environment(to);
        }
        if self.environment.bodies_may_move {
            self.place_bodies(from..to);
        }
        true
    }

    /// Gravity, wind and drag are exact over any length of time. What is not ends a sub-step at the next tick.
    #[inline]
    fn longest_substep_end(&self, from: Nanos) -> Nanos {
        let colliders = &self.environment.colliders;
        let is_inexact =
            |collider: &Primitive| collider.kind == PrimitiveKind::Sphere || collider.material.friction > 0.0;
        let has_inexact_collider = self.environment.has_bodies() || colliders.iter().any(is_inexact);
        let next_tick = || tick_around(from + 1).end;
        if self.emitter().per_distance.is_some() {
            next_tick().min(self.transform.next_jump(from))
        } else if self.environment.has_fields || self.emitter().keep_alive > 0 || has_inexact_collider {
            next_tick()
        } else if !colliders.is_empty() && self.wraps() {
            // A particle must not go far outside its box, where it could hit what it should never reach.
            next_tick()
        } else if !colliders.is_empty() {
            // Planes are exact, but a sub-step has room for only so many bounces.
            from + SECOND / 20
        } else {
            NEVER
        }
    }

    /// The end of the tick that goes on from this instant, or the next change of the settings if that comes first.
    pub fn tick_end(&self, from: Nanos) -> Nanos {
        tick_around(from + 1).end.min(self.fresh_until)
    }

    /// Moves the clock to `until` and uses up the birth numbers on the way, with no particles.
    pub fn fast_forward(&mut self, until: Nanos) {
        // There may be too many repeats to count their births, and the last one alone decides the settings.
        if self.settings().repeat.is_some() {
            let start = self.span.end.max(until - LONGEST_REPLAY);
            self.span = start..start;
        }
        while self.next_span(until, false) {
            self.take_batches();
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
            forces: self.forces(),
            waves: &self.waves,
            has_fields: self.environment.has_fields,
            constant_acceleration: self.environment.constant_acceleration,
            effect_space: self.environment.effect_space.as_ref(),
            colliders: &self.environment.colliders,
            bodies: &self.environment.bodies,
            search: self.environment.search.as_ref(),
            interest,
        }
    }

    /// A sub-step of no length at the present instant, for a release on demand.
    pub fn begin_empty_substep(&mut self) {
        self.refresh();
        self.refresh_environment(self.span.end);
        self.span.start = self.span.end;
    }

    /// One batch of `count`, in a sub-step of no length.
    pub fn release_now(&mut self, count: u32) -> SpawnBatches {
        self.begin_empty_substep();
        self.number_batches(SpawnTimes::once(self.now()), 0..1, count)
    }

    /// When the emitter may release.
    pub fn window(&self) -> Range<Nanos> {
        self.window.clone()
    }

    /// The emitter's own batches in this sub-step.
    #[inline]
    pub fn take_batches(&mut self) -> Option<SpawnBatches> {
        let (times, numbers) = match self.emitter().per_distance {
            Some(density) => self.batches_by_distance(density * f64::from(self.parameters.rate / self.scale()))?,
            None => self.spawn_clock.take(self.span.end, self.window().end),
        };
        (!numbers.is_empty() && !self.is_stopped && !self.emitter().has_parents())
            .then(|| self.number_batches(times, numbers, self.batch_size()))
    }

    /// The births that `keep_alive` asks for at the start of this sub-step, if so many are `alive` or due in it. They
    /// come after all batches of the tick in count and in number, wherever a frame cuts that.
    #[inline]
    pub fn top_up(&mut self, alive: u64) -> Option<SpawnBatches> {
        let Range { start, end } = self.span;
        let may_release = || start < end && !self.is_stopped && self.window.contains(&start);
        let is_due = || start == self.window.start || tick_around(start).end == start;
        if self.emitter().keep_alive == 0 || self.emitter().has_parents() || !may_release() || !is_due() {
            return None;
        }
        let coming = self.births_until(self.tick_end(start));
        let wanted = (self.emitter().keep_alive as f32 * self.parameters.rate * self.share).round() as u64;
        let lacking = wanted.min(self.capacity() as u64).saturating_sub(alive.saturating_add(coming));
        (lacking > 0).then(|| {
            self.skip_taken_ids();
            let first_id = self.next_id.wrapping_add(coming);
            self.taken_ids = first_id..first_id.wrapping_add(lacking);
            SpawnBatches { times: SpawnTimes::once(start), numbers: 0..1, release: lacking as u32, first_id }
        })
    }

    /// How many its batches will hold, from the end of this sub-step.
    fn births_until(&self, until: Nanos) -> u64 {
        let batches = match self.emitter().per_distance {
            Some(_) => self.travelled.count_within(self.span.end..until),
            None => self.spawn_clock.clone().take(until, self.window.end).1.count() as u64,
        };
        batches.saturating_mul(self.batch_size().into())
    }

    fn skip_taken_ids(&mut self) {
        self.next_id = self.next_id.max(std::mem::take(&mut self.taken_ids).end);
    }

    /// Gives these batches their birth numbers.
    #[inline]
    pub fn number_batches(&mut self, times: SpawnTimes, numbers: Range<u64>, release: u32) -> SpawnBatches {
        let first_id = self.take_ids((numbers.end - numbers.start).wrapping_mul(u64::from(release)));
        SpawnBatches { times, numbers, release, first_id }
    }

    pub fn next_id(&self) -> u64 {
        self.next_id
    }

    pub fn take_ids(&mut self, count: u64) -> u64 {
        if !self.taken_ids.is_empty() && self.next_id.saturating_add(count) > self.taken_ids.start {
            self.skip_taken_ids();
        }
        let first = self.next_id;
        self.next_id = first.wrapping_add(count);
        first
    }

    /// A chord spans a whole tick wherever the path is known that far, so that frames which cut it change nothing.
    fn batches_by_distance(&mut self, density: f64) -> Option<(SpawnTimes, Range<u64>)> {
        let window = self.window();
        let time = self.span.start.max(window.start)..self.span.end.min(window.end);
        if time.is_empty() {
            return None;
        }
        let is_being_moved = self.transform.is_being_moved();
        if is_being_moved {
            self.travelled.cut(time.start);
        }
        if !self.travelled.is_on_chord(time.start) {
            let known = self.tick_end(time.start).min(window.end).min(self.transform.next_jump(time.start));
            let chord = time.start..if is_being_moved { time.end } else { known.max(time.end) };
            self.travelled.begin(chord.clone(), self.distance(chord) * density);
        }
        self.travelled.batches(time)
    }

    pub fn transform_mut(&mut self) -> &mut EmitterTransform {
        self.environment.invalidate();
        &mut self.transform
    }

    pub fn set_transform(&mut self, transform: EmitterTransform) {
        if transform.instance.scale != self.scale() {
            self.travelled.cut(self.span.end);
        }
        *self.transform_mut() = transform;
    }

    pub fn set_parameters(&mut self, parameters: InstanceParameters) {
        if parameters.rate != self.parameters.rate {
            self.fresh_until = Nanos::MIN;
        }
        if parameters.speed != self.parameters.speed {
            self.environment.invalidate();
        }
        self.parameters = parameters;
    }

    pub fn set_world_colliders(&mut self, colliders: Option<Arc<WorldColliders>>) {
        self.world_colliders = colliders;
        self.environment.invalidate();
    }

    pub fn scale(&self) -> f32 {
        self.transform.instance.scale
    }

    /// The least that any of its particles may have.
    pub fn least_opacity(&self) -> f32 {
        self.settings().look.least_opacity() * self.parameters.color.a
    }

    /// What every size is multiplied by.
    pub fn size_factor(&self) -> f32 {
        let look = &self.settings().look;
        let unit = look.mesh.as_ref().filter(|_| look.mesh_units).map_or(1.0, |mesh| mesh.data.radius);
        self.scale() * self.parameters.size * unit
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
        self.environment.invalidate();
        let emitter = self.emitter();
        // A stream with no end keeps its spacing from one repeat to the next.
        let origin = if emitter.is_stream() && emitter.duration.is_none() { 0 } else { origin };
        // A start that lies past the first repeat only puts the first run off.
        let delay = repeat.map_or(0, |period| nanos(emitter.start) / period * period);
        let origin = (origin - delay).max(0);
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
