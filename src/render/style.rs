//! The ways of drawing that can be chosen between.

use crate::draw::evaluate::ParticleFilter;
use crate::gl::Driver;
use crate::settings::keys::choice;

choice! {
    /// What each particle is drawn as. All three give the same picture.
    pub enum Mode {
        /// One point, as in tutorial B.
        Sprite = "sprite",
        /// Four corners turned to the camera, as in tutorial A.
        Quad = "quad",
        /// The small additive particles are added up without the rasteriser, and the rest are sprites. A compute shader
        /// does it, or the CPU where the driver is software or lacks OpenGL 4.3.
        Splat = "splat",
    }
}

choice! {
    /// Who does the drawing.
    pub enum Pipeline {
        /// Our shaders.
        Shader = "shader",
        /// The tutorials' own OpenGL 1.x calls.
        Fixed = "fixed",
    }
}

choice! {
    /// What adds up the splats of particles that are on the CPU.
    pub enum Splatter {
        /// The CPU if the driver is software or has no compute shaders, and else a compute shader.
        Auto = "auto",
        /// The CPU, on all cores.
        Cpu = "cpu",
        /// A compute shader. It needs OpenGL 4.3.
        Compute = "compute",
    }
}

/// How to draw.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Style {
    pub mode: Mode,
    pub pipeline: Pipeline,
    pub splatter: Splatter,
    pub outlines: bool,
    pub filter: ParticleFilter,
    /// Whether the shaders leave out what the fixed pipeline must: floats, post-processing and parts of materials.
    pub is_limited: bool,
    /// With one, only the distortions are drawn, and as a normal map in which this distortion is the most.
    pub distortion_range: Option<f32>,
}

impl Style {
    /// Whether it draws only what the fixed pipeline can.
    pub fn has_fixed_limits(&self) -> bool {
        self.is_limited || self.pipeline == Pipeline::Fixed
    }

    /// Whether a pool on the GPU can be drawn from there, without being fetched.
    pub fn draws_gpu_pools(&self) -> bool {
        self.pipeline == Pipeline::Shader && self.filter.narrowest == 0.0
    }

    pub fn splats_on_cpu(&self, driver: &Driver) -> bool {
        match self.splatter {
            Splatter::Auto => driver.is_software() || !driver.has_compute,
            Splatter::Cpu => true,
            Splatter::Compute => false,
        }
    }
}
