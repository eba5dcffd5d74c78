//! How a texture's pixels become a colour and an opacity, and which way `auto` stands for.

use super::Blend;
use super::keys::choice;
use crate::asset::painting::{Ground, Painting, darkest};
use crate::asset::picture::straighten;
use crate::asset::{Texture, brightness};
use image::{Rgba, RgbaImage};

choice! {
    /// How a texture's pixels are read.
    pub enum TextureMode {
        /// As whichever of the others shows it as it was painted.
        Auto = "auto",
        /// As white, with its brightness as opacity.
        Mask = "mask",
        /// As they are.
        Color = "color",
        /// As colours that have been multiplied by their opacity.
        Premultiplied = "premultiplied",
        /// As light on black: the brightest of red, green and blue is the opacity.
        Glow = "glow",
        /// As ink on white: the darkest of red, green and blue says how much white shows through.
        Ink = "ink",
        /// With its opacity counted twice, as Cocos and Starling draw it under SRC_ALPHA.
        Squared = "squared",
    }
}

/// What a texture is laid on.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Support {
    /// A flat particle or a ribbon.
    Flat,
    /// A mesh that has open surfaces, such as a card.
    Sheet,
    /// A body, which black must not make holes in.
    Body,
}

impl TextureMode {
    /// The mode that `Auto` stands for. Any other stays as it is.
    pub(crate) fn resolve(self, texture: &Texture, blend: Blend, support: Support) -> Self {
        let (is_grey, ground) = match texture.data.painting {
            _ if self != Self::Auto => return self,
            Painting::Straight => return Self::Color,
            Painting::Premultiplied => return Self::Premultiplied,
            Painting::Opaque { is_grey, ground } => (is_grey, ground),
        };
        match (ground, blend, support) {
            (_, _, Support::Body) => Self::Color,
            (Ground::White, Blend::Multiply, _) => Self::Ink,
            (Ground::White, Blend::Alpha, _) if is_grey => Self::Ink,
            (Ground::Black, _, _) | (_, _, Support::Flat) if is_grey => Self::Mask,
            // Black adds no light as it is.
            (Ground::Black, Blend::Alpha | Blend::Multiply | Blend::Distort, _) => Self::Glow,
            _ => Self::Color,
        }
    }
}

impl Texture {
    /// The pixels as they are drawn in `mode`, for another renderer: straight RGBA, top row first. `Auto` is taken as for
    /// a flat particle that adds light. A [`Material`](crate::Material) has the mode that it stands for there.
    pub fn to_rgba(&self, mode: TextureMode) -> Vec<u8> {
        self.pixels(mode.resolve(self, Blend::Add, Support::Flat)).into_raw()
    }

    /// `mode` must have been resolved.
    pub(crate) fn pixels(&self, mode: TextureMode) -> RgbaImage {
        let mut picture = self.data.picture.clone();
        let read: fn(&Rgba<u8>) -> [u8; 4] = match mode {
            TextureMode::Auto | TextureMode::Color => return picture,
            TextureMode::Mask => |pixel| [255, 255, 255, brightness(pixel)],
            TextureMode::Premultiplied => |pixel| straighten(pixel.0),
            TextureMode::Glow => |&Rgba([r, g, b, own])| faded(straighten([r, g, b, 0]), own),
            TextureMode::Squared => |&Rgba([r, g, b, a])| [scaled(r, a), scaled(g, a), scaled(b, a), a],
            TextureMode::Ink => |pixel| {
                let white = darkest(pixel);
                faded(straighten([pixel[0] - white, pixel[1] - white, pixel[2] - white, 255 - white]), pixel[3])
            },
        };
        picture.pixels_mut().for_each(|pixel| pixel.0 = read(pixel));
        picture
    }
}

fn faded([r, g, b, a]: [u8; 4], opacity: u8) -> [u8; 4] {
    [r, g, b, scaled(a, opacity)]
}

fn scaled(value: u8, share: u8) -> u8 {
    ((u32::from(value) * u32::from(share) + 127) / 255) as u8
}
