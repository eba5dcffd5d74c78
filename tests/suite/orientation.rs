//! Which way quads and meshes face, and their aspect and pivot.

use crate::pictures::WAYS;
use crate::support::*;
use image::{Rgba, RgbaImage, imageops};

/// One unit is 20 pixels, at any depth.
pub const FLAT: &str = "--size 200x200 --ortho 10";
const KITE: &str = "v 2 0 0\nv 0 1 0\nv -2 0 0\nv 0 -1 0\nf 1 2 3 4\n";

fn square(look: &str, flags: &str) -> [u32; 4] {
    let folder = Folder::with(&format!("look = {{ texture = 'square.png', size = 2, {look} }}"));
    let all: Vec<_> = folder
        .ways(WAYS)
        .iter()
        .map(|way| bounds(&folder.render(&format!("s.toml --time 0 {FLAT} {flags} {way}"))))
        .collect();
    assert!(all.iter().all(|found| *found == all[0]), "{look}: {all:?}");
    all[0]
}

#[test]
fn a_flat_quad_and_an_upright_one_are_foreshortened_by_the_sine_and_the_cosine() {
    // The camera is 36.87° up, whose sine is 0.6.
    assert_eq!(square("facing = 'fixed'", "--eye 0,6,8")[2..], [80, 48]);
    assert_eq!(square("facing = 'axis'", "--eye 0,6,8")[2..], [80, 64]);
    assert_eq!(square("facing = 'axis'", "--eye 8,6,0")[2..], [80, 64]);
    assert_eq!(square("facing = 'fixed', axis = [4, 0, 3]", "")[2..], [48, 80]);
}

#[test]
fn aspect_changes_the_height_and_the_pivot_is_what_it_turns_about() {
    assert_eq!(square("aspect = 4", ""), [60, 90, 80, 20]);
    assert_eq!(square("aspect = 2, pivot = [0, -1]", ""), [60, 60, 80, 40]);
    assert_eq!(square("aspect = 2, pivot = [0, -1], rotation = 90", ""), [60, 60, 40, 80]);
    let folder = Folder::with("look = { texture = 'tall.png', size = 0.5, aspect = 'texture', flipbook.columns = 2 }");
    RgbaImage::from_pixel(32, 64, Rgba([255; 4])).save(folder.path("tall.png")).unwrap();
    assert_eq!(bounds(&folder.render(&format!("s.toml --time 0 {FLAT}")))[2..], [20, 80]);
}

#[test]
fn the_top_points_along_the_velocity_unless_the_texture_points_another_way() {
    let draw = |look: &str| {
        let system = format!("emitter.velocity = [-3, 0, 0]\nlook = {{ texture = 'arrow', size = 1.6, {look} }}");
        Folder::with(&system).render(&format!("s.toml --time 0 {FLAT}"))
    };
    let upright = draw("");
    assert!(psnr(&draw("facing = 'fixed', axis = [0, 0, 1]"), &upright) > 45.0);
    assert!(psnr(&draw("facing = 'velocity'"), &imageops::rotate270(&upright)) > 45.0);
    assert!(psnr(&draw("facing = 'velocity', forward = 'x'"), &imageops::rotate180(&upright)) > 45.0);
    assert!(psnr(&draw("facing = 'velocity', forward = '-x'"), &upright) > 45.0);
}

#[test]
fn a_mesh_that_was_modelled_along_another_axis_can_fly_or_stand_along_it() {
    for (look, expected) in [
        ("", [80, 40]),
        ("forward = 'y'", [40, 80]),
        ("facing = 'axis', forward = 'x'", [40, 80]),
        ("facing = 'fixed', axis = [1, 0, 0]", [40, 80]),
    ] {
        let folder =
            Folder::with(&format!("emitter.velocity = [1, 0, 0]\nlook = {{ mesh = 'kite.obj', size = 2, {look} }}"));
        folder.write("kite.obj", KITE);
        let [.., width, height] = bounds(&folder.render(&format!("s.toml --time 0 {FLAT}")));
        pairs([width, height], expected).for_each(|(found, expected)| assert_near(found, expected.into(), 2.0));
    }
}

#[test]
fn a_quarter_turn_about_random_axes_leaves_a_third_of_the_area_in_view() {
    // The normal's z becomes the square of the axis's, whose mean over the sphere is a third.
    for look in ["texture = 'square.png'", "mesh = 'kite.obj'"] {
        let folder = Folder::with(&format!(
            "emitter = {{ release = 1500, life = 9, shape = {{ kind = 'disc', radius = 4.7, even = true, rotation = [90, 0, 0] }} }}
            look = {{ {look}, size = 0.06, tumble = 90, blend = 'alpha' }}"
        ));
        folder.write("kite.obj", KITE);
        let area = |time: u32| -> f64 {
            let picture = folder.render(&format!("s.toml --time {time} --size 1000x1000 --ortho 10 --transparent"));
            picture.pixels().map(|pixel| f64::from(pixel[3])).sum()
        };
        assert_near(area(1) / area(0), 1.0 / 3.0, 0.025);
        assert_near(area(4) / area(0), 1.0, 0.01);
    }
}

#[test]
fn a_snapped_sprite_keeps_every_texel_whole_wherever_it_is() {
    let texture = RgbaImage::from_fn(5, 4, |x, y| Rgba([50 * x as u8 + 9, 60 * y as u8, 0, 255]));
    for (x, left) in [(0.0, 98), (0.06, 99), (-0.11, 95)] {
        let folder = Folder::with(&format!(
            "emitter.position = [{x}, 0.01, 0]\nlook = {{ texture = 't.png', size = 0.125, aspect = 'texture', snap = true }}"
        ));
        texture.save(folder.path("t.png")).unwrap();
        let picture = folder.render(&format!("s.toml --time 0 {FLAT}"));
        assert_eq!(bounds(&picture), [left, 98, 5, 4]);
        assert!(psnr(&imageops::crop_imm(&picture, left, 98, 5, 4).to_image(), &texture) > 45.0);
    }
}

#[test]
fn a_streak_that_has_come_to_rest_keeps_its_heading() {
    // The second is stopped by a wall, after gravity has turned it from straight up.
    for motion in [
        "emitter = { velocity = [-1, 0, 0], life = 30 }\nforces.drag = 4",
        "emitter = { velocity = [0, 1, 0], life = 30 }\nforces = { drag = 40, gravity = [-40, 0, 0] }
        collider = [{ point = [-1, 0, 0], normal = [1, 0, 0], restitution = 0 }]",
    ] {
        let folder = Folder::with(&format!(
            "{motion}\nlook = {{ texture = 'square.png', size = 0.5, aspect = 0.25, stretch = 0.05 }}"
        ));
        let sims = if motion.contains("collider") { &["cpu"][..] } else { &["cpu", "gpu"] };
        for (time, way) in
            [1.5, 20.0].into_iter().flat_map(|time| sims.iter().map(move |sim| (time, format!("--sim {sim}"))))
        {
            for way in folder.ways(&[&way]) {
                assert_eq!(
                    bounds(&folder.render(&format!("s.toml --time {time} {FLAT} {way}")))[2..],
                    [80, 20],
                    "{motion} {way}"
                );
            }
        }
    }
}
