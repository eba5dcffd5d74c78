//! The ways in which a texture's pixels can be read.

use super::keys::choice;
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
        }
        picture
    }
}
