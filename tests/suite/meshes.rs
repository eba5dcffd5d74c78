//! Meshes: what hides what, smooth edges and shading, and textures.

use crate::light::{assert_color, folder, middle};
use crate::orientation::FLAT;
use crate::support::gl::Host;
use crate::support::*;
use gnist::{DrawList, Renderer, View};
use image::{Rgba, RgbaImage};
use nalgebra::Matrix4;

const UNLIT: &str = "light = { color = 0, ambient = 1 }";
const PIPELINES: &[&str] = &["--mode sprite", "--mode splat", "--pipeline fixed"];

#[test]
fn what_is_not_opaque_hides_nothing_and_what_is_opaque_covers_nothing_nearer() {
    let square = |z: i32| {
        format!(
            "emitter.position = [0, 0, {z}]\nlook = {{ texture = 'square.png', size = 1, color = '#ff0000', blend = 'alpha' }}"
        )
    };
    let ball = |color: &str| format!("look = {{ mesh = 'ball', size = 1, color = '{color}' }}");
    for way in Folder::new().ways(PIPELINES) {
        for scene in [UNLIT.into(), format!("{UNLIT}\nprecision = 'high'")] {
            assert_color(
                middle(&scene, &format!("{}\n[[system]]\n{}", ball("#0000ff03"), square(-2)), way),
                [1.0, 0.0, 0.0],
            );
            assert_color(
                middle(&scene, &format!("{}\n[[system]]\n{}", square(2), ball("#0000ff")), way),
                [1.0, 0.0, 0.0],
            );
            assert_color(
                middle(&scene, &format!("{}\n[[system]]\n{}", ball("#0000ff"), square(-2)), way),
                [0.0, 0.0, 1.0],
            );
        }
    }
}

#[test]
fn a_fading_ball_is_evenly_faint_and_a_fading_wing_shows_from_both_sides() {
    for (mesh, eye) in [("ball", "1,2,9"), ("wing.obj", "0,0,9"), ("wing.obj", "0,0,-9")] {
        let folder = folder(
            &format!("{UNLIT}\nbackground = '#00ff00'"),
            &format!("look = {{ mesh = '{mesh}', size = 4, color = '#ff000033' }}"),
        );
        folder.write("wing.obj", "v 1 1 0\nv -1 1 0\nv -1 -1 0\nv 1 -1 0\nf 1 2 3 4\n");
        for way in folder.ways(PIPELINES) {
            let picture = folder.render(&format!("s.toml --time 0 {FLAT} --eye {eye} {way}"));
            (50..150).for_each(|x| assert_color(picture[(x, x)].0, [0.2, 0.8, 0.0]));
        }
    }
}

#[test]
fn a_list_has_opaque_solids_first_and_fading_ones_in_their_place() {
    let mut player = player("[[system]]\nemitter.interval = 0.4\nlook = { mesh = 'ball', fade = 0.5 }");
    player.seek(0.9).unwrap();
    let mut list = DrawList::new();
    player.fill(&mut list, &View::from_camera(&Default::default(), 1.0)).unwrap();
    let batches: Vec<_> =
        list.batches().iter().map(|batch| (batch.material.solid().is_some(), batch.range.len())).collect();
    assert_eq!(batches, [(true, 2), (false, 1), (true, 1)]);
}

#[test]
fn a_ball_has_a_smooth_edge_and_is_shaded_as_a_sphere() {
    let look = "look = { mesh = 'ball', size = 4 }";
    let picture = folder(UNLIT, look).render(&format!("s.toml --time 0 {FLAT}"));
    assert!(picture.pixels().filter(|pixel| (1..255).contains(&pixel[0])).count() > 300);
    // Its outline has 32 sides.
    assert_near(light(&picture) / 765.0, 16.0 * 6400.0 * (std::f64::consts::TAU / 32.0).sin(), 40.0);

    let picture = folder("light = { direction = [1, 0, 0], color = 1, ambient = 0 }", look)
        .render(&format!("s.toml --time 0 {FLAT}"));
    (25..175).for_each(|x| assert_color(picture[(x, 93)].0, [((f64::from(x) - 99.5) / 80.0).max(0.0); 3]));
}

#[test]
fn the_hosts_solids_hide_a_mesh_which_writes_its_own_depth() {
    let host = Host::new();
    let mut renderer = Renderer::new(host.gl.clone()).unwrap();
    let mut player = player("look = { mesh = 'ball', size = 0.5 }");
    player.seek(0.1).unwrap();
    let view = View::new(Matrix4::identity().into(), Matrix4::new_orthographic(-1.0, 1.0, -1.0, 1.0, -1.0, 1.0).into());
    // A wall at z = 0.4 leaves a cap with a radius of 0.3.
    host.clear(0.3);
    player.draw(&mut renderer, &view).unwrap();
    let cap = host.picture();
    assert_near(bounds(&cap)[2], 0.6 * 64.0, 2.0);
    let mut inside = crate::support::player("emitter.position = [0, 0, 0.42]");
    inside.seek(0.1).unwrap();
    inside.draw(&mut renderer, &view).unwrap();
    assert!(host.picture() == cap);
}

#[test]
fn a_texture_lies_on_a_mesh_as_its_coordinates_say() {
    let folder = folder(UNLIT, "look = { mesh = 'card.obj', texture = 't.png', size = 5, filter = 'nearest' }");
    folder.write(
        "card.obj",
        "v 1 1 0\nv -1 1 0\nv -1 -1 0\nv 1 -1 0\nvt 1 1\nvt 0 1\nvt 0 0\nvt 1 0\nf 1/1 2/2 3/3 4/4\n",
    );
    let texture = RgbaImage::from_fn(2, 2, |x, y| Rgba([200 * x as u8, 200 * y as u8, 50, 255]));
    texture.save(folder.path("t.png")).unwrap();
    for way in folder.ways(PIPELINES) {
        let picture = folder.render(&format!("s.toml --time 0 {FLAT} {way}"));
        texture
            .enumerate_pixels()
            .for_each(|(x, y, texel)| assert_eq!(picture[(70 + 60 * x, 70 + 60 * y)], *texel, "{way}"));
    }
    folder.write("s.toml", text("look = { mesh = 'bee', texture = 'dot' }"));
    assert_mentions(&folder.fail("check s.toml", 0), &["texture coordinates"]);
}

#[test]
fn a_particle_can_keep_the_units_of_its_meshs_file() {
    let folder = Folder::with("look = { mesh = 'big.obj', mesh_units = true, size = 2 }");
    folder.write("big.obj", "v 0 0 0\nv 3 4 0\nv 0 4 0\nf 1 2 3");
    let mut player = gnist::Player::new(gnist::Scene::open(folder.path("s.toml")).unwrap()).unwrap();
    player.update(0.5).unwrap();
    assert_near(last(&player)[0].size, 2.0 * 5.0, 1e-5);
}
