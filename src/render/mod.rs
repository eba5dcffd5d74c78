//! From a draw list to pixels, on the caller's OpenGL context.
//!
//! A [`pass::Pass`] is one drawing. It takes the batches of a draw list, [`submit`] sorts their particles by [`route`],
//! and a path draws them: [`sprite`], [`quad`], [`splat`], [`ribbon`], [`mesh`] or [`fixed`].
//! [`target`] makes the result look the same in any framebuffer.

mod cache;
mod canvas;
mod fixed;
mod gpu_pool;
mod layout;
mod lighting;
mod material;
mod mesh;
pub(crate) mod mipmap;
mod pack;
pub(crate) mod pass;
mod quad;
mod report;
mod ribbon;
mod route;
mod solids;
mod splat;
mod sprite;
mod style;
mod submit;
mod target;
mod textures;
mod trim;

pub use report::{DrawReport, Fallback};
pub use style::Mode;
pub(crate) use style::{Pipeline, Splatter, Style};

use crate::draw::frame::FillOptions;
use crate::draw::list::DrawList;
use crate::draw::part::Drawable;
use crate::draw::view::View;
use crate::gl::{CallerState, Destination, FullScreenTriangle, Gl, Programs, VertexArray};
use crate::settings::check;
use crate::{Light, ParticleSystem, Result};
use cache::Cache;
use pass::{Frame, GpuPools, Pass};
use target::{DepthCopy, Layers};

/// Draws particles into whatever framebuffer and viewport are bound, and leaves the OpenGL state as it found it.
///
/// The context must be current whenever the renderer is used or dropped. `examples/embed` is a whole program.
pub struct Renderer {
    pub(crate) gl: Gl,
    pub(crate) style: Style,
    pub(crate) programs: Programs,
    pub(crate) triangle: FullScreenTriangle,
    array: VertexArray,
    cache: Cache,
    layers: Layers,
    depths: DepthCopy,
    light: Option<Light>,
    /// For what is drawn without a list of the caller's.
    list: DrawList,
}

impl Renderer {
    /// A renderer in [`Mode::Sprite`], on a context that is current.
    ///
    /// # Errors
    /// If the context is older than OpenGL 3.3 or OpenGL ES 3.0.
    #[cfg(not(target_family = "wasm"))]
    pub fn new(context: std::sync::Arc<glow::Context>) -> Result<Self> {
        Self::on(Gl::new(context, crate::gl::ContextOwner::Host)?)
    }

    /// The same for a host that has another version of glow, or none. `loader` is such as `SDL_GL_GetProcAddress`.
    ///
    /// # Errors
    /// If no context is current, or it is older than OpenGL 3.3 or OpenGL ES 3.0.
    ///
    /// # Safety
    /// `loader` must return the current context's function of the given name, or null.
    #[cfg(not(target_family = "wasm"))]
    #[allow(unsafe_code)]
    pub unsafe fn from_loader(loader: impl FnMut(&str) -> *const std::ffi::c_void) -> Result<Self> {
        Self::on(unsafe { Gl::from_loader(loader) }?)
    }

    /// A renderer in a browser. If the context is lost and restored, make a new one.
    ///
    /// # Errors
    /// If the context is lost.
    #[cfg(target_family = "wasm")]
    pub fn from_webgl2(context: web_sys::WebGl2RenderingContext) -> Result<Self> {
        Self::on(Gl::from_webgl2(context)?)
    }

    pub(crate) fn on(gl: Gl) -> Result<Self> {
        let _caller = CallerState::for_buffers(&gl);
        let cache = Cache::new(&gl)?;
        Ok(Self {
            style: Style::default(),
            programs: Programs::new(&gl),
            triangle: FullScreenTriangle::new(&gl)?,
            array: VertexArray::new(&gl)?,
            cache,
            layers: Layers::default(),
            depths: DepthCopy::default(),
            light: None,
            list: DrawList::new(),
            gl,
        })
    }

