//! The third step of an update: births, a block at a time.
//!
//! Each newborn is launched at its own instant, and moved through the rest of the sub-step. If it is still alive then,
//! it is linked into the pool. `shaders/birth.comp` is the twin.

pub(crate) mod clock;
pub(crate) mod shape;
pub(crate) mod shape_table;
mod thinning;

use super::Vec3;
use super::events::{EventKind, EventLog, Identity, RawEvent};
use super::forces::velocity_over_life;
use super::motion::integrator::{Blocks, Integrator};
use super::pool::optional_attributes::OptionalAttributes;
use super::pool::{BirthAttributes, BlockHeader, Motions, Newborns, Pool, Tint, UNTINTED};
use super::simd::{self, BLOCK, Mask, scale, vectorised};
use super::sub_emitters::ChildSpawn;
use super::substep::Substep;
use super::threads::{Cost, Scratch, with_scratch};
use super::time::{Nanos, life_span};
use super::transform::EmitterFrame;
use crate::limits;
use crate::particle_system::launch::{SpawnBlock, launch, shape_rotation};
use crate::settings::Color;
use bytemuck::Zeroable;
use clock::SpawnBatches;
use nalgebra::Point3;
use rayon::prelude::*;
use std::cell::Cell;
use std::ops::Range;
use std::slice;
use thinning::Thinning;

const BIRTH_COST: Cost = Cost(25);
/// Threads launch so many blocks while one of them links the blocks before into the pool.
const WAVE: usize = 32;

/// Batches of one size, in order of birth.
pub(crate) enum Batches<'a> {
    /// An emitter's own.
    Own(SpawnBatches),
    /// One for each event of the parents.
    Children { child_spawns: &'a [ChildSpawn], release: u32, first_id: u64 },
}

impl Batches<'_> {
    #[inline(always)]
    fn instant(&self, batch: u64) -> Nanos {
        match self {
            Self::Own(own) => own.times.instant(own.numbers.start + batch),
            Self::Children { child_spawns, .. } => child_spawns[batch as usize].at,
        }
    }

    #[inline(always)]
    fn parent(&self, batch: u64) -> Option<&ChildSpawn> {
        if let Self::Children { child_spawns, .. } = self { child_spawns.get(batch as usize) } else { None }
    }

    fn frame(&self, batch: u64, substep: &Substep<'_>) -> EmitterFrame {
        match self {
            Self::Own(_) => substep.state.frame(self.instant(batch)),
            Self::Children { child_spawns, .. } => child_spawns[batch as usize].frame(substep),
        }
    }

    #[inline(always)]
    fn thinning(&self, substep: &Substep<'_>) -> Thinning {
        Thinning::new(substep.state.share, self.counts().first_id, substep.state.salt.0[0])
    }

    fn tint(&self, batch: u64, substep: &Substep<'_>) -> Tint {
        let Color { r, g, b, .. } = substep.emitter.tint;
        let parent = self.parent(batch).map_or([1.0; 3], |parent| parent.color);
        [r * parent[0], g * parent[1], b * parent[2]].map(|channel| (channel * 65535.0 + 0.5) as u16)
    }
}

/// Releases `batches` in order until the pool is full. The rest are dropped.
pub(crate) fn spawn(pool: &mut Pool, mut batches: Batches<'_>, substep: &Substep<'_>, log: &mut EventLog) {
    if substep.interest.has(EventKind::Burst) {
        report_bursts(&batches, substep, log);
    }
    if let (Batches::Own(own), false) = (&mut batches, substep.interest.has_particles()) {
        own.skip_through(substep.last_expired_birth());
    }
    let counts = batches.counts();
    let capacity = substep.state.capacity();
    let due = batches.thinning(substep).kept(counts.batches.saturating_mul(u64::from(counts.release)));
    let mut births = 0..due.min(substep.state.most_births());
    if BIRTH_COST.times(fitting(&births, pool.room(capacity))).is_worth_sharing() {
        spawn_on_all_threads(pool, &batches, &mut births, substep, log);
    }
    with_scratch(|Scratch { block, newborns, parents, integrator }| {
        while let count @ 1.. = fitting(&births, pool.room(capacity).min(BLOCK)) {
            let mut spawner = Spawner { batches: &batches, substep, block, parents, integrator };
            spawner.spawn(births.start, count, newborns, log);
            pool.admit(newborns, capacity);
            births.start += count as u64;
        }
    });
    pool.drop_births(due - births.start, substep);
}

fn fitting(births: &Range<u64>, room: usize) -> usize {
    (births.end - births.start).min(room as u64) as usize
}

