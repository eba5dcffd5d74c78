//! The rules of the picture, in every way of drawing.

use crate::looks::VIEW;
use crate::support::*;
use image::{Rgba, RgbaImage};

pub const WAYS: &[&str] =
    &["--mode sprite", "--mode quad", "--mode splat", "--pipeline fixed", "--pipeline fixed --mode quad"];
const SHADER_WAYS: &[&str] = &[
    "--mode sprite",
    "--mode quad",
    "--mode splat",
    "--mode splat --splatter compute",
    "--sim gpu",
    "--sim gpu --mode splat",
];

#[test]
fn sprites_match_quads_from_an_oblique_camera_with_an_asymmetric_texture() {
    for size in ["size = 0.3", "point_size = 40", "size = 0.3, blend = 'alpha', rotation_noise = 180"] {
        let folder = Folder::with(&format!(
            "emitter = {{ release = 80, shape = {{ kind = 'sphere', radius = 2.5 }} }}\nlook = {{ texture = 'arrow', {size} }}"
        ));
        let draw = |way: &str| folder.render(&format!("s.toml --time 0 --size 640x480 --eye -6,5,-4 {way}"));
        let quads = draw("--mode quad");
        assert!(psnr(&draw("--mode sprite"), &quads) >= 45.0, "{size}");
        folder
            .ways(&["--pipeline fixed --mode quad"])
            .iter()
            .for_each(|way| assert!(psnr(&draw(way), &quads) >= 50.0, "{size}"));
    }
}

#[test]
fn a_sprites_width_follows_the_attenuation_formula() {
    for (x, z, limit) in [(0.0_f64, 7.0, 999.0), (0.0, -20.0, 999.0), (7.0, 0.0, 999.0), (0.0, 7.0, 30.0)] {
        let folder = Folder::with(&format!(
            "emitter.position = [{x}, 0, {z}]
            look = {{ texture = 'square.png', point_size = 90, attenuation = [1, 0.1, 0.02], max_point_size = {limit} }}"
        ));
        let distance = x.hypot(10.0 - z);
        let width = (90.0 / (1.0 + 0.1 * distance + 0.02 * distance * distance).sqrt()).min(limit) * 360.0 / 480.0;
        // Off the axis, Mesa's fixed points depart from the specification.
        for way in folder.ways(WAYS).into_iter().filter(|way| x == 0.0 || *way != "--pipeline fixed") {
            let [.., across, down] = bounds(&folder.render(&format!("s.toml --time 0 --size 640x360 --fov 70 {way}")));
            assert!(
                [across, down].iter().all(|&side| (f64::from(side) - width).abs() <= 1.0),
                "{way}: {across}, not {width}"
            );
        }
    }
}

#[test]
fn size_is_half_the_width_in_plain_perspective() {
    let folder = Folder::with("emitter.position = [2, 1, 5]\nlook = { texture = 'square.png', size = 1 }");
    for way in folder.ways(WAYS) {
        assert_eq!(bounds(&folder.render(&format!("s.toml --time 0 {VIEW} {way}"))), [120, 60, 40, 40], "{way}");
    }
}

#[test]
fn a_sprite_wider_than_the_drivers_limit_keeps_its_size_and_its_place_in_the_order() {
    let folder = Folder::with(
        "emitter = { rate = 30, velocity_noise = 2 }
        look = { texture = 'arrow', blend = 'alpha', size = 2, size_noise = 0.9, color_noise = 1 }",
    );
    let [sprites, quads] =
        ["sprite", "quad"].map(|mode| folder.render(&format!("s.toml --size 640x640 --mode {mode}")));
    assert!(psnr(&sprites, &quads) >= 45.0);
    let drawn = &folder.json("compare s.toml --size 640x640")["ways"][0];
    let (points, promoted) = (drawn["sprites"].as_u64().unwrap(), drawn["promoted"].as_u64().unwrap());
    assert!(points > 0 && promoted > 0 && points + promoted == 30, "{drawn}");
}

