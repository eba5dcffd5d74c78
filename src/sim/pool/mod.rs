//! The particles' fields, in columns, a block at a time: 52 bytes a slot with its links, or 58 with a tint.

pub(crate) mod bounds;
pub(crate) mod optional_attributes;
pub(crate) mod strips;

use super::Vec3;
use super::events::Identity;
use super::simd::{self, BLOCK, Column, Columns, GROUP, Mask, prefetch};
use super::substep::Substep;
use super::time::{NEVER, Nanos};
use crate::particle_system::lists::{Lists, Slot};
use bounds::Extent;
use bytemuck::{Pod, Zeroable};
use optional_attributes::{NO_OPTIONAL_ATTRIBUTES, OptionalAttributes};
use strips::StripEnds;

/// The dead of so many blocks are relinked at a time.
const RETIRED_BLOCKS: usize = 64;

/// What moves. It lies apart from the rest, so that the integrator is one unbroken stream.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Motions {
    pub position: Columns,
    pub velocity: Columns,
}

impl Motions {
    #[inline(always)]
    pub fn add(&mut self, other: &Self) {
        let others = other.position.iter().chain(&other.velocity);
        for (own, other) in self.position.iter_mut().chain(&mut self.velocity).zip(others) {
            own.iter_mut().zip(other).for_each(|(own, other)| *own += other);
        }
    }
}

/// What is fixed at birth.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct BirthAttributes {
    pub death: Column<Nanos>,
    pub life: Column,
    pub id: Column<u64>,
}

impl BirthAttributes {
    #[inline(always)]
    pub fn identity(&self, lane: usize, tints: Option<&Column<Tint>>) -> Identity {
        let tint = tints.map_or(UNTINTED, |tints| tints[lane]);
        Identity { id: self.id[lane], death: self.death[lane], life: self.life[lane], tint }
    }
}

/// Red, green and blue, in 65535ths.
pub(crate) type Tint = [u16; 3];
pub(crate) const UNTINTED: Tint = [u16::MAX; 3];

/// What the integrator needs to know of a block without walking a list.
#[derive(Clone, Copy)]
pub(crate) struct BlockHeader {
    /// The slots that are on the active list.
    pub alive: Mask,
    /// Those of them that the integrator found dead.
    pub dying: Mask,
    /// For each group of lanes: none of them dies of age before this, so until then the integrator leaves its deaths unread.
    pub first_deaths: [Nanos; BLOCK / GROUP],
}

impl Default for BlockHeader {
    fn default() -> Self {
        Self { alive: Mask::default(), dying: Mask::default(), first_deaths: [NEVER; BLOCK / GROUP] }
    }
}

impl BlockHeader {
    #[inline(always)]
    fn note_death(&mut self, lane: usize, death: Nanos) {
        self.first_deaths[lane / GROUP] = self.first_deaths[lane / GROUP].min(death);
    }
}

#[derive(Clone, Default)]
pub(crate) struct Pool {
    pub lists: Lists,
    pub motions: Vec<Motions>,
    pub lives: Vec<BirthAttributes>,
    pub headers: Vec<BlockHeader>,
    /// Empty until a particle is born with a tint.
    pub tints: Vec<Column<Tint>>,
    /// Empty until a particle is born with them.
    pub optional_attributes: Vec<Column<OptionalAttributes>>,
    /// Where each rider's parent is at the end of the update. Empty unless its particles ride on their parents.
    pub parent_motions: Vec<Motions>,
    pub strip_ends: StripEnds,
    /// Of the living's places, in simulation space.
    pub extent: Extent,
    /// How many births it has had no room for.
    pub dropped: u64,
    /// How many have been given a slot since a budget last looked.
    pub admitted: usize,
}

impl Pool {
    /// Sets aside address space for `slots`, which costs no memory until it is used, and spares a copy on growing.
    pub fn reserve(&mut self, slots: usize) {
        let blocks = slots.div_ceil(BLOCK);
        let more = blocks.saturating_sub(self.motions.len());
        if self.motions.try_reserve_exact(more).and(self.lives.try_reserve_exact(more)).is_ok() {
            self.lists.reserve(blocks);
        }
    }

    /// Makes the free and the active list hold at least `slots` between them, if `capacity` allows.
    pub fn allocate(&mut self, slots: usize, capacity: usize) {
        self.lists.allocate(slots, capacity);
        self.match_lists();
    }

    /// Starts to load the first block into the cache. For a small pool that is all there is.
    #[inline(always)]
    pub fn prefetch_first_block(&self) {
        self.headers.first().into_iter().for_each(prefetch);
        self.motions.first().into_iter().for_each(prefetch);
        self.lists.prefetch_first_block();
        self.lives.first().into_iter().for_each(|lives| prefetch(&lives.death));
    }

