//! A decoded picture that systems share.

use super::painting::{Painting, brightest};
use super::{find_builtin, picture};
use crate::{Error, Result};
use image::{Rgba, RgbaImage};
use std::path::Path;
use std::sync::{Arc, OnceLock};

macro_rules! embed {
    ($($name:literal),*) => {
        const NAMES: &[&str] = &[$($name),*];
        #[cfg(not(target_family = "wasm"))]
        const FILES: &[&[u8]] = &[$(include_bytes!(concat!("../../textures/", $name, ".png"))),*];
    };
}

embed!(
    "dot",
    "disc",
    "spark",
    "star",
    "smoke",
    "flame",
    "snowflake",
    "ring",
    "puffs",
    "arrow",
    "smiley",
    "wisp",
    "noise",
    "billow",
    "billow-normals",
    "flat-normals",
    "streak",
    "blade",
    "beam",
    "comet",
    "shard",
    "shock",
    "sigil",
    "swirl",
    "tiles",
    "square",
    "drop",
    "coin",
    "twinkle",
    "haze",
    "flare",
    "fade",
    "rays",
    "veins",
    "hexagons",
    "crown",
    "waves-normals"
);

/// A picture for particles or for a mask. It needs no OpenGL, and clones share the pixels.
///
/// ```
/// let smoke = gnist::Texture::builtin("smoke")?;
/// let red = gnist::Texture::from_rgba(1, 1, vec![255, 0, 0, 255])?;
/// assert_eq!(red.size(), [1, 1]);
/// # Ok::<(), gnist::Error>(())
/// ```
#[derive(Clone)]
pub struct Texture {
    /// The built-in name or the path, as a scene file spells it.
    pub(crate) name: Arc<str>,
    pub(crate) data: Arc<TextureData>,
}

pub(crate) struct TextureData {
    pub picture: RgbaImage,
    pub painting: Painting,
    /// The most that a pixel adds to a channel, and the most that one covers, from 0 to 1.
    pub peak_light: f32,
    pub peak_opacity: f32,
    is_blank: bool,
}

