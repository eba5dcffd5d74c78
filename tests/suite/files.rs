//! Scenes and textures as people's programs save them.

use crate::support::*;
use gnist::{Scene, Texture, TextureMode};
use image::{DynamicImage, ImageFormat, Rgb, RgbImage, Rgba, RgbaImage};

const CLEAN: &str = "format = 2\n[[system]]\nname = \"røyk\"\n[system.emitter]\nrate = 50\nspeed = 1.5\nend_at_apex = true\n\
                     [system.look]\ncolor = \"#ff8000\"\nblend = \"alpha\"\ntexture = \"new art/tåke 煙.png\"\n";

fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(bytes).collect()
}

#[test]
fn a_scene_means_the_same_however_it_was_saved() {
    let folder = Folder::new();
    folder.write("my scenes/new art/tåke 煙.png", std::fs::read(folder.path("square.png")).unwrap());
    let open = |bytes: &[u8]| {
        folder.write("my scenes/s.toml", bytes);
        let scene = Scene::open(folder.path("my scenes/s.toml")).unwrap();
        let system = &scene.systems[0];
        (
            system.name.clone(),
            system.emitter.clone(),
            system.look.color.clone(),
            system.look.blend,
            system.look.texture.size(),
        )
    };
    let (clean, marked) = (open(CLEAN.as_bytes()), format!("\u{feff}{}", CLEAN.replace('\n', "\r\n")));
    let trades = [
        ("\n", "\r"),
        ("art/t", "art\\t"),
        ("art/t", "art\\\\t"),
        ("new art/tåke 煙.png", "New Art/TÅKE 煙.PNG"),
        ("color", "Colour"),
        ("alpha", "ALPHA"),
        ("[system.look]", "[System.Look]"),
        ("true", "True"),
        (" = 50", "\u{a0}=\t50.0"),
        ("#ff8000", "#FF8000"),
    ];
    let variants = trades.map(|(from, to)| CLEAN.replace(from, to).into_bytes());
    for bytes in variants.into_iter().chain([
        utf16(&marked, u16::to_le_bytes),
        utf16(&marked, u16::to_be_bytes),
        marked.into_bytes(),
    ]) {
        assert_eq!(open(&bytes), clean, "{}", String::from_utf8_lossy(&bytes));
    }
}

#[test]
fn a_scene_that_is_not_utf_8_and_has_no_mark_is_refused_at_its_first_wrong_byte() {
    let latin = b"format = 2\r\n[[system]]\r\nname = 'r\xf8yk'".to_vec();
    let cut_short = [utf16("\u{feff}format = 2\n", u16::to_le_bytes), vec![b'#']].concat();
    for (bytes, place) in [
        (latin, "s.toml:3:10"),
        (utf16(CLEAN, u16::to_le_bytes), "s.toml:1:2"),
        (utf16(CLEAN, u16::to_be_bytes), "s.toml:1:1"),
        (cut_short, "s.toml:2:1"),
    ] {
        let error = Scene::load("s.toml", &|_: &str| Ok(bytes.clone())).unwrap_err();
        assert_mentions(&error.to_string(), &[place, "save the file as UTF-8"]);
    }
}

#[test]
fn a_decimal_comma_is_never_misread() {
    for line in [
        "emitter.life = 2,5",
        "emitter.life = '2,5'",
        "look.size = [0,5, 1]",
        "emitter.position = [1,5, 2]",
        "emitter = { life = 2,5 }",
    ] {
        assert_mentions(&Scene::parse(&text(line), "s.toml").unwrap_err().to_string(), &["s.toml:3:", "with a point"]);
    }
    assert_eq!(
        Scene::parse(&text("emitter.position = [1,5,2]"), "s.toml").unwrap().systems[0].emitter.position,
        [1.0, 5.0, 2.0]
    );
}

#[test]
fn two_files_that_differ_only_in_case_are_not_guessed_between() {
    let folder = Folder::with("look.texture = 'DOT.png'");
    ["dot.png", "Dot.png"]
        .iter()
        .for_each(|name| folder.write(name, std::fs::read(folder.path("square.png")).unwrap()));
    assert_mentions(&folder.fail("check s.toml", 1), &["s.toml:3:", "dot.png", "Dot.png"]);
}