#[test]
fn a_sprite_whose_centre_is_outside_the_view_leaves_a_strip() {
    for (place, strip) in [
        ("-11, 0", [0, 68, 22, 64]),
        ("11, 0", [178, 68, 22, 64]),
        ("0, 11", [68, 0, 64, 22]),
        ("0, -11", [68, 178, 64, 22]),
    ] {
        let folder =
            Folder::with(&format!("emitter.position = [{place}, 0]\nlook = {{ texture = 'square.png', size = 3.2 }}"));
        for way in folder.ways(SHADER_WAYS) {
            assert_eq!(bounds(&folder.render(&format!("s.toml --time 0 {VIEW} {way}"))), strip, "{way}");
        }
    }
}

#[test]
fn a_particle_has_the_same_share_of_the_picture_at_any_resolution() {
    let folder = Folder::with("look = { texture = 'square.png', point_size = 60, attenuation = [1, 0, 0] }");
    for way in folder.ways(WAYS) {
        let width = |side: u32| bounds(&folder.render(&format!("s.toml --time 0 --size {side}x{side} {way}")))[2];
        assert_eq!([width(256), width(512)], [32, 64], "{way}");
    }
}

#[test]
fn a_particle_narrower_than_a_pixel_gives_the_light_of_its_area() {
    let folder = Folder::with("emitter.position = [0.03, 0.02, 0]\nlook = { texture = 'square.png', size = 0.025 }");
    for way in folder.ways(SHADER_WAYS) {
        assert_near(light(&folder.render(&format!("s.toml --time 0 {VIEW} {way}"))), 3.0 * 255.0 / 4.0, 3.0);
    }
}

#[test]
fn nothing_flashes_at_birth() {
    for look in ["size = [0, 5]", "point_size = [0, 50]", "size = 5, color = ['#ffffff00', '#ffffffff']"] {
        let folder = Folder::with(&format!("emitter.release = 100\nlook = {{ texture = 'square.png', {look} }}"));
        for way in folder.ways(WAYS) {
            assert_eq!(light(&folder.render(&format!("s.toml --time 0 {VIEW} {way}"))), 0.0, "{look} {way}");
        }
    }
}

/// Red, green, blue and yellow, like a page.
pub fn with_quarters(size: f64) -> Folder {
    let folder = Folder::with(&format!("emitter.life = 9\nlook = {{ texture = 'q.png', size = {size} }}"));
    RgbaImage::from_fn(4, 4, |x, y| Rgba(QUARTERS[(y / 2 * 2 + x / 2) as usize])).save(folder.path("q.png")).unwrap();
    folder
}

const QUARTERS: [[u8; 4]; 4] = [[255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255], [255, 255, 0, 255]];

#[track_caller]
pub fn assert_upright(picture: &RgbaImage, reach: u32, what: &str) {
    let (near, far) = (100 - reach, 99 + reach);
    for (place, expected) in [(near, near), (far, near), (near, far), (far, far)].into_iter().zip(QUARTERS) {
        assert!(
            (0..3).all(|i| picture[place][i].abs_diff(expected[i]) < 12),
            "{what}: {:?} at {place:?}",
            picture[place]
        );
    }
}

#[test]
fn a_textures_top_row_is_at_the_top_in_every_way() {
    for (size, reach) in [(0.2, 2), (5.0, 40)] {
        let folder = with_quarters(size);
        for way in folder.ways(&[WAYS, &SHADER_WAYS[3..]].concat()) {
            assert_upright(&folder.render(&format!("s.toml {VIEW} {way}")), reach, way);
        }
    }
}