/// Takes from the start of `births`, for as long as many at a time fit.
fn spawn_on_all_threads(
    pool: &mut Pool,
    batches: &Batches<'_>,
    births: &mut Range<u64>,
    substep: &Substep<'_>,
    log: &mut EventLog,
) {
    struct LaunchedBlock {
        newborns: Newborns,
        log: EventLog,
    }
    thread_local! {
        /// It is taken out while in use, since this thread may be given another system meanwhile.
        static WAVES: Cell<[Vec<LaunchedBlock>; 2]> = Cell::default();
    }
    let capacity = substep.state.capacity();
    let [mut ready, mut next] = WAVES.take();
    let mut launched = 0;
    loop {
        let waiting: usize = ready[..launched].iter().map(|block| block.newborns.survivors.count()).sum();
        let blocks = (fitting(births, pool.room(capacity) - waiting) / BLOCK).min(WAVE);
        if blocks == 0 && launched == 0 {
            return WAVES.set([ready, next]);
        }
        next.resize_with(WAVE, || LaunchedBlock { newborns: Newborns::zeroed(), log: EventLog::default() });
        let launch = |(index, LaunchedBlock { newborns, log }): (usize, &mut LaunchedBlock)| {
            with_scratch(|Scratch { block, parents, integrator, .. }| {
                let mut spawner = Spawner { batches, substep, block, parents, integrator };
                spawner.spawn(births.start + (index * BLOCK) as u64, BLOCK, newborns, log);
            });
        };
        let admit = |block: &mut LaunchedBlock| {
            pool.admit(&block.newborns, capacity);
            log.append(&mut block.log);
        };
        rayon::join(
            || ready[..launched].iter_mut().for_each(admit),
            || next[..blocks].par_iter_mut().enumerate().with_max_len(2).for_each(launch),
        );
        births.start += (blocks * BLOCK) as u64;
        launched = blocks;
        std::mem::swap(&mut ready, &mut next);
    }
}

struct BatchCounts {
    batches: u64,
    release: u32,
    first_id: u64,
}

impl Batches<'_> {
    fn counts(&self) -> BatchCounts {
        match *self {
            Self::Own(SpawnBatches { ref numbers, release, first_id, .. }) => {
                BatchCounts { batches: numbers.end - numbers.start, release, first_id }
            }
            Self::Children { child_spawns, release, first_id } => {
                BatchCounts { batches: child_spawns.len() as u64, release, first_id }
            }
        }
    }
}

fn report_bursts(batches: &Batches<'_>, substep: &Substep<'_>, log: &mut EventLog) {
    let BatchCounts { batches: count, release, first_id } = batches.counts();
    let count = if release == 0 { 0 } else { count };
    let reported = count.min(limits::EVENTS.saturating_sub(log.events.len()) as u64);
    log.dropped += count - reported;
    for batch in 0..reported {
        let at = batches.instant(batch);
        let frame = batches.frame(batch, substep);
        let identity =
            Identity { id: first_id.wrapping_add(batch * u64::from(release)), death: at, life: 0.0, tint: UNTINTED };
        log.events.push(RawEvent {
            kind: EventKind::Burst,
            at,
            identity,
            position: frame.origin,
            velocity: frame.velocity,
        });
    }
}

/// Works out one block of newborns, as they are at the end of the sub-step.
struct Spawner<'a> {
    batches: &'a Batches<'a>,
    substep: &'a Substep<'a>,
    block: &'a mut SpawnBlock,
    parents: &'a mut Motions,
    integrator: &'a mut Integrator,
}

