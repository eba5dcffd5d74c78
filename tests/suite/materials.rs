//! Blending, and how textures are read.

use crate::light::{assert_color, folder, middle};
use crate::looks::VIEW;
use crate::support::*;
use image::{Rgba, RgbaImage};
use std::collections::BTreeSet;

#[test]
fn multiply_darkens_the_background_and_earlier_light_but_not_later_light() {
    let square = "texture = 'square.png', size = 2";
    let systems = format!(
        "look = {{ {square}, color = [0.2, 0.2, 0.2] }}
        [[system]]\nlook = {{ {square}, blend = 'multiply', color = [0, 0.5, 1, 0.5], rotation = 10 }}
        [[system]]\nlook = {{ {square}, color = [0.2, 0, 0] }}"
    );
    for precision in ["normal", "high"] {
        for way in ["--mode sprite", "--mode quad", "--mode splat"] {
            let scene = format!("background = [0.6, 0.6, 0.6]\nprecision = '{precision}'");
            assert_color(middle(&scene, &systems, way), [0.6, 0.6, 0.8]);
        }
    }
}

#[test]
fn premultiplied_and_glow_textures_leave_no_dark_rim_on_white() {
    for (mode, texel) in [("premultiplied", [128, 64, 0, 128]), ("glow", [128, 64, 0, 255])] {
        let look = format!("look = {{ texture = 't.png', size = 2, blend = 'alpha', texture_mode = '{mode}' }}");
        let folder = folder("background = '#ffffff'", &look);
        RgbaImage::from_pixel(4, 4, Rgba(texel)).save(folder.path("t.png")).unwrap();
        assert_color(folder.render(&format!("s.toml --time 0 {VIEW}"))[(100, 100)].0, [1.0, 0.75, 0.5]);
    }
}

#[test]
fn a_sprite_of_four_colours_exports_in_four_colours_under_the_nearest_filter() {
    let colors = [[255, 0, 0, 255], [0, 200, 0, 255], [0, 0, 255, 255], [250, 240, 9, 255]];
    let folder = Folder::with(
        "emitter = { release = 30, shape = { kind = 'sphere', radius = 6 } }
        look = { texture = 't.png', filter = 'nearest', blend = 'alpha', size = 1.3, size_noise = 0.8, rotation_noise = 30 }",
    );
    RgbaImage::from_fn(16, 16, |x, y| Rgba(colors[(x % 2 + y % 2 * 2) as usize])).save(folder.path("t.png")).unwrap();
    for way in folder.ways(crate::pictures::WAYS) {
        let picture = folder.render(&format!("s.toml --time 0 {VIEW} --transparent {way}"));
        let found: BTreeSet<_> = picture.pixels().map(|pixel| pixel.0).filter(|pixel| pixel[3] > 0).collect();
        assert_eq!(found, colors.into(), "{way}");
    }
}

#[test]
fn systems_in_the_scenes_order_are_sorted_among_each_other() {
    let layers = |near: f32, far: f32, look: &str| {
        format!(
            "emitter = {{ release = 2, shape = {{ kind = 'line', min = [0, 0, {near}], max = [0, 0, {far}], even = true }} }}
            look = {{ texture = 'square.png', size = 1, order = 'scene', {look} }}"
        )
    };
    let systems = [
        layers(3.0, 0.0, "color = [1, 0, 0, 0.5], blend = 'alpha'"),
        layers(2.0, -1.0, "color = [0, 1, 0, 0.5], blend = 'alpha', aspect = 2"),
        layers(1.0, -2.0, "color = [0, 0, 1, 0.5]"),
    ];
    // From the back: blue, green, red, blue, green, red.
    for way in Folder::new().ways(crate::pictures::WAYS) {
        assert_color(middle("", &systems.join("\n[[system]]\n"), way), [0.625, 0.3125, 0.15625]);
    }
}

#[test]
fn check_names_the_key_that_another_needs_until_it_is_given() {
    let notes = |look: &str| Folder::with(&format!("look = {{ {look} }}")).fail("check s.toml", 0);
    assert_mentions(&notes("axis = [1, 0, 0]"), &["facing"]);
    assert_eq!(notes("axis = [1, 0, 0], facing = 'fixed'"), "");
}
