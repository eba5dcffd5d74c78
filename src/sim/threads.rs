//! When work is shared among threads, and each thread's scratch memory. No result depends on how many there are.

use super::motion::integrator::Integrator;
use super::pool::{Motions, Newborns};
use crate::particle_system::launch::SpawnBlock;
use bytemuck::Zeroable;
use rayon::prelude::*;
use std::cell::RefCell;

/// Roughly how many nanoseconds some work takes on one thread.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd)]
pub(crate) struct Cost(pub usize);

impl Cost {
    /// Below this, waking other threads takes longer than they save.
    const WORTH_SHARING: Self = Self(150_000);
    /// What one thread takes at a time.
    const SHARE: Self = Self(25_000);

    pub fn times(self, count: usize) -> Self {
        Self(self.0.saturating_mul(count))
    }

    #[inline]
    pub fn is_worth_sharing(self) -> bool {
        self >= Self::WORTH_SHARING && rayon::current_num_threads() > 1
    }

    /// How many items of this cost one thread takes at a time.
    pub fn per_share(self) -> usize {
        (Self::SHARE.0 / self.0.max(1)).max(1)
    }

    /// Does `work` on a thread of the pool, if this is worth sharing. The others then stay awake from each of its shared
    /// parts to the next.
    pub fn scope<R: Send>(self, work: impl FnOnce() -> R + Send) -> R {
        if self.is_worth_sharing() { rayon::scope(|_| work()) } else { work() }
    }

    /// Gives `work` each of `items` with its index, on all threads if this is worth sharing.
    pub fn for_each<T>(self, items: impl IndexedParallelIterator<Item = T>, work: impl Fn(usize, T) + Sync) {
        // What is not split is done on this thread.
        let least = if self.is_worth_sharing() { 1 } else { usize::MAX };
        items.enumerate().with_max_len(1).with_min_len(least).for_each(|(index, item)| work(index, item));
    }
}

impl std::iter::Sum for Cost {
    fn sum<I: Iterator<Item = Self>>(costs: I) -> Self {
        Self(costs.fold(0, |sum, cost| sum.saturating_add(cost.0)))
    }
}

/// Room to work in. It belongs to the thread, so that a thousand small systems share one that stays in the cache.
#[derive(Zeroable)]
pub(crate) struct Scratch {
    pub block: SpawnBlock,
    pub newborns: Newborns,
    /// For children: where each one's parent is, and what it inherits of its velocity.
    pub parents: Motions,
    pub integrator: Integrator,
}

/// `work` must not wait for other threads, since this one may be given more work meanwhile.
#[inline(always)]
pub(crate) fn with_scratch<R>(work: impl FnOnce(&mut Scratch) -> R) -> R {
    thread_local! {
        static SCRATCH: RefCell<Box<Scratch>> = RefCell::new(Box::new(Scratch::zeroed()));
    }
    SCRATCH.with_borrow_mut(|scratch| work(scratch))
}
