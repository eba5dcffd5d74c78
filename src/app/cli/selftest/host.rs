//! Framebuffers of the kinds that games draw into, and the picture that a game would show of each.

use super::SIZE;
use crate::app::srgb::{decoded, encoded};
use crate::gl::{Framebuffer, FramebufferLayout, Gl, Multisampled, TextureFormat};
use crate::{Color, Result};
use image::{Rgba, RgbaImage};

#[derive(Clone, Copy)]
pub struct HostFormat {
    pub color: TextureFormat,
    pub depth: TextureFormat,
    pub is_multisampled: bool,
}

pub enum HostTarget {
    Plain(Framebuffer),
    Multisampled(Multisampled),
}

impl HostTarget {
    /// None if the driver has no such framebuffer with several samples.
    pub fn new(gl: &Gl, HostFormat { color, depth, is_multisampled }: HostFormat) -> Result<Option<Self>> {
        let layout = FramebufferLayout { size: [SIZE.width, SIZE.height], format: color, depth: Some(depth) };
        Ok(match is_multisampled {
            true => Multisampled::new(gl, layout)?.map(Self::Multisampled),
            false => Some(Self::Plain(Framebuffer::with_layout(gl, layout)?)),
        })
    }

    fn resolved(&self) -> &Framebuffer {
        match self {
            Self::Plain(framebuffer) => framebuffer,
            Self::Multisampled(samples) => &samples.resolved,
        }
    }

    /// Binds it, and clears it to what shows as the `background`.
    pub fn clear(&self, gl: &Gl, background: Color) {
        let name = match self {
            Self::Plain(framebuffer) => framebuffer.name,
            Self::Multisampled(samples) => samples.name,
        };
        let format = self.resolved().layout.format;
        let is_linear = format.is_hdr() || format == TextureFormat::Srgb && gl.driver.is_embedded;
        gl.bind_target(Some(name), self.resolved().area());
        gl.set_scissor(None);
        gl.clear_to(
            <[f32; 4]>::from(background).map(|value| if is_linear { decoded(value) } else { value }),
            Some(1.0),
        );
    }

    pub fn picture(&self) -> RgbaImage {
        let resolved = self.resolved();
        if let Self::Multisampled(samples) = self {
            samples.resolve(resolved.area());
        }
        if !resolved.layout.format.is_hdr() {
            return resolved.read();
        }
        let light = resolved.read_floats();
        let byte = |light: f32| (255.0 * encoded(light)).round() as u8;
        RgbaImage::from_fn(SIZE.width, SIZE.height, |x, y| Rgba(light[(x, y)].0.map(byte)))
    }
}