impl Texture {
    /// The names of those that come with gnist.
    pub fn builtin_names() -> impl Iterator<Item = &'static str> {
        NAMES.iter().copied()
    }

    /// One of the textures that come with gnist, such as `dot`, `smoke` or `shock`. docs/recipes.md shows them all.
    ///
    /// # Errors
    /// If there is none of that name.
    pub fn builtin(name: &str) -> Result<Self> {
        find_builtin(name, "texture", NAMES).map(Self::embedded)
    }

    /// Reads a PNG file, or with the feature `codecs` a BMP, TGA, JPEG, GIF, TIFF, WebP or DDS file.
    ///
    /// # Errors
    /// If it cannot be read, is damaged, or is over 16,384 pixels on a side or 8192² in all.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Ok(Self::new(&path.as_ref().to_string_lossy(), picture::open(path.as_ref())?))
    }

    /// Decodes the bytes of such a file.
    ///
    /// # Errors
    /// If it is damaged, or is over the limit.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        Ok(Self { name: "".into(), ..Self::decode(Path::new("the texture"), bytes)? })
    }

    pub(crate) fn decode(path: &Path, bytes: &[u8]) -> Result<Self> {
        Ok(Self::new(&path.to_string_lossy(), picture::decode(bytes).map_err(|cause| Error::file(path, cause))?))
    }

    /// A texture from four bytes a pixel, with straight alpha, top row first.
    ///
    /// # Errors
    /// If the size is empty or over the limit, or does not match the number of bytes.
    pub fn from_rgba(width: u32, height: u32, bytes: Vec<u8>) -> Result<Self> {
        picture::check_size(width, height).map_err(|cause| Error::setting("texture", cause))?;
        let given = bytes.len();
        let needed = 4 * width as usize * height as usize;
        let picture = RgbaImage::from_raw(width, height, bytes).filter(|_| given == needed);
        let wrong = || Error::setting("texture", format!("has {given} bytes, but {width}x{height} needs {needed}"));
        Ok(Self::new("", picture.ok_or_else(wrong)?))
    }

    /// The width and the height in pixels.
    pub fn size(&self) -> [u32; 2] {
        self.data.picture.dimensions().into()
    }

    /// How much of a mask shape lies on this pixel: its opacity if the picture has any, and else its brightness.
    pub(crate) fn ink(&self, pixel: &Rgba<u8>) -> u8 {
        if self.is_opaque() { brightness(pixel) } else { pixel[3] }
    }

    pub(crate) fn is_opaque(&self) -> bool {
        matches!(self.data.painting, Painting::Opaque { .. })
    }

    pub(crate) fn is_blank(&self) -> bool {
        self.data.is_blank
    }

    pub(crate) fn new(name: &str, picture: RgbaImage) -> Self {
        let painting = Painting::of(&picture);
        let is_opaque = matches!(painting, Painting::Opaque { .. });
        let is_blank = picture.pixels().all(|pixel| if is_opaque { brightness(pixel) == 0 } else { pixel[3] == 0 });
        let light = |pixel: &Rgba<u8>| u16::from(brightest(pixel)) * u16::from(pixel[3]);
        let peak_light = f32::from(picture.pixels().map(light).max().unwrap_or(0)) / (255.0 * 255.0);
        let peak_opacity = f32::from(picture.pixels().map(|pixel| pixel[3]).max().unwrap_or(0)) / 255.0;
        Self {
            name: name.into(),
            data: Arc::new(TextureData { picture, painting, peak_light, peak_opacity, is_blank }),
        }
    }

    /// A built-in one that a default names.
    pub(crate) fn named(name: &str) -> Self {
        Self::builtin(name).expect("defaults name built-in textures")
    }

    fn embedded(index: usize) -> Self {
        static DECODED: [OnceLock<Texture>; NAMES.len()] = [const { OnceLock::new() }; NAMES.len()];
        DECODED[index].get_or_init(|| Self::new(NAMES[index], builtin_picture(index))).clone()
    }
}

#[cfg(not(target_family = "wasm"))]
fn builtin_picture(index: usize) -> RgbaImage {
    picture::decode(FILES[index]).expect("built-in textures are PNG files")
}

#[cfg(target_family = "wasm")]
fn builtin_picture(index: usize) -> RgbaImage {
    let (_, formula) = super::formulas::all().find(|(name, _)| *name == NAMES[index]).expect("each has a formula");
    formula().into_rgba8()
}

/// Rec. 709 luma, times the opacity. A grey pixel keeps its value.
pub(crate) fn brightness(&Rgba([r, g, b, a]): &Rgba<u8>) -> u8 {
    let luma = (54 * u32::from(r) + 183 * u32::from(g) + 19 * u32::from(b) + 128) >> 8;
    ((luma * u32::from(a) + 127) / 255) as u8
}

/// The built-in `dot`.
impl Default for Texture {
    fn default() -> Self {
        Self::embedded(0)
    }
}

/// Two textures are equal if one is a clone of the other.
impl PartialEq for Texture {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.data, &other.data)
    }
}

impl Eq for Texture {}

/// So another renderer can keep its own copies in a map.
impl std::hash::Hash for Texture {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        Arc::as_ptr(&self.data).hash(state);
    }
}

impl std::fmt::Debug for Texture {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_tuple("Texture").field(&self.name).field(&self.size()).finish()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_built_in_texture_has_a_formula_that_gives_its_pixels() {
        assert_eq!(crate::asset::formulas::all().count(), NAMES.len());
        for (name, formula) in crate::asset::formulas::all() {
            let (made, stored) = (formula().into_rgba8(), Texture::named(name));
            assert_eq!(made.dimensions(), stored.data.picture.dimensions(), "{name}");
            assert!(made.iter().zip(stored.data.picture.iter()).all(|(a, b)| a.abs_diff(*b) <= 1), "{name}");
        }
    }
}
