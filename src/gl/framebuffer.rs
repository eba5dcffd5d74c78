//! Framebuffers, with one sample in each pixel or with several, and copies between them.

use super::binding::{Binding, Slot};
use super::{CallerState, ContextOwner, Gl, GlTexture, Rect, TextureFormat};
use crate::{Error, Result};
use glow::{DRAW_FRAMEBUFFER, HasContext, PixelPackData, READ_FRAMEBUFFER, RENDERBUFFER, TEXTURE_2D};
use image::{ImageBuffer, Pixel, RgbaImage};

const SAMPLES: i32 = 4;

/// The size and the formats of a framebuffer.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct FramebufferLayout {
    pub size: [u32; 2],
    /// Of its picture. That of a copy of a depth buffer is a format of depths.
    pub format: TextureFormat,
    /// Of a depth buffer beside the picture.
    pub depth: Option<TextureFormat>,
}

impl FramebufferLayout {
    /// The layout that serves for this and for what was `known`. It only grows, so that draws of several sizes, with
    /// and without depth, can take turns without a new framebuffer for each.
    fn joined(self, known: Option<Self>) -> Self {
        let Some(known) = known else { return self };
        let size = [0, 1].map(|axis| self.size[axis].max(known.size[axis]));
        Self { size, depth: self.depth.or(known.depth), ..self }
    }

    fn formats(self) -> impl Iterator<Item = TextureFormat> {
        std::iter::once(self.format).chain(self.depth)
    }
}

/// A texture that can be drawn into.
pub(crate) struct Framebuffer {
    gl: Gl,
    pub name: glow::Framebuffer,
    pub layout: FramebufferLayout,
    pub texture: GlTexture,
    depth: Option<GlTexture>,
}

impl Framebuffer {
    /// With a depth buffer of 24 bits.
    pub fn new(gl: &Gl, size: [u32; 2], format: TextureFormat) -> Result<Self> {
        Self::with_layout(gl, FramebufferLayout { size, format, depth: Some(TextureFormat::Depth24) })
    }

    pub fn with_layout(gl: &Gl, layout: FramebufferLayout) -> Result<Self> {
        let FramebufferLayout { size, format, depth } = layout;
        let texture = GlTexture::blank(gl, size, format)?;
        let depth = depth.map(|format| GlTexture::blank(gl, size, format)).transpose()?;
        let name = unsafe { gl.create_framebuffer() }.map_err(Error::opengl)?;
        let new = Self { gl: gl.clone(), name, layout, texture, depth };
        unsafe { gl.bind_framebuffer(glow::FRAMEBUFFER, Some(name)) };
        for (format, texture) in layout.formats().zip(std::iter::once(&new.texture).chain(&new.depth)) {
            let (attachment, _) = format.attachment();
            unsafe { gl.framebuffer_texture_2d(DRAW_FRAMEBUFFER, attachment, TEXTURE_2D, Some(texture.name), 0) };
        }
        if !format.is_color() {
            // OpenGL 3.3 takes it for incomplete if these name a colour that it lacks.
            unsafe { gl.draw_buffers(&[glow::NONE]) };
            unsafe { gl.read_buffer(glow::NONE) };
        }
        match unsafe { gl.check_framebuffer_status(DRAW_FRAMEBUFFER) } {
            glow::FRAMEBUFFER_COMPLETE => Ok(new),
            status => Err(Error::opengl(format!(
                "the OpenGL driver cannot draw a picture of {}x{} (status {status:#x})",
                size[0], size[1]
            ))),
        }
    }

