//! Tutorial B's two linked lists, by index: they decide who is alive, in what order, and which slot is next.
//!
//! The active list is doubly linked, oldest first. The free list is singly linked, in one strand for each block.
//! Births use up one strand before they take another, and prefer a block that has wholly emptied. So neighbours on
//! the active list stay neighbours in memory, and births, deaths and a walk along the list seldom miss the cache.

use super::lanes::BLOCK;

/// A place in the pool: a block's number times [`BLOCK`], plus a lane.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Slot(u32);

impl Slot {
    const NONE: Self = Self(u32::MAX);

    pub fn new(block: usize, lane: usize) -> Self {
        Self((block * BLOCK + lane) as u32)
    }

    pub fn index(self) -> usize {
        self.0 as usize
    }

    pub fn block(self) -> usize {
        self.index() / BLOCK
    }

    pub fn lane(self) -> usize {
        self.index() % BLOCK
    }
}

#[derive(Clone, Copy)]
struct Link {
    older: Slot,
    /// The next younger particle, or the next free slot.
    next: Slot,
}

/// One block's part of the free list.
#[derive(Clone, Copy)]
struct Strand {
    first: Slot,
    length: u32,
}

#[derive(Clone)]
pub(crate) struct Lists {
    links: Vec<Link>,
    /// The two ends of the active list, as if they were one more link in a circle.
    ends: Link,
    active: usize,
    strands: Vec<Strand>,
    /// The blocks in use. Those past it are allocated and wholly free.
    span: usize,
    /// Wholly free blocks within the span, other than `filling`.
    empty: Vec<u32>,
    /// The block whose strand births take from.
    filling: usize,
}

impl Default for Lists {
    fn default() -> Self {
        let ends = Link { older: Slot::NONE, next: Slot::NONE };
        Self { links: Vec::new(), ends, active: 0, strands: Vec::new(), span: 0, empty: Vec::new(), filling: 0 }
    }
}

impl Lists {
    pub fn active(&self) -> usize {
        self.active
    }

    pub fn blocks(&self) -> usize {
        self.strands.len()
    }

    pub fn span(&self) -> usize {
        self.span
    }

    pub fn reserve(&mut self, blocks: usize) {
        self.links.reserve_exact((blocks * BLOCK).saturating_sub(self.links.len()));
        self.strands.reserve_exact(blocks.saturating_sub(self.strands.len()));
    }

    /// Allocates one more block, and puts its slots on the free list.
    pub fn grow(&mut self) {
        self.links.extend([Link { older: Slot::NONE, next: Slot::NONE }; BLOCK]);
        self.strands.push(Strand { first: Slot::NONE, length: 0 });
        self.empty.reserve(self.strands.len() - self.empty.len());
        self.rethread(self.blocks() - 1);
    }

    /// The active list, oldest first.
    pub fn walk(&self) -> impl Iterator<Item = Slot> {
        self.follow(self.ends.next)
    }

    fn follow(&self, first: Slot) -> impl Iterator<Item = Slot> {
        let some = |slot: Slot| (slot != Slot::NONE).then_some(slot);
        std::iter::successors(some(first), move |slot| some(self.links[slot.index()].next))
    }

    /// Moves a slot from the free list to the young end of the active list. The caller keeps within `capacity`.
    #[inline(always)]
    pub fn activate(&mut self, capacity: usize) -> Slot {
        let slot = self.take_free(capacity);
        self.join(slot, Link { older: self.ends.older, next: Slot::NONE });
        self.active += 1;
        slot
    }

    /// Moves a slot from the active list to the free list.
    #[inline(always)]
    pub fn retire(&mut self, slot: Slot) {
        let Link { older, next } = self.links[slot.index()];
        self.link(older).next = next;
        self.link(next).older = older;
        self.active -= 1;
        self.give_back(slot);
    }

    /// Whether so few are alive that sweeping the span would cost far more than they do.
    pub fn is_sparse(&self) -> bool {
        self.span > 8 && self.active < self.span * BLOCK / 4
    }

    /// Narrows the span to the blocks that the living need. Those beyond it must then be given to [`Self::relocate`].
    pub fn narrow(&mut self) {
        self.span = self.active.div_ceil(BLOCK).max(1);
        self.filling = 0;
        self.empty.clear();
        let is_empty = |&block: &u32| self.strands[block as usize].length as usize == BLOCK;
        self.empty.extend((1..self.span as u32).rev().filter(is_empty));
    }

    /// Gives an active slot's place in the order to a free slot within the span, and returns that.
    pub fn relocate(&mut self, from: Slot) -> Slot {
        let to = self.take_free(0);
        self.join(to, self.links[from.index()]);
        self.give_back(from);
        to
    }

