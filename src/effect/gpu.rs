//! Moves to the GPU those of a player's systems that can run there.

use super::Instance;
use crate::gl::{CallerState, Gl};
use crate::gpu::{self, Compute, GpuPool};
use crate::sim::time::Nanos;
use crate::{ParticleSystem, Result};

pub(crate) struct GpuSimulation {
    pub compute: Compute,
    /// For each system. The [`ParticleSystem`] of one that has a pool here keeps only its settings and its clock.
    pub pools: Vec<Option<GpuPool>>,
}

impl GpuSimulation {
    pub fn new(gl: &Gl, systems: usize) -> Result<Box<Self>> {
        gl.require_current("the renderer")?;
        let _caller = CallerState::for_buffers(gl);
        Ok(Box::new(Self { compute: Compute::new(gl)?, pools: (0..systems).map(|_| None).collect() }))
    }

    /// One on the same context, with no particles yet.
    pub fn fresh(&self) -> Result<Box<Self>> {
        Self::new(&self.compute.gl, self.pools.len())
    }

    /// Gives each new system the pool of the old one that it goes on from.
    pub fn rearrange(&mut self, kept: &[Option<usize>]) {
        self.pools = kept.iter().map(|kept| kept.and_then(|index| self.pools[index].take())).collect();
    }

    pub fn clear_system(&mut self, system: usize) {
        self.pools[system].iter_mut().for_each(GpuPool::clear);
    }

    pub fn clear(&mut self) {
        self.pools.iter_mut().flatten().for_each(GpuPool::clear);
    }
}

impl Instance {
    pub(super) fn require_gpu_context(&self) -> Result<()> {
        self.gpu.as_ref().map_or(Ok(()), |gpu| gpu.compute.gl.require_current("the player's GPU simulation"))
    }

    /// Returns false if the system is not on the GPU.
    pub(super) fn release_on_gpu(&mut self, system: usize, count: u32) -> Result<bool> {
        let Some(GpuSimulation { compute, pools }) = self.gpu.as_deref_mut() else { return Ok(false) };
        let Some(pool) = &mut pools[system] else { return Ok(false) };
        let _caller = CallerState::for_compute(&compute.gl);
        compute.release_now(&mut self.systems[system].state, pool, count).map(|()| true)
    }

    /// It first moves to the GPU, or back from it, the systems that an edit or a transform has changed.
    pub(super) fn update_gpu_systems(&mut self, until: Nanos) -> Result<()> {
        let Some(GpuSimulation { compute, pools }) = self.gpu.as_deref_mut() else { return Ok(()) };
        let _caller = CallerState::for_compute(&compute.gl);
        for (system, pool) in self.systems.iter_mut().zip(pools) {
            if gpu::obstacle(system).is_some() {
                pool.take().into_iter().for_each(|pool| system.pool = pool.fetch());
                continue;
            }
            let pool = match pool {
                Some(pool) => pool,
                None => pool.insert(GpuPool::holding(&compute.gl, &system.pool)?),
            };
            system.pool = Default::default();
            compute.update_to(&mut system.state, pool, until)?;
        }
        Ok(())
    }

    pub(crate) fn gpu_pool(&self, system: usize) -> Option<&GpuPool> {
        self.gpu.as_ref()?.pools.get(system)?.as_ref()
    }

    pub(crate) fn gpu_pools(&self) -> impl Iterator<Item = &GpuPool> {
        self.gpu.iter().flat_map(|gpu| gpu.pools.iter().flatten())
    }

    /// A copy on the CPU of a system that is on the GPU, if its context is current.
    pub(super) fn fetch(&self, system: usize) -> Option<ParticleSystem> {
        let pool = self.gpu_pool(system).filter(|_| self.require_gpu_context().is_ok())?;
        let _caller = CallerState::for_buffers(&self.gpu.as_ref()?.compute.gl);
        let mut copy = self.systems[system].clone();
        copy.pool = pool.fetch();
        Some(copy)
    }
}
