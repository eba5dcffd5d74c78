//! Meshes as effects: the primitives and spun profiles.

use crate::light::folder;
use crate::support::*;
use gnist::{Facing, Mesh, Scene};
use image::{Rgba, RgbaImage};
use nalgebra::Vector3;
use std::f64::consts::PI;

/// One world unit is 10 pixels, at any depth. The origin is at (100, 100).
pub const FLAT: &str = "--size 200x200 --ortho 20";
pub const RED: [u8; 4] = [255, 0, 0, 255];
pub const GREEN: [u8; 4] = [0, 255, 0, 255];
pub const BLUE: [u8; 4] = [0, 0, 255, 255];
pub const WHITE: [u8; 4] = [255; 4];
pub const BLACK: [u8; 4] = [0, 0, 0, 255];

/// A scene of one particle that lives for a second. Beside it is `quarters.png`: red and green above blue and white.
pub fn painted(scene: &str, system: &str) -> Folder {
    let folder = folder(scene, system);
    let quarter = |x: u32, y: u32| Rgba([RED, GREEN, BLUE, WHITE][(x / 32 + y / 32 * 2) as usize]);
    RgbaImage::from_fn(64, 64, quarter).save(folder.path("quarters.png")).unwrap();
    folder
}

pub fn shown(look: &str, time: f64) -> RgbaImage {
    painted("", &format!("look = {{ {look} }}")).render(&format!("s.toml --time {time} {FLAT}"))
}

fn area(mesh: &Mesh) -> f64 {
    let triangles = mesh.vertices().as_chunks::<3>().0.iter().map(|corners| corners.map(|it| vector(it.position)));
    triangles.map(|[a, b, c]| (b - a).cross(&(c - a)).norm() / 2.0).sum()
}

#[test]
fn each_primitive_has_the_area_of_its_formula() {
    let areas =
        [("cylinder", 2.0 * PI), ("cone", 2_f64.sqrt() * PI), ("ring", 0.75 * PI), ("dome", 2.0 * PI), ("box", 24.0)];
    for (name, expected) in areas {
        assert_near(area(&Mesh::builtin(name).unwrap()), expected, 0.003 * expected);
    }
    assert_near(area(&Mesh::spun(&[[2.0, 0.0], [2.0, 3.0]], 90.0).unwrap()), 3.0 * PI, 0.01);
}

#[test]
fn a_domes_normals_point_away_from_its_middle() {
    for corner in Mesh::builtin("dome").unwrap().vertices() {
        assert!((Vector3::from(corner.normal) - Vector3::from(corner.position)).norm() < 0.06, "{corner:?}");
    }
}

#[test]
fn a_primitive_stands_along_the_axis_and_is_as_large_as_its_size() {
    for (look, expected) in [
        ("mesh = 'cylinder'", [60, 60, 80, 40]),
        ("mesh = 'cylinder', axis = [1, 0, 0]", [100, 60, 40, 80]),
        ("mesh = 'box'", [60, 60, 80, 80]),
        ("mesh = 'ring', axis = [0, 0, 1]", [60, 60, 80, 80]),
        ("mesh = { profile = [[0.5, -1], [0.5, 2]] }", [80, 20, 40, 120]),
    ] {
        let found = bounds(&shown(&format!("{look}, size = 4, blend = 'add'"), 0.0));
        assert!(found.iter().zip(expected).all(|(found, side)| found.abs_diff(side) <= 1), "{look}: {found:?}");
    }
}

#[test]
fn a_texture_is_upright_and_not_mirrored_on_the_side_of_a_cylinder_or_a_box() {
    for (mesh, top, bottom) in [("cylinder", 70, 90), ("box", 80, 120)] {
        let picture = shown(&format!("mesh = '{mesh}', size = 4, texture = 'quarters.png', lit = false"), 0.0);
        let found = [(85, top), (115, top), (85, bottom), (115, bottom)].map(|place| picture[place].0);
        assert_eq!(found, [RED, GREEN, BLUE, WHITE], "{mesh}");
    }
}

#[test]
fn a_cone_that_flies_has_its_tip_ahead() {
    let system = "emitter.velocity = [1, 0, 0]\nlook = { mesh = 'cone', size = 4, facing = 'velocity', lit = false }";
    let picture = painted("", system).render(&format!("s.toml --time 0 {FLAT}"));
    assert_eq!([(135, 100), (103, 70), (135, 70)].map(|place| picture[place].0), [WHITE, WHITE, BLACK]);
}

