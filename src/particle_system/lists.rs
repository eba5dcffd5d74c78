//! Tutorial B's two linked lists. Every particle is on one of them: the active list while it lives, and the free list
//! once it has died. It is moved from one to the other by relinking, and is never deallocated.
//!
//! A link is an index, where the tutorial has a pointer. The particles' other fields are in
//! [`Pool`](crate::sim::pool::Pool).

use super::free_list::FreeList;
use crate::sim::simd::BLOCK;

#[derive(Clone, Default)]
pub(crate) struct Lists {
    /// The living, oldest first.
    active: ActiveList,
    /// The dead, which wait to be born again.
    free: FreeList,
    /// Each particle's neighbours on the list that it is on.
    links: Vec<Link>,
}

impl Lists {
    /// A birth: takes a particle from the free list, or else allocates one, and puts it last on the active list.
    /// The caller keeps within `capacity`.
    #[inline(always)]
    pub fn activate(&mut self, capacity: usize) -> Slot {
        let slot = self.free.pop(&mut self.links, capacity);
        self.active.push(&mut self.links, slot);
        slot
    }

    /// A death: moves a particle from the active list to the free list.
    #[inline(always)]
    pub fn retire(&mut self, slot: Slot) {
        self.active.remove(&mut self.links, slot);
        self.free.push(&mut self.links, slot);
    }

    /// The active list, oldest first.
    pub fn walk(&self) -> impl Iterator<Item = Slot> {
        self.follow(self.active.ends.next)
    }

    /// The tutorial's `init`: fills the free list until there are `slots` in all, in whole blocks within `capacity`.
    pub fn allocate(&mut self, slots: usize, capacity: usize) {
        while self.active() + self.free() < slots.min(capacity) {
            self.free.grow(&mut self.links, capacity);
        }
    }

    /// The length of the active list.
    pub fn active(&self) -> usize {
        self.active.length
    }

    /// The length of the free list.
    pub fn free(&self) -> usize {
        self.free.length()
    }

    /// Moves every particle to the free list.
    pub fn clear(&mut self) {
        self.active = ActiveList::default();
        self.free.reset(&mut self.links);
    }

    fn follow(&self, first: Slot) -> impl Iterator<Item = Slot> {
        let some = |slot: Slot| (slot != Slot::NONE).then_some(slot);
        std::iter::successors(some(first), move |slot| some(self.links[slot.index()].next))
    }
}

/// What the tutorial has no need of: particles lie in blocks, and the step moves only the first few: the span.
impl Lists {
    pub fn blocks(&self) -> usize {
        self.free.blocks()
    }

    pub fn span(&self) -> usize {
        self.free.span()
    }

    pub fn reserve(&mut self, blocks: usize) {
        self.links.reserve_exact((blocks * BLOCK).saturating_sub(self.links.len()));
        self.free.reserve(blocks);
    }

    /// Starts to load a slot's link into the cache.
    #[inline(always)]
    pub fn prefetch(&self, slot: Slot) {
        crate::sim::simd::prefetch(&self.links[slot.index()]);
    }

    /// Starts to load the first block's links into the cache.
    #[inline(always)]
    pub fn prefetch_first_block(&self) {
        self.free.prefetch_first_block();
        self.links.first_chunk::<BLOCK>().into_iter().for_each(crate::sim::simd::prefetch);
    }

    /// Whether so few are alive that moving the span would cost far more than they do.
    pub fn is_sparse(&self) -> bool {
        self.span() > 16 && self.active() < self.span() * BLOCK / 4
    }

    /// Narrows the span to the blocks that the living need. Those beyond it must then be given to [`Self::relocate`].
    pub fn narrow(&mut self) {
        self.free.narrow(self.active().div_ceil(BLOCK).max(1));
    }

