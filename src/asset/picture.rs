//! Decodes a picture's file by its content, whatever its extension says.

use super::files;
use crate::{Error, Result, limits};
use image::{DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader, RgbaImage};
use std::io::Cursor;
use std::path::Path;

/// Why a picture of this size is refused, if it is.
pub(crate) fn check_size(width: u32, height: u32) -> Result<(), String> {
    let side = limits::PICTURE_SIDE;
    let area = limits::PICTURE_PIXELS;
    if width == 0 || height == 0 {
        Err(format!("is {width}x{height} pixels, which is empty"))
    } else if width.max(height) > side || u64::from(width) * u64::from(height) > area {
        Err(format!("is {width}x{height} pixels; the limit is {side} on a side and {area} in all"))
    } else {
        Ok(())
    }
}

/// Reads a picture, the right way up, as 8-bit RGBA.
pub(crate) fn open(path: &Path) -> Result<RgbaImage> {
    decode(&files::read(path, limits::PICTURE_BYTES)?).map_err(|cause| Error::file(path, cause))
}

pub(super) fn decode(bytes: &[u8]) -> Result<RgbaImage, String> {
    const UNKNOWN: &str = "is not a PNG, BMP, TGA, JPEG, GIF, TIFF or WebP picture";
    // TGA alone has no signature; a colour-mapped or an uncompressed one starts like an icon or a cursor.
    let format = image::guess_format(bytes).ok().filter(ImageFormat::reading_enabled);
    let format = format.or(looks_like_tga(bytes).then_some(ImageFormat::Tga)).ok_or(UNKNOWN)?;
    let damaged = |error: ImageError| match error {
        ImageError::Unsupported(what) => {
            format!("is a kind of {format:?} that gnist cannot read; save it as a PNG ({what})")
        }
        _ => format!("is a {format:?} picture that is damaged or cut short: {error}"),
    };
    if format == ImageFormat::Jpeg && !is_whole_jpeg(bytes) {
        return Err("is a JPEG picture that is cut short".into());
    }
    let mut decoder = match ImageReader::with_format(Cursor::new(bytes), format).into_decoder() {
        Err(error) if format == ImageFormat::Tiff => return super::tiff::decode(bytes).ok_or_else(|| damaged(error)),
        decoder => decoder.map_err(damaged)?,
    };
    let (width, height) = decoder.dimensions();
    check_size(width, height)?;
    let orientation = decoder.orientation();
    let mut picture = DynamicImage::from_decoder(decoder).map_err(damaged)?;
    if let Ok(orientation) = orientation {
        picture.apply_orientation(orientation);
    }
    let mut picture = picture.into_rgba8();
    // Some programs write 32-bit BMP and TGA with a fourth byte that is always 0 and means nothing.
    if matches!(format, ImageFormat::Bmp | ImageFormat::Tga) && picture.pixels().all(|pixel| pixel[3] == 0) {
        picture.pixels_mut().for_each(|pixel| pixel[3] = 255);
    }
    Ok(picture)
}

fn looks_like_tga(bytes: &[u8]) -> bool {
    matches!(bytes, [_, 0 | 1, 1..=3 | 9..=11, ..]) && matches!(bytes.get(16), Some(8 | 15 | 16 | 24 | 32))
}

/// JPEG decoders paint what is missing grey and say nothing, so look for an end marker after the picture's own scan.
fn is_whole_jpeg(bytes: &[u8]) -> bool {
    const START_OF_SCAN: u8 = 0xda;
    let mut at = 2;
    loop {
        match bytes.get(at..at + 4) {
            Some(&[0xff, START_OF_SCAN, ..]) => return bytes[at..].array_windows().any(|pair| pair == &[0xff, 0xd9]),
            Some(&[0xff, marker, high, low]) if marker != 0xff => {
                at += 2 + usize::from(u16::from_be_bytes([high, low]))
            }
            Some(_) => at += 1,
            None => return false,
        }
    }
}
