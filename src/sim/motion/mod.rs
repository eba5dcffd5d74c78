//! Moves whole blocks through a sub-step with vector instructions, and marks who died.

pub(crate) mod analytic;
pub(crate) mod coast;
pub(crate) mod integrator;

use super::events::EventLog;
use super::pool::{BirthAttributes, BlockHeader, Motions, Pool};
use super::simd::{BLOCK, GROUP, prefetch, vectorised};
use super::threads::{Cost, with_scratch};
use super::time::{NEVER, Nanos};
use crate::particle_system::emitter::Substep;
use coast::Coast;
use integrator::{Blocks, Integrator};
use rayon::prelude::*;

const GROUPS: usize = BLOCK / GROUP;
/// So many blocks have 256 groups, which a byte can number.
const LISTED_BLOCKS: usize = 256 / GROUPS;

/// Advances every particle to the end of `substep`. Those that die on the way are marked for [`Pool::retire`].
pub(crate) fn integrate(pool: &mut Pool, substep: &Substep<'_>, log: &mut EventLog) {
    if !substep.colliders.is_empty() && substep.state.settings().look.keeps_heading() {
        pool.note_headings();
    }
    let span = pool.lists.span();
    let coast = std::mem::replace(&mut pool.coast, Coast::under(substep.forces));
    let motions = &mut pool.motions[..span];
    let headers = &mut pool.headers[..span];
    let lives = &pool.lives;
    let tints = &pool.tints;
    let optional_attributes = &pool.optional_attributes;
    let share = |first: usize, motions: &mut [Motions], headers: &mut [BlockHeader], log: &mut EventLog| {
        let tints = tints.get(first..).unwrap_or_default();
        if substep.is_plain() {
            vectorised(
                #[inline(always)]
                || integrate_plainly(motions, headers, &lives[first..], coast, substep),
            );
        } else {
            with_scratch(|scratch| {
                let blocks = Blocks {
                    motions,
                    headers,
                    lives: &lives[first..],
                    tints,
                    optional_attributes: optional_attributes.get(first..).unwrap_or_default(),
                    births: None,
                };
                vectorised(
                    #[inline(always)]
                    || integrate_fully(blocks, &mut scratch.integrator, coast, substep, log),
                );
            });
        }
    };
    let cost = block_cost(substep);
    if !cost.times(span).is_worth_sharing() {
        return share(0, motions, headers, log);
    }
    // Each share has a log of its own. Joined in order, they are the log that one thread would have written.
    let size = cost.per_share();
    let shares = motions.par_chunks_mut(size).zip(headers.par_chunks_mut(size)).enumerate();
    let logged = |(index, (motions, headers))| {
        let mut log = EventLog::default();
        share(index * size, motions, headers, &mut log);
        log
    };
    shares.map(logged).collect::<Vec<_>>().iter_mut().for_each(|share| log.append(share));
}

pub(crate) fn block_cost(substep: &Substep<'_>) -> Cost {
    let each = match substep.is_plain() {
        true => 1,
        false if substep.interest.has_trails() => 40,
        false => 4 + substep.waves.len() / 3 + substep.colliders.len(),
    };
    Cost(each).times(BLOCK)
}

/// Gravity, wind and drag only: the blocks coast on, unless those forces have changed.
#[inline(always)]
fn integrate_plainly(
    motions: &mut [Motions],
    headers: &mut [BlockHeader],
    lives: &[BirthAttributes],
    coast: Coast,
    substep: &Substep<'_>,
) {
    let has_changed = coast != Coast::under(substep.forces);
    if has_changed {
        for (motions, header) in motions.iter_mut().zip(&mut *headers) {
            coast.catch_up(motions, header);
        }
    }
    if let ([header], [lives, ..]) = (&mut *headers, lives) {
        header.lag += substep.to - substep.from;
        return mark_the_due_in_block(header, lives, substep.to);
    }
    // The groups in which a death is due are listed first, and then read with no branch in between. The processor can
    // then wait for several of them from memory at once.
    for (headers, lives) in headers.chunks_mut(LISTED_BLOCKS).zip(lives.chunks(LISTED_BLOCKS)) {
        let mut listed = [0_u8; LISTED_BLOCKS * GROUPS];
        let mut count = 0;
        for (block, header) in headers.iter_mut().enumerate() {
            header.lag += substep.to - substep.from;
            for_each_due_group(header, substep.to, |group| {
                listed[count % listed.len()] = (block * GROUPS + group) as u8;
                count += 1;
            });
        }
        let listed = listed[..count].iter().map(|&entry| [usize::from(entry) / GROUPS, usize::from(entry) % GROUPS]);
        for [block, group] in listed.clone() {
            prefetch_deaths(&lives[block], group);
        }
        for [block, group] in listed {
            mark_the_due(&mut headers[block], &lives[block], group, substep.to);
        }
    }
}

#[inline(always)]
fn integrate_fully(
    mut blocks: Blocks<'_>,
    integrator: &mut Integrator,
    coast: Coast,
    substep: &Substep<'_>,
    log: &mut EventLog,
) {
    integrator.time_alike(substep);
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
        coast.catch_up(&mut blocks.motions[block], header);
        if !header.alive.is_empty() {
            mark_the_due_in_block(header, &blocks.lives[block], substep.to);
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
fn mark_the_due_in_block(header: &mut BlockHeader, lives: &BirthAttributes, now: Nanos) {
    for_each_due_group(
        &{ *header },
        now,
        #[inline(always)]
        |group| mark_the_due(header, lives, group, now),
    );
}

/// Visits each group of lanes in which a life is over at `now`.
#[inline(always)]
fn for_each_due_group(header: &BlockHeader, now: Nanos, mut visit: impl FnMut(usize)) {
    let mut due = bits_up_to(&header.first_deaths, now);
    while due != 0 {
        visit(due.trailing_zeros() as usize % GROUPS);
        due &= due - 1;
    }
}

#[inline(always)]
fn bits_up_to<const N: usize>(instants: &[Nanos; N], now: Nanos) -> u64 {
    let mut bits = 0;
    for (lane, &instant) in instants.iter().enumerate() {
        bits |= if instant <= now { 1 << lane } else { 0 };
    }
    bits
}

/// Marks as dying those of one group of lanes whose life is over at `now`.
#[inline(always)]
fn mark_the_due(header: &mut BlockHeader, lives: &BirthAttributes, group: usize, now: Nanos) {
    let deaths = &lives.death.as_chunks::<GROUP>().0[group];
    header.dying.insert_group(group, bits_up_to(deaths, now) & header.alive.group(group));
    // Half against half, which the compiler makes into vector instructions.
    let later = deaths.map(|death| if death > now { death } else { NEVER });
    let eight: [Nanos; 8] = std::array::from_fn(|lane| later[lane].min(later[lane + 8]));
    let four: [Nanos; 4] = std::array::from_fn(|lane| eight[lane].min(eight[lane + 4]));
    header.first_deaths[group] = four[0].min(four[2]).min(four[1].min(four[3]));
}