#[test]
fn a_profile_is_written_as_it_was_read() {
    let scene = Scene::parse(&text("look.mesh = { profile = [[1, 0], [2, 0.5]], arc = 180 }"), "s.toml").unwrap();
    assert_eq!(scene.systems[0].look.facing, Facing::Axis);
    let written = scene.to_toml().unwrap();
    assert_mentions(&written, &["look.mesh = { profile = [[1.0, 0.0], [2.0, 0.5]], arc = 180.0 }"]);
    assert_eq!(Scene::parse(&written, "s.toml").unwrap().systems[0].look, scene.systems[0].look);
}

#[test]
fn a_profile_that_cannot_be_spun_is_refused_with_its_cause() {
    let long = format!("profile = [{}]", vec!["[1, 0], [2, 0]"; 129].join(", "));
    for (keys, cause) in [
        ("profile = [[1, 0]]", "two different points"),
        ("profile = [[0, 0], [0, 1]]", "radius above 0"),
        ("profile = [[-1, 0], [1, 1]]", "0..1000"),
        ("profile = [[nan, 0], [1, 1]]", "0..1000"),
        ("profile = [[1, 0, 0], [1, 1, 0]]", "[radius, y]"),
        ("profile = [[1, 0], [1, 1]], arc = 400", "at most 360"),
        ("profil = [[1, 0], [1, 1]]", "did you mean `profile`"),
        (&long, "the limit is 256"),
    ] {
        let error = Scene::parse(&text(&format!("look.mesh = {{ {keys} }}")), "s.toml").unwrap_err();
        assert_mentions(&error.to_string(), &[cause]);
    }
}

#[test]
fn a_mesh_plays_a_flipbook_in_both_pipelines() {
    let look = "mesh = 'box', size = 4, lit = false, texture = 'quarters.png', flipbook = { columns = 2, rows = 2 }";
    let folder = painted("", &format!("look = {{ {look} }}"));
    for way in folder.ways(&["", "--pipeline fixed"]) {
        let found = [0.1, 0.3, 0.6, 0.9].map(|time| folder.render(&format!("s.toml --time {time} {FLAT} {way}")));
        assert_eq!(found.map(|picture| picture[(110, 110)].0), [RED, GREEN, BLUE, WHITE], "{way}");
    }
}

#[test]
fn a_mesh_dissolves_from_its_masks_darkest_parts() {
    // Blue, red, green and white are 7%, 21%, 72% and 100% bright.
    let look = "mesh = 'box', size = 4, lit = false, dissolve = { mask = 'quarters.png', softness = 0.01 }";
    let picture = shown(look, 0.5);
    let found = [(80, 80), (120, 80), (80, 120), (120, 120)].map(|place| picture[place].0);
    assert_eq!(found, [BLACK, WHITE, BLACK, WHITE]);
}

#[test]
fn a_soft_mesh_fades_by_its_distance_from_a_solid() {
    // The wall's face is at z = -1, and the ring at 0.
    let wall = "[[object]]\nname = 'wall'\nmesh = 'box'\nsize = 8\ncolor = '#000000'\nposition = [0, 0, -9]";
    let ring = "look = { mesh = 'ring', axis = [0, 0, 1], size = 4, blend = 'add', soft = 4 }";
    crate::light::assert_color(painted(wall, ring).render(&format!("s.toml --time 0 {FLAT}"))[(130, 100)].0, [0.25; 3]);
}

#[test]
fn a_mask_is_projected_on_a_mesh_that_has_no_texture_coordinates() {
    let look = "mesh = 'card.obj', size = 6, lit = false, dissolve = { mask = 'quarters.png', softness = 0.01 }";
    let folder = painted("", &format!("look = {{ {look} }}"));
    folder.write("card.obj", "v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nf 1 2 3 4");
    let picture = folder.render(&format!("s.toml --time 0.5 {FLAT}"));
    let found = [(80, 80), (120, 80), (80, 120), (120, 120)].map(|place| picture[place].0);
    assert_eq!(found, [BLACK, WHITE, BLACK, WHITE]);
}