    /// How many more can be born.
    #[inline(always)]
    pub fn room(&self, capacity: usize) -> usize {
        capacity.saturating_sub(self.lists.active())
    }

    #[inline]
    pub fn drop_births(&mut self, count: u64, substep: &Substep<'_>) {
        if count > 0 {
            self.dropped = self.dropped.saturating_add(count);
            self.strip_ends.note_dropped_births(substep);
        }
    }

    /// One particle, as it is now.
    pub fn record(&self, slot: Slot) -> Record {
        let block = slot.block();
        let lane = slot.lane();
        let identity = self.lives[block].identity(lane, self.tints.get(block));
        let position = simd::get(&self.motions[block].position, lane);
        let velocity = simd::get(&self.motions[block].velocity, lane);
        Record { identity, position, velocity }
    }

    /// The place and the velocity that a particle's own are relative to: its parent's if it rides, and else zero.
    #[inline(always)]
    pub fn parent_motion(&self, slot: Slot) -> (Vec3, Vec3) {
        let of =
            |parents: &Motions| (simd::get(&parents.position, slot.lane()), simd::get(&parents.velocity, slot.lane()));
        self.parent_motions.get(slot.block()).map(of).unwrap_or_default()
    }

    /// Adds the same to a copy of a whole block.
    #[inline(always)]
    pub fn add_parent_motions(&self, block: usize, motions: &mut Motions) {
        if let Some(parents) = self.parent_motions.get(block) {
            motions.add(parents);
        }
    }

    /// Gives each survivor a slot at the young end of the active list.
    pub fn admit(&mut self, newborn: &Newborns, capacity: usize) {
        // Slots mostly follow each other, so the columns are copied in runs.
        let mut run = Run { from: 0, to: Slot::new(0, 0), length: 0 };
        newborn.survivors.for_each(
            #[inline(always)]
            |lane| {
                let slot = self.lists.activate(capacity);
                if lane == run.from + run.length && slot.index() == run.to.index() + run.length && slot.lane() != 0 {
                    run.length += 1;
                } else {
                    self.copy_in(newborn, std::mem::replace(&mut run, Run { from: lane, to: slot, length: 1 }));
                }
            },
        );
        self.copy_in(newborn, run);
        self.admitted = self.admitted.wrapping_add(newborn.survivors.count());
        self.extent = self.extent.union(Extent::of(std::iter::once((&newborn.motions.position, newborn.survivors))));
    }

    fn copy_in(&mut self, newborn: &Newborns, Run { from, to, length }: Run) {
        if length == 0 {
            return;
        }
        if newborn.is_tinted && self.tints.is_empty() {
            self.tints.push([UNTINTED; BLOCK]);
        }
        if newborn.has_optional_attributes && self.optional_attributes.is_empty() {
            self.optional_attributes.push(NO_OPTIONAL_ATTRIBUTES);
        }
        self.match_lists();
        let block = to.block();
        let here = to.lane()..to.lane() + length;
        let there = from..from + length;
        macro_rules! copy {
            ($to:expr, $from:expr) => {
                match length {
                    1 => $to[here.start] = $from[there.start],
                    _ => $to[here.clone()].copy_from_slice(&$from[there.clone()]),
                }
            };
        }
        let motions = &mut self.motions[block];
        let lives = &mut self.lives[block];
        let header = &mut self.headers[block];
        for axis in 0..3 {
            copy!(motions.position[axis], newborn.motions.position[axis]);
            copy!(motions.velocity[axis], newborn.motions.velocity[axis]);
        }
        copy!(lives.death, newborn.lives.death);
        copy!(lives.life, newborn.lives.life);
        copy!(lives.id, newborn.lives.id);
        if let Some(tints) = self.tints.get_mut(block) {
            copy!(tints, if newborn.is_tinted { &newborn.tints } else { &[UNTINTED; BLOCK] });
        }
        if let Some(optional_attributes) = self.optional_attributes.get_mut(block) {
            copy!(optional_attributes, newborn.optional_attributes);
        }
        for group in here.start / GROUP..here.end.div_ceil(GROUP) {
            let deaths = &lives.death[here.start.max(group * GROUP)..here.end.min((group + 1) * GROUP)];
            header.note_death(group * GROUP, deaths.iter().copied().fold(NEVER, Nanos::min));
        }
        header.alive = header.alive.or(Mask::first(here.end).without(Mask::first(here.start)));
    }