#[test]
fn a_name_finds_its_file_however_either_composes_its_accents() {
    let spellings = ["\u{e9}t\u{e9}/\u{e9}toile.png", "e\u{301}te\u{301}/E\u{301}toile.png"];
    for [named, stored] in [spellings, [spellings[1], spellings[0]]] {
        let folder = Folder::with(&format!("look.texture = '{named}'"));
        folder.write(stored, effects::png(3, 5, [255; 4]));
        assert_eq!(Scene::open(folder.path("s.toml")).unwrap().systems[0].look.texture.size(), [3, 5]);
    }
}

#[test]
fn a_normal_map_and_a_mask_take_a_windows_path() {
    let folder = Folder::with(r#"look = { lit = true, Normal-Map = "art\new.png", dissolve.mask = "art\new.png" }"#);
    folder.write("art/new.png", effects::png(3, 5, [255; 4]));
    let look = Scene::open(folder.path("s.toml")).unwrap().systems.remove(0).look;
    assert_eq!([look.normal_map.unwrap().size(), look.dissolve.unwrap().mask.size()], [[3, 5]; 2]);
}

fn reopened(picture: &DynamicImage, format: ImageFormat, name: &str) -> Texture {
    let folder = Folder::new();
    picture.save_with_format(folder.path(name), format).unwrap();
    Texture::open(folder.path(name)).unwrap_or_else(|error| panic!("{format:?}: {error}"))
}

#[test]
fn a_texture_loads_in_any_format_depth_and_size_whatever_it_is_called() {
    use ImageFormat::{Bmp, Gif, Jpeg, Png, Tga, Tiff, WebP};
    let picture =
        DynamicImage::from(RgbImage::from_fn(37, 48, |_, y| Rgb(if y < 24 { [200, 40, 40] } else { [40, 40, 200] })));
    let deep = [
        (picture.to_rgb16().into(), Png),
        (picture.to_rgba16().into(), Tiff),
        (picture.to_rgb32f().into(), Tiff),
        (picture.to_rgba8().into(), Bmp),
    ];
    for (saved, format) in
        [Png, Bmp, Tga, Jpeg, Gif, Tiff, WebP].map(|format| (picture.clone(), format)).into_iter().chain(deep)
    {
        for name in ["t.png", "t.jpg", "t.data"] {
            let texture = reopened(&saved, format, name);
            let pixels = texture.to_rgba(TextureMode::Auto);
            assert_eq!(texture.size(), [37, 48]);
            pixels
                .iter()
                .zip([200.0, 40.0, 40.0, 255.0])
                .for_each(|(found, expected)| assert_near(*found, expected, 4.0));
        }
    }
}

#[test]
fn an_opaque_grey_texture_is_a_mask() {
    let grey = DynamicImage::from(RgbImage::from_pixel(8, 8, Rgb([100, 101, 99])));
    for format in [ImageFormat::Png, ImageFormat::Jpeg] {
        let texture = reopened(&grey, format, "t.img");
        texture
            .to_rgba(TextureMode::Auto)
            .iter()
            .zip([255.0, 255.0, 255.0, 100.0])
            .for_each(|(a, b)| assert_near(*a, b, 2.0));
        assert_eq!(texture.to_rgba(TextureMode::Color)[3], 255);
    }
    let veil = RgbaImage::from_pixel(1, 1, Rgba([100, 100, 100, 200])).into();
    assert_eq!(reopened(&veil, ImageFormat::Png, "t.png").to_rgba(TextureMode::Auto), [100, 100, 100, 200]);
}

#[test]
fn mipmaps_take_no_colour_from_transparent_pixels() {
    let folder = Folder::with("look = { texture = 'stripes.png', size = 0.4 }");
    RgbaImage::from_fn(64, 64, |x, _| Rgba(if x % 2 == 0 { [255, 0, 0, 255] } else { [0, 255, 0, 0] }))
        .save(folder.path("stripes.png"))
        .unwrap();
    let pixel = folder.render(&format!("s.toml --time 0 {}", crate::looks::VIEW))[(100, 100)];
    assert!(pixel[0].abs_diff(128) <= 1 && pixel[1] == 0, "{pixel:?}");
}