    /// Chooses what particles are drawn as.
    ///
    /// # Errors
    /// If the context cannot draw in `mode`, which then stays as it was. Every mode that there is now runs on every context.
    pub fn set_mode(&mut self, mode: Mode) -> Result<&mut Self> {
        self.set_style(Style { mode, ..self.style })?;
        Ok(self)
    }

    /// What particles are drawn as.
    pub fn mode(&self) -> Mode {
        self.style.mode
    }

    /// Shades all meshes and lit particles by this light, such as your game's sun. With `None`, which is the default,
    /// each has that of its own scene.
    ///
    /// # Errors
    /// If a setting is out of range.
    pub fn set_light(&mut self, mut light: Option<Light>) -> Result<&mut Self> {
        light.iter_mut().try_for_each(|light| check::table(light))?;
        self.light = light;
        Ok(self)
    }

    /// Draws one system. A whole scene is drawn by [`Instance::draw`](crate::Instance::draw).
    ///
    /// # Errors
    /// If the view's matrices are not finite or cannot be inverted, if the context is not current, or if the driver
    /// runs out of room.
    #[doc(alias = "Draw")]
    pub fn draw(&mut self, system: &ParticleSystem, view: &View) -> Result<DrawReport> {
        self.draw_from(system, &|_| None, view, Destination::query(&self.gl)?)
    }

    /// Draws a list, from the view that it was filled for.
    ///
    /// # Errors
    /// If the context is not current, or the driver runs out of room.
    pub fn draw_list(&mut self, list: &DrawList) -> Result<DrawReport> {
        let destination = Destination::query(&self.gl)?;
        let Some(view) = list.view() else { return Ok(DrawReport::default()) };
        Pass::begin(self, view, destination)?.draw(Frame { list, lender: None })
    }

    /// Fills its own list, which borrows where it can, and draws that.
    pub(crate) fn draw_from<'a>(
        &mut self,
        source: &'a dyn Drawable,
        gpu_pools: GpuPools<'a>,
        view: &View,
        destination: Destination,
    ) -> Result<DrawReport> {
        let options = FillOptions {
            borrows: true,
            is_oldest_first: self.style.pipeline == Pipeline::Fixed,
            filter: self.style.filter,
            height: Some(destination.viewport.height),
        };
        let mut list = std::mem::take(&mut self.list);
        let report = list.fill_from(source, view, options).and_then(|()| {
            Pass::begin(self, view, destination)?
                .draw(Frame { list: &list, lender: Some((source, &|id| gpu_pools(id))) })
        });
        self.list = list;
        report
    }

    /// Whether this context can draw in `style`, and if not, why.
    pub(crate) fn check_style(&self, style: Style) -> Result<()> {
        let driver = &self.gl.driver;
        match (style.mode, style.pipeline) {
            (Mode::Splat, Pipeline::Fixed) => {
                Err(crate::Error::opengl("splats are no part of the tutorials, so the fixed pipeline has none"))
            }
            (Mode::Splat, _) if style.splatter == Splatter::Compute => {
                self.gl.require_compute("a compute shader for splats")
            }
            (_, Pipeline::Fixed) if self.cache.legacy.is_none() => Err(crate::Error::opengl(format!(
                "the fixed pipeline needs a compatibility context, and {} gave {}",
                driver.renderer, driver.version
            ))),
            _ => Ok(()),
        }
    }

    pub(crate) fn set_style(&mut self, style: Style) -> Result<()> {
        self.check_style(style)?;
        self.style = style;
        Ok(())
    }

    #[cfg(feature = "app")]
    pub(crate) fn set_legacy(&mut self, legacy: Option<crate::gl::legacy::Legacy>) {
        self.cache.legacy = legacy;
    }
}

impl std::fmt::Debug for Renderer {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("Renderer").field("mode", &self.style.mode).finish_non_exhaustive()
    }
}
