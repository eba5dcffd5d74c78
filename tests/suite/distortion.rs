//! Particles that subtract, and particles that bend what is behind them.

use crate::light::{assert_color, middle};
use crate::primitives::{BLACK, BLUE, FLAT, GREEN, RED, WHITE, painted};
use crate::scale_and_intensity::BEAM;
use crate::support::*;
use image::{Rgba, RgbaImage};

/// Its quarters meet at (100, 100).
const BACKDROP: &str = "emitter.position = [0, 0, -2]\nlook = { texture = 'quarters.png', size = 9, blend = 'alpha' }";
/// The x of its normals is 0.6, so a distortion of 2 looks 12 pixels to the right.
const PANE: &str = "texture = 'square.png', normal_map = 'right.png', blend = 'distort', distortion = 2, size = 5";

fn scene(keys: &str, systems: &[&str]) -> Folder {
    let folder = painted(keys, &systems.join("\n[[system]]\n"));
    RgbaImage::from_pixel(4, 4, Rgba([204, 128, 230, 255])).save(folder.path("right.png")).unwrap();
    folder
}

fn picture(keys: &str, systems: &[&str]) -> RgbaImage {
    scene(keys, systems).render(&format!("s.toml --time 0 {FLAT}"))
}

/// The first column of a row that is more green than red.
fn green_edge(picture: &RgbaImage, y: u32) -> u32 {
    (20..180).find(|&x| picture[(x, y)][1] > picture[(x, y)][0]).unwrap()
}

#[test]
fn subtracting_takes_light_from_the_background_and_earlier_light_down_to_black() {
    let square = "texture = 'square.png', size = 2";
    let systems = format!(
        "look = {{ {square}, color = [0.2, 0.2, 0.2] }}
        [[system]]\nlook = {{ {square}, blend = 'subtract', color = [1, 0.6, 0.2, 0.5], intensity = 1 }}
        [[system]]\nlook = {{ {square}, color = [0.2, 0, 0] }}"
    );
    for precision in ["normal", "high"] {
        for way in ["--mode sprite", "--mode quad", "--mode splat"] {
            let scene = format!("background = [0.2, 0.4, 0.6]\nprecision = '{precision}'");
            assert_color(middle(&scene, &systems, way), [0.2, 0.3, 0.7]);
        }
    }
}

#[test]
fn a_pixel_shows_what_lies_the_distortion_times_the_opacity_and_the_normal_away() {
    for keys in ["", "precision = 'high'"] {
        for (emitter, more, edge) in [
            ("", "", 88),
            ("", ", color = [1, 1, 1, 0.5]", 94),
            ("", ", rotation = 180", 112),
            ("", ", mesh = 'box'", 88),
            (BEAM, ", ribbon = {}", 88),
            ("emitter.release = 2", "", 76),
        ] {
            let pane = format!("emitter.position = [0, 0, 4]\n{emitter}\nlook = {{ {PANE}{more} }}");
            let pane = pane.replace("emitter.position = [0, 0, 4]\nemitter = {", "emitter = { position = [0, 0, 4],");
            let picture = picture(keys, &[BACKDROP, &pane]);
            assert_eq!([green_edge(&picture, 80), green_edge(&picture, 30)], [edge, 100], "{keys} {emitter} {more}");
        }
    }
}

#[test]
fn in_perspective_the_distortion_is_measured_at_the_particle() {
    // From 10 units away a unit is 10 pixels, and from 5 it is 20.
    let pane = format!("emitter.position = [0, 0, 5]\nlook = {{ {PANE} }}");
    for mode in ["sprite", "quad"] {
        let arguments = format!("s.toml --time 0 {} --mode {mode}", crate::looks::VIEW);
        assert_eq!(green_edge(&scene("", &[BACKDROP, &pane]).render(&arguments), 80), 76);
    }
}

