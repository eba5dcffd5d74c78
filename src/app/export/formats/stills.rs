//! Single pictures, and animations as one numbered picture for each frame.

use super::FrameSink;
use crate::app::export::offscreen::AlphaMode;
use crate::app::export::temp_file::{self, TempFile, check_replaceable, folder_of};
use anyhow::{Result, bail};
use exr::prelude::{SpecificChannels, Vec2, WritableImage};
use image::codecs::jpeg::JpegEncoder;
use image::{DynamicImage, ImageFormat, Rgba32FImage, RgbaImage};
use std::collections::BTreeSet;
use std::io::Cursor;
use std::path::{Path, PathBuf};
use tiff::encoder::{TiffEncoder, colortype};
use tiff::tags::ExtraSamples;

pub fn format_of(path: &Path) -> Result<ImageFormat> {
    use ImageFormat::Bmp;
    use ImageFormat::Jpeg;
    use ImageFormat::OpenExr;
    use ImageFormat::Png;
    use ImageFormat::Tga;
    use ImageFormat::Tiff;
    use ImageFormat::WebP;
    match ImageFormat::from_path(path) {
        Ok(format @ (Png | Bmp | Tga | Jpeg | Tiff | WebP | OpenExr)) => Ok(format),
        _ => {
            bail!("cannot write a picture to {}: name it .png, .jpg, .webp, .bmp, .tga, .tiff or .exr", path.display())
        }
    }
}

#[derive(Clone, Copy)]
pub struct ImageEncoding {
    pub format: ImageFormat,
    /// The pixels' kind of alpha, for a format that records it.
    pub alpha: AlphaMode,
}

impl ImageEncoding {
    pub fn encode(self, picture: DynamicImage) -> Result<Vec<u8>> {
        let mut bytes = Cursor::new(Vec::new());
        match self.format {
            ImageFormat::Jpeg => {
                picture.into_rgb8().write_with_encoder(JpegEncoder::new_with_quality(&mut bytes, 92))?
            }
            ImageFormat::Tiff => write_tiff(&picture.into_rgba8(), self.alpha, &mut bytes)?,
            ImageFormat::OpenExr => write_exr(&picture.into_rgba32f(), &mut bytes)?,
            format => picture.write_to(&mut bytes, format)?,
        }
        Ok(bytes.into_inner())
    }
}

fn write_tiff(picture: &RgbaImage, alpha: AlphaMode, bytes: &mut Cursor<Vec<u8>>) -> tiff::TiffResult<()> {
    let mut encoder = TiffEncoder::new(bytes)?;
    let mut page = encoder.new_image::<colortype::RGB8>(picture.width(), picture.height())?;
    page.extra_samples(&[match alpha {
        AlphaMode::Straight => ExtraSamples::UnassociatedAlpha,
        AlphaMode::Premultiplied => ExtraSamples::AssociatedAlpha,
    }])?;
    page.write_data(picture)
}

fn write_exr(picture: &Rgba32FImage, bytes: &mut Cursor<Vec<u8>>) -> exr::error::UnitResult {
    let channels = SpecificChannels::rgba(|Vec2(x, y): Vec2<usize>| {
        let [r, g, b, a] = picture[(x as u32, y as u32)].0;
        (r, g, b, a.clamp(0.0, 1.0))
    });
    let size = (picture.width() as usize, picture.height() as usize);
    let encoding = exr::image::Encoding::SMALL_LOSSLESS;
    exr::image::Image::from_encoded_channels(size, encoding, channels).write().to_unbuffered(bytes)
}

/// Fails, before the work is done, if [`save`] would for the name or the place.
pub fn check_target(path: &Path) -> Result<()> {
    format_of(path).and_then(|_| TempFile::beside(path)).map(drop)
}

/// Writes one picture, in the format that its name asks for.
pub fn save(picture: RgbaImage, path: &Path) -> Result<()> {
    let encoding = ImageEncoding { format: format_of(path)?, alpha: AlphaMode::Straight };
    temp_file::write(path, &encoding.encode(picture.into())?)
}

/// A file name with `%d` or `%04d` where the frame's number goes.
#[derive(Clone, Debug)]
pub struct FramePattern {
    path: PathBuf,
    before: String,
    digits: usize,
    after: String,
}

impl FramePattern {
    /// None for a plain name, even one with a percent sign, such as `100%done.png` or `my%20dust.png`.
    pub fn find(path: &Path) -> Option<Self> {
        let name = path.file_name()?.to_str()?;
        name.rmatch_indices('%').find_map(|(at, _)| {
            let (width, after) = name[at + 1..].split_once('d')?;
            let is_number = width.len() <= 2 && width.bytes().all(|byte| byte.is_ascii_digit());
            let begins_word = after.starts_with(char::is_alphabetic) && !width.starts_with('0');
            let digits = width.parse().unwrap_or(0);
            let pattern = Self { path: path.into(), before: name[..at].into(), digits, after: after.into() };
            (is_number && !begins_word && digits < 20).then_some(pattern)
        })
    }

    fn name(&self, frame: u32) -> String {
        let Self { before, digits, after, .. } = self;
        format!("{before}{frame:0digits$}{after}")
    }

    pub fn path(&self, frame: u32) -> PathBuf {
        self.path.with_file_name(self.name(frame))
    }

    /// The numbers of the frames whose names are taken, in order.
    pub fn existing(&self) -> Vec<u32> {
        let frame = |entry: std::fs::DirEntry| {
            // Some file systems ignore the case of letters, so whether the frame is there is left to them.
            let name = entry.file_name().into_string().ok()?;
            let frame = name.get(self.before.len()..name.len().checked_sub(self.after.len())?)?.parse().ok()?;
            self.path(frame).symlink_metadata().is_ok().then_some(frame)
        };
        let entries = std::fs::read_dir(folder_of(&self.path)).into_iter().flatten().flatten();
        entries.filter_map(frame).collect::<BTreeSet<u32>>().into_iter().collect()
    }

    /// Fails if one of the first `count` frames cannot be replaced. Returns the files of later frames, which stay.
    pub fn check_frames(&self, count: u32) -> Result<Vec<PathBuf>> {
        let (replaced, stale): (Vec<u32>, Vec<u32>) = self.existing().into_iter().partition(|&frame| frame < count);
        replaced.into_iter().try_for_each(|frame| check_replaceable(&self.path(frame)))?;
        Ok(stale.into_iter().map(|frame| self.path(frame)).collect())
    }
}

pub struct Stills {
    path: PathBuf,
    encoding: ImageEncoding,
    pattern: Option<FramePattern>,
    number: u32,
}

impl Stills {
    pub fn new(path: PathBuf, encoding: ImageEncoding, pattern: Option<FramePattern>) -> Self {
        Self { path, encoding, pattern, number: 0 }
    }
}

impl FrameSink for Stills {
    fn push(&mut self, frame: DynamicImage) -> Result<()> {
        if let Some(pattern) = &self.pattern {
            self.path.set_file_name(pattern.name(self.number));
        }
        self.number += 1;
        Ok(std::fs::write(&self.path, self.encoding.encode(frame)?)?)
    }
}
