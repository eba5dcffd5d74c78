//! Textures, and the formats of their pixels.

use super::{CallerState, Gl};
use crate::{Error, Result};
use glow::{HasContext, PixelUnpackData, TEXTURE_2D, TEXTURE_2D_ARRAY};
use image::RgbaImage;

/// What a texture without mipmaps holds. Most are here to match a host's framebuffer, as a blit from that must.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(u32)]
pub(crate) enum TextureFormat {
    Bytes = glow::RGBA8,
    RgbBytes = glow::RGB8,
    Rgb565 = glow::RGB565,
    Rgb10 = glow::RGB10_A2,
    /// Bytes that the driver decodes to linear light, and encodes again.
    Srgb = glow::SRGB8_ALPHA8,
    Halves = glow::RGBA16F,
    Floats = glow::RGBA32F,
    RgbHalves = glow::RGB16F,
    RgbFloats = glow::RGB32F,
    PackedFloats = glow::R11F_G11F_B10F,
    Depth16 = glow::DEPTH_COMPONENT16,
    Depth24 = glow::DEPTH_COMPONENT24,
    Depth32 = glow::DEPTH_COMPONENT32,
    DepthFloat = glow::DEPTH_COMPONENT32F,
    Depth24Stencil = glow::DEPTH24_STENCIL8,
    DepthFloatStencil = glow::DEPTH32F_STENCIL8,
}

impl TextureFormat {
    /// Whether it holds colours that can be brighter than 1.
    pub fn is_hdr(self) -> bool {
        matches!(self, Self::Halves | Self::Floats | Self::RgbHalves | Self::RgbFloats | Self::PackedFloats)
    }

    /// The channels and the type in which its pixels are sent. OpenGL ES takes no others, even for no pixels.
    pub(super) fn transfer(self) -> (u32, u32) {
        match self {
            Self::Bytes | Self::Srgb => (glow::RGBA, glow::UNSIGNED_BYTE),
            Self::RgbBytes | Self::Rgb565 => (glow::RGB, glow::UNSIGNED_BYTE),
            Self::Rgb10 => (glow::RGBA, glow::UNSIGNED_INT_2_10_10_10_REV),
            Self::Halves => (glow::RGBA, glow::HALF_FLOAT),
            Self::Floats => (glow::RGBA, glow::FLOAT),
            Self::RgbHalves | Self::RgbFloats | Self::PackedFloats => (glow::RGB, glow::FLOAT),
            Self::Depth16 | Self::Depth24 | Self::Depth32 => (glow::DEPTH_COMPONENT, glow::UNSIGNED_INT),
            Self::DepthFloat => (glow::DEPTH_COMPONENT, glow::FLOAT),
            Self::Depth24Stencil => (glow::DEPTH_STENCIL, glow::UNSIGNED_INT_24_8),
            Self::DepthFloatStencil => (glow::DEPTH_STENCIL, glow::FLOAT_32_UNSIGNED_INT_24_8_REV),
        }
    }

    /// Where it goes in a framebuffer, and the mask by which a blit copies it.
    pub(super) fn attachment(self) -> (u32, u32) {
        match self.transfer().0 {
            glow::DEPTH_COMPONENT => (glow::DEPTH_ATTACHMENT, glow::DEPTH_BUFFER_BIT),
            // With its stencil, a blit can be a plain copy of memory.
            glow::DEPTH_STENCIL => (glow::DEPTH_STENCIL_ATTACHMENT, glow::DEPTH_BUFFER_BIT | glow::STENCIL_BUFFER_BIT),
            _ => (glow::COLOR_ATTACHMENT0, glow::COLOR_BUFFER_BIT),
        }
    }

    pub(super) fn is_color(self) -> bool {
        self.attachment().0 == glow::COLOR_ATTACHMENT0
    }
}

/// A texture object.
pub(crate) struct GlTexture {
    gl: Gl,
    pub(super) name: glow::Texture,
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
        let (channels, kind) = format.transfer();
        let [width, height] = size.map(|side| side as i32);
        let nothing = PixelUnpackData::Slice(None);
        unsafe { gl.tex_image_2d(TEXTURE_2D, 0, format as i32, width, height, 0, channels, kind, nothing) };
        let has_floats = matches!(format, TextureFormat::Floats | TextureFormat::RgbFloats);
        if !format.is_color() || has_floats && gl.driver.floats != Some(TextureFormat::Floats) {
            // OpenGL ES reads zeros from what it is asked to filter and cannot.
            image.filter_nearest();
        }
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

    /// Replaces so many columns and rows, from the first, with `pixels` of bytes or of halves.
    pub fn write(&self, [width, height]: [u32; 2], format: TextureFormat, pixels: &[u8]) {
        let (_, kind) = format.transfer();
        let bytes = if kind == glow::HALF_FLOAT { 8 } else { 4 };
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
}

impl Drop for GlTexture {
    fn drop(&mut self) {
        unsafe { self.gl.delete_texture(self.name) };
    }
}
