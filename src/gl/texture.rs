//! Textures and framebuffers.

use super::{CallerState, Gl, Rect};
use crate::{Error, Result};
use glow::{HasContext, PixelPackData, PixelUnpackData, TEXTURE_2D, TEXTURE_2D_ARRAY};
use image::{ImageBuffer, Pixel, RgbaImage};

/// What a texture without mipmaps holds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum TextureFormat {
    Bytes,
    Shorts,
    Halves,
    Floats,
    Depth,
}

impl TextureFormat {
    pub(super) fn internal_format(self) -> u32 {
        match self {
            Self::Bytes => glow::RGBA8,
            Self::Shorts => glow::RGBA16,
            Self::Halves => glow::RGBA16F,
            Self::Floats => glow::RGBA32F,
            Self::Depth => glow::DEPTH_COMPONENT24,
        }
    }
}

/// A texture object.
pub(crate) struct GlTexture {
    gl: Gl,
    name: glow::Texture,
    target: u32,
    pub size: [u32; 2],
}

impl GlTexture {
    fn new(gl: &Gl, target: u32, size: [u32; 2], levels: usize) -> Result<Self> {
        let largest = gl.driver.largest_texture;
        if size[0].max(size[1]) > largest {
            return Err(Error::opengl(format!(
                "{}x{} is more than this driver's limit of {largest} pixels on a side",
                size[0], size[1]
            )));
        }
        let image = Self { gl: gl.clone(), name: unsafe { gl.create_texture() }.map_err(Error::opengl)?, target, size };
        image.bind(0);
        for (name, value) in [
            (glow::TEXTURE_MIN_FILTER, glow::LINEAR_MIPMAP_LINEAR),
            (glow::TEXTURE_MAG_FILTER, glow::LINEAR),
            (glow::TEXTURE_WRAP_S, glow::CLAMP_TO_EDGE),
            (glow::TEXTURE_WRAP_T, glow::CLAMP_TO_EDGE),
            (glow::TEXTURE_MAX_LEVEL, levels as u32 - 1),
        ] {
            unsafe { gl.tex_parameter_i32(target, name, value as i32) };
        }
        Ok(image)
    }

    pub fn blank(gl: &Gl, size: [u32; 2], format: TextureFormat) -> Result<Self> {
        let _caller = CallerState::for_pixel_transfer(gl);
        let image = Self::new(gl, TEXTURE_2D, size, 1)?;
        let internal = format.internal_format();
        let format = if format == TextureFormat::Depth { glow::DEPTH_COMPONENT } else { glow::RGBA };
        let [width, height] = size.map(|side| side as i32);
        let nothing = PixelUnpackData::Slice(None);
        unsafe { gl.tex_image_2d(TEXTURE_2D, 0, internal as i32, width, height, 0, format, glow::FLOAT, nothing) };
        Ok(image)
    }

    /// A texture from its mipmaps, largest first. The top row is at t = 0.
    pub fn flat(gl: &Gl, levels: &[RgbaImage]) -> Result<Self> {
        let _caller = CallerState::for_pixel_transfer(gl);
        let image = Self::new(gl, TEXTURE_2D, levels[0].dimensions().into(), levels.len())?;
        for (level, picture) in (0..).zip(levels) {
            let width = picture.width() as i32;
            let height = picture.height() as i32;
            let pixels = PixelUnpackData::Slice(Some(picture));
            unsafe {
                gl.tex_image_2d(
                    TEXTURE_2D,
                    level,
                    glow::RGBA8 as i32,
                    width,
                    height,
                    0,
                    glow::RGBA,
                    glow::UNSIGNED_BYTE,
                    pixels,
                )
            };
        }
        Ok(image)
    }

    /// An array texture from each layer's mipmaps. Layers are filtered apart, so they cannot bleed into each other.
    pub fn layered(gl: &Gl, layers: &[Vec<RgbaImage>]) -> Result<Self> {
        let count = layers.len();
        let most = gl.driver.most_layers;
        if count > most as usize {
            return Err(Error::opengl(format!(
                "a flipbook of {count} frames is more than this driver's limit of {most}"
            )));
        }
        let _caller = CallerState::for_pixel_transfer(gl);
        let image = Self::new(gl, TEXTURE_2D_ARRAY, layers[0][0].dimensions().into(), layers[0].len())?;
        for (level, first) in layers[0].iter().enumerate() {
            let bytes = layers.iter().map(|levels| &levels[level].as_raw()[..]).collect::<Vec<_>>().concat();
            let width = first.width() as i32;
            let height = first.height() as i32;
            let pixels = PixelUnpackData::Slice(Some(&bytes));
            let internal = glow::RGBA8 as i32;
            let format = glow::RGBA;
            let kind = glow::UNSIGNED_BYTE;
            unsafe {
                gl.tex_image_3d(
                    TEXTURE_2D_ARRAY,
                    level as i32,
                    internal,
                    width,
                    height,
                    count as i32,
                    0,
                    format,
                    kind,
                    pixels,
                )
            };
        }
        Ok(image)
    }

    /// Replaces so many columns and rows, from the first, with `pixels` of bytes or of shorts.
    pub fn write(&self, [width, height]: [u32; 2], format: TextureFormat, pixels: &[u8]) {
        let (kind, bytes) =
            if format == TextureFormat::Shorts { (glow::UNSIGNED_SHORT, 8) } else { (glow::UNSIGNED_BYTE, 4) };
        assert_eq!(pixels.len(), width as usize * height as usize * bytes);
        let _caller = CallerState::for_pixel_transfer(&self.gl);
        self.bind(0);
        let pixels = PixelUnpackData::Slice(Some(pixels));
        unsafe { self.gl.tex_sub_image_2d(TEXTURE_2D, 0, 0, 0, width as i32, height as i32, glow::RGBA, kind, pixels) };
    }