#[test]
fn without_a_map_it_is_a_lens() {
    // 30 pixels above the middle of a ball of 50, the normal's y is 0.6: that pixel looks 36 pixels down.
    for kind in ["texture = 'square.png'", "mesh = 'dome', axis = [0, 0, 1]"] {
        let picture =
            picture("", &[BACKDROP, &format!("look = {{ {kind}, blend = 'distort', distortion = -6, size = 5 }}")]);
        assert_eq!(
            [(70, 70), (130, 70), (70, 130), (130, 130)].map(|place| picture[place].0),
            [WHITE, BLUE, GREEN, RED]
        );
    }
}

#[test]
fn a_particle_in_front_is_not_bent_wherever_the_file_has_it() {
    let pane = &format!("look = {{ {PANE} }}");
    let front = "emitter.position = [0, -2, 2]\nlook = { texture = 'square.png', size = 1, blend = 'alpha', color = '#000000' }";
    for systems in [[BACKDROP, front, pane], [BACKDROP, pane, front], [pane, BACKDROP, front]] {
        let picture = picture("", &systems);
        assert_eq!(green_edge(&picture, 80), 88);
        assert_eq!([82, 92, 108].map(|x| picture[(x, 120)].0), [BLUE, BLACK, BLACK]);
    }
}

#[test]
fn a_solid_is_bent_if_it_is_behind_and_leaves_no_ghost_if_it_is_in_front() {
    let pane = &format!("look = {{ {PANE} }}");
    let with_block = |z: f32| {
        let block =
            format!("[[object]]\nname = 'a'\nmesh = 'box'\nsize = 1\ncolor = '#000000'\nposition = [0, 0, {z}]");
        let picture = picture(&format!("background = '#ffffff'\n{block}"), &[pane]);
        [82, 94, 106].map(|x| picture[(x, 100)].0)
    };
    assert_eq!(with_block(-3.0), [BLACK, BLACK, WHITE]);
    assert_eq!(with_block(3.0), [WHITE, BLACK, BLACK]);
}

#[test]
fn the_fixed_pipeline_leaves_a_distortion_out_and_says_so() {
    let folder = scene("", &[BACKDROP, &format!("look = {{ {PANE} }}")]);
    for way in folder.ways(&["--pipeline fixed"]) {
        assert_mentions(&folder.fail(&format!("render s.toml -o o.png --time 0 {FLAT} {way}"), 0), &["distort"]);
        assert_eq!(green_edge(&folder.picture("o.png"), 80), 100);
    }
}

#[test]
fn an_export_writes_the_shifts_as_a_normal_map_of_the_largest_distortion() {
    let turned = format!("emitter.position = [0, 5, 0]\nlook = {{ {PANE}, rotation = 90 }}").replace("= 2", "= 1");
    let folder = scene("bloom = {}", &[BACKDROP, &format!("look = {{ {PANE} }}"), &turned]);
    let map = folder.render(&format!("s.toml --time 0 {FLAT} --distortion-map"));
    let encoded = |[x, y]: [f64; 2]| [(128.0 + 127.0 * x) / 255.0, (128.0 + 127.0 * y) / 255.0, 1.0];
    for (y, shift) in [(170, [0.0, 0.0]), (120, [0.6, 0.0]), (75, [0.6, 0.3]), (25, [0.0, 0.3])] {
        assert_color(map[(100, y)].0, encoded(shift));
    }
    assert_mentions(&folder.refuse("render smoke -o o.png --distortion-map"), &["blend = \"distort\""]);
}

#[test]
fn the_smooth_edge_of_a_solid_in_front_leaves_no_ghost() {
    let folder = Folder::new();
    let [plain, bent] = [0, -1].map(|distortion| {
        let ball = "[[object]]\nmesh = 'ball'\nposition = [0, 0, 3]";
        folder.write(
            "s.toml",
            text(&format!("look = {{ blend = 'distort', size = 4, distortion = {distortion} }}\n{ball}")),
        );
        folder.render("s.toml --time 0 --size 400x225")
    });
    assert!(pairs(plain.pixels(), bent.pixels()).all(|(plain, bent)| plain[0] > 0 || bent[0] == 0));
}
