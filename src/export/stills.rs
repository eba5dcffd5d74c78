//! Single pictures, and animations as one numbered picture for each frame.

use super::{Draft, Sink};
use anyhow::{Context, Result, bail};
use image::codecs::jpeg::JpegEncoder;
use image::{DynamicImage, ImageFormat, RgbaImage};
use std::io::Cursor;
use std::path::Path;

pub(super) fn format_of(path: &Path) -> Result<ImageFormat> {
    use ImageFormat::{Bmp, Jpeg, Png, Tga, Tiff, WebP};
    match ImageFormat::from_path(path) {
        Ok(format @ (Png | Bmp | Tga | Jpeg | Tiff | WebP)) => Ok(format),
        _ => bail!("cannot write a picture to {}: name it .png, .jpg, .webp, .bmp, .tga or .tiff", path.display()),
    }
}

pub(super) fn encode(picture: RgbaImage, format: ImageFormat) -> Result<Vec<u8>> {
    let mut bytes = Cursor::new(Vec::new());
    let picture = DynamicImage::from(picture);
    match format {
        ImageFormat::Jpeg => picture.into_rgb8().write_with_encoder(JpegEncoder::new_with_quality(&mut bytes, 92))?,
        _ => picture.write_to(&mut bytes, format)?,
    }
    Ok(bytes.into_inner())
}

/// Fails, before the work is done, if [`save`] would for the name or the place.
pub(crate) fn check_target(path: &Path) -> Result<()> {
    format_of(path).and_then(|_| Draft::beside(path)).map(drop)
}

/// Writes one picture, in the format that its name asks for.
pub(crate) fn save(picture: RgbaImage, path: &Path) -> Result<()> {
    Draft::publish([Draft::holding(path, &encode(picture, format_of(path)?)?)?])
}

/// A file name with `%d` or `%04d` where the frame's number goes.
#[derive(Clone, Debug)]
pub(crate) struct Pattern {
    before: String,
    digits: usize,
    after: String,
}

impl Pattern {
    pub fn find(path: &Path) -> Option<Self> {
        let name = path.file_name()?.to_str()?;
        name.match_indices('%').find_map(|(at, _)| {
            let (digits, after) = name[at + 1..].split_once('d')?;
            let is_number = digits.len() <= 2 && digits.bytes().all(|byte| byte.is_ascii_digit());
            is_number.then(|| Self {
                before: name[..at].into(),
                digits: digits.parse().unwrap_or(0),
                after: after.into(),
            })
        })
    }
}

pub(super) struct Stills {
    draft: Draft,
    format: ImageFormat,
    pattern: Option<Pattern>,
    number: u32,
}

impl Stills {
    pub fn new(draft: Draft, format: ImageFormat, pattern: Option<Pattern>) -> Self {
        Self { draft, format, pattern, number: 0 }
    }
}

impl Sink for Stills {
    fn push(&mut self, frame: RgbaImage) -> Result<()> {
        let path = match &self.pattern {
            Some(Pattern { before, digits, after }) => {
                self.draft.folder().join(format!("{before}{:0digits$}{after}", self.number))
            }
            None => self.draft.path(),
        };
        self.number += 1;
        std::fs::write(path, encode(frame, self.format)?).with_context(|| self.draft.failure())
    }

    fn finish(self: Box<Self>, _sound: Option<&Path>) -> Result<Vec<Draft>> {
        Ok(vec![self.draft])
    }
}
