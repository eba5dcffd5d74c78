//! The free list: singly linked, in one chain for each block.
//!
//! Births use up one block's chain before they take another, and prefer a block that has wholly emptied. So neighbours
//! on the active list stay neighbours in memory, and births, deaths and a walk along the list seldom miss the cache.

use super::lists::{Link, Slot};
use crate::sim::simd::BLOCK;

/// One block's part of the list.
#[derive(Clone, Copy)]
struct Chain {
    first: Slot,
    length: u32,
}

#[derive(Clone, Default)]
pub(crate) struct FreeList {
    chains: Vec<Chain>,
    /// How many slots have been allocated. The capacity may cut the last block short.
    slots: usize,
    /// How many of them are on this list.
    length: usize,
    /// The blocks in use. Those past it are allocated and wholly free.
    span: usize,
    /// Wholly free blocks within the span, other than `filling`.
    empty: Vec<u32>,
    /// The block whose chain births take from.
    filling: usize,
}

impl FreeList {
    pub fn length(&self) -> usize {
        self.length
    }

    pub fn blocks(&self) -> usize {
        self.chains.len()
    }

    pub fn span(&self) -> usize {
        self.span
    }

    #[inline(always)]
    pub fn prefetch_first_block(&self) {
        self.chains.first().into_iter().for_each(crate::sim::simd::prefetch);
    }

    pub fn reserve(&mut self, blocks: usize) {
        self.chains.reserve_exact(blocks.saturating_sub(self.chains.len()));
    }

    /// Allocates slots up to the end of a block, or up to `capacity`, which must be more than there are.
    pub fn grow(&mut self, links: &mut Vec<Link>, capacity: usize) {
        let block = self.slots / BLOCK;
        if block == self.blocks() {
            links.extend([Link::NONE; BLOCK]);
            self.chains.push(Chain { first: Slot::NONE, length: 0 });
            self.empty.reserve(self.chains.len() - self.empty.len());
        }
        let first_lane = self.slots % BLOCK;
        self.slots = capacity.min((block + 1) * BLOCK);
        (first_lane..self.size_of(block)).rev().for_each(|lane| self.link_in(links, Slot::new(block, lane)));
    }

    /// Takes a slot off the list. If that is best, it allocates more first, within `capacity`.
    #[inline(always)]
    pub fn pop(&mut self, links: &mut Vec<Link>, capacity: usize) -> Slot {
        if self.span == 0 || self.chains[self.filling].length == 0 {
            self.filling = self.next_to_fill(links, capacity);
        }
        let chain = &mut self.chains[self.filling];
        let slot = chain.first;
        *chain = Chain { first: links[slot.index()].next, length: chain.length - 1 };
        self.length -= 1;
        slot
    }

    #[inline(always)]
    pub fn push(&mut self, links: &mut [Link], slot: Slot) {
        self.link_in(links, slot);
        let block = slot.block();
        if self.is_wholly_free(block) {
            self.rethread(links, block);
            if block != self.filling && block < self.span {
                self.empty.push(block as u32);
            }
        }
    }

    /// Has births keep to the first `span` blocks.
    pub fn narrow(&mut self, span: usize) {
        self.span = span;
        self.filling = 0;
        self.empty.clear();
        for block in (1..span).rev() {
            if self.is_wholly_free(block) {
                self.empty.push(block as u32);
            }
        }
    }

    /// Takes every slot back.
    pub fn reset(&mut self, links: &mut [Link]) {
        (0..self.span).for_each(|block| self.rethread(links, block));
        self.length = self.slots;
        self.narrow(0);
    }

    /// The first slot of each chain.
    #[cfg(test)]
    pub fn heads(&self) -> impl Iterator<Item = Slot> {
        self.chains.iter().map(|chain| chain.first)
    }

    #[inline(always)]
    fn size_of(&self, block: usize) -> usize {
        BLOCK.min(self.slots - block * BLOCK)
    }

    #[inline(always)]
    fn is_wholly_free(&self, block: usize) -> bool {
        self.chains[block].length as usize == self.size_of(block)
    }

    #[inline(always)]
    fn link_in(&mut self, links: &mut [Link], slot: Slot) {
        let chain = &mut self.chains[slot.block()];
        links[slot.index()].next = chain.first;
        *chain = Chain { first: slot, length: chain.length + 1 };
        self.length += 1;
    }

    /// An empty block; else a new one, while under a quarter of the span is holes; else one with its share of holes.
    #[cold]
    fn next_to_fill(&mut self, links: &mut Vec<Link>, capacity: usize) -> usize {
        if let Some(block) = self.empty.pop() {
            return block as usize;
        }
        let within_span = self.slots.min(self.span * BLOCK);
        let holes = within_span.saturating_sub(self.slots - self.length);
        if within_span < capacity && holes * 4 <= within_span {
            if within_span == self.slots {
                self.grow(links, capacity);
            }
            self.span = within_span / BLOCK + 1;
            return self.span - 1;
        }
        let share = (holes / self.span).max(1) as u32;
        let mut round = (self.filling..self.span).chain(0..self.filling);
        round.find(|&block| self.chains[block].length >= share).expect("some block has at least the mean of the holes")
    }

    /// Links a wholly free block's slots in the order of memory.
    fn rethread(&mut self, links: &mut [Link], block: usize) {
        let size = self.size_of(block);
        let links = &mut links[block * BLOCK..][..size];
        links.iter_mut().enumerate().for_each(|(lane, link)| link.next = Slot::new(block, lane + 1));
        links[size - 1].next = Slot::NONE;
        self.chains[block] = Chain { first: Slot::new(block, 0), length: size as u32 };
    }
}
