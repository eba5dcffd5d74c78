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

pub(crate) fn decode(bytes: &[u8]) -> Result<RgbaImage, String> {
    // The decoders are other people's, and a file that trips one up must not end the program.
    std::panic::catch_unwind(|| decode_unguarded(bytes)).unwrap_or_else(|_| Err("is a picture that is damaged".into()))
}

fn decode_unguarded(bytes: &[u8]) -> Result<RgbaImage, String> {
    if bytes.starts_with(b"DDS ") {
        return super::dds::decode(bytes);
    }
    let mut picture = decode_as_stored(bytes)?;
    if super::tiff::is_premultiplied(bytes) {
        picture.pixels_mut().for_each(|pixel| pixel.0 = straighten(pixel.0));
    }
    Ok(picture)
}

fn decode_as_stored(bytes: &[u8]) -> Result<RgbaImage, String> {
    const UNKNOWN: &str = "is not a PNG, BMP, TGA, JPEG, GIF, TIFF, WebP or DDS picture";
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
    if let Some(words) = (format == ImageFormat::Tga).then(|| tga_words(bytes)).flatten() {
        picture.pixels_mut().zip(words.pixels()).for_each(|(pixel, word)| pixel[3] = (word[1] >> 7) * u8::MAX);
    }
    // Some programs write BMP and TGA with an alpha that is always 0 and means nothing.
    if matches!(format, ImageFormat::Bmp | ImageFormat::Tga) && picture.pixels().all(|pixel| pixel[3] == 0) {
        picture.pixels_mut().for_each(|pixel| pixel[3] = 255);
    }
    Ok(picture)
}

/// The two bytes of each pixel of a 16-bit TGA that has one bit of alpha. The decoder drops that bit, but hands over both
/// bytes if it takes them for grey and alpha.
fn tga_words(bytes: &[u8]) -> Option<image::GrayAlphaImage> {
    const KIND: usize = 2;
    const DEPTH: usize = 16;
    const ALPHA_BITS: usize = 17;
    let has_bit = matches!(bytes.get(KIND)?, 2 | 10) && *bytes.get(DEPTH)? == 16 && bytes.get(ALPHA_BITS)? & 0x0f == 1;
    let mut grey = has_bit.then(|| bytes.to_vec())?;
    grey[KIND] += 1;
    grey[ALPHA_BITS] += 7;
    Some(image::load_from_memory_with_format(&grey, ImageFormat::Tga).ok()?.into_luma_alpha8())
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

/// Alpha is the largest of the coverage, red, green and blue, since added light covers nothing. Over black, nothing
/// changes.
pub(crate) fn straighten(premultiplied: [u8; 4]) -> [u8; 4] {
    let [r, g, b, coverage] = premultiplied.map(u32::from);
    let alpha = coverage.max(r).max(g).max(b);
    let straight = |channel: u32| (channel * 255 + alpha / 2).checked_div(alpha).unwrap_or(0) as u8;
    [straight(r), straight(g), straight(b), alpha as u8]
}
