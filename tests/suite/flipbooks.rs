//! What `render` does for a finished flipbook: its length, its frame, its samples and its alpha.

use crate::export::decoded;
use crate::support::*;
use image::{RgbaImage, imageops};
use serde_json::Value;
use std::os::unix::fs::PermissionsExt;
use std::process::Command;

/// Ten pixels to a unit.
const VIEW: &str = "--ortho 10 --size 100x100";

fn description(folder: &Folder, name: &str) -> Value {
    serde_json::from_str(&folder.read(name)).unwrap()
}

fn opacity(picture: &RgbaImage) -> RgbaImage {
    RgbaImage::from_fn(picture.width(), picture.height(), |x, y| image::Rgba([picture[(x, y)][3]; 4]))
}

fn probe(folder: &Folder, name: &str) -> String {
    let output = Command::new("ffprobe").args(["-v", "error", "-show_streams"]).arg(folder.path(name)).output();
    String::from_utf8(output.unwrap().stdout).unwrap()
}

#[test]
fn the_explosion_fills_its_cells_touches_no_edge_and_has_no_empty_frame() {
    let folder = Folder::new();
    let line = "render explosion -o sheet.png --duration auto --fit --sheet 8x8 --size 128x128 --transparent";
    assert!(include_str!("../../docs/export.md").split("```").nth(1).unwrap().contains(line));
    // The one note is about the shock wave, which has nothing to bend.
    assert!(folder.fail(line, 0).lines().all(|line| !line.contains("note") || line.contains("--distortion-map")));
    let sheet = opacity(&folder.picture("sheet.png"));
    let cell = |frame: u32| bounds(&imageops::crop_imm(&sheet, frame % 8 * 128, frame / 8 * 128, 128, 128).to_image());
    let cells: Vec<_> = (0..64).map(cell).collect();
    assert!(cells.iter().all(|[x, y, width, height]| *x.min(y) > 0 && (x + width).max(y + height) < 128));
    assert!(cells.iter().any(|cell| cell[2] >= 118) && cells.iter().any(|cell| cell[3] >= 100), "{cells:?}");
}

#[test]
fn an_automatic_duration_ends_with_the_last_child_and_refuses_what_never_ends() {
    let folder =
        Folder::with("emitter = { start = 0.2, life = 0.3 }\n[[system]]\nemitter = { from = 'system-1', life = 0.11 }");
    for (flags, seconds) in [("", 0.61), ("--time 0.3", 0.31), ("--loop", 0.61)] {
        folder.run(&format!("render s.toml -o a.png --sheet 4x1 --size 8x8 --duration auto {flags}"));
        assert_near(4.0 / description(&folder, "a.json")["meta"]["fps"].as_f64().unwrap(), seconds, 1e-3);
    }
    assert_mentions(&folder.fail("render smoke -o a.gif --duration auto", 1), &["for ever", "\"smoke\""]);
    assert_mentions(&folder.fail("render s.toml -o a.gif --duration auto --time 5", 1), &["no particle"]);
    assert_mentions(
        &folder.fail("render s.toml -o a.png --duration 1 --sheet 2x2 --size 8x8", 0),
        &["--duration auto"],
    );
}

#[test]
fn a_fitted_frame_holds_the_whole_way_even_outside_the_view_and_the_pivot_is_the_origin() {
    // The square's way spans x from 19 to 27, and y from −1 to 1.
    for size in ["size = 1", "point_size = 96, attenuation = [1, 0, 0]"] {
        let folder = Folder::with(&format!(
            "emitter = {{ position = [20, 0, 0], velocity = [6, 0, 0], life = 9 }}\nlook = {{ texture = 'square.png', {size} }}"
        ));
        folder.run(&format!("render s.toml -o a.png --time 0 --duration 2 --sheet 2x1 --fit {VIEW}"));
        let sheet = folder.picture("a.png");
        let [first, second] = [0, 100].map(|x| bounds(&imageops::crop_imm(&sheet, x, 0, 100, 100).to_image()));
        // With two pixels of margin, a unit is 12 pixels.
        for (found, expected) in pairs(first.into_iter().chain(second), [2, 38, 24, 24, 74, 38, 24, 24]) {
            assert_near(found, expected.into(), 1.0);
        }
        let pivot = &description(&folder, "a.json")["frames"]["a-0001"]["pivot"];
        assert_near(pivot["x"].as_f64().unwrap(), 0.5 - 23.0 * 0.12, 0.03);
        assert_near(pivot["y"].as_f64().unwrap(), 0.5, 0.01);
    }
}

