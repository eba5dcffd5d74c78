//! DDS pictures, compressed or not. Of mipmaps, a cube map or an array, the first picture is read.

use super::picture::{check_size, straighten};
use dds::header::AlphaMode;
use dds::{ColorFormat, Decoder, DecodingError, ImageViewMut};
use image::RgbaImage;
use std::io::Cursor;

pub(super) fn decode(bytes: &[u8]) -> Result<RgbaImage, String> {
    let damaged =
        |error: DecodingError| format!("is a DDS picture that is damaged, cut short or of an unknown kind: {error}");
    let mut decoder = Decoder::new(Cursor::new(bytes)).map_err(damaged)?;
    let size = decoder.main_size();
    check_size(size.width, size.height)?;
    let mut picture = RgbaImage::new(size.width, size.height);
    let view =
        ImageViewMut::new(&mut picture, size, ColorFormat::RGBA_U8).ok_or("is a DDS picture of no usable size")?;
    decoder.read_surface(view).map_err(damaged)?;
    // The decoder itself straightens the two older formats that are premultiplied.
    let is_straightened = matches!(
        decoder.format(),
        dds::Format::BC2_UNORM_PREMULTIPLIED_ALPHA | dds::Format::BC3_UNORM_PREMULTIPLIED_ALPHA
    );
    match decoder.header().alpha_mode() {
        AlphaMode::Premultiplied if !is_straightened => {
            picture.pixels_mut().for_each(|pixel| pixel.0 = straighten(pixel.0))
        }
        AlphaMode::Opaque => picture.pixels_mut().for_each(|pixel| pixel[3] = u8::MAX),
        _ => {}
    }
    Ok(picture)
}