    /// Gives an active slot's place in the order to a free slot within the span, and returns that.
    pub fn relocate(&mut self, from: Slot) -> Slot {
        let to = self.free.pop(&mut self.links, 0);
        let between = self.links[from.index()];
        self.active.join(&mut self.links, to, between);
        self.free.push(&mut self.links, from);
        to
    }
}

/// Doubly linked, so that a particle can leave from the middle.
#[derive(Clone)]
struct ActiveList {
    /// Its two ends, as if they were one more link in a circle.
    ends: Link,
    length: usize,
}

impl Default for ActiveList {
    fn default() -> Self {
        Self { ends: Link::NONE, length: 0 }
    }
}

impl ActiveList {
    #[inline(always)]
    fn push(&mut self, links: &mut [Link], slot: Slot) {
        self.join(links, slot, Link { older: self.ends.older, next: Slot::NONE });
        self.length += 1;
    }

    #[inline(always)]
    fn remove(&mut self, links: &mut [Link], slot: Slot) {
        let Link { older, next } = links[slot.index()];
        self.link(links, older).next = next;
        self.link(links, next).older = older;
        self.length -= 1;
    }

    #[inline(always)]
    fn join(&mut self, links: &mut [Link], slot: Slot, between: Link) {
        links[slot.index()] = between;
        self.link(links, between.older).next = slot;
        self.link(links, between.next).older = slot;
    }

    /// [`Slot::NONE`] lies past the end of `links`, and so stands for the list's own ends.
    #[inline(always)]
    fn link<'a>(&'a mut self, links: &'a mut [Link], slot: Slot) -> &'a mut Link {
        links.get_mut(slot.index()).unwrap_or(&mut self.ends)
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Link {
    /// Only the active list uses it.
    pub older: Slot,
    /// The next younger particle, or the next free one.
    pub next: Slot,
}

impl Link {
    pub const NONE: Self = Self { older: Slot::NONE, next: Slot::NONE };
}

/// A place in the pool: a block's number times [`BLOCK`], plus a lane.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, bytemuck::Zeroable)]
pub(crate) struct Slot(u32);

impl Slot {
    pub(crate) const NONE: Self = Self(u32::MAX);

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
        assert_eq!(lists.active.ends.older, older);
        let mut all: Vec<_> = lists.free.heads().flat_map(|first| lists.follow(first)).collect();
        assert_eq!(all.len(), lists.free());
        all.extend(model);
        all.sort();
        assert!(all.iter().map(|slot| slot.index()).eq(0..all.len()), "each slot is on exactly one list");
    }

    proptest! {
        #![proptest_config(Config {
            cases: 96, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default()
        })]

        #[test]
        fn every_slot_is_on_exactly_one_list_and_the_order_is_the_order_of_birth(
            mut capacity in 1..6000usize,
            at_first in 0..3000usize,
            steps in prop::collection::vec((0..3000usize, 0..=105u32, any::<u32>()), 1..25),
        ) {
            let mut lists = Lists::default();
            let mut model = Vec::new();
            lists.allocate(at_first, capacity);
            prop_assert_eq!(lists.free(), at_first.next_multiple_of(BLOCK).min(capacity));
            for (births, mortality, salt) in steps {
                capacity += if salt % 4 == 0 { salt as usize % 300 } else { 0 };
                for _ in 0..births.min(capacity - model.len()) {
                    model.push(lists.activate(capacity));
                }
                holds(&lists, &model);
                if mortality > 100 {
                    lists.clear();
                    model.clear();
                }
                let dies = |slot: &mut Slot| ((slot.index() as u32 ^ salt).wrapping_mul(0x9e37_79b9) >> 16) % 100 < mortality;
                model.extract_if(.., dies).for_each(|slot| lists.retire(slot));
                if lists.is_sparse() {
                    lists.narrow();
                    let span = lists.span();
                    model.iter_mut().filter(|slot| slot.block() >= span).for_each(|slot| *slot = lists.relocate(*slot));
                }
                holds(&lists, &model);
                prop_assert!(lists.active() + lists.free() <= capacity);
            }
        }
    }
}
