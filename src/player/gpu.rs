//! Moves to the GPU those of a scene's systems that can run there.

use super::Player;
use crate::compute::{self, Compute, GpuPool};
use crate::gl::CallerState;
use crate::sim::time::Nanos;
use crate::{ParticleSystem, Renderer, Result};

pub(super) struct Gpu {
    compute: Compute,
    /// For each system. The [`ParticleSystem`] of one that has a pool here keeps only its settings and its clock.
    pools: Vec<Option<GpuPool>>,
}

impl Gpu {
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

impl Player {
    /// Restarts, and from then on simulates in compute shaders on the renderer's context, which must be current
    /// whenever the player is used or dropped. See [`cpu_reason`](Self::cpu_reason) for the systems that stay behind.
    ///
    /// # Errors
    /// Without OpenGL 4.3. The player then goes on as it was.
    pub fn use_gpu(&mut self, renderer: &Renderer) -> Result<&mut Self> {
        let _caller = CallerState::for_buffers(&renderer.gl);
        self.gpu =
            Some(Gpu { compute: Compute::new(&renderer.gl)?, pools: self.systems.iter().map(|_| None).collect() });
        self.restart();
        Ok(self)
    }

    /// Why the scene's system number `system` runs on the CPU even after [`use_gpu`](Self::use_gpu), if it does.
    pub fn cpu_reason(&self, system: usize) -> Option<&'static str> {
        let candidate = self.systems.get(system)?;
        compute::obstacle(candidate, candidate.needed.has_particles())
    }

    pub(super) fn advance_on_gpu(&mut self, until: Nanos) -> Result<()> {
        let Some(Gpu { compute, pools }) = &mut self.gpu else { return Ok(()) };
        let _caller = CallerState::for_compute(&compute.gl);
        for (system, pool) in self.systems.iter_mut().zip(pools) {
            if compute::obstacle(system, system.needed.has_particles()).is_some() {
                // An edit may have brought it back.
                pool.take().into_iter().for_each(|pool| system.pool = pool.fetch());
                continue;
            }
            let pool = match pool {
                Some(pool) => pool,
                None => pool.insert(GpuPool::new(&compute.gl)?),
            };
            system.pool = Default::default();
            compute.advance(&mut system.source, pool, until)?;
        }
        Ok(())
    }

    pub(super) fn gpu_pool(&self, system: usize) -> Option<&GpuPool> {
        self.gpu.as_ref()?.pools.get(system)?.as_ref()
    }

    pub(super) fn gpu_pools(&self) -> impl Iterator<Item = &GpuPool> {
        self.gpu.iter().flat_map(|gpu| gpu.pools.iter().flatten())
    }

    /// Waits for the GPU, after which the counts are exact.
    pub(crate) fn settle(&mut self) {
        if let Some(gpu) = &mut self.gpu {
            let _caller = CallerState::for_buffers(&gpu.compute.gl);
            gpu.pools.iter_mut().flatten().for_each(GpuPool::settle_count);
        }
    }

    /// A copy on the CPU of a system that is on the GPU.
    pub(super) fn fetch(&self, system: usize) -> Option<ParticleSystem> {
        let pool = self.gpu_pool(system)?;
        let _caller = CallerState::for_buffers(&self.gpu.as_ref()?.compute.gl);
        let mut copy = self.systems[system].clone();
        copy.pool = pool.fetch();
        Some(copy)
    }
}
