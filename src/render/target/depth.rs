//! A copy of the target's depth buffer, for shaders to read. `shaders/depth.glsl` does that.

use crate::Result;
use crate::gl::{GlTexture, Program, TextureFormat};
use crate::render::canvas::Canvas;

const UNIT: u32 = 3;

#[derive(Default)]
pub(in crate::render) struct DepthCopy {
    image: Option<GlTexture>,
    /// Whether no solid has been drawn since it was made.
    pub is_fresh: bool,
}

/// What a shader needs in order to turn the copy into distances.
pub(in crate::render) struct DepthUniforms {
    /// Where the copy's first pixel is, in the target that is drawn to.
    pub corner: [i32; 2],
    to_view_z: [f32; 4],
}

impl DepthCopy {
    /// Copies the depths unless that has been done, and binds them.
    pub fn bind(&mut self, canvas: &Canvas<'_>) -> Result<DepthUniforms> {
        let viewport = canvas.target.viewport;
        let image = match self.image.take().filter(|image| image.size == viewport.size()) {
            Some(image) => image,
            None => GlTexture::blank(canvas.gl, viewport.size(), TextureFormat::Depth)?,
        };
        if !std::mem::replace(&mut self.is_fresh, true) {
            image.copy_depth(canvas.target.framebuffer, viewport);
        }
        self.image.insert(image).bind(UNIT);

        // Back through the depth range, and then through the projection.
        let [factor, offset] = canvas.conventions.depth_map().map(f64::from);
        let inverse = canvas.camera.projection.cast::<f64>().try_inverse().unwrap_or_default();
        let scale = f64::from(canvas.camera.view.fixed_view::<1, 3>(2, 0).norm());
        let line = |slope: f64, constant: f64| [slope / factor, constant - slope * offset / factor];
        let [[a, b], [c, d]] = [line(inverse.m33 / scale, inverse.m34 / scale), line(inverse.m43, inverse.m44)];
        Ok(DepthUniforms { corner: [viewport.x, viewport.y], to_view_z: [a, b, c, d].map(|term| term as f32) })
    }
}

impl DepthUniforms {
    pub fn apply(&self, program: &mut Program) {
        program.set("u_depth", UNIT as i32).set("u_depth_corner", self.corner).set("u_to_view_z", self.to_view_z);
    }
}