    /// Has it give the nearest pixel of its largest mipmap.
    pub fn filter_nearest(&self) {
        self.bind(0);
        for name in [glow::TEXTURE_MIN_FILTER, glow::TEXTURE_MAG_FILTER] {
            unsafe { self.gl.tex_parameter_i32(self.target, name, glow::NEAREST as i32) };
        }
    }

    /// Has it repeat across, down, or both.
    pub fn repeat(&self, axes: [bool; 2]) {
        self.bind(0);
        for (name, _) in
            [glow::TEXTURE_WRAP_S, glow::TEXTURE_WRAP_T].into_iter().zip(axes).filter(|(_, repeats)| *repeats)
        {
            unsafe { self.gl.tex_parameter_i32(self.target, name, glow::REPEAT as i32) };
        }
    }

    /// Binds it to `unit`, and leaves unit 0 active.
    pub fn bind(&self, unit: u32) {
        unsafe {
            self.gl.active_texture(glow::TEXTURE0 + unit);
            self.gl.bind_texture(self.target, Some(self.name));
            self.gl.active_texture(glow::TEXTURE0);
        }
    }

    /// Fills this depth texture from `area` of the depth buffer that `source` has.
    pub fn copy_depth(&self, source: Option<glow::Framebuffer>, area: Rect) {
        self.bind(0);
        unsafe {
            self.gl.bind_framebuffer(glow::READ_FRAMEBUFFER, source);
            self.gl.copy_tex_sub_image_2d(TEXTURE_2D, 0, 0, 0, area.x, area.y, area.width, area.height);
        }
    }
}

impl Gl {
    /// Reads `area` of the depth buffer that `source` has, from the lowest row. It waits for what has been drawn.
    pub fn read_depth(&self, source: Option<glow::Framebuffer>, area: Rect, depths: &mut [f32]) {
        assert_eq!(depths.len(), area.area());
        let _caller = CallerState::for_pixel_transfer(self);
        let depths = PixelPackData::Slice(Some(bytemuck::cast_slice_mut(depths)));
        unsafe {
            self.bind_framebuffer(glow::READ_FRAMEBUFFER, source);
            self.read_pixels(area.x, area.y, area.width, area.height, glow::DEPTH_COMPONENT, glow::FLOAT, depths);
        }
    }
}

impl Drop for GlTexture {
    fn drop(&mut self) {
        unsafe { self.gl.delete_texture(self.name) };
    }
}

/// Somewhere to draw, with a depth buffer.
pub(crate) struct Framebuffer {
    gl: Gl,
    pub name: glow::Framebuffer,
    pub color: GlTexture,
    pub depth: GlTexture,
}

impl Framebuffer {
    pub fn new(gl: &Gl, size: [u32; 2], format: TextureFormat) -> Result<Self> {
        let color = GlTexture::blank(gl, size, format)?;
        let depth = GlTexture::blank(gl, size, TextureFormat::Depth)?;
        let framebuffer =
            Self { gl: gl.clone(), name: unsafe { gl.create_framebuffer() }.map_err(Error::opengl)?, color, depth };
        framebuffer.bind();
        for (attachment, image) in
            [(glow::COLOR_ATTACHMENT0, &framebuffer.color), (glow::DEPTH_ATTACHMENT, &framebuffer.depth)]
        {
            unsafe { gl.framebuffer_texture_2d(glow::DRAW_FRAMEBUFFER, attachment, TEXTURE_2D, Some(image.name), 0) };
        }
        match unsafe { gl.check_framebuffer_status(glow::DRAW_FRAMEBUFFER) } {
            glow::FRAMEBUFFER_COMPLETE => Ok(framebuffer),
            status => Err(Error::opengl(format!(
                "the OpenGL driver cannot draw a picture of {}x{} (status {status:#x})",
                size[0], size[1]
            ))),
        }
    }

    pub fn area(&self) -> Rect {
        Rect::of_size(self.color.size)
    }

    /// Has draws go to the whole of it.
    pub fn bind(&self) {
        self.gl.bind_target(Some(self.name), self.area());
    }

    /// Binds it, and clears it to `color` and to the far plane.
    pub fn clear(&self, color: [f32; 4]) {
        self.bind();
        self.gl.set_scissor(None);
        unsafe {
            self.gl.depth_mask(true);
            self.gl.clear_buffer_f32_slice(glow::COLOR, 0, &color);
            self.gl.clear_buffer_f32_slice(glow::DEPTH, 0, &[1.0]);
        }
    }

    /// Its pixels, top row first.
    pub fn read(&self) -> RgbaImage {
        self.read_as(glow::UNSIGNED_BYTE)
    }

    #[cfg(feature = "app")]
    pub fn read_floats(&self) -> image::Rgba32FImage {
        self.read_as(glow::FLOAT)
    }

    /// `kind` is OpenGL's name for the type of a channel.
    fn read_as<P: Pixel<Subpixel: bytemuck::Pod> + 'static>(&self, kind: u32) -> ImageBuffer<P, Vec<P::Subpixel>> {
        let Rect { width, height, .. } = self.area();
        let gl = &self.gl;
        let _caller = CallerState::for_pixel_transfer(gl);
        let mut picture = ImageBuffer::<P, _>::new(width as u32, height as u32);
        let pixels = PixelPackData::Slice(Some(bytemuck::cast_slice_mut(&mut picture)));
        unsafe {
            gl.bind_framebuffer(glow::READ_FRAMEBUFFER, Some(self.name));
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
