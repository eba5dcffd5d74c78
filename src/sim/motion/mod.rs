//! The first step of an update: moves a pool through a sub-step, and marks who dies on the way.
//!
//! This file shares the blocks out among threads. [`integrator`] moves one block, by the formula in [`analytic`].
//! [`wrap`] then brings back those that have left their box.

pub(crate) mod analytic;
pub(crate) mod integrator;
pub(crate) mod wrap;

use super::events::EventLog;
use super::pool::bounds::Extent;
use super::pool::{BirthAttributes, BlockHeader, Motions, Pool};
use super::simd::{BLOCK, GROUP, prefetch, vectorised};
use super::substep::Substep;
use super::threads::{Cost, with_scratch};
use super::time::{NEVER, Nanos};
use integrator::{Blocks, Integrator};
use rayon::prelude::*;

/// Moves every particle to the end of `substep`. Those that die on the way are marked for [`Pool::retire`].
pub(crate) fn integrate(pool: &mut Pool, substep: &Substep<'_>, log: &mut EventLog) {
    // Under constant forces, a particle comes to rest only by drag, and then along the way that it was born with.
    let may_turn_and_stop = substep.has_colliders() || substep.has_fields || substep.state.timeline.is_some();
    if may_turn_and_stop && substep.state.settings().look.keeps_heading() {
        pool.note_headings();
    }
    let span = pool.lists.span();
    let Pool { motions, headers, lives, tints, optional_attributes, extent, .. } = pool;
    let integrate_share = |first: usize, motions: &mut [Motions], headers: &mut [BlockHeader], log: &mut EventLog| {
        let blocks = Blocks {
            motions: &mut *motions,
            headers: &mut *headers,
            lives: &lives[first..],
            tints: tints.get(first..).unwrap_or_default(),
            optional_attributes: optional_attributes.get(first..).unwrap_or_default(),
            births: None,
        };
        with_scratch(|scratch| {
            vectorised(
                #[inline(always)]
                || integrate_blocks(blocks, &mut scratch.integrator, substep, log),
            );
        });
        Extent::of_survivors(motions, headers)
    };
    // A share is small enough to be measured while it is still in the cache.
    let cost = block_cost(substep);
    let size = cost.per_share();
    if !cost.times(span).is_worth_sharing() {
        let shares = motions[..span].chunks_mut(size).zip(headers[..span].chunks_mut(size)).enumerate();
        let extents = shares.map(|(index, (motions, headers))| integrate_share(index * size, motions, headers, log));
        *extent = extents.fold(Extent::default(), Extent::union);
        return;
    }
    // Each share has a log of its own. Joined in order, they are the log that one thread would have written.
    let shares = motions[..span].par_chunks_mut(size).zip(headers[..span].par_chunks_mut(size)).enumerate();
    let logged = |(index, (motions, headers))| {
        let mut log = EventLog::default();
        (integrate_share(index * size, motions, headers, &mut log), log)
    };
    let join = |(extent, mut log): (Extent, EventLog), (other, mut later): (Extent, EventLog)| {
        log.append(&mut later);
        (extent.union(other), log)
    };
    let (whole, mut joined) = shares.map(logged).reduce(Default::default, join);
    *extent = whole;
    log.append(&mut joined);
}

pub(crate) fn block_cost(substep: &Substep<'_>) -> Cost {
    let each = if substep.interest.has_trails() {
        40
    } else {
        let colliders = substep.colliders.len() + 8 * substep.bodies.len() + 16 * usize::from(substep.search.is_some());
        2 + 2 * usize::from(substep.has_fields) + substep.waves.len() / 3 + colliders
    };
    Cost(each).times(BLOCK)
}

#[inline(always)]
fn integrate_blocks(mut blocks: Blocks<'_>, integrator: &mut Integrator, substep: &Substep<'_>, log: &mut EventLog) {
    integrator.steps.span(substep);
    for block in 0..blocks.headers.len() {
        blocks.headers.get(block + 3).into_iter().for_each(prefetch);
        if let Some(next) = blocks.headers.get(block + 1) {
            for_each_due_group(
                next,
                substep.to,
                #[inline(always)]
                |group| prefetch_deaths(&blocks.lives[block + 1], group),
            );
        }
        let header = &mut blocks.headers[block];
        if !header.alive.is_empty() {
            mark_the_dying(header, &blocks.lives[block], substep.to);
            integrator.advance(&mut blocks, block, substep, log);
        }
    }
    integrator.finish(&mut blocks, substep, log);
}

#[inline(always)]
fn prefetch_deaths(lives: &BirthAttributes, group: usize) {
    prefetch(&lives.death.as_chunks::<GROUP>().0[group]);
}

#[inline(always)]
fn mark_the_dying(header: &mut BlockHeader, lives: &BirthAttributes, now: Nanos) {
    for_each_due_group(
        &{ *header },
        now,
        #[inline(always)]
        |group| mark_dying_in_group(header, lives, group, now),
    );
}

/// Visits each group of lanes in which a life is over at `now`.
#[inline(always)]
pub(crate) fn for_each_due_group(header: &BlockHeader, now: Nanos, mut visit: impl FnMut(usize)) {
    let mut due = bits_up_to(&header.first_deaths, now);
    while due != 0 {
        visit(due.trailing_zeros() as usize % (BLOCK / GROUP));
        due &= due - 1;
    }
}

#[inline(always)]
pub(crate) fn bits_up_to<const N: usize>(instants: &[Nanos; N], now: Nanos) -> u64 {
    let mut bits = 0;
    for (lane, &instant) in instants.iter().enumerate() {
        bits |= if instant <= now { 1 << lane } else { 0 };
    }
    bits
}

/// Marks as dying those of one group of lanes whose life is over at `now`.
#[inline(always)]
fn mark_dying_in_group(header: &mut BlockHeader, lives: &BirthAttributes, group: usize, now: Nanos) {
    let deaths = &lives.death.as_chunks::<GROUP>().0[group];
    header.dying.insert_group(group, bits_up_to(deaths, now) & header.alive.group(group));
    // Half against half, which the compiler makes into vector instructions.
    let later = deaths.map(|death| if death > now { death } else { NEVER });
    let eight: [Nanos; 8] = std::array::from_fn(|lane| later[lane].min(later[lane + 8]));
    let four: [Nanos; 4] = std::array::from_fn(|lane| eight[lane].min(eight[lane + 4]));
    header.first_deaths[group] = four[0].min(four[2]).min(four[1].min(four[3]));
}
