//! From particles to pixels, on the caller's OpenGL context.
//!
//! A [`pass::Pass`] is one drawing of a scene. It has [`vertex`] pack each system, in an [`order`] if it blends by
//! alpha, and hands the vertices to a path: [`sprite`], [`quad`], [`splat`], [`mesh`] or [`fixed`].

mod canvas;
mod fixed;
mod mesh;
pub(crate) mod mipmap;
pub(crate) mod pass;
mod quad;
mod resident;
mod splat;
mod sprite;
mod textures;

pub use crate::draw::lens::{Depth, View};

use crate::gl::legacy::Legacy;
use crate::gl::{
    CallerState, ContextOwner, Destination, Framebuffer, FullScreenTriangle, Gl, Programs, Stream, VertexArray,
};
use crate::settings::keys::choice;
use crate::{ParticleSystem, Result};
use pass::Pass;
use std::sync::Arc;

choice! {
    /// What each particle is drawn as. All three give the same picture.
    pub enum Mode {
        /// One point, as in tutorial B.
        Sprite = "sprite",
        /// Four corners turned to the camera, as in tutorial A.
        Quad = "quad",
        /// A compute shader adds up the small additive particles, and the rest are sprites. It needs OpenGL 4.3.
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

/// How to draw.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Style {
    pub mode: Mode,
    pub pipeline: Pipeline,
    pub outlines: bool,
    /// Particles narrower than this many pixels are left out.
    pub narrowest: f32,
    /// Whether a scene that asks for high precision is drawn without it.
    pub rounds: bool,
}

/// What one draw sent to OpenGL. A system on the GPU counts, a few frames late, wholly as its mode's kind.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct DrawReport {
    /// Particles drawn as point sprites.
    pub sprites: usize,
    /// Particles drawn as quads.
    pub quads: usize,
    /// Particles added up by the compute shader.
    pub splats: usize,
    /// Particles and objects drawn as solids.
    pub meshes: usize,
    /// Those of the quads that were too wide for the driver's sprites.
    pub promoted: usize,
    /// The vertices of all of them.
    pub vertices: usize,
    /// Runs of particles, each drawn by one call.
    pub runs: usize,
    pub(crate) left_out: usize,
    /// Why something was not drawn as it was asked to be.
    pub(crate) notes: Vec<&'static str>,
}

impl DrawReport {
    pub(crate) fn drawn_as(&self, mode: Mode) -> usize {
        match mode {
            Mode::Sprite => self.sprites,
            Mode::Quad => self.quads,
            Mode::Splat => self.splats,
        }
    }

    fn note(&mut self, note: &'static str) {
        if !self.notes.contains(&note) {
            self.notes.push(note);
        }
    }
}

/// Draws particles into whatever framebuffer and viewport are bound, and leaves the OpenGL state as it found it.
///
/// The context must be current whenever the renderer is used or dropped. `examples/embed` is a whole program.
pub struct Renderer {
    pub(crate) gl: Gl,
    pub(crate) style: Style,
    pub(crate) programs: Programs,
    pub(crate) triangle: FullScreenTriangle,
    array: VertexArray,
    store: Store,
}

/// What is kept from one pass to the next.
struct Store {
    stream: Stream,
    legacy: Option<Legacy>,
    textures: textures::Textures,
    meshes: mesh::Meshes,
    sorted: crate::draw::order::Sorted,
    splats: splat::Splats,
    lists: Option<resident::Lists>,
    accumulator: Option<Framebuffer>,
}

impl Renderer {
    /// A renderer in [`Mode::Sprite`], on a context that is current.
    ///
    /// # Errors
    /// If the context is not desktop OpenGL 3.3 or later.
    pub fn new(context: Arc<glow::Context>) -> Result<Self> {
        Self::on(Gl::new(context, ContextOwner::Host)?)
    }

    pub(crate) fn on(gl: Gl) -> Result<Self> {
        let _caller = CallerState::for_buffers(&gl);
        let (textures, meshes, sorted, splats) = Default::default();
        let stream = Stream::new(&gl)?;
        let store = Store { stream, legacy: None, textures, meshes, sorted, splats, lists: None, accumulator: None };
        Ok(Self {
            style: Style::default(),
            programs: Programs::new(&gl),
            triangle: FullScreenTriangle::new(&gl)?,
            array: VertexArray::new(&gl)?,
            store,
            gl,
        })
    }

    /// Chooses what particles are drawn as.
    ///
    /// # Errors
    /// For [`Mode::Splat`] without OpenGL 4.3. The mode then stays as it was.
    pub fn set_mode(&mut self, mode: Mode) -> Result<&mut Self> {
        self.set_style(Style { mode, ..self.style })?;
        Ok(self)
    }

    /// What particles are drawn as.
    pub fn mode(&self) -> Mode {
        self.style.mode
    }

    /// Draws one system. A whole scene is drawn by [`Player::draw`](crate::Player::draw).
    ///
    /// # Errors
    /// If the view's matrices are not finite or cannot be inverted, if the context is not current, or if the driver
    /// runs out of room.
    #[doc(alias = "Draw")]
    pub fn draw(&mut self, system: &ParticleSystem, view: &View) -> Result<DrawReport> {
        let destination = Destination::query(&self.gl)?;
        let mut pass = Pass::begin(self, view, destination)?;
        pass.system(system)?;
        pass.end()
    }

    /// Whether this context can draw in `style`, and if not, why.
    pub(crate) fn check_style(&self, style: Style) -> Result<()> {
        let driver = &self.gl.driver;
        match (style.mode, style.pipeline) {
            (Mode::Splat, Pipeline::Fixed) => {
                Err(crate::Error::opengl("splat mode is a shader, so the fixed pipeline has none"))
            }
            (Mode::Splat, _) => self.gl.require_compute("splat mode"),
            (_, Pipeline::Fixed) if self.store.legacy.is_none() => Err(crate::Error::opengl(format!(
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

    pub(crate) fn set_legacy(&mut self, legacy: Option<Legacy>) {
        self.store.legacy = legacy;
    }
}

impl std::fmt::Debug for Renderer {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("Renderer").field("mode", &self.style.mode).finish_non_exhaustive()
    }
}
