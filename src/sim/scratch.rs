//! Room to work in. It belongs to the thread, so that a thousand small systems share one that stays in the cache.

use super::integrator::Integrator;
use super::launch::SpawnBlock;
use super::pool::{Motions, Newborns};
use bytemuck::Zeroable;
use std::cell::RefCell;

#[derive(Zeroable)]
pub(super) struct Scratch {
    pub block: SpawnBlock,
    pub newborns: Newborns,
    /// For children: where each one's parent is, and what it inherits of its velocity.
    pub parents: Motions,
    pub integrator: Integrator,
}

/// `work` must not wait for other threads, since this one may be given more work meanwhile.
#[inline(always)]
pub(super) fn with_scratch<R>(work: impl FnOnce(&mut Scratch) -> R) -> R {
    thread_local! {
        static SCRATCH: RefCell<Box<Scratch>> = RefCell::new(Box::new(Scratch::zeroed()));
    }
    SCRATCH.with_borrow_mut(|scratch| work(scratch))
}