    /// Relinks those that the integrator found dead to the free list.
    pub fn retire(&mut self) {
        let span = self.lists.span();
        for (first, headers) in (0..).step_by(RETIRED_BLOCKS).zip(self.headers[..span].chunks_mut(RETIRED_BLOCKS)) {
            // Read in one short loop, the waits for the links overlap.
            if span > RETIRED_BLOCKS {
                for (block, header) in (first..).zip(&*headers) {
                    header.dying.for_each(|lane| self.lists.prefetch(Slot::new(block, lane)));
                }
            }
            for (block, header) in (first..).zip(headers).filter(|(_, header)| !header.dying.is_empty()) {
                let dying = std::mem::take(&mut header.dying);
                header.alive = header.alive.without(dying);
                dying.for_each(|lane| self.lists.retire(Slot::new(block, lane)));
            }
        }
        if self.lists.is_sparse() {
            self.compact();
        }
    }

    /// Asks of each of the `youngest` so many whether it `goes`, and removes those that do, with no event.
    pub fn remove_among(&mut self, youngest: usize, mut goes: impl FnMut() -> bool) {
        for slot in self.lists.walk().skip(self.lists.active() - youngest) {
            if goes() {
                self.headers[slot.block()].dying.insert(slot.lane());
            }
        }
        self.retire();
    }

    pub fn clear(&mut self) {
        self.headers[..self.lists.span()].fill(BlockHeader::default());
        self.lists.clear();
        self.parent_motions.clear();
        self.strip_ends.clear();
        self.extent = Extent::default();
    }

    /// Moves everything by `step`. If its particles `ride`, that is their parents.
    pub fn shift(&mut self, step: Vec3, ride: bool) {
        for motions in if ride { &mut self.parent_motions } else { &mut self.motions } {
            for (column, step) in motions.position.iter_mut().zip(&step) {
                column.iter_mut().for_each(|coordinate| *coordinate += step);
            }
        }
        for attributes in self.optional_attributes.as_flattened_mut().iter_mut().filter(|_| !ride) {
            attributes.origin = (Vec3::from(attributes.origin) + step).into();
        }
        self.strip_ends.shift(step, ride);
        self.extent.shift(step);
    }

    /// Gathers the living in the first blocks, so that a step costs what is alive after a large pool has drained.
    fn compact(&mut self) {
        let span = self.lists.span();
        self.lists.narrow();
        for block in self.lists.span()..span {
            std::mem::take(&mut self.headers[block]).alive.for_each(|from| {
                let slot = self.lists.relocate(Slot::new(block, from));
                let home = slot.block();
                let to = slot.lane();
                for axis in 0..3 {
                    self.motions[home].position[axis][to] = self.motions[block].position[axis][from];
                    self.motions[home].velocity[axis][to] = self.motions[block].velocity[axis][from];
                }
                self.lives[home].death[to] = self.lives[block].death[from];
                self.lives[home].life[to] = self.lives[block].life[from];
                self.lives[home].id[to] = self.lives[block].id[from];
                if let Ok([to_block, from_block]) = self.parent_motions.get_disjoint_mut([home, block]) {
                    simd::set(&mut to_block.position, to, simd::get(&from_block.position, from));
                    simd::set(&mut to_block.velocity, to, simd::get(&from_block.velocity, from));
                }
                if !self.tints.is_empty() {
                    self.tints[home][to] = self.tints[block][from];
                }
                if !self.optional_attributes.is_empty() {
                    self.optional_attributes[home][to] = self.optional_attributes[block][from];
                }
                let header = &mut self.headers[home];
                header.alive.insert(to);
                header.note_death(to, self.lives[home].death[to]);
            });
        }
    }

    /// Gives every block of the lists its columns.
    fn match_lists(&mut self) {
        let blocks = self.lists.blocks();
        if self.motions.len() < blocks {
            self.motions.resize(blocks, Motions::zeroed());
            self.lives.resize(blocks, BirthAttributes::zeroed());
            self.headers.resize(blocks, BlockHeader::default());
        }
        if (1..blocks).contains(&self.tints.len()) {
            self.tints.resize(blocks, [UNTINTED; BLOCK]);
        }
        if (1..blocks).contains(&self.optional_attributes.len()) {
            self.optional_attributes.resize(blocks, NO_OPTIONAL_ATTRIBUTES);
        }
    }
}

/// All that is stored of one particle.
pub(crate) struct Record {
    pub identity: Identity,
    pub position: Vec3,
    pub velocity: Vec3,
}

/// A block of particles that have no slots yet.
#[derive(Clone, Copy, Zeroable)]
pub(crate) struct Newborns {
    pub motions: Motions,
    pub lives: BirthAttributes,
    pub tints: Column<Tint>,
    pub is_tinted: bool,
    pub optional_attributes: Column<OptionalAttributes>,
    pub has_optional_attributes: bool,
    /// Those that are still alive at the end of the sub-step.
    pub survivors: Mask,
}

/// Neighbouring newborns that go to neighbouring slots of one block.
struct Run {
    from: usize,
    to: Slot,
    length: usize,
}