#[test]
fn both_blends_follow_their_equations() {
    for (blend, kept) in [("add", 1.0), ("alpha", 0.6)] {
        let folder = Folder::new();
        let system = format!(
            "[[system]]\nlook = {{ texture = 'square.png', size = 0.2, blend = '{blend}', color = [1, 0.5, 0, 0.4] }}"
        );
        folder.write("s.toml", format!("format = 2\nbackground = [0.2, 0.4, 0.8]\n{system}"));
        for way in folder.ways(WAYS) {
            let pixel = folder.render(&format!("s.toml --time 0 {VIEW} {way}"))[(100, 100)];
            let expected = [0.4 + 0.2 * kept, 0.2 + 0.4 * kept, 0.8 * kept];
            (0..3).for_each(|channel| assert_near(pixel[channel], 255.0 * expected[channel], 1.0));
        }
    }
}

#[test]
fn faint_particles_add_up_unless_precision_is_normal() {
    for (precision, expected) in [("normal", 0.0), ("high", 127.5), ("auto", 127.5)] {
        let folder = Folder::new();
        let system = "[[system]]\nemitter.release = 5000\nlook = { texture = 'square.png', size = 0.1, color = [1, 1, 1, 0.0001] }";
        folder.write("s.toml", format!("format = 2\nprecision = '{precision}'\n{system}"));
        for way in folder.ways(SHADER_WAYS) {
            assert_near(folder.render(&format!("s.toml --time 0 {VIEW} {way}"))[(100, 100)][0], expected, 1.0);
        }
    }
}

#[test]
fn a_heap_of_bright_particles_does_not_wrap_round() {
    for precision in ["normal", "high"] {
        let folder = Folder::new();
        let system =
            "[[system]]\nemitter.release = 65536\nlook = { texture = 'square.png', size = 0.1, color = '#ff0080' }";
        folder.write("s.toml", format!("format = 2\nprecision = '{precision}'\n{system}"));
        for way in folder.ways(&["--mode splat", "--mode splat --splatter compute"]) {
            assert_eq!(folder.render(&format!("s.toml --time 0 {VIEW} {way}"))[(100, 100)].0, [255, 0, 255, 255]);
        }
    }
}

/// The tutorial's own quads are never trimmed.
#[test]
fn a_textures_clear_margins_are_left_out_and_nothing_else() {
    for look in ["size = 0.6", "size = 2", "size = 0.6, rotation_noise = 180", "size = 2, rotation_noise = 180"] {
        let folder = Folder::with(&format!(
            "emitter = {{ release = 12, shape = {{ kind = 'sphere', radius = 3 }} }}\nlook = {{ texture = 'block.png', {look} }}"
        ));
        let is_solid = |x: u32, y: u32| (71..197).contains(&x) && (40..77).contains(&y);
        RgbaImage::from_fn(256, 128, |x, y| Rgba([255, 200, 90, if is_solid(x, y) { 255 } else { 0 }]))
            .save(folder.path("block.png"))
            .unwrap();
        let draw = |way: &str| folder.render(&format!("s.toml --time 0 --size 300x300 {way}"));
        for whole in folder.ways(&["--pipeline fixed --mode quad"]).into_iter().map(draw) {
            for trimmed in ["--mode sprite", "--mode quad"].map(draw) {
                assert!(psnr(&trimmed, &whole) >= 45.0, "{look}: {} dB", psnr(&trimmed, &whole));
                assert_near(light(&trimmed) / light(&whole), 1.0, 0.002);
            }
        }
    }
}

#[test]
fn an_orthographic_camera_gives_one_size_and_place_at_any_depth() {
    let folder = Folder::new();
    for (z, way) in [9, 0, -300].into_iter().flat_map(|z| folder.ways(WAYS).into_iter().map(move |way| (z, way))) {
        let system = format!("emitter.position = [2, 1, {z}]\nlook = {{ texture = 'square.png', size = 0.5 }}");
        folder.write("s.toml", text(&format!("{system}\n[camera]\nprojection = 'orthographic'\nheight = 5")));
        assert_eq!(
            bounds(&folder.render(&format!("s.toml --time 0 --size 200x100 {way}"))),
            [130, 20, 20, 20],
            "{way}"
        );
    }
    assert_eq!(bounds(&folder.render("s.toml --time 0 --size 200x100 --ortho 10")), [115, 35, 10, 10]);
}