#[test]
fn an_effect_that_is_cut_by_the_frame_gets_a_note() {
    let folder = Folder::with("emitter.position = [0, 5, 0]\nlook = { texture = 'square.png', size = 1 }");
    let notes = |flags: &str| folder.fail(&format!("render s.toml -o a.png --time 0 --transparent {VIEW} {flags}"), 0);
    assert_mentions(&notes(""), &["cut by the frame (top)", "--fit"]);
    assert_eq!(notes("--fit"), "");
}

#[test]
fn supersampling_gives_an_edge_its_share_of_a_pixel() {
    let folder = Folder::with("look = { texture = 'square.png', size = 1.025 }");
    let picture = folder.render(&format!("s.toml --time 0 --mode quad --supersample 4 {VIEW}"));
    assert_eq!([59, 60, 61].map(|x| picture[(x, 50)][0]), [255, 64, 0]);
    assert_eq!(picture[(60, 60)][0], 16);
    assert_mentions(&folder.fail("render s.toml -o a.png --supersample 16", 1), &["--supersample 16"]);
}

#[test]
fn motion_blur_is_centred_as_long_as_the_way_and_keeps_the_light() {
    let folder = Folder::with(
        "emitter = { position = [-40, 0, 0], velocity = [40, 0, 0], life = 9 }\nlook = { texture = 'square.png', size = 0.5 }",
    );
    let [sharp, blurred] =
        [0.0, 0.5].map(|share| folder.render(&format!("s.toml --time 1 --fps 10 --motion-blur {share} {VIEW}")));
    assert_eq!(bounds(&sharp), [45, 45, 10, 10]);
    // It moves 20 pixels while the shutter is open, and so covers a pixel in the middle for half of that time.
    pairs(bounds(&blurred), [35, 45, 30, 10]).for_each(|(found, expected)| assert_near(found, expected.into(), 1.0));
    assert_near(blurred[(50, 50)][0], 127.5, 13.0);
    assert_near(light(&blurred) / light(&sharp), 1.0, 0.01);
}

#[test]
fn premultiplied_alpha_is_written_and_a_tiff_says_which_it_has() {
    let folder = Folder::with("look = { texture = 'square.png', size = 2, color = '#ff800080', blend = 'alpha' }");
    for (flag, pixel, tag) in [("", [255, 128, 0, 128], 2), ("--premultiplied", [128, 64, 0, 128], 1)] {
        folder.run(&format!("render s.toml -o a.tiff --time 0 --transparent {flag} {VIEW}"));
        let mut tiff = tiff::decoder::Decoder::new(std::fs::File::open(folder.path("a.tiff")).unwrap()).unwrap();
        assert_eq!(tiff.get_tag_u32(tiff::tags::Tag::ExtraSamples).unwrap(), tag);
        assert_eq!(folder.picture("a.tiff")[(50, 50)].0, pixel);
    }
    assert_mentions(&folder.fail("render s.toml -o a.png --premultiplied", 2), &["--transparent"]);
}

#[test]
fn an_exr_has_the_light_above_one_with_no_tone_map() {
    let folder = Folder::new();
    let system = "emitter = { release = 2, position = [0, 3, 0] }\nlook = { texture = 'square.png', size = 1, color = [1, 0.5, 0], intensity = 3 }";
    folder.write("s.toml", format!("format = 2\ntone_map = 'filmic'\n[[system]]\n{system}"));
    folder.run(&format!("render s.toml -o f-%d.exr --time 0 --duration 0.2 --fps 10 --transparent {VIEW}"));
    let planes = decoded(&folder, "f-1.exr", "-f rawvideo -pix_fmt gbrapf32le");
    let at = |plane: usize, y: usize| f32::from_le_bytes(planes.as_chunks().0[plane * 10_000 + y * 100 + 50]);
    pairs([at(2, 20), at(0, 20), at(1, 20), at(2, 80)], [6.0, 3.0, 0.0, 0.0])
        .for_each(|(found, light)| assert_near(found, light, 0.01));
}

#[test]
fn a_mov_is_prores_4444_with_alpha_and_sound_and_every_video_is_tagged() {
    let folder =
        Folder::with("sound = {}\nlook = { texture = 'square.png', size = 2, color = '#ff800080', blend = 'alpha' }");
    for (name, flag) in [("a.mp4", ""), ("a.webm", ""), ("a.mov", "--transparent")] {
        folder.run(&format!("render s.toml -o {name} --time 0 --duration 0.2 --fps 10 {flag} {VIEW}"));
        assert_mentions(
            &probe(&folder, name),
            &["color_primaries=bt709", "color_transfer=iec61966-2-1", "color_space=bt709"],
        );
    }
    assert_mentions(&probe(&folder, "a.mov"), &["codec_name=prores", "profile=4444", "pcm_s16le"]);
    let pixels = decoded(&folder, "a.mov", "-f rawvideo -pix_fmt rgba");
    let middle = &pixels[4 * (50 * 100 + 50)..][..4];
    pairs(middle, [255.0, 128.0, 0.0, 128.0]).for_each(|(&found, expected)| assert_near(found, expected, 3.0));
    assert_eq!(pixels[3], 0);
}

