//! Other tools' effects as pictures, against the pixels that their engines' code gives.

use crate::light::assert_color;
use crate::support::effects::*;
use crate::support::*;

const TEXEL: [u8; 4] = [255, 204, 102, 153];
const TINT: [f64; 3] = [1.0, 0.2, 0.0];
const BEHIND: f64 = 0.4;

/// One particle of the effect `name`, over grey.
fn pixel(name: &str, effect: String, texel: [u8; 4]) -> [u8; 4] {
    let folder = Folder::new();
    folder.write(name, effect);
    folder.write("square.png", png(4, 4, texel));
    folder.run(&format!("import {name} -o s.toml"));
    let mut scene = gnist::Scene::open(folder.path("s.toml")).unwrap();
    scene.background = gnist::Color::rgb(BEHIND as f32, BEHIND as f32, BEHIND as f32);
    scene.systems[0].capacity = 1;
    folder.write("s.toml", scene.to_toml().unwrap());
    folder.render("s.toml --time 0.5 --size 64x64")[(32, 32)].0
}

/// OpenGL's blend equation, for factors by their numbers, on an opaque screen.
fn blended([r, g, b, alpha]: [f64; 4], factors: [u32; 2]) -> [f64; 3] {
    let [source, destination] = factors.map(|factor| match factor {
        1 | 772 => 1.0,
        770 => alpha,
        771 => 1.0 - alpha,
        774 => BEHIND,
        _ => unreachable!(),
    });
    [r, g, b].map(|channel| (channel * source + BEHIND * destination).min(1.0))
}

/// The texel times the vertex's colour. Each may have been multiplied by its own alpha.
fn fragment(texel: [u8; 4], opacity: f64, [in_texel, in_vertex]: [bool; 2]) -> [f64; 4] {
    let [r, g, b, a] = texel.map(|channel| f64::from(channel) / 255.0);
    let factor = if in_texel { a } else { 1.0 } * if in_vertex { opacity } else { 1.0 };
    [r * TINT[0] * factor, g * TINT[1] * factor, b * TINT[2] * factor, a * opacity]
}

#[test]
fn cocos_and_starling_premultiply_the_picture_and_the_colour_only_under_their_default_blend() {
    for (factors, opacity) in
        [([770, 1], 0.8), ([770, 771], 0.8), ([1, 771], 0.8), ([1, 1], 0.8), ([770, 772], 0.8), ([774, 771], 1.0)]
    {
        let colors =
            ["start", "finish"].map(|end| format!("{end}ColorGreen=0.2 {end}ColorBlue=0 {end}ColorAlpha={opacity} "));
        let keys = format!("{}blendFuncSource={} blendFuncDestination={}", colors.concat(), factors[0], factors[1]);
        for texel in [TEXEL, [128, 128, 128, 255]] {
            let expected = blended(fragment(texel, opacity, [true, factors == [1, 771]]), factors);
            assert_color(pixel("e.plist", plist(&keys), texel), expected);
        }
    }
    assert_eq!(pixel("e.pex", pex(""), TEXEL), pixel("e.plist", plist(""), TEXEL));
}

#[test]
fn libgdx_blends_the_picture_as_it_is() {
    for (options, factors, texel) in [
        ("additive: true", [770, 1], TEXEL),
        ("additive: false", [770, 771], TEXEL),
        ("additive: false\npremultipliedAlpha: true", [1, 771], [153, 122, 61, 153]),
    ] {
        let effect = libgdx(&[("Options", options), ("Transparency", &level(0.8))]);
        assert_color(pixel("e.p", effect, texel), blended(fragment(texel, 0.8, [false, factors[0] == 1]), factors));
    }
}

#[test]
fn starling_keeps_a_pictures_shape_and_cocos_does_not() {
    let folder = Folder::new();
    folder.write("square.png", png(8, 32, [255; 4]));
    for (name, effect, height) in [("e.pex", pex(""), 40), ("e.plist", plist(""), 10)] {
        folder.write(name, effect);
        assert_eq!(bounds(&folder.render(&format!("{name} --ortho 100 --size 100x100")))[2..], [10, height]);
    }
}

#[test]
fn the_preview_shows_an_effect_that_falls_out_of_view_fades_to_black_or_is_black() {
    let folder = Folder::new();
    let black = |end: &str| format!("{end}ColorRed=0 {end}ColorGreen=0 {end}ColorBlue=0 ");
    for keys in [
        "duration=0.8 particleLifespan=4 angle=90 angleVariance=100 speed=450 gravityy=-1000".into(),
        format!("duration=0.1 speed=100 angleVariance=180 {}", black("finish")),
        format!("blendFuncDestination=771 {}{}", black("start"), black("finish")),
    ] {
        folder.write("e.plist", plist(&keys));
        let picture = folder.render("e.plist --size 320x320");
        let shown = picture.pixels().filter(|pixel| pixel[0].abs_diff(picture[(0, 0)][0]) > 60).count();
        assert!(shown > 50, "{keys}: {shown}");
    }
}
