//! The ways of drawing that can be chosen between.

use crate::settings::keys::choice;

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
