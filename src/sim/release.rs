//! Births: a block at a time, launched, advanced by the rest of the sub-step, and linked into the pool if still alive.

use super::children::ChildSpawn;
use super::emitter_state::{EmitterState, Substep};
use super::events::{EventKind, EventLog, Identity, RawEvent};
use super::integrator::{BlockInput, Integrator};
use super::lanes::{BLOCK, Column, Mask, vectorised};
use super::launch::{EmitterFrame, SpawnBlock, launch};
use super::pool::{Lives, Motions, Newborn, Pool, Tint, UNTINTED};
use super::schedule::Series;
use super::time::Nanos;
use crate::limits;
use crate::settings::Color;
use bytemuck::Zeroable;
use std::cell::RefCell;

/// Batches of one size, in order of birth.
pub(super) enum Batches<'a> {
    /// An emitter's own.
    Series(Series),
    /// One for each event of the parents.
    Children { child_spawns: &'a [ChildSpawn], release: u32, first_id: u64 },
}

impl<'a> Batches<'a> {
    /// Gives `child_spawns` their birth numbers, if there are any.
    pub fn child_spawns(child_spawns: &'a [ChildSpawn], state: &mut EmitterState) -> Option<Self> {
        let release = state.emitter().release;
        let first_id =
            (!child_spawns.is_empty()).then(|| state.take_ids(child_spawns.len() as u64 * u64::from(release)))?;
        Some(Self::Children { child_spawns, release, first_id })
    }

    #[inline(always)]
    fn instant(&self, batch: u64) -> Nanos {
        match self {
            Self::Series(series) => series.beat.instant(series.batches.start + batch),
            Self::Children { child_spawns, .. } => child_spawns[batch as usize].at,
        }
    }

    fn frame(&self, batch: u64, substep: &Substep<'_>) -> EmitterFrame {
        match self {
            Self::Series(_) => substep.state.frame(self.instant(batch)),
            Self::Children { child_spawns, .. } => child_spawns[batch as usize].frame(substep),
        }
    }

    fn tint(&self, batch: u64, substep: &Substep<'_>) -> Tint {
        let Color { r, g, b, .. } = substep.emitter.tint;
        let parent =
            if let Self::Children { child_spawns, .. } = self { child_spawns[batch as usize].color } else { [1.0; 3] };
        [r * parent[0], g * parent[1], b * parent[2]].map(|channel| (channel * 65535.0 + 0.5) as u16)
    }
}

/// Room to work in. It belongs to the thread, so that a thousand small systems share one that stays in the cache.
pub(super) struct SpawnScratch {
    pub block: SpawnBlock,
    pub motions: Motions,
    pub lives: Lives,
    tints: Column<Tint>,
    pub integrator: Integrator,
}

thread_local! {
    static SCRATCH: RefCell<Box<SpawnScratch>> = RefCell::new(Box::new(SpawnScratch {
        block: SpawnBlock { count: 0, births: [0; BLOCK], index: [0; BLOCK], release: 1 },
        motions: Motions::zeroed(),
        lives: Lives::zeroed(),
        tints: [UNTINTED; BLOCK],
        integrator: Integrator::zeroed(),
    }));
}

pub(super) fn with_scratch(work: impl FnOnce(&mut SpawnScratch)) {
    SCRATCH.with_borrow_mut(|scratch| work(scratch));
}

/// Releases `batches` in order until the pool is full. The rest are dropped.
pub(super) fn release(pool: &mut Pool, mut batches: Batches<'_>, substep: &Substep<'_>, log: &mut EventLog) {
    if substep.interest.has(EventKind::Burst) {
        announce(&batches, substep, log);
    }
    if let (Batches::Series(series), false) = (&mut batches, substep.interest.has_particles()) {
        series.skip_through(substep.last_doomed_birth());
    }
    let Extent { batches: count, release, first_id } = batches.extent();
    let capacity = substep.state.capacity();
    let births = count.saturating_mul(u64::from(release)).min(substep.state.most_births());
    with_scratch(|scratch| {
        let mut done = 0;
        while done < births && pool.lists.active() < capacity {
            scratch.block.count = ((births - done) as usize).min(BLOCK).min(capacity - pool.lists.active());
            scratch.block.release = release;
            vectorised(
                #[inline(always)]
                || scratch.spawn_block(pool, &batches, done, first_id, substep, log),
            );
            done += scratch.block.count as u64;
        }
    });
}

struct Extent {
    batches: u64,
    release: u32,
    first_id: u64,
}

impl Batches<'_> {
    fn extent(&self) -> Extent {
        match *self {
            Self::Series(Series { ref batches, release, first_id, .. }) => {
                Extent { batches: batches.end - batches.start, release, first_id }
            }
            Self::Children { child_spawns, release, first_id } => {
                Extent { batches: child_spawns.len() as u64, release, first_id }
            }
        }
    }
}

fn announce(batches: &Batches<'_>, substep: &Substep<'_>, log: &mut EventLog) {
    let Extent { batches: count, release, first_id } = batches.extent();
    for batch in 0..if release == 0 { 0 } else { count.min(limits::EVENTS as u64) } {
        let at = batches.instant(batch);
        let frame = batches.frame(batch, substep);
        let who =
            Identity { id: first_id.wrapping_add(batch * u64::from(release)), death: at, life: 0.0, tint: UNTINTED };
        log.note(RawEvent { kind: EventKind::Burst, at, who, position: frame.origin, velocity: frame.velocity });
    }
}

impl SpawnScratch {
    /// Bears the `block.count` particles that come after the first `done`.
    #[inline(always)]
    fn spawn_block(
        &mut self,
        pool: &mut Pool,
        batches: &Batches<'_>,
        done: u64,
        first_id: u64,
        substep: &Substep<'_>,
        log: &mut EventLog,
    ) {
        let count = self.block.count.min(BLOCK);
        let release = self.block.release;
        let first_batch = done / u64::from(release);
        let first_index = (done % u64::from(release)) as u32;
        let mut batch = first_batch;
        let mut index = first_index;
        for lane in 0..count {
            self.block.births[lane] = batches.instant(batch);
            self.block.index[lane] = index;
            self.lives.id[lane] = first_id.wrapping_add(done + lane as u64);
            (batch, index) = if index + 1 == release { (batch + 1, 0) } else { (batch, index + 1) };
        }
        launch(substep.state, &self.block, &mut self.lives, &mut self.motions);

        // An emitter that stands still has one frame for all of its batches.
        let is_alike = matches!(batches, Batches::Series(_)) && !substep.state.is_moving();
        let is_tinted = substep.emitter.tint != Color::WHITE || substep.state.settings().look.inherit_color;
        let mut batch = first_batch;
        let mut lane = 0;
        while lane < count {
            let end = if is_alike { count } else { count.min(lane + (release - self.block.index[lane]) as usize) };
            batches.frame(batch, substep).carry(&mut self.motions, lane..end);
            if is_tinted {
                self.tints[lane..end].fill(batches.tint(batch, substep));
            }
            batch += 1;
            lane = end;
        }

        let lives = &self.lives;
        let tints = is_tinted.then_some(&self.tints);
        let present = Mask::first(count);
        let dying = Mask::of(&lives.death, |death| death <= substep.to);
        let input = BlockInput { lives, tints, present, dying, births: Some(&self.block.births) };
        self.integrator.time_from(&self.block.births, count, substep);
        let killed = self.integrator.advance(&mut self.motions, &input, substep, log);
        let survivors = present.without(dying).without(killed);
        pool.admit(Newborn { motions: &self.motions, lives, tints }, survivors, substep.state.capacity());
    }
}
