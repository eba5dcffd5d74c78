//! A context, and what its driver can do.

use super::{Sentinel, TextureFormat};
use crate::{Error, Result};
use glow::HasContext;
use std::sync::Arc;

/// A context with its limits. Every object keeps a clone, with which to free itself.
#[derive(Clone)]
pub(crate) struct Gl {
    pub(super) context: Arc<glow::Context>,
    pub driver: Arc<Driver>,
    pub owner: ContextOwner,
    pub(super) sentinel: Arc<Sentinel>,
}

/// Whose context it is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum ContextOwner {
    /// A program that uses the library. Its state is saved and restored around each call.
    Host,
    /// gnist's own program, which has no state to keep. A query can stall a driver's thread, so none is made.
    Program,
}

#[derive(Debug)]
pub(crate) struct Driver {
    pub renderer: String,
    pub version: String,
    /// Whether it is OpenGL ES, or WebGL.
    pub is_embedded: bool,
    /// The most precise floats that it can draw to, blend and filter. Phones have only halves, and a few have none.
    pub floats: Option<TextureFormat>,
    /// Whether it has the fixed pipeline.
    pub is_compatibility: bool,
    /// Whether it has OpenGL 4.3.
    pub has_compute: bool,
    pub has_clip_control: bool,
    /// Whether each draw buffer has a blend function of its own, as it has from OpenGL 4.0.
    pub has_indexed_blending: bool,
    pub most_draw_buffers: u32,
    pub largest_point: f32,
    pub largest_texture: u32,
    pub largest_viewport: u32,
    pub most_layers: u32,
    /// Bytes in one storage block, and groups along one axis of a dispatch. Both are 0 without compute shaders.
    pub largest_block: usize,
    pub most_groups: usize,
}

impl Gl {
    /// `sentinel` is asked for once the context is known to be sound.
    pub(super) fn with_sentinel(
        context: Arc<glow::Context>,
        owner: ContextOwner,
        sentinel: impl FnOnce(&Arc<glow::Context>) -> Result<Sentinel>,
    ) -> Result<Self> {
        // With no current context, a query is not answered. Asking for a string would panic.
        if unsafe { context.get_parameter_i32(glow::MAX_TEXTURE_SIZE) } == 0 {
            return Err(Error::opengl("no OpenGL context is current on this thread"));
        }
        let text = |name| unsafe { context.get_parameter_string(name) };
        let number = |name| unsafe { context.get_parameter_i32(name) }.max(0) as u32;
        let version = context.version();
        let renderer = text(glow::RENDERER);
        let is_embedded = version.is_embedded;
        if (version.major, version.minor) < if is_embedded { (3, 0) } else { (3, 3) } {
            return Err(Error::opengl(format!(
                "gnist needs OpenGL 3.3 or OpenGL ES 3.0, and {renderer} has {}",
                text(glow::VERSION)
            )));
        }
        let has_compute = (version.major, version.minor) >= (4, 3);
        let mut points = [0.0; 2];
        let mut viewport = [0; 2];
        let point_range = if is_embedded { glow::ALIASED_POINT_SIZE_RANGE } else { glow::POINT_SIZE_RANGE };
        unsafe { context.get_parameter_f32_slice(point_range, &mut points) };
        unsafe { context.get_parameter_i32_slice(glow::MAX_VIEWPORT_DIMS, &mut viewport) };
        let block = || {
            unsafe { context.get_parameter_i64(glow::MAX_SHADER_STORAGE_BLOCK_SIZE) }.clamp(1 << 24, i32::MAX.into())
        };
        let groups = || unsafe { context.get_parameter_indexed_i32(glow::MAX_COMPUTE_WORK_GROUP_COUNT, 0) };
        let has_fixed_pipeline = || match number(glow::CONTEXT_PROFILE_MASK) {
            // Some drivers name no profile if the context was made without asking for a version.
            0 => context.supported_extensions().contains("GL_ARB_compatibility"),
            mask => mask & glow::CONTEXT_COMPATIBILITY_PROFILE_BIT != 0,
        };
        let driver = Driver {
            renderer,
            version: text(glow::VERSION),
            is_embedded,
            floats: drawable_floats(&context),
            is_compatibility: !is_embedded && has_fixed_pipeline(),
            has_compute,
            has_clip_control: has_clip_control(&context),
            has_indexed_blending: version.major >= 4,
            most_draw_buffers: number(glow::MAX_DRAW_BUFFERS),
            largest_point: points[1],
            largest_texture: number(glow::MAX_TEXTURE_SIZE),
            largest_viewport: viewport[0].min(viewport[1]) as u32,
            most_layers: number(glow::MAX_ARRAY_TEXTURE_LAYERS),
            largest_block: if has_compute { block() as usize } else { 0 },
            most_groups: if has_compute { groups() as usize } else { 0 },
        };
        let sentinel = Arc::new(sentinel(&context)?);
        Ok(Self { context, driver: Arc::new(driver), owner, sentinel })
    }