    /// Makes `known` a framebuffer of these formats, and of at least this size.
    pub fn reserve<'a>(known: &'a mut Option<Self>, gl: &Gl, layout: FramebufferLayout) -> Result<&'a Self> {
        let layout = layout.joined(known.as_ref().map(|known| known.layout));
        let fitting = known.take().filter(|known| known.layout == layout);
        Ok(known.insert(fitting.map_or_else(|| Self::with_layout(gl, layout), Ok)?))
    }

    pub fn area(&self) -> Rect {
        Rect::of_size(self.layout.size)
    }

    /// Has draws go to the whole of it.
    pub fn bind(&self) {
        self.gl.bind_target(Some(self.name), self.area());
    }

    /// Binds it, and clears it to `color` and to the far plane.
    pub fn clear(&self, color: [f32; 4]) {
        self.bind();
        self.gl.set_scissor(None);
        self.gl.clear_to(color, Some(1.0));
    }

    /// Its pixels, top row first.
    pub fn read(&self) -> RgbaImage {
        self.read_as(glow::UNSIGNED_BYTE)
    }

    #[cfg(feature = "app")]
    pub fn read_floats(&self) -> image::Rgba32FImage {
        // OpenGL ES reads floats only from floats.
        match self.layout.format.is_hdr() {
            true => self.read_as(glow::FLOAT),
            false => image::DynamicImage::from(self.read()).into_rgba32f(),
        }
    }

    /// `kind` is OpenGL's name for the type of a channel.
    fn read_as<P: Pixel<Subpixel: bytemuck::Pod> + 'static>(&self, kind: u32) -> ImageBuffer<P, Vec<P::Subpixel>> {
        let Rect { width, height, .. } = self.area();
        let gl = &self.gl;
        let _caller = CallerState::for_pixel_transfer(gl);
        let mut picture = ImageBuffer::<P, _>::new(width as u32, height as u32);
        let pixels = PixelPackData::Slice(Some(bytemuck::cast_slice_mut(&mut picture)));
        unsafe {
            gl.bind_framebuffer(READ_FRAMEBUFFER, Some(self.name));
            gl.read_pixels(0, 0, width, height, glow::RGBA, kind, pixels);
        }
        image::imageops::flip_vertical_in_place(&mut picture);
        picture
    }
}

impl Drop for Framebuffer {
    fn drop(&mut self) {
        unsafe { self.gl.delete_framebuffer(self.name) };
    }
}

/// A framebuffer with several samples in each pixel, and the picture that they are averaged into.
pub(crate) struct Multisampled {
    gl: Gl,
    pub name: glow::Framebuffer,
    pub layout: FramebufferLayout,
    buffers: Vec<glow::Renderbuffer>,
    pub resolved: Framebuffer,
}

impl Multisampled {
    /// None if the driver cannot make one.
    pub fn new(gl: &Gl, layout: FramebufferLayout) -> Result<Option<Self>> {
        if layout.formats().any(|format| gl.most_samples(format) < SAMPLES) {
            return Ok(None);
        }
        let resolved = Framebuffer::with_layout(gl, FramebufferLayout { depth: None, ..layout })?;
        let Rect { width, height, .. } = resolved.area();
        let name = unsafe { gl.create_framebuffer() }.map_err(Error::opengl)?;
        let mut new = Self { gl: gl.clone(), name, layout, buffers: Vec::new(), resolved };
        let bound = Binding::save(gl, Slot::Renderbuffer, glow::RENDERBUFFER_BINDING);
        gl.bind_target(Some(name), new.resolved.area());
        for format in layout.formats() {
            let buffer = unsafe { gl.create_renderbuffer() }.map_err(Error::opengl)?;
            new.buffers.push(buffer);
            unsafe {
                gl.bind_renderbuffer(RENDERBUFFER, Some(buffer));
                gl.renderbuffer_storage_multisample(RENDERBUFFER, SAMPLES, format as u32, width, height);
                gl.framebuffer_renderbuffer(DRAW_FRAMEBUFFER, format.attachment().0, RENDERBUFFER, Some(buffer));
            }
            bound.restore(gl);
        }
        Ok((unsafe { gl.check_framebuffer_status(DRAW_FRAMEBUFFER) } == glow::FRAMEBUFFER_COMPLETE).then_some(new))
    }

