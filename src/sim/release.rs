//! Births: a block at a time, launched, advanced by the rest of the stage, and linked into the pool if still alive.

use super::children::Brood;
use super::events::{EventKind, Identity, Incident, Journal};
use super::lanes::{BLOCK, Column, Mask, vectorised};
use super::launch::{Frame, Roll, launch};
use super::pool::{Lives, Motions, Newborn, Pool, Tint, UNTINTED};
use super::schedule::Series;
use super::source::{Source, Stage};
use super::sweep::{Mover, Travellers};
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
    Broods { broods: &'a [Brood], release: u32, first_id: u64 },
}

impl<'a> Batches<'a> {
    /// Gives `broods` their birth numbers, if there are any.
    pub fn broods(broods: &'a [Brood], source: &mut Source) -> Option<Self> {
        let release = source.emitter().release;
        let first_id = (!broods.is_empty()).then(|| source.take_ids(broods.len() as u64 * u64::from(release)))?;
        Some(Self::Broods { broods, release, first_id })
    }

    #[inline(always)]
    fn instant(&self, batch: u64) -> Nanos {
        match self {
            Self::Series(series) => series.beat.instant(series.batches.start + batch),
            Self::Broods { broods, .. } => broods[batch as usize].at,
        }
    }

    fn frame(&self, batch: u64, stage: &Stage<'_>) -> Frame {
        match self {
            Self::Series(_) => stage.source.frame(self.instant(batch)),
            Self::Broods { broods, .. } => broods[batch as usize].frame(stage),
        }
    }

    fn tint(&self, batch: u64, stage: &Stage<'_>) -> Tint {
        let Color { r, g, b, .. } = stage.emitter.tint;
        let parent = if let Self::Broods { broods, .. } = self { broods[batch as usize].color } else { [1.0; 3] };
        [r * parent[0], g * parent[1], b * parent[2]].map(|channel| (channel * 65535.0 + 0.5) as u16)
    }
}

/// Room to work in. It belongs to the thread, so that a thousand small systems share one that stays in the cache.
struct Nursery {
    roll: Roll,
    motions: Motions,
    lives: Lives,
    tints: Column<Tint>,
    mover: Mover,
}

thread_local! {
    static NURSERY: RefCell<Box<Nursery>> = RefCell::new(Box::new(Nursery {
        roll: Roll { count: 0, births: [0; BLOCK], index: [0; BLOCK], release: 1 },
        motions: Motions::zeroed(),
        lives: Lives::zeroed(),
        tints: [UNTINTED; BLOCK],
        mover: Mover::new(),
    }));
}

/// Releases `batches` in order until the pool is full. The rest are dropped.
pub(super) fn release(pool: &mut Pool, mut batches: Batches<'_>, stage: &Stage<'_>, journal: &mut Journal) {
    if stage.interest.has(EventKind::Burst) {
        announce(&batches, stage, journal);
    }
    if let (Batches::Series(series), false) = (&mut batches, stage.interest.has_particles()) {
        series.skip_through(stage.last_doomed_birth());
    }
    let Extent { batches: count, release, first_id } = batches.extent();
    let capacity = stage.source.capacity();
    let births = count.saturating_mul(u64::from(release)).min(stage.source.most_births());
    NURSERY.with_borrow_mut(|nursery| {
        let mut done = 0;
        while done < births && pool.lists.active() < capacity {
            nursery.roll.count = ((births - done) as usize).min(BLOCK).min(capacity - pool.lists.active());
            nursery.roll.release = release;
            vectorised(
                #[inline(always)]
                || nursery.deliver(pool, &batches, done, first_id, stage, journal),
            );
            done += nursery.roll.count as u64;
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
            Self::Broods { broods, release, first_id } => Extent { batches: broods.len() as u64, release, first_id },
        }
    }
}

fn announce(batches: &Batches<'_>, stage: &Stage<'_>, journal: &mut Journal) {
    let Extent { batches: count, release, first_id } = batches.extent();
    for batch in 0..if release == 0 { 0 } else { count.min(limits::EVENTS as u64) } {
        let (at, frame) = (batches.instant(batch), batches.frame(batch, stage));
        let who =
            Identity { id: first_id.wrapping_add(batch * u64::from(release)), death: at, life: 0.0, tint: UNTINTED };
        journal.note(Incident { kind: EventKind::Burst, at, who, position: frame.origin, velocity: frame.velocity });
    }
}

impl Nursery {
    /// Bears the `roll.count` particles that come after the first `done`.
    #[inline(always)]
    fn deliver(
        &mut self,
        pool: &mut Pool,
        batches: &Batches<'_>,
        done: u64,
        first_id: u64,
        stage: &Stage<'_>,
        journal: &mut Journal,
    ) {
        let (count, release) = (self.roll.count.min(BLOCK), self.roll.release);
        let (first_batch, first_index) = (done / u64::from(release), (done % u64::from(release)) as u32);
        let (mut batch, mut index) = (first_batch, first_index);
        for lane in 0..count {
            (self.roll.births[lane], self.roll.index[lane]) = (batches.instant(batch), index);
            self.lives.id[lane] = first_id.wrapping_add(done + lane as u64);
            (batch, index) = if index + 1 == release { (batch + 1, 0) } else { (batch, index + 1) };
        }
        launch(stage.source, &self.roll, &mut self.lives, &mut self.motions);

        // An emitter that stands still has one frame for all of its batches.
        let is_alike = matches!(batches, Batches::Series(_)) && !stage.source.is_moving();
        let is_tinted = stage.emitter.tint != Color::WHITE || stage.source.settings().look.inherit_color;
        let (mut batch, mut lane) = (first_batch, 0);
        while lane < count {
            let end = if is_alike { count } else { count.min(lane + (release - self.roll.index[lane]) as usize) };
            batches.frame(batch, stage).carry(&mut self.motions, lane..end);
            if is_tinted {
                self.tints[lane..end].fill(batches.tint(batch, stage));
            }
            (batch, lane) = (batch + 1, end);
        }

        let (lives, tints, present) = (&self.lives, is_tinted.then_some(&self.tints), Mask::first(count));
        let travellers = Travellers { lives, tints, present, births: Some(&self.roll.births) };
        self.mover.time_from(&self.roll.births, count, stage);
        let killed = self.mover.advance(&mut self.motions, &travellers, stage, journal);
        let survivors = Mask::of(&lives.death, |death| death > stage.to).and(present).without(killed);
        pool.admit(Newborn { motions: &self.motions, lives, tints }, survivors, stage.source.capacity());
    }
}
