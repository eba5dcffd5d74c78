//! A scale for each axis and an intensity, over the life.

use crate::light::assert_color;
use crate::primitives::{FLAT, painted, shown};
use crate::support::*;
use gnist::{Pose, Scene, World};

/// A ribbon from x = -4 to 4, whose particles are all of one age.
pub const BEAM: &str =
    "emitter = { release = 9, shape = { kind = 'line', min = [-4, 0, 0], max = [4, 0, 0], even = true } }";

#[track_caller]
fn assert_bounds(found: [u32; 4], expected: [u32; 4], what: &str) {
    assert!(found.iter().zip(expected).all(|(found, side)| found.abs_diff(side) <= 1), "{what}: {found:?}");
}

#[test]
fn a_quad_or_a_mesh_takes_the_scale_of_its_age_on_every_path() {
    // Half way, the scale is 3 by 0.6.
    for kind in [
        "texture = 'square.png'",
        "texture = 'square.png', facing = 'fixed', axis = [0, 0, 1]",
        "mesh = 'box', lit = false",
    ] {
        let folder = painted("", &format!("look = {{ {kind}, size = 2, scale = [[1, 1, 1], [5, 0.2, 1]] }}"));
        for way in folder.ways(crate::pictures::WAYS) {
            let picture = folder.render(&format!("s.toml --time 0.5 {FLAT} {way}"));
            assert_bounds(bounds(&picture), [40, 88, 120, 24], &format!("{kind} {way}"));
        }
    }
}

#[test]
fn the_scale_acts_before_the_turn_and_about_the_pivot() {
    let look = "texture = 'square.png', size = 1, scale = [1, 4, 1], pivot = [0, -1], rotation = -90";
    assert_bounds(bounds(&shown(look, 0.0)), [100, 90, 80, 20], look);
    let look = "mesh = 'box', size = 1, scale = [1, 2, 3], rotation = 90";
    assert_bounds(bounds(&shown(look, 0.0)), [70, 80, 60, 40], look);
}

#[test]
fn a_ribbon_takes_the_scale_of_the_width() {
    let system =
        format!("{BEAM}\nlook = {{ ribbon = {{}}, texture = 'square.png', size = 1, scale = [[1, 9, 9], [5, 9, 9]] }}");
    assert_bounds(bounds(&painted("", &system).render(&format!("s.toml --time 0.5 {FLAT}"))), [60, 70, 80, 60], "");
}

#[test]
fn an_instances_bounds_hold_its_scaled_meshes() {
    let mut world = World::new();
    let column = effect("look = { mesh = 'cylinder', size = 1, scale = [1, 30, 1] }");
    let handle = world.spawn(&column, Pose::at([0.0; 3])).unwrap();
    world.update(0.1).unwrap();
    assert!(world.get(handle).unwrap().bounds().unwrap().max[1] >= 30.0);
}

#[test]
fn the_intensity_follows_its_curve_on_quads_meshes_and_ribbons() {
    for blend in ["add", "alpha"] {
        for (emitter, kind) in [
            ("", "texture = 'square.png'"),
            ("", "mesh = 'box', lit = false"),
            (BEAM, "texture = 'square.png', ribbon = {}"),
        ] {
            let look = format!("{kind}, blend = '{blend}', size = 2, color = [0.2, 0.1, 0], intensity = [5, 1]");
            let folder = painted("", &format!("{emitter}\nlook = {{ {look} }}"));
            assert_color(folder.render(&format!("s.toml --time 0.75 {FLAT}"))[(100, 100)].0, [0.4, 0.2, 0.0]);
        }
    }
}

#[test]
fn a_scale_is_one_number_three_or_a_curve_of_those() {
    let written = |scale: &str| Scene::parse(&text(&format!("look.scale = {scale}")), "s.toml")?.to_toml();
    assert_mentions(&written("2").unwrap(), &["look.scale = [2.0, 2.0, 2.0]"]);
    let eased = "{ values = [[1.0, 1.0, 1.0], [5.0, 0.2, 1.0]], ease = \"out\" }";
    assert_mentions(&written(eased).unwrap(), &[eased]);
    assert_mentions(&written("[1, 5]").unwrap_err().to_string(), &["`scale`", "3 numbers"]);
    assert_mentions(&written("[1, -1, 1]").unwrap_err().to_string(), &["scale", "negative"]);
}
