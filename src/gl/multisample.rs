//! A framebuffer with several samples in each pixel, and the picture that they are averaged into.

use super::{Framebuffer, Gl, Rect, TextureFormat};
use crate::{Error, Result};
use glow::{DRAW_FRAMEBUFFER, HasContext, RENDERBUFFER};

const SAMPLES: i32 = 4;

pub(crate) struct Multisampled {
    gl: Gl,
    pub name: glow::Framebuffer,
    buffers: Vec<glow::Renderbuffer>,
    pub format: TextureFormat,
    pub resolved: Framebuffer,
}

impl Multisampled {
    /// None if the driver cannot make one.
    pub fn new(gl: &Gl, size: [u32; 2], format: TextureFormat) -> Result<Option<Self>> {
        if gl.integer(glow::MAX_SAMPLES) < SAMPLES {
            return Ok(None);
        }
        let resolved = Framebuffer::new(gl, size, format)?;
        let Rect { width, height, .. } = resolved.area();
        let name = unsafe { gl.create_framebuffer() }.map_err(Error::opengl)?;
        let mut new = Self { gl: gl.clone(), name, buffers: Vec::new(), format, resolved };
        let bound = gl.object(glow::RENDERBUFFER_BINDING, glow::NativeRenderbuffer);
        gl.bind_target(Some(name), new.resolved.area());
        for (attachment, format) in [(glow::COLOR_ATTACHMENT0, format), (glow::DEPTH_ATTACHMENT, TextureFormat::Depth)]
        {
            let buffer = unsafe { gl.create_renderbuffer() }.map_err(Error::opengl)?;
            new.buffers.push(buffer);
            unsafe {
                gl.bind_renderbuffer(RENDERBUFFER, Some(buffer));
                gl.renderbuffer_storage_multisample(RENDERBUFFER, SAMPLES, format.internal_format(), width, height);
                gl.framebuffer_renderbuffer(DRAW_FRAMEBUFFER, attachment, RENDERBUFFER, Some(buffer));
                gl.bind_renderbuffer(RENDERBUFFER, bound);
            }
        }
        Ok((unsafe { gl.check_framebuffer_status(DRAW_FRAMEBUFFER) } == glow::FRAMEBUFFER_COMPLETE).then_some(new))
    }

    /// Has `draw` fill `area`, which starts clear and at the `farthest` depth, and averages that into `resolved`.
    pub fn fill(&self, area: Rect, farthest: f32, draw: impl FnOnce() -> Result<()>) -> Result<()> {
        let gl = &self.gl;
        gl.bind_target(Some(self.name), self.resolved.area());
        gl.set_scissor(Some(area));
        let was_on = gl.owner == super::ContextOwner::Program || unsafe { gl.is_enabled(glow::MULTISAMPLE) };
        gl.switch(glow::MULTISAMPLE, true);
        unsafe {
            gl.depth_mask(true);
            gl.clear_buffer_f32_slice(glow::COLOR, 0, &[0.0; 4]);
            gl.clear_buffer_f32_slice(glow::DEPTH, 0, &[farthest]);
        }
        let drawn = draw();
        self.resolved.bind();
        let [left, bottom, right, top] = [area.x, area.y, area.x + area.width, area.y + area.height];
        unsafe {
            gl.bind_framebuffer(glow::READ_FRAMEBUFFER, Some(self.name));
            gl.blit_framebuffer(
                left,
                bottom,
                right,
                top,
                left,
                bottom,
                right,
                top,
                glow::COLOR_BUFFER_BIT,
                glow::NEAREST,
            );
        }
        gl.switch(glow::MULTISAMPLE, was_on);
        drawn
    }
}

impl Drop for Multisampled {
    fn drop(&mut self) {
        unsafe { self.gl.delete_framebuffer(self.name) };
        self.buffers.iter().for_each(|&buffer| unsafe { self.gl.delete_renderbuffer(buffer) });
    }
}
