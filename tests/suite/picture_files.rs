//! Kinds of picture file, written here byte by byte from their specifications.

use crate::support::{Folder, assert_mentions};
use gnist::{Texture, TextureMode};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

fn pixels(bytes: &[u8]) -> Vec<u8> {
    Texture::from_bytes(bytes).unwrap().to_rgba(TextureMode::Color)
}

fn refusal(bytes: &[u8]) -> String {
    Texture::from_bytes(bytes).unwrap_err().to_string()
}

/// Two pixels wide and one high, with 16 bits to a pixel.
fn tga(words: [u16; 2], alpha_bits: u8, is_packed: bool) -> Vec<u8> {
    let header = [0, 0, if is_packed { 10 } else { 2 }, 0, 0, 0, 0, 0, 0, 0, 0, 0, 2, 0, 1, 0, 16, 0x20 | alpha_bits];
    header.into_iter().chain(is_packed.then_some(1)).chain(words.into_iter().flat_map(u16::to_le_bytes)).collect()
}

/// One pixel, with this value of ExtraSamples.
fn tiff(pixel: [u8; 4], extra: u16) -> Vec<u8> {
    let tags = [[256, 1], [257, 1], [258, 8], [259, 1], [262, 2], [273, 8], [277, 4], [278, 1], [279, 4], [338, extra]];
    let entries = tags.into_iter().flat_map(|[tag, value]| [tag, 3, 1, 0, value, 0]);
    let directory = [10].into_iter().chain(entries).chain([0, 0]).flat_map(u16::to_le_bytes);
    b"II*\0\x0c\0\0\0".iter().copied().chain(pixel).chain(directory).collect()
}

/// `format` is the seven words of the pixel format, after its size.
fn dds(side: u32, format: [u32; 7], data: &[u8]) -> Vec<u8> {
    let header = [&[124, 0x1007, side, side, 0, 0, 0][..], &[0; 11], &[32], &format, &[0x1000, 0, 0, 0, 0]].concat();
    b"DDS ".iter().copied().chain(header.into_iter().flat_map(u32::to_le_bytes)).chain(data.iter().copied()).collect()
}

const BGRA: [u32; 7] = [0x41, 0, 32, 0xff_0000, 0xff00, 0xff, 0xff00_0000];

/// One block, all of its first colour, which is red, and of its first alpha.
fn dxt5() -> Vec<u8> {
    dds(4, [4, u32::from_le_bytes(*b"DXT5"), 0, 0, 0, 0, 0], &[99, 0, 0, 0, 0, 0, 0, 0, 0, 0xf8, 0, 0, 0, 0, 0, 0])
}

#[test]
fn a_16_bit_tga_is_read_unless_it_has_a_bit_of_alpha_that_would_be_lost() {
    for is_packed in [false, true] {
        assert_eq!(pixels(&tga([0x7c00, 0x001f], 0, is_packed)), [255, 0, 0, 255, 0, 0, 255, 255]);
        assert_mentions(&refusal(&tga([0xfc00, 0x001f], 1, is_packed)), &["one bit of alpha", "save it as a PNG"]);
    }
}

#[test]
fn an_indexed_tiff_and_a_grey_one_with_alpha_are_refused_with_advice() {
    let folder = Folder::new();
    for kind in ["pal8", "ya8"] {
        let flags = format!("-f image2pipe -c:v tiff -pix_fmt {kind}");
        assert_mentions(
            &refusal(&crate::export::decoded(&folder, "square.png", &flags)),
            &["Tiff", "save it as a PNG"],
        );
    }
}

#[test]
fn a_tiff_is_straightened_only_if_its_alpha_is_associated() {
    assert_eq!(pixels(&tiff([51, 17, 0, 51], 1)), [255, 85, 0, 51]);
    assert_eq!(pixels(&tiff([51, 17, 0, 51], 2)), [51, 17, 0, 51]);
}

#[test]
fn a_dds_is_read_plain_or_compressed_and_refused_if_it_is_cut_short() {
    assert_eq!(pixels(&dds(1, BGRA, &[10, 20, 30, 40])), [30, 20, 10, 40]);
    assert_eq!(pixels(&dxt5()), [255, 0, 0, 99].repeat(16));
    assert_mentions(&refusal(&dds(2, BGRA, &[0; 9])), &["DDS", "cut short"]);
}

proptest! {
    #![proptest_config(Config { cases: 600, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_mutated_picture_gives_an_error_or_all_its_pixels(kind in 0..3_usize, place: prop::sample::Index, byte: u8) {
        let mut bytes = [tga([0xfc00, 0x001f], 0, true), tiff([51, 17, 0, 51], 1), dxt5()][kind].clone();
        *place.get_mut(&mut bytes) = byte;
        if let Ok(texture) = Texture::from_bytes(&bytes) {
            let [width, height] = texture.size();
            prop_assert_eq!(texture.to_rgba(TextureMode::Color).len(), 4 * (width * height) as usize);
        }
    }
}
