//! A place in the pool, and what ties it to its neighbours on a list.

use super::lanes::BLOCK;

#[derive(Clone, Copy)]
pub(super) struct Link {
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
    pub(super) const NONE: Self = Self(u32::MAX);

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
