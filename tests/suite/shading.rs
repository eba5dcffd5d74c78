//! Lit particles, soft edges, dissolves and blended frames.

use crate::light::{assert_color, folder};
use crate::orientation::FLAT;
use crate::support::gl::Host;
use crate::support::*;
use gnist::{Depth, Light, Renderer, View};
use image::{Rgba, RgbaImage};
use nalgebra::Matrix4;

const SUN: &str = "light = { direction = [3, 0, 4], color = [0.8, 0.4, 0], ambient = 0.1 }";

fn under_the_sun(cosine: f64) -> [f64; 3] {
    [0.8, 0.4, 0.0].map(|channel| 0.1 + channel * cosine.max(0.0))
}

#[test]
fn a_lit_particle_is_a_ball_however_it_is_turned() {
    for turn in ["", ", rotation = 70", ", facing = 'fixed', axis = [0, 0, -1]"] {
        let look = format!("look = {{ texture = 'square.png', size = 4, lit = true{turn} }}");
        let picture = folder(SUN, &look).render(&format!("s.toml --time 0 {FLAT}"));
        for column in [30, 70, 100, 160] {
            let x = (f64::from(column) - 99.5) / 80.0;
            assert_color(picture[(column, 100)].0, under_the_sun(0.6 * x + 0.8 * (1.0 - x * x).sqrt()));
        }
    }
}

#[test]
fn a_normal_map_turns_with_its_particle() {
    // It leans 0.8 to the texture's top, which a quarter turn clockwise takes to the right.
    for (rotation, cosine) in [(0, 0.48), (-90, 0.96), (90, 0.0)] {
        let folder = folder(
            SUN,
            &format!(
                "look = {{ texture = 'square.png', size = 4, lit = true, normal_map = 'n.png', rotation = {rotation} }}"
            ),
        );
        RgbaImage::from_pixel(2, 2, Rgba([128, 229, 204, 255])).save(folder.path("n.png")).unwrap();
        assert_color(folder.render(&format!("s.toml --time 0 {FLAT}"))[(70, 120)].0, under_the_sun(cosine));
    }
}

#[test]
fn a_normal_map_of_two_channels_gets_its_z_from_them() {
    // It leans 0.6 to the right, and so has a z of 0.8: straight at the sun.
    let folder = folder(SUN, "look = { texture = 'square.png', size = 4, lit = true, normal_map = 'n.png' }");
    RgbaImage::from_pixel(2, 2, Rgba([204, 128, 0, 255])).save(folder.path("n.png")).unwrap();
    assert_color(folder.render(&format!("s.toml --time 0 {FLAT}"))[(70, 120)].0, under_the_sun(1.0));
}

#[test]
fn a_hosts_light_takes_the_place_of_the_scenes() {
    let host = Host::new();
    let mut player = player("look = { texture = 'disc', size = 2, lit = true }");
    player.seek(0.1).unwrap();
    let mut light = Light::default();
    light.direction = Some([0.0, 0.0, -1.0]);
    let mut renderer = Renderer::new(host.gl.clone()).unwrap();
    player.draw(renderer.set_light(Some(light)).unwrap(), &View::from_camera(&player.scene().camera, 1.0)).unwrap();
    assert_color(host.picture()[(64, 64)].0, [0.35; 3]);
}

#[test]
fn a_soft_particle_fades_by_its_distance_to_a_solid() {
    for (scene, flags) in [("", FLAT), ("", "--size 200x200"), ("precision = 'high'", "--size 200x200")] {
        for (z, opacity) in [(0.5, 0.25), (1.5, 0.75), (3.0, 1.0)] {
            let folder = folder(
                &format!("{scene}\nobject = [{{ mesh = 'wall.obj', size = 9, color = '#000000' }}]"),
                &format!("emitter.position = [0, 0, {z}]\nlook = {{ texture = 'square.png', size = 1, soft = 2 }}"),
            );
            folder.write("wall.obj", "v 1 1 0\nv -1 1 0\nv -1 -1 0\nv 1 -1 0\nf 1 2 3 4\n");
            assert_color(folder.render(&format!("s.toml --time 0 {flags}"))[(104, 100)].0, [opacity; 3]);
        }
    }
}

#[test]
fn and_so_it_does_to_the_hosts_depth_whichever_way_that_runs() {
    let host = Host::new();
    let mut renderer = Renderer::new(host.gl.clone()).unwrap();
    let mut player = player("look = { texture = 'disc', size = 0.5, soft = 2 }");
    player.seek(0.1).unwrap();
    // The wall is at z = −1, a quarter of the way from the particle to the far end.
    for (depth, far, wall) in [(Depth::Less, 4.0, 0.625), (Depth::Greater, -4.0, 0.375)] {
        let mut view =
            View::new(Matrix4::identity().into(), Matrix4::new_orthographic(-1.0, 1.0, -1.0, 1.0, -far, far).into());
        view.depth = depth;
        host.clear(wall);
        player.draw(&mut renderer, &view).unwrap();
        assert_color(host.picture()[(64, 64)].0, [0.5; 3]);
    }
}

#[test]
fn a_dissolve_takes_the_masks_dark_parts_first() {
    let folder =
        Folder::with("look = { texture = 'square.png', size = 4, dissolve = { mask = 'm.png', softness = 0 } }");
    RgbaImage::from_fn(256, 1, |x, _| Rgba([x as u8, x as u8, x as u8, 255])).save(folder.path("m.png")).unwrap();
    for (time, left) in [(0.0, 20), (0.25, 60), (0.75, 140)] {
        assert_eq!(bounds(&folder.render(&format!("s.toml --time {time} {FLAT}"))), [left, 20, 180 - left, 160]);
    }
}

#[test]
fn a_frame_fades_into_the_next_and_the_last_into_the_first_if_they_repeat() {
    for (fps, time, color) in
        [("", 0.125, [0.75, 0.0, 0.25]), ("", 0.9, [0.0, 0.0, 1.0]), (", fps = 2", 0.875, [0.75, 0.0, 0.25])]
    {
        let folder = Folder::with(&format!(
            "look = {{ texture = 'b.png', size = 4, flipbook = {{ columns = 2, blend = true{fps} }} }}"
        ));
        RgbaImage::from_fn(2, 1, |x, _| Rgba([[255, 0, 0, 255], [0, 0, 255, 255]][x as usize]))
            .save(folder.path("b.png"))
            .unwrap();
        assert_color(folder.render(&format!("s.toml --time {time} {FLAT}"))[(100, 100)].0, color);
    }
}

#[test]
fn what_the_fixed_pipeline_leaves_out_is_named() {
    let folder = folder(
        "bloom = {}",
        "emitter.life = 9\nlook = { size = 2, lit = true }\n[[system]]\nlook.blend = 'multiply'\nemitter.life = 9",
    );
    if !folder.bows_out("--pipeline fixed") {
        let pair = &folder.json("compare s.toml --size 100x100")["pairs"][1];
        assert_mentions(&pair["causes"].to_string(), &["bloom", "lighting", "multiply"]);
        let (_, notes) = folder::finish(&mut folder.command("render s.toml -o a.png --size 9x9 --pipeline fixed"), 0);
        assert_mentions(&notes, &["bloom", "lighting", "multiply"]);
        assert!(pair["wide"]["psnr"].as_f64().unwrap() > 50.0);
    }
}
