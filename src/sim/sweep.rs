//! Moves whole blocks through a sub-step with vector instructions, and marks who died.

use super::coast::Coast;
use super::emitter_state::Substep;
use super::events::EventLog;
use super::integrator::{BlockInput, Integrator};
use super::lanes::{BLOCK, Column, GROUP, vectorised};
use super::pool::{BlockHeader, Lives, Motions, Pool, Tint};
use super::time::{NEVER, Nanos};
use rayon::prelude::*;
use std::hint::black_box;

/// Blocks for one thread to take at a time. Below twice this, waking a thread costs more than it saves.
const SHARE: usize = 256;
const GROUPS: usize = BLOCK / GROUP;
/// So many blocks have 256 groups, which a byte can number.
const LISTED_BLOCKS: usize = 256 / GROUPS;

/// Advances every particle to the end of `substep`. Those that die on the way are marked for [`Pool::retire`].
pub(super) fn sweep(pool: &mut Pool, substep: &Substep<'_>, log: &mut EventLog) {
    let span = pool.lists.span();
    let coast = std::mem::replace(&mut pool.coast, Coast::under(substep.forces));
    let motions = &mut pool.motions[..span];
    let headers = &mut pool.headers[..span];
    let lives = &pool.lives;
    let tints = &pool.tints;
    let share = |first: usize, motions: &mut [Motions], headers: &mut [BlockHeader], log: &mut EventLog| {
        let tints = tints.get(first..).unwrap_or_default();
        if substep.is_plain() {
            vectorised(
                #[inline(always)]
                || sweep_plainly(motions, headers, &lives[first..], coast, substep),
            );
        } else {
            vectorised(
                #[inline(always)]
                || sweep_fully(motions, headers, &lives[first..], tints, coast, substep, log),
            );
        }
    };
    if span < 2 * SHARE || substep.interest.has_particles() || rayon::current_num_threads() == 1 {
        share(0, motions, headers, log);
    } else {
        let shares = motions.par_chunks_mut(SHARE).zip(headers.par_chunks_mut(SHARE)).enumerate();
        shares.for_each(|(index, (motions, headers))| share(index * SHARE, motions, headers, &mut EventLog::default()));
    }
}

/// Gravity, wind and drag only: the blocks coast on, unless those forces have changed.
#[inline(always)]
fn sweep_plainly(
    motions: &mut [Motions],
    headers: &mut [BlockHeader],
    lives: &[Lives],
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
            let mut due = due_groups(header, substep.to);
            while due != 0 {
                listed[count % listed.len()] = (block * GROUPS) as u8 + due.trailing_zeros() as u8;
                count += 1;
                due &= due - 1;
            }
        }
        let listed = listed[..count].iter().map(|&entry| [usize::from(entry) / GROUPS, usize::from(entry) % GROUPS]);
        for [block, group] in listed.clone() {
            black_box(lives[block].death[group * GROUP] ^ lives[block].death[group * GROUP + GROUP / 2]);
        }
        for [block, group] in listed {
            mark_the_due(&mut headers[block], &lives[block], group, substep.to);
        }
    }
}

#[inline(always)]
fn sweep_fully(
    motions: &mut [Motions],
    headers: &mut [BlockHeader],
    lives: &[Lives],
    tints: &[Column<Tint>],
    coast: Coast,
    substep: &Substep<'_>,
    log: &mut EventLog,
) {
    let mut integrator: Integrator = bytemuck::Zeroable::zeroed();
    integrator.time_alike(substep);
    for (block, ((motions, header), lives)) in motions.iter_mut().zip(headers).zip(lives).enumerate() {
        coast.catch_up(motions, header);
        if !header.alive.is_empty() {
            mark_the_due_in_block(header, lives, substep.to);
            let input = BlockInput {
                lives,
                tints: tints.get(block),
                present: header.alive,
                dying: header.doomed,
                births: None,
            };
            header.doomed = header.doomed.or(integrator.advance(motions, &input, substep, log));
        }
    }
}

#[inline(always)]
fn mark_the_due_in_block(header: &mut BlockHeader, lives: &Lives, now: Nanos) {
    let mut due = due_groups(header, now);
    while due != 0 {
        mark_the_due(header, lives, due.trailing_zeros() as usize % GROUPS, now);
        due &= due - 1;
    }
}

/// A bit for each group of lanes in which a life is over at `now`.
#[inline(always)]
fn due_groups(header: &BlockHeader, now: Nanos) -> u64 {
    bits_up_to(&header.first_deaths, now)
}

#[inline(always)]
fn bits_up_to<const N: usize>(instants: &[Nanos; N], now: Nanos) -> u64 {
    let mut bits = 0;
    for (lane, &instant) in instants.iter().enumerate() {
        bits |= if instant <= now { 1 << lane } else { 0 };
    }
    bits
}

/// Marks as doomed those of one group of lanes whose life is over at `now`.
#[inline(always)]
fn mark_the_due(header: &mut BlockHeader, lives: &Lives, group: usize, now: Nanos) {
    let deaths = &lives.death.as_chunks::<GROUP>().0[group];
    header.doomed.insert_group(group, bits_up_to(deaths, now) & header.alive.group(group));
    // Half against half, which the compiler makes into vector instructions.
    let later = deaths.map(|death| if death > now { death } else { NEVER });
    let eight: [Nanos; 8] = std::array::from_fn(|lane| later[lane].min(later[lane + 8]));
    let four: [Nanos; 4] = std::array::from_fn(|lane| eight[lane].min(eight[lane + 4]));
    header.first_deaths[group] = four[0].min(four[2]).min(four[1].min(four[3]));
}
