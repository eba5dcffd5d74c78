//! Finds the pictures that an effect names or holds, and gives each a name of our own.

use super::Context;
use crate::settings::Support;
use crate::{Flipbook, Look, Texture, TextureMode, limits};
use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use flate2::read::{GzDecoder, ZlibDecoder};
use image::{RgbaImage, imageops};
use std::io::Read;
use std::path::Path;

/// The side of a flipbook that is put together from several pictures, in pixels.
const LONGEST_FLIPBOOK_SIDE: u32 = 4096;

/// A texture whose name is that of a PNG file beside the scene.
#[derive(Clone)]
pub(crate) struct Picture {
    pub texture: Texture,
}

impl Picture {
    pub fn name(&self) -> &str {
        &self.texture.name
    }
}

pub(super) fn from_base64(text: &str) -> Result<Vec<u8>, String> {
    let lenient = GeneralPurposeConfig::new()
        .with_decode_padding_mode(DecodePaddingMode::Indifferent)
        .with_decode_allow_trailing_bits(true);
    let letters: String = text.split_whitespace().collect();
    GeneralPurpose::new(&base64::alphabet::STANDARD, lenient).decode(letters).map_err(|_| "is not base64".into())
}

/// A picture's file, as it is or packed by gzip or zlib.
pub(super) fn unpack(bytes: &[u8]) -> Result<Texture, String> {
    let packed: Box<dyn Read> = match bytes {
        [0x1f, 0x8b, ..] => Box::new(GzDecoder::new(bytes)),
        [0x78, ..] => Box::new(ZlibDecoder::new(bytes)),
        _ => Box::new(bytes),
    };
    let mut file = Vec::new();
    packed.take(limits::UNPACKED_BYTES + 1).read_to_end(&mut file).map_err(|error| format!("is damaged ({error})"))?;
    if file.len() as u64 > limits::UNPACKED_BYTES {
        return Err(format!("unpacks to more than the limit of {} MiB", limits::UNPACKED_BYTES >> 20));
    }
    Ok(Texture::new("", crate::asset::picture::decode(&file)?))
}

impl Context<'_> {
    /// A path from the author's machine leads nowhere here, so only its last part is then looked for.
    pub(super) fn find_picture(&mut self, name: &str) -> Result<Texture, String> {
        let name = name.trim().replace('\\', "/");
        let last = name.rsplit('/').next().unwrap_or_default();
        if last.is_empty() {
            return Err("it names no picture".into());
        }
        let folder = self.path.parent().unwrap_or(Path::new(""));
        let is_relative = !name.starts_with('/') && !name.contains(':') && name != last;
        let as_named = is_relative.then(|| self.assets.texture(folder, &name).ok()).flatten();
        let found = as_named.map_or_else(|| self.assets.texture(folder, last), Ok);
        found.or_else(|error| match (self.find_nearby(folder, &name, last)?, error) {
            (Some(texture), _) => Ok(texture),
            (None, crate::Error::File { cause, .. }) => Err(format!("its picture {last:?} {cause}")),
            (None, other) => Err(other.to_string()),
        })
    }

    /// Games often keep effects and pictures in two folders. One that the author's `path` names comes first.
    fn find_nearby(&mut self, folder: &Path, path: &str, name: &str) -> Result<Option<Texture>, String> {
        let mut found = self.assets.search_nearby(folder, name);
        let path = format!("/{}", path.to_lowercase());
        let is_named = |near: &String| path.ends_with(&near.trim_start_matches('.').to_lowercase());
        if found.iter().any(is_named) {
            found.retain(is_named);
        }
        let readable = |near: &String| Some((near.clone(), self.assets.texture(folder, near).ok()?));
        let found: Vec<(String, Texture)> = found.iter().filter_map(readable).collect();
        let Some((first, texture)) = found.first() else { return Ok(None) };
        match found.iter().find(|(_, other)| other.data.picture != texture.data.picture) {
            Some((second, _)) => {
                Err(format!("its picture could be {first:?} or {second:?}: copy the right one beside it"))
            }
            None => Ok(Some(texture.clone())),
        }
    }

    pub(super) fn stand_in(&mut self, cause: impl std::fmt::Display) -> Texture {
        self.warn(format_args!("{cause}; the built-in `dot` stands in for it"));
        Texture::default()
    }

    /// The name comes from the effect's file name and the pixels, never from within the file. So it is safe to write,
    /// and is not another picture's.
    pub(super) fn adopt(&mut self, texture: &Texture) -> Texture {
        let known = self.pictures.iter().find(|picture| picture.texture == *texture);
        if let Some(texture) =
            known.map(|picture| &picture.texture).or((*texture == Texture::default()).then_some(texture))
        {
            return texture.clone();
        }
        let stem = self.path.file_stem().unwrap_or_default().to_string_lossy();
        let stem: String = stem.chars().take(40).map(|it| if it.is_alphanumeric() { it } else { '-' }).collect();
        let mut checksum = flate2::Crc::new();
        checksum.update(bytemuck::cast_slice(&texture.size().map(u32::to_le)));
        checksum.update(&texture.data.picture);
        let name = format!("{}-{:08x}.png", stem.trim_matches('-'), checksum.sum());
        let texture = Texture { name: name.trim_start_matches('-').into(), data: texture.data.clone() };
        if self.pictures.iter().all(|picture| picture.name() != &*texture.name) {
            self.pictures.push(Picture { texture: texture.clone() });
        }
        texture
    }
}

/// Has the `look` read its picture in this `mode`, and names that only if `auto` would choose another. The stand-in
/// stays as it is.
pub(super) fn set_mode(mode: TextureMode, look: &mut Look) {
    // Without transparency, all of the engines' modes are the same.
    let mode = if look.texture.is_opaque() { TextureMode::Color } else { mode };
    if look.texture != Texture::default() && TextureMode::Auto.resolve(&look.texture, look.blend, Support::Flat) != mode
    {
        look.texture_mode = mode;
    }
}

/// Lays `frames` out in a grid, each stretched to the size of the widest.
pub(super) fn set_flipbook(frames: &[Texture], look: &mut Look) {
    let count = frames.len() as u32;
    let columns = f64::from(count).sqrt().ceil() as u32;
    let rows = count.div_ceil(columns);
    let widest = frames.iter().map(Texture::size).max().unwrap_or([1; 2]);
    let shrinking = (widest[0].max(widest[1]) * columns).div_ceil(LONGEST_FLIPBOOK_SIDE);
    let [width, height] = widest.map(|side| (side / shrinking).max(1));
    let mut sheet = RgbaImage::new(columns * width, rows * height);
    for (index, frame) in (0..).zip(frames) {
        let frame = &frame.data.picture;
        let cell = if frame.dimensions() == (width, height) {
            frame
        } else {
            &imageops::resize(frame, width, height, imageops::Triangle)
        };
        imageops::replace(&mut sheet, cell, (index % columns * width).into(), (index / columns * height).into());
    }
    look.texture = Texture::new("", sheet);
    look.flipbook =
        Some(Flipbook { columns, rows, frames: (count < columns * rows).then_some(count), ..Flipbook::default() });
}