impl Spawner<'_> {
    /// Makes the `count` particles that come after the first `done`.
    fn spawn(&mut self, done: u64, count: usize, newborns: &mut Newborns, log: &mut EventLog) {
        let substep = self.substep;
        let count = count.min(BLOCK);
        newborns.is_tinted = substep.emitter.tint != Color::WHITE || substep.state.settings().look.inherit_color;
        newborns.has_optional_attributes = substep.state.compiled.has_optional_attributes;
        self.copy_from_batches(done, count, newborns);
        vectorised(
            #[inline(always)]
            || {
                launch(substep.state, self.block, &mut newborns.lives, &mut newborns.motions);
                if substep.state.settings().rides() {
                    self.end_with_parents(done, count, &mut newborns.lives);
                }
                self.apply_emitter_frames(done, count, &mut newborns.motions);
                if let Some(object) = substep.emitter.shape.end_object() {
                    self.end_line_on(object, done, count, newborns);
                }
                if newborns.has_optional_attributes {
                    self.fill_optional_attributes(done, count, newborns);
                }
                velocity_over_life::launch(substep, &newborns.lives, count, &mut newborns.motions);
                let alive = Mask::first(count);
                let dying = Mask::of(&newborns.lives.death, |death| death <= substep.to).and(alive);
                let mut header = BlockHeader { alive, dying, ..BlockHeader::default() };
                let mut blocks = Blocks {
                    motions: slice::from_mut(&mut newborns.motions),
                    headers: slice::from_mut(&mut header),
                    lives: slice::from_ref(&newborns.lives),
                    tints: if newborns.is_tinted { slice::from_ref(&newborns.tints) } else { &[] },
                    optional_attributes: slice::from_ref(&newborns.optional_attributes),
                    births: Some(&self.block.births),
                };
                self.integrator.steps.start_at_births(&self.block.births, count, substep);
                self.integrator.advance(&mut blocks, 0, substep, log);
                self.integrator.finish(&mut blocks, substep, log);
                newborns.survivors = alive.without(header.dying);
            },
        );
    }

    /// The batches that have particles in the block, each with its lanes.
    #[inline(always)]
    fn runs(&self, done: u64, count: usize) -> impl Iterator<Item = (u64, Range<usize>)> + use<> {
        let release = u64::from(self.block.release);
        let thinning = self.batches.thinning(self.substep);
        let run = move |start: usize, batch: u64| {
            (batch, start..((thinning.kept((batch + 1) * release) - done) as usize).min(count))
        };
        let batch_of = move |lane: usize| thinning.birth(done + lane as u64) / release;
        std::iter::successors(Some(run(0, batch_of(0))), move |(batch, lanes)| {
            (lanes.end < count)
                .then(|| run(lanes.end, if thinning.keeps_all() { batch + 1 } else { batch_of(lanes.end) }))
        })
    }

    /// Notes what each takes from its batch: its instant, its numbers, its tint and its parent.
    fn copy_from_batches(&mut self, done: u64, count: usize, newborns: &mut Newborns) {
        let BatchCounts { release, first_id, .. } = self.batches.counts();
        self.block.count = count;
        self.block.release = release;
        let thinning = self.batches.thinning(self.substep);
        for (batch, lanes) in self.runs(done, count) {
            let birth = self.batches.instant(batch);
            if newborns.is_tinted {
                newborns.tints[lanes.clone()].fill(self.batches.tint(batch, self.substep));
            }
            let parent = self.batches.parent(batch);
            for lane in lanes.map(|lane| lane % BLOCK) {
                self.block.births[lane] = birth;
                let number = thinning.birth(done + lane as u64);
                self.block.index[lane] = (number - batch * u64::from(release)) as u32;
                newborns.lives.id[lane] = first_id.wrapping_add(number);
                if let Some(parent) = parent {
                    simd::set(&mut self.parents.position, lane, parent.position);
                    simd::set(
                        &mut self.parents.velocity,
                        lane,
                        scale(parent.velocity, self.substep.emitter.inherit_velocity),
                    );
                }
            }
        }
    }

    /// Shortens each life that would outlast the parent's, so that the rider's curves and its fade play to their end.
    fn end_with_parents(&self, done: u64, count: usize, lives: &mut BirthAttributes) {
        for (batch, lanes) in self.runs(done, count) {
            let Some(parent) = self.batches.parent(batch) else { continue };
            for lane in lanes {
                lives.life[lane] = lives.life[lane].min(parent.life_left);
                lives.death[lane] = parent.at + life_span(lives.life[lane]) as Nanos;
            }
        }
    }

    /// Moves each along with the end of its line, from `max` to the `object`.
    fn end_line_on(&self, object: &str, done: u64, count: usize, newborns: &mut Newborns) {
        let Substep { state, emitter, .. } = *self.substep;
        let line = &emitter.shape;
        let own_end = shape_rotation(line) * Vec3::from(line.max).component_mul(&Vec3::from(line.scale));
        for (batch, lanes) in self.runs(done, count) {
            let (at, frame) = (self.batches.instant(batch), self.batches.frame(batch, self.substep));
            let goal = Point3::from(state.object_pose(object, at).translation.vector);
            let goal = state.effect_to_simulation(at).map_or(goal, |to_simulation| to_simulation * goal);
            let gap = goal.coords.cast() - frame.origin - frame.rotation * own_end;
            for lane in lanes {
                let id = newborns.lives.id[lane];
                let [along, ..] =
                    shape::numbers(line, state.salt.rng(id), id, self.block.index[lane], self.block.release);
                let places = &mut newborns.motions.position;
                simd::set(places, lane, simd::get(places, lane) + gap * along);
            }
        }
    }

    fn fill_optional_attributes(&self, done: u64, count: usize, newborns: &mut Newborns) {
        let state = self.substep.state;
        let look = &state.settings().look;
        for (batch, lanes) in self.runs(done, count) {
            let frame = self.batches.frame(batch, self.substep);
            let strip = match self.batches.parent(batch) {
                Some(parent) => state.strip_of_child(parent.source as usize, parent.parent_id),
                None => state.strip_at(self.batches.instant(batch)),
            };
            let axis = look.ribbon.as_ref().map(|_| frame.rotation * Vec3::from(look.axis));
            for lane in lanes {
                let direction = axis.unwrap_or_else(|| simd::get(&newborns.motions.velocity, lane));
                newborns.optional_attributes[lane] =
                    OptionalAttributes { strip, origin: frame.origin.into(), direction: direction.into() };
            }
        }
    }

    /// An emitter that stands still has one frame for all of its batches.
    #[inline(always)]
    fn apply_emitter_frames(&self, done: u64, count: usize, motions: &mut Motions) {
        let substep = self.substep;
        if substep.state.is_moving() {
            for (batch, lanes) in self.runs(done, count) {
                self.batches.frame(batch, substep).apply(motions, lanes);
            }
        } else if let Batches::Own(_) = self.batches {
            substep.state.frame(self.block.births[0]).apply(motions, 0..count);
        } else {
            substep.state.frame_on_parent(self.block.births[0]).apply(motions, 0..count);
            motions.add(self.parents);
        }
    }
}
