//! Colours, and their `#rrggbb` spelling.

use crate::Error;
use std::str::FromStr;

/// A colour with straight (not premultiplied) alpha. Each channel is 0..1, as stored: there is no sRGB conversion.
///
/// ```
/// let orange: gnist::Color = "#ff8000".parse()?;
/// assert_eq!(orange, gnist::Color::rgb(1.0, 128.0 / 255.0, 0.0));
/// # Ok::<(), gnist::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Color {
    /// Red.
    pub r: f32,
    /// Green.
    pub g: f32,
    /// Blue.
    pub b: f32,
    /// Opacity.
    pub a: f32,
}

impl Color {
    /// Opaque white.
    pub const WHITE: Self = Self::rgb(1.0, 1.0, 1.0);
    /// Opaque black.
    pub const BLACK: Self = Self::rgb(0.0, 0.0, 0.0);

    /// An opaque colour.
    pub const fn rgb(r: f32, g: f32, b: f32) -> Self {
        Self::rgba(r, g, b, 1.0)
    }

    /// A colour with the opacity `a`.
    pub const fn rgba(r: f32, g: f32, b: f32, a: f32) -> Self {
        Self { r, g, b, a }
    }

    pub(crate) fn from_bytes(bytes: [u8; 4]) -> Self {
        bytes.map(|byte| f32::from(byte) / 255.0).into()
    }

    pub(crate) fn to_bytes(self) -> [u8; 4] {
        <[f32; 4]>::from(self).map(|channel| (channel * 255.0).round() as u8)
    }
}

impl From<[f32; 4]> for Color {
    fn from([r, g, b, a]: [f32; 4]) -> Self {
        Self { r, g, b, a }
    }
}

impl From<Color> for [f32; 4] {
    fn from(color: Color) -> Self {
        [color.r, color.g, color.b, color.a]
    }
}

impl FromStr for Color {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let digits = text.trim().strip_prefix('#').filter(|digits| digits.bytes().all(|b| b.is_ascii_hexdigit()));
        let packed = match digits.map(|digits| (digits.len(), u32::from_str_radix(digits, 16))) {
            Some((6, Ok(rgb))) => rgb << 8 | 0xff,
            Some((8, Ok(rgba))) => rgba,
            _ => return Err(Error::setting(text, "is not a colour: write \"#rrggbb\" or \"#rrggbbaa\"")),
        };
        Ok(Self::from_bytes(packed.to_be_bytes()))
    }
}

/// White, which tints nothing.
impl Default for Color {
    fn default() -> Self {
        Self::WHITE
    }
}

impl Color {
    /// Channel by channel.
    pub(crate) fn times(self, other: Self) -> Self {
        Self::rgba(self.r * other.r, self.g * other.g, self.b * other.b, self.a * other.a)
    }

    /// Each channel that is finite, within 0..1.
    pub(crate) fn clamped(self) -> Self {
        <[f32; 4]>::from(self).map(|channel| super::units::FRACTION.clamp(channel.into()) as f32).into()
    }
}