    /// Frees every slot.
    pub fn clear(&mut self) {
        (0..self.span).for_each(|block| self.rethread(block));
        self.empty.clear();
        (self.ends, self.active, self.span, self.filling) = (Self::default().ends, 0, 0, 0);
    }

    #[inline(always)]
    fn link(&mut self, slot: Slot) -> &mut Link {
        self.links.get_mut(slot.index()).unwrap_or(&mut self.ends)
    }

    #[inline(always)]
    fn join(&mut self, slot: Slot, between: Link) {
        self.links[slot.index()] = between;
        self.link(between.older).next = slot;
        self.link(between.next).older = slot;
    }

    #[inline(always)]
    fn take_free(&mut self, capacity: usize) -> Slot {
        if self.span == 0 || self.strands[self.filling].length == 0 {
            self.filling = self.next_to_fill(capacity);
        }
        let strand = &mut self.strands[self.filling];
        let slot = strand.first;
        *strand = Strand { first: self.links[slot.index()].next, length: strand.length - 1 };
        slot
    }

    #[inline(always)]
    fn give_back(&mut self, slot: Slot) {
        let block = slot.block();
        let strand = &mut self.strands[block];
        self.links[slot.index()].next = strand.first;
        *strand = Strand { first: slot, length: strand.length + 1 };
        if strand.length as usize == BLOCK {
            self.rethread(block);
            if block != self.filling && block < self.span {
                self.empty.push(block as u32);
            }
        }
    }

    /// An empty block; else a new one, while under a quarter of the span is holes; else one with its share of holes.
    #[cold]
    fn next_to_fill(&mut self, capacity: usize) -> usize {
        if let Some(block) = self.empty.pop() {
            return block as usize;
        }
        let slots = self.span * BLOCK;
        let holes = slots.saturating_sub(self.active);
        if slots < capacity && holes * 4 <= slots {
            self.span += 1;
            if self.span > self.blocks() {
                self.grow();
            }
            return self.span - 1;
        }
        let share = (holes / self.span).max(1) as u32;
        let mut round = (self.filling..self.span).chain(0..self.filling);
        round.find(|&block| self.strands[block].length >= share).expect("some block has at least the mean of the holes")
    }

    /// Links a wholly free block's slots in the order of memory.
    fn rethread(&mut self, block: usize) {
        let links = &mut self.links[block * BLOCK..][..BLOCK];
        links.iter_mut().enumerate().for_each(|(lane, link)| link.next = Slot::new(block, lane + 1));
        links[BLOCK - 1].next = Slot::NONE;
        self.strands[block] = Strand { first: Slot::new(block, 0), length: BLOCK as u32 };
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    fn holds(lists: &Lists, model: &[Slot]) {
        assert_eq!(lists.walk().collect::<Vec<_>>(), model, "the active list is in the order of birth");
        assert_eq!(lists.active(), model.len());
        let mut older = Slot::NONE;
        for &slot in model {
            assert_eq!(lists.links[slot.index()].older, std::mem::replace(&mut older, slot));
            assert!(slot.block() < lists.span());
        }
        assert_eq!(lists.ends.older, older);
        let mut all: Vec<_> = lists.strands.iter().flat_map(|strand| lists.follow(strand.first)).collect();
        assert_eq!(all.len(), lists.strands.iter().map(|strand| strand.length as usize).sum::<usize>());
        all.extend(model);
        all.sort();
        assert!(all.iter().map(|slot| slot.index()).eq(0..lists.blocks() * BLOCK), "each slot is on exactly one list");
    }

    proptest! {
        #![proptest_config(Config {
            cases: 96, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default()
        })]

        #[test]
        fn every_slot_is_on_exactly_one_list_and_the_order_is_the_order_of_birth(
            capacity in 1..6000usize,
            steps in prop::collection::vec((0..3000usize, 0..=105u32, any::<u32>()), 1..25),
        ) {
            let (mut lists, mut model) = (Lists::default(), Vec::new());
            for (births, mortality, salt) in steps {
                for _ in 0..births.min(capacity - model.len()) {
                    model.push(lists.activate(capacity));
                }
                holds(&lists, &model);
                if mortality > 100 {
                    lists.clear();
                    model.clear();
                }
                let dies = |slot: &mut Slot| ((slot.0 ^ salt).wrapping_mul(0x9e37_79b9) >> 16) % 100 < mortality;
                model.extract_if(.., dies).for_each(|slot| lists.retire(slot));
                if lists.is_sparse() {
                    lists.narrow();
                    let span = lists.span();
                    model.iter_mut().filter(|slot| slot.block() >= span).for_each(|slot| *slot = lists.relocate(*slot));
                }
                holds(&lists, &model);
                prop_assert!(lists.blocks() <= capacity.div_ceil(BLOCK));
            }
        }
    }
}