#[test]
fn an_ffmpeg_without_libx264_uses_its_other_encoder_or_says_what_to_do() {
    let folder = Folder::new();
    for (encoder, said) in [("libopenh264", "-c:v libopenh264"), ("h264_nvenc", "write a .webm")] {
        let script =
            format!("#!/bin/sh\n[ $2 = -encoders ] && echo ' V....D {encoder} H.264' && exit\necho \"$@\" >&2; exit 1");
        folder.write("bin/ffmpeg", script);
        std::fs::set_permissions(folder.path("bin/ffmpeg"), PermissionsExt::from_mode(0o755)).unwrap();
        let mut command = folder.command("render smoke -o a.mp4 --duration 0.1 --size 8x8");
        assert_mentions(&folder::finish(command.env("PATH", folder.path("bin")), 1).1, &[said]);
    }
}

#[test]
fn a_camera_follows_an_object() {
    let system = "emitter.owner = 'ship'\nspace = 'local'\nlook = { texture = 'square.png', size = 1 }";
    let folder = Folder::with(&format!(
        "{system}\n[[object]]\nname = 'ship'\nvelocity = [50, 20, 0]\n[camera]\ntarget = [0, 3, 0]\neye = [0, 3, 9]"
    ));
    assert_eq!(bounds(&folder.render(&format!("s.toml --time 0.7 --follow ship {VIEW}"))), [40, 40, 20, 20]);
    assert_mentions(&folder.fail("render s.toml -o a.png --follow shop", 1), &["shop", "did you mean `ship`"]);
    folder.write("s.toml", folder.read("s.toml") + "follow = 'ship'");
    assert_eq!(bounds(&folder.render(&format!("s.toml --time 0.7 {VIEW}"))), [40, 70, 20, 20]);
}

#[test]
fn names_mean_what_they_seem_to() {
    let folder = Folder::new();
    for flags in ["-o my%20dust.png --duration 0.05", "-o f-%04d.png", "-o 100%done.png"] {
        folder.run(&format!("render smoke --size 8x8 --time 0 {flags}"));
    }
    assert_eq!(folder.names(), ["100%done.png", "f-0000.png", "my%20dust.png", "square.png"]);
    assert_mentions(&folder.fail("render fireworks --audio q.mp3 --duration 1", 1), &["WAV", ".mp3"]);
}

#[test]
fn an_exr_holds_linear_light() {
    let folder = crate::light::folder(
        "background = '#808080'",
        "look = { texture = 'square.png', size = 1, blend = 'alpha', color = '#ff8020' }",
    );
    folder.run(&format!("render s.toml -o a.exr --time 0 {VIEW}"));
    let planes = decoded(&folder, "a.exr", "-f rawvideo -pix_fmt gbrapf32le");
    let at = |pixel: usize| [2, 0, 1].map(|plane| f32::from_le_bytes(planes.as_chunks().0[10_000 * plane + pixel]));
    assert_at(at(0), [0.2159; 3], 1e-3);
    assert_at(at(5050), [1.0, 0.2159, 0.0144], 1e-3);
}

#[test]
fn a_transparent_video_is_black_beside_the_effect_in_a_player_that_drops_alpha() {
    let folder = Folder::with("look = { texture = 'square.png', size = 1, color = '#ff8020' }");
    for name in ["a.webm", "a.mov", "a.apng"] {
        folder.run(&format!("render s.toml -o {name} --time 0 --duration 0.2 --fps 10 --transparent {VIEW}"));
        let pixels = decoded(&folder, name, "-f rawvideo -pix_fmt rgb24");
        let lit = pixels[..30_000].chunks(3).filter(|pixel| pixel[0] > 24).count();
        assert!((20 * 20..=26 * 26).contains(&lit), "{name}: {lit}");
    }
}

#[test]
fn a_burst_that_passes_the_eye_is_in_every_frame_of_a_fitted_sheet() {
    let folder = Folder::with("emitter = { release = 300, life = 2, spread = 180, speed = 6 }");
    let notes = folder.fail("render s.toml -o a.png --duration auto --fit --sheet 8x1 --size 128x128 --transparent", 0);
    assert_mentions(&notes, &["passes the camera"]);
    let sheet = opacity(&folder.picture("a.png"));
    assert!((0..8).all(|frame| light(&imageops::crop_imm(&sheet, 128 * frame, 0, 128, 128).to_image()) > 1000.0));
}
