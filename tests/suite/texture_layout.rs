//! Tiling and scrolling, a part of an atlas, a mask and a colour ramp.

use crate::light::assert_color;
use crate::primitives::{BLACK, BLUE, FLAT, GREEN, RED, WHITE, painted, shown};
use crate::scale_and_intensity::BEAM;
use crate::support::*;
use gnist::Scene;
use image::{Rgba, RgbaImage};

/// Each covers from −4 to 4, both ways.
const KINDS: [(&str, &str); 3] =
    [("", "size = 4"), ("", "size = 4, mesh = 'box', lit = false"), (BEAM, "size = 4, ribbon = {}")];

fn quarters(picture: &RgbaImage) -> [[u8; 4]; 4] {
    [(80, 80), (120, 80), (80, 120), (120, 120)].map(|place| picture[place].0)
}

/// Gives `check` the picture of a `look` as a sprite, a quad, a mesh and a ribbon.
fn on_every_kind(look: &str, time: f64, check: impl Fn(&RgbaImage, &str)) {
    for (emitter, kind) in KINDS {
        let folder = painted("", &format!("{emitter}\nlook = {{ {kind}, {look} }}"));
        for mode in ["sprite", "quad"] {
            check(&folder.render(&format!("s.toml --time {time} {FLAT} --mode {mode}")), &format!("{kind}, {mode}"));
        }
    }
}

#[test]
fn scrolling_adds_to_the_coordinates_for_each_second_of_age() {
    on_every_kind("texture = 'quarters.png', uv.scroll = [2, 0]", 0.25, |picture, kind| {
        assert_eq!(quarters(picture), [GREEN, RED, WHITE, BLUE], "{kind}");
    });
    // An eighth of the way down, v is 0.375 at first and then 0.625.
    let look = "texture = 'quarters.png', size = 4, uv = { offset = [0, 0.25], scroll = [0, 1] }";
    assert_eq!([0.0, 0.25].map(|time| shown(look, time)[(80, 70)].0), [RED, BLUE]);
}

#[test]
fn a_texture_repeats_only_along_an_axis_that_tiles() {
    on_every_kind("texture = 'quarters.png', uv = { scale = [2, 1], offset = [0, 0.5] }", 0.0, |picture, kind| {
        for y in [80, 120] {
            assert_eq!([70, 90, 110, 130].map(|x| picture[(x, y)].0), [BLUE, WHITE, BLUE, WHITE], "{kind}");
        }
    });
}

#[test]
fn a_region_is_all_that_shows_of_an_atlas_and_gives_the_quad_its_shape() {
    on_every_kind("texture = 'quarters.png', region = [32, 0, 32, 32], uv.scale = 3", 0.0, |picture, kind| {
        assert!(picture.pixels().all(|pixel| pixel[0] == 0 && pixel[2] == 0), "{kind}");
        assert_eq!(quarters(picture), [GREEN; 4], "{kind}");
    });
    let folder = painted("", "look = { texture = 'quarters.png', size = 4, region = [0, 32, 64, 32] }");
    for way in folder.ways(crate::pictures::WAYS) {
        let picture = folder.render(&format!("s.toml --time 0 {FLAT} {way}"));
        assert_eq!([(80, 100), (120, 100), (80, 75)].map(|place| picture[place].0), [BLUE, WHITE, BLACK], "{way}");
    }
}

#[test]
fn a_flipbook_counts_its_cells_within_the_region_while_its_mask_scrolls() {
    let look = "texture = 'quarters.png', size = 4, region = [0, 32, 64, 32], flipbook.columns = 2,
        mask = { texture = 'quarters.png', uv.scroll = [2, 0] }"
        .replace('\n', "");
    // By then the mask's white quarter has come to the lower left.
    assert_eq!([0.25, 0.75].map(|time| shown(&look, time)[(80, 120)].0), [BLUE, WHITE]);
}

#[test]
fn a_region_that_is_not_within_its_texture_is_refused() {
    for (region, cause) in
        [("[0, 0, 9000, 8]", "past the"), ("[0, 0, 0.5, 0.5]", "whole pixels"), ("[0, 0, 8]", "4 numbers")]
    {
        let error = Scene::parse(&text(&format!("look.region = {region}")), "s.toml").unwrap_err();
        assert_mentions(&error.to_string(), &["region", cause]);
    }
}

#[test]
fn a_mask_multiplies_the_opacity_by_its_brightness() {
    let look = "texture = 'square.png', blend = 'add', color = [1, 0.5, 0, 0.5], mask = { texture = 'quarters.png', uv.scale = [-1, 1] }";
    on_every_kind(look, 0.0, |picture, _| {
        for (found, brightness) in quarters(picture).into_iter().zip([0.7152, 0.2126, 1.0, 0.0722]) {
            assert_color(found, [0.5 * brightness, 0.25 * brightness, 0.0]);
        }
    });
}

#[test]
fn a_black_shape_on_clear_is_a_mask_by_its_opacity() {
    let folder = painted("", "look = { texture = 'square.png', size = 4, mask.texture = 'half.png' }");
    RgbaImage::from_fn(64, 64, |x, _| Rgba([0, 0, 0, if x < 32 { 255 } else { 0 }]))
        .save(folder.path("half.png"))
        .unwrap();
    assert_eq!(quarters(&folder.render(&format!("s.toml --time 0 {FLAT}"))), [WHITE, BLACK, WHITE, BLACK]);
}

#[test]
fn the_textures_brightness_picks_a_colour_of_the_ramp() {
    on_every_kind("texture = 'quarters.png', ramp = ['#0000ff', '#ff0000'], color = [1, 1, 0.5]", 0.0, |picture, _| {
        for (found, brightness) in quarters(picture).into_iter().zip([0.2126, 0.7152, 0.0722, 1.0]) {
            assert_color(found, [brightness, 0.0, 0.5 * (1.0 - brightness)]);
        }
    });
}

#[test]
fn the_fixed_pipeline_names_what_it_leaves_out() {
    let folder = painted("", "look = { texture = 'quarters.png', size = 4, uv.scroll = [2, 0] }");
    for way in folder.ways(&["--pipeline fixed"]) {
        assert_mentions(&folder.fail(&format!("render s.toml -o o.png --time 0.25 {FLAT} {way}"), 0), &["scrolling"]);
        assert_eq!(quarters(&folder.picture("o.png")), [RED, GREEN, BLUE, WHITE]);
    }
}

#[test]
fn tiles_that_are_anchored_to_the_world_stay_where_they_were_laid() {
    let car = "[[object]]\nname = 'car'\npath = [{ at = 0, position = [-9, 0, 0] }, { at = 3, position = [9, 0, 0] }]";
    let track = "emitter = { owner = 'car', rate = 23, life = 1.5 }
        look = { texture = 'quarters.png', size = 2, ribbon = { tile = 4, anchor = 'world' } }";
    let folder = painted(car, track);
    // The third tile is red from x = -1 to 1, and green from there to 3.
    for (time, fps) in [(2.05, 60), (2.13, 60), (2.13, 3), (2.2, 7)] {
        let picture = folder.render(&format!("s.toml --time {time} --fps {fps} {FLAT}"));
        assert_eq!([88, 92, 108, 112].map(|x| picture[(x, 90)].0), [GREEN, RED, RED, GREEN], "{time} s at {fps}");
    }
}
