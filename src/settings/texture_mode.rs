//! The ways in which a texture's pixels can be read.

use super::keys::choice;
use crate::asset::picture::straighten;
use crate::asset::{Texture, brightness};
use image::{Rgba, RgbaImage};

choice! {
    /// How a texture's pixels are read.
    pub enum TextureMode {
        /// As a mask if it is grey and has no transparency, and otherwise in colour.
        Auto = "auto",
        /// As white, with its brightness as opacity.
        Mask = "mask",
        /// As they are.
        Color = "color",
        /// As colours that have been multiplied by their opacity.
        Premultiplied = "premultiplied",
        /// As light on black: the brightest of red, green and blue is the opacity.
        Glow = "glow",
    }
}

choice! {
    /// How a texture is read between its pixels.
    pub enum Filter {
        /// Smoothly, and with mipmaps.
        Linear = "linear",
        /// No pixel is mixed with another, as pixel art needs.
        Nearest = "nearest",
    }
}

impl Texture {
    /// The pixels as they are drawn in `mode`, for another renderer: straight RGBA, top row first.
    pub fn to_rgba(&self, mode: TextureMode) -> Vec<u8> {
        self.pixels(mode).into_raw()
    }

    pub(crate) fn pixels(&self, mode: TextureMode) -> RgbaImage {
        let data = &self.data;
        let mut picture = data.picture.clone();
        if mode == TextureMode::Mask || (mode == TextureMode::Auto && data.is_grey && data.is_opaque) {
            picture.pixels_mut().for_each(|pixel| *pixel = Rgba([255, 255, 255, brightness(pixel)]));
        } else if mode == TextureMode::Premultiplied {
            picture.pixels_mut().for_each(|pixel| pixel.0 = straighten(pixel.0));
        } else if mode == TextureMode::Glow {
            for Rgba([r, g, b, a]) in picture.pixels_mut() {
                let own = u32::from(*a);
                [*r, *g, *b, *a] = straighten([*r, *g, *b, 0]);
                *a = ((own * u32::from(*a) + 127) / 255) as u8;
            }
        }
        picture
    }
}