    /// The one that was `known`, if it has these formats and at least this size, or else a new one.
    pub fn reusing(known: Option<Self>, gl: &Gl, layout: FramebufferLayout) -> Result<Option<Self>> {
        let layout = layout.joined(known.as_ref().map(|known| known.layout));
        known.filter(|known| known.layout == layout).map_or_else(|| Self::new(gl, layout), |known| Ok(Some(known)))
    }

    /// Averages the samples of `area` into [`resolved`](Self::resolved).
    pub fn resolve(&self, area: Rect) {
        self.gl.blit(self.layout.format, Some(self.name), area, self.resolved.name, area);
    }
}

impl Drop for Multisampled {
    fn drop(&mut self) {
        unsafe { self.gl.delete_framebuffer(self.name) };
        self.buffers.iter().for_each(|&buffer| unsafe { self.gl.delete_renderbuffer(buffer) });
    }
}

impl Gl {
    fn most_samples(&self, format: TextureFormat) -> i32 {
        if !self.driver.is_embedded {
            return self.integer(glow::MAX_SAMPLES);
        }
        self.most_embedded_samples(format)
    }

    /// Clears the bound framebuffer, within the scissor.
    pub fn clear_to(&self, color: [f32; 4], depth: Option<f32>) {
        unsafe { self.clear_buffer_f32_slice(glow::COLOR, 0, &color) };
        depth.into_iter().for_each(|depth| self.clear_depth_to(depth));
    }

    pub fn clear_depth_to(&self, depth: f32) {
        unsafe { self.depth_mask(true) };
        unsafe { self.clear_buffer_f32_slice(glow::DEPTH, 0, &[depth]) };
    }

    /// Copies the depths, or the colours that are drawn to, from an area of `source` to one of `target`. Both must hold
    /// `format`. If `source` is multisampled, that resolves it, and OpenGL ES wants the two areas to be the same.
    /// It leaves `target` bound, with no scissor.
    pub fn blit(
        &self,
        format: TextureFormat,
        source: Option<glow::Framebuffer>,
        from: Rect,
        target: glow::Framebuffer,
        to: Rect,
    ) {
        self.use_framebuffer(glow::FRAMEBUFFER, source);
        // A host may have chosen to read another of its colours, or none.
        let is_asked = format.is_color() && self.owner == ContextOwner::Host;
        let buffers = is_asked.then(|| [glow::READ_BUFFER, glow::DRAW_BUFFER0].map(|name| self.integer(name) as u32));
        let buffers = buffers.filter(|[read, drawn]| read != drawn);
        let ([left, bottom, right, top], [x, y, end_x, end_y]) = (from.edges(), to.edges());
        self.set_scissor(None);
        unsafe {
            buffers.inspect(|&[_, drawn]| self.read_buffer(drawn));
            self.bind_framebuffer(DRAW_FRAMEBUFFER, Some(target));
            self.blit_framebuffer(left, bottom, right, top, x, y, end_x, end_y, format.attachment().1, glow::NEAREST);
            buffers.inspect(|&[read, _]| self.read_buffer(read));
        }
    }

    /// Reads `area` of `source`, from the lowest row: its depths as floats, or else its colours as bytes. OpenGL ES reads
    /// only colours. It waits for what has been drawn.
    pub fn read_words(&self, source: Option<glow::Framebuffer>, area: Rect, are_depths: bool, words: &mut [u32]) {
        assert_eq!(words.len(), area.area());
        let _caller = CallerState::for_pixel_transfer(self);
        let (channels, kind) = if are_depths { TextureFormat::DepthFloat } else { TextureFormat::Bytes }.transfer();
        let pixels = PixelPackData::Slice(Some(bytemuck::cast_slice_mut(words)));
        self.use_framebuffer(READ_FRAMEBUFFER, source);
        unsafe { self.read_pixels(area.x, area.y, area.width, area.height, channels, kind, pixels) };
    }
}
