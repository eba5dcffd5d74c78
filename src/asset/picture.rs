//! Decodes a picture's file by its content, whatever its extension says.

use super::files;
use crate::{Error, Result, limits};
use image::ImageFormat::{Bmp, Dds, Gif, Jpeg, Png, Tga, Tiff, WebP};
use image::{DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader, RgbaImage};
use std::io::Cursor;
use std::path::Path;

const FORMATS: &[ImageFormat] = &[Png, Bmp, Tga, Jpeg, Gif, Tiff, WebP, Dds];

/// Those of the formats that this build reads. Other tools' effects embed TIFF and JPEG pictures.
const BUILT_FORMATS: &[ImageFormat] = match (cfg!(feature = "codecs"), cfg!(feature = "import")) {
    (true, _) => FORMATS,
    (false, true) => &[Png, Jpeg, Tiff],
    (false, false) => &[Png],
};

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
    match format_of(bytes, BUILT_FORMATS)? {
        #[cfg(feature = "codecs")]
        Dds => super::dds::decode(bytes),
        #[cfg(any(feature = "codecs", feature = "import"))]
        Tiff if is_premultiplied_tiff(bytes) => {
            let mut picture = decode_as(Tiff, bytes)?;
            picture.pixels_mut().for_each(|pixel| pixel.0 = straighten(pixel.0));
            Ok(picture)
        }
        Jpeg if !is_whole_jpeg(bytes) => Err("is a JPEG picture that is cut short".into()),
        Tga if has_one_bit_of_alpha(bytes) => {
            Err("is a 16-bit TGA with one bit of alpha, which gnist cannot read; save it as a PNG".into())
        }
        format => decode_as(format, bytes),
    }
}

/// The format of a file, if it is among those that are `built`.
fn format_of(bytes: &[u8], built: &[ImageFormat]) -> Result<ImageFormat, String> {
    // TGA alone has no signature; a colour-mapped or an uncompressed one starts like an icon or a cursor.
    let signed = image::guess_format(bytes).ok().filter(|format| FORMATS.contains(format));
    match signed.or(looks_like_tga(bytes).then_some(Tga)) {
        Some(format) if built.contains(&format) => Ok(format),
        Some(format) => Err(format!(
            "is a {} picture, which needs gnist's Cargo feature `codecs`; turn that on, or save it as a PNG",
            format!("{format:?}").to_uppercase()
        )),
        None => Err("is not a PNG, BMP, TGA, JPEG, GIF, TIFF, WebP or DDS picture".into()),
    }
}

fn decode_as(format: ImageFormat, bytes: &[u8]) -> Result<RgbaImage, String> {
    let damaged = |error: ImageError| match error {
        ImageError::Unsupported(what) => {
            format!("is a kind of {format:?} that gnist cannot read; save it as a PNG ({what})")
        }
        _ => format!("is a {format:?} picture that is damaged or cut short: {error}"),
    };
    let mut decoder = ImageReader::with_format(Cursor::new(bytes), format).into_decoder().map_err(damaged)?;
    let (width, height) = decoder.dimensions();
    check_size(width, height)?;
    let orientation = decoder.orientation();
    let mut picture = DynamicImage::from_decoder(decoder).map_err(damaged)?;
    if let Ok(orientation) = orientation {
        picture.apply_orientation(orientation);
    }
    let mut picture = picture.into_rgba8();
    // Some programs write BMP and TGA with an alpha that is always 0 and means nothing.
    if matches!(format, Bmp | Tga) && picture.pixels().all(|pixel| pixel[3] == 0) {
        picture.pixels_mut().for_each(|pixel| pixel[3] = 255);
    }
    Ok(picture)
}

/// Whether a TIFF says that its colours have been multiplied by its alpha. `image` does not pass that on.
#[cfg(any(feature = "codecs", feature = "import"))]
fn is_premultiplied_tiff(bytes: &[u8]) -> bool {
    use tiff::tags::{ExtraSamples, Tag};
    let extra =
        tiff::decoder::Decoder::new(Cursor::new(bytes)).and_then(|mut it| it.get_tag_u16_vec(Tag::ExtraSamples));
    extra.is_ok_and(|extra| extra.first() == Some(&ExtraSamples::AssociatedAlpha.to_u16()))
}

/// `image` drops that bit, and the picture would be an opaque square.
fn has_one_bit_of_alpha(tga: &[u8]) -> bool {
    matches!((tga.get(2), tga.get(16..18)), (Some(2 | 10), Some([16, descriptor])) if descriptor & 0x0f == 1)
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_format_that_was_not_built_names_the_feature_that_it_needs() {
        assert_eq!(format_of(b"\x89PNG\r\n\x1a\n", &[Png]), Ok(Png));
        for (start, name) in [(&b"DDS "[..], "DDS"), (b"\xff\xd8\xff", "JPEG"), (b"II*\0", "TIFF")] {
            let error = format_of(start, &[Png]).unwrap_err();
            assert!(error.contains(name) && error.contains("feature `codecs`"), "{error}");
        }
        assert!(format_of(b"plain text", &[Png]).unwrap_err().starts_with("is not a PNG"));
    }
}