    /// An error that names `what`, if this context is not the current one on this thread.
    pub fn require_current(&self, what: &str) -> Result<()> {
        if self.owner == ContextOwner::Program || self.sentinel.is_current() {
            return Ok(());
        }
        Err(Error::opengl(format!("{what} belongs to an OpenGL context that is not current on this thread")))
    }

    /// An error that names `what`, if the driver has no compute shaders.
    pub fn require_compute(&self, what: &str) -> Result<()> {
        let Driver { has_compute, renderer, version, .. } = &*self.driver;
        if *has_compute {
            Ok(())
        } else {
            Err(Error::opengl(format!("{what} needs OpenGL 4.3, and {renderer} has {version}")))
        }
    }

    /// Has the driver begin on what it was asked to do.
    pub fn flush(&self) {
        unsafe { self.context.flush() };
    }

    /// Makes what compute shaders wrote visible to everything that follows, and holds their next writes back until
    /// what came before has been read.
    pub fn barrier(&self) {
        let readers =
            glow::SHADER_STORAGE_BARRIER_BIT | glow::COMMAND_BARRIER_BIT | glow::VERTEX_ATTRIB_ARRAY_BARRIER_BIT;
        unsafe { self.context.memory_barrier(readers | glow::BUFFER_UPDATE_BARRIER_BIT) };
    }
}

fn drawable_floats(context: &glow::Context) -> Option<TextureFormat> {
    // WebGL's names have no prefix.
    let has = |name: &str| context.supported_extensions().iter().any(|own| own.trim_start_matches("GL_") == name);
    let version = context.version();
    let draws_floats = has("EXT_color_buffer_float") || (version.major, version.minor) >= (3, 2);
    if !version.is_embedded || draws_floats && has("EXT_float_blend") && has("OES_texture_float_linear") {
        return Some(TextureFormat::Floats);
    }
    (draws_floats || has("EXT_color_buffer_half_float")).then_some(TextureFormat::Halves)
}

pub(crate) fn has_clip_control(context: &glow::Context) -> bool {
    let version = context.version();
    (version.major, version.minor) >= (4, 5) || context.supported_extensions().contains("GL_ARB_clip_control")
}

impl std::ops::Deref for Gl {
    type Target = glow::Context;

    fn deref(&self) -> &glow::Context {
        &self.context
    }
}

impl Driver {
    /// The most precise format that it can draw to.
    pub fn precise_format(&self) -> TextureFormat {
        self.floats.unwrap_or(TextureFormat::Bytes)
    }

    /// Whether it draws on the CPU.
    pub fn is_software(&self) -> bool {
        ["llvmpipe", "softpipe", "SwiftShader", "Software Renderer", "Basic Render"]
            .iter()
            .any(|name| self.renderer.contains(name))
    }

    pub fn is_llvmpipe(&self) -> bool {
        self.renderer.starts_with("llvmpipe")
    }
}
