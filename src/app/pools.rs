//! What the overlay and `bench` tell of an instance's pools.

use crate::Instance;
use crate::sim::pool::{BirthAttributes, BlockHeader, Motions, Pool};
use crate::sim::simd::BLOCK;

pub(crate) struct PoolMemory {
    pub bytes: usize,
    pub slots: usize,
}

impl Instance {
    /// Does what tutorial B's `init` does. A larger pool grows the rest of the way as it is needed.
    pub(crate) fn fill_free_lists(&mut self) {
        self.systems.iter_mut().for_each(|system| system.fill_free_list(1 << 20));
    }

    /// The lengths of the free lists, in all.
    pub(crate) fn free_count(&self) -> usize {
        let on_gpu: usize = self.gpu_pools().map(|pool| pool.slots().saturating_sub(pool.count())).sum();
        self.systems.iter().map(|system| system.pool.lists.free()).sum::<usize>() + on_gpu
    }

    /// The bytes that the pools hold, and the slots that those make.
    pub(crate) fn memory(&self) -> PoolMemory {
        let on_cpu = self.systems.iter().map(|system| [system.pool.bytes(), system.pool.lists.blocks() * BLOCK]);
        let all = on_cpu.chain(self.gpu_pools().map(|pool| [pool.bytes(), pool.slots()]));
        all.fold(PoolMemory { bytes: 0, slots: 0 }, |sum, [bytes, slots]| PoolMemory {
            bytes: sum.bytes + bytes,
            slots: sum.slots + slots,
        })
    }
}

impl Pool {
    fn bytes(&self) -> usize {
        let block = size_of::<Motions>() + size_of::<BirthAttributes>() + size_of::<BlockHeader>() + 8 * BLOCK + 12;
        let optional = size_of_val(&self.tints[..]) + size_of_val(&self.optional_attributes[..]);
        self.lists.blocks() * block + optional + size_of_val(&self.parent_motions[..])
    }
}
