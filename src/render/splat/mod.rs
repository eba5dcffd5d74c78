//! Small additive particles, added up in an integer picture that is then laid over the target.
//!
//! On a graphics card a [`compute`] shader adds them up. A software driver's compute shaders are slow, and macOS has
//! none, so there the [`cpu`] does: [`bins`] projects them, and each [`band`] of the [`picture`] adds their [`stamps`].

mod band;
mod bins;
mod compute;
mod cpu;
mod picture;
mod stamps;

pub(super) use compute::ComputeSplats;
pub(super) use cpu::CpuSplats;
pub(super) use stamps::Stamps;

use super::canvas::Canvas;
use crate::Result;

/// In pixels. A wider particle is cheaper as a sprite.
pub(super) const WIDEST: f32 = 6.0;

/// One pass may use both, since particles on the GPU always go to the compute shader.
#[derive(Default)]
pub(super) struct Splats {
    pub compute: ComputeSplats,
    pub cpu: CpuSplats,
}

impl Splats {
    /// Forgets the light of a pass that failed half way.
    pub fn reset(&mut self) {
        self.compute.reset();
        self.cpu.reset();
    }

    /// Adds the light so far to the target. Additions commute, so this waits until something is to cover them.
    pub fn resolve(&mut self, canvas: &mut Canvas<'_>) -> Result<()> {
        self.compute.resolve(canvas)?;
        self.cpu.take(canvas, canvas.target.viewport)?.map_or(Ok(()), |light| canvas.add_light(light))
    }
}
