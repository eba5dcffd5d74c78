//! Moves whole blocks through a sub-step with vector instructions, and marks who died.

use super::coast::Coast;
use super::drift::{Drift, Leg, SERIES_LIMIT};
use super::emitter_state::Substep;
use super::events::{EventKind, EventLog, EventMask, Identity, RawEvent, Track};
use super::field;
use super::flight::{FlightObserver, fly};
use super::lanes::{self, BLOCK, Column, Columns, GROUP, Mask, padded, vectorised};
use super::pool::{BlockHeader, Lives, Motions, Pool, Tint, UNTINTED};
use super::time::{NEVER, Nanos, nanos, seconds_f32};
use super::vector::{add_scaled, dot, scale};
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
    let mut integrator = Integrator::new();
    integrator.time_alike(substep);
    for (block, ((motions, header), lives)) in motions.iter_mut().zip(headers).zip(lives).enumerate() {
        coast.catch_up(motions, header);
        if !header.alive.is_empty() {
            let input = BlockInput { lives, tints: tints.get(block), present: header.alive, births: None };
            let killed = integrator.advance(motions, &input, substep, log);
            header.doomed = killed;
            mark_the_due_in_block(header, lives, substep.to);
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

/// Who is in a block that is being moved.
pub(super) struct BlockInput<'a> {
    pub lives: &'a Lives,
    pub tints: Option<&'a Column<Tint>>,
    pub present: Mask,
    /// For newborns, when each sets off. The others do at the start of the sub-step.
    pub births: Option<&'a Column<Nanos>>,
}

/// Room to move a block in which each lane may have its own time and its own acceleration.
pub(super) struct Integrator {
    time: Column,
    loss: Column,
    e1: Column,
    e2: Column,
    midpoint: Columns,
    acceleration: Columns,
}

impl Integrator {
    pub const fn new() -> Self {
        let zeros = [0.0; BLOCK];
        Self { time: zeros, loss: zeros, e1: zeros, e2: zeros, midpoint: [zeros; 3], acceleration: [zeros; 3] }
    }

    #[inline(always)]
    fn time_alike(&mut self, substep: &Substep<'_>) {
        let Drift { loss, e1, e2 } = Drift::new(substep.forces.drag, substep.seconds());
        self.time = [substep.seconds(); BLOCK];
        self.loss = [loss; BLOCK];
        self.e1 = [e1; BLOCK];
        self.e2 = [e2; BLOCK];
    }

    /// Gives each of `count` lanes the time from its birth to the end of the sub-step.
    #[inline(always)]
    pub fn time_from(&mut self, births: &Column<Nanos>, count: usize, substep: &Substep<'_>) {
        let drag = substep.forces.drag;
        let count = padded(count);
        for (lane, &birth) in births[..count].iter().enumerate() {
            self.time[lane] = seconds_f32(substep.to - birth);
            self.set_drift(lane, Drift::series(drag, self.time[lane]));
        }
        if drag * substep.seconds() >= SERIES_LIMIT {
            (0..count).for_each(|lane| self.set_drift(lane, Drift::new(drag, self.time[lane])));
        }
    }

    #[inline(always)]
    fn set_drift(&mut self, lane: usize, drift: Drift) {
        self.loss[lane] = drift.loss;
        self.e1[lane] = drift.e1;
        self.e2[lane] = drift.e2;
    }

    /// Moves a block to the end of the sub-step, and returns those that a collider or their apex killed.
    #[inline(always)]
    pub fn advance(
        &mut self,
        motions: &mut Motions,
        who: &BlockInput<'_>,
        substep: &Substep<'_>,
        log: &mut EventLog,
    ) -> Mask {
        let count = padded(who.present.end());
        self.find_accelerations(motions, count, substep);
        let mut killed = Mask::default();
        let mut is_moved = [false; BLOCK];
        if substep.needs_care() {
            who.present.for_each(
                #[inline(always)]
                |lane| {
                    let position = lanes::get(&motions.position, lane);
                    let velocity = lanes::get(&motions.velocity, lane);
                    let mut leg = Leg {
                        position,
                        velocity,
                        acceleration: lanes::get(&self.acceleration, lane),
                        drag: substep.forces.drag,
                    };
                    if self.needs_care(&leg, lane, who, substep) {
                        if travel(&mut leg, lane, who, substep, log) {
                            killed.insert(lane);
                        }
                        lanes::set(&mut motions.position, lane, leg.position);
                        lanes::set(&mut motions.velocity, lane, leg.velocity);
                        is_moved[lane] = true;
                    }
                },
            );
        }
        for axis in 0..3 {
            let positions = &mut motions.position[axis];
            let velocities = &mut motions.velocity[axis];
            for lane in 0..count {
                let mut position = positions[lane];
                let mut velocity = velocities[lane];
                let drift = Drift { loss: self.loss[lane], e1: self.e1[lane], e2: self.e2[lane] };
                drift.apply(&mut position, &mut velocity, self.acceleration[axis][lane]);
                positions[lane] = if is_moved[lane] { positions[lane] } else { position };
                velocities[lane] = if is_moved[lane] { velocities[lane] } else { velocity };
            }
        }
        killed
    }

    /// Fields are taken half way through the step and held constant. Without drag that is the leapfrog method, under
    /// which orbits neither gain nor lose energy.
    #[inline(always)]
    fn find_accelerations(&mut self, motions: &mut Motions, count: usize, substep: &Substep<'_>) {
        let within =
            |velocity, limit: f32| scale(velocity, (limit / dot(velocity, velocity).sqrt().max(1e-20)).min(1.0));
        if let Some(limit) = substep.forces.max_speed {
            for lane in 0..count {
                let velocity = within(lanes::get(&motions.velocity, lane), limit);
                lanes::set(&mut motions.velocity, lane, velocity);
            }
        }
        if substep.forces.has_fields() {
            for axis in 0..3 {
                for lane in 0..count {
                    self.midpoint[axis][lane] =
                        motions.position[axis][lane] + motions.velocity[axis][lane] * 0.5 * self.time[lane];
                }
            }
        }
        field::accelerate(substep.forces, substep.waves, &self.midpoint, count, &mut self.acceleration);
        // The limit acts through the acceleration, so that it holds all along the leg.
        if let Some(limit) = substep.forces.max_speed {
            for lane in 0..count {
                let acceleration = lanes::get(&self.acceleration, lane);
                let e1 = self.e1[lane];
                let end =
                    add_scaled(scale(lanes::get(&motions.velocity, lane), 1.0 - self.loss[lane]), acceleration, e1);
                let excess = add_scaled(end, within(end, limit), -1.0);
                lanes::set(&mut self.acceleration, lane, add_scaled(acceleration, excess, -1.0 / e1.max(1e-6)));
            }
        }
    }

    #[inline(always)]
    fn needs_care(&self, leg: &Leg, lane: usize, who: &BlockInput<'_>, substep: &Substep<'_>) -> bool {
        let interest = substep.interest;
        let rise = leg.velocity.y;
        let may_peak = rise > 0.0 && rise + (leg.acceleration.y * self.e1[lane] - rise * self.loss[lane]) <= 1e-20;
        interest.has_trails()
            || (may_peak && (substep.emitter.end_at_apex || interest.has(EventKind::Apex)))
            || (interest.has(EventKind::Birth) && who.births.is_some())
            || (interest.has(EventKind::Death) && who.lives.death[lane] <= substep.to)
            || substep
                .colliders
                .iter()
                .any(|collider| collider.seen_from(leg.position).is_within_reach(leg, self.time[lane]))
    }
}

/// Flies one particle until the sub-step or its life ends, and reports on it. Returns whether it died.
fn travel(leg: &mut Leg, lane: usize, input: &BlockInput<'_>, substep: &Substep<'_>, log: &mut EventLog) -> bool {
    let BlockInput { lives, tints, births, .. } = input;
    let tint = tints.map_or(UNTINTED, |tints| tints[lane]);
    let who = Identity { id: lives.id[lane], death: lives.death[lane], life: lives.life[lane], tint };
    let start = births.map_or(substep.from, |births| births[lane]);
    let end = substep.to.min(who.death);
    let time = seconds_f32(end - start);
    let told = start - Nanos::from(births.is_some());
    let mut reporter = Reporter { log, interest: substep.interest, who, start, end, time, told };
    if births.is_some() {
        reporter.event(EventKind::Birth, leg, 0.0);
    }
    let killed = fly(leg, time, substep.colliders, substep.emitter.end_at_apex, &mut reporter);
    let death = killed.or((who.death <= substep.to).then_some(time));
    death.inspect(|&at| reporter.event(EventKind::Death, leg, at)).is_some()
}

/// Writes one flight into the log.
struct Reporter<'a> {
    log: &'a mut EventLog,
    interest: EventMask,
    who: Identity,
    start: Nanos,
    end: Nanos,
    /// From `start` to `end`.
    time: f32,
    /// The tracks so far reach to here.
    told: Nanos,
}

impl Reporter<'_> {
    fn instant(&self, at: f32) -> Nanos {
        if at >= self.time { self.end } else { (self.start + nanos(f64::from(at))).min(self.end) }
    }
}

impl FlightObserver for Reporter<'_> {
    fn leg(&mut self, leg: &Leg, from: f32, to: f32) {
        if self.interest.has_trails() {
            let until = self.instant(to).min(self.who.death - 1);
            let after = std::mem::replace(&mut self.told, until);
            self.log.track(Track { who: self.who, leg: *leg, start: self.instant(from), after, until });
        }
    }

    fn event(&mut self, kind: EventKind, leg: &Leg, at: f32) {
        if self.interest.has(kind) {
            let position = leg.position;
            let velocity = leg.velocity;
            self.log.note(RawEvent { kind, at: self.instant(at), who: self.who, position, velocity });
        }
    }
}
