//! Colour, size, rotation, stretch, flipbooks, order and meshes.

use crate::support::*;
use image::{Rgba, RgbaImage};

/// One world unit is 10 pixels at the origin.
pub const VIEW: &str = "--size 200x200 --fov 90";

#[test]
fn colour_and_size_follow_their_keys_and_the_fade() {
    let scene = "emitter.life = 2\nlook = { fade = 1, color = ['#ff0000', '#00ff00', '#0000ff'],
        size = [{ at = 0, value = 1 }, { at = 0.1, value = 3 }, { at = 1, value = 0.3 }], rotation = 10, spin = 20 }";
    for (time, size, color, opacity) in [(0.1, 2.0, [0.9, 0.1, 0.0], 1.0), (1.5, 1.05, [0.0, 0.5, 0.5], 0.5)] {
        let particle = &after(scene, time, 60.0)[0];
        assert_near(particle.size, size, 1e-4);
        assert_at([particle.color.r, particle.color.g, particle.color.b], color, 1e-4);
        assert_near(particle.color.a, opacity, 1e-4);
        assert_near(particle.rotation, 10.0 + 20.0 * time, 1e-3);
    }
}

#[test]
fn a_palettes_colours_are_equally_likely() {
    let all = after("emitter.release = 30000\nlook.palette = ['#ff0000', '#00ff00', '#0000ff']", 0.1, 10.0);
    let mean =
        all.iter().map(|it| vector([it.color.r, it.color.g, it.color.b])).sum::<nalgebra::Vector3<f64>>() / 30_000.0;
    assert_at(mean.cast::<f32>().into(), [1.0 / 3.0; 3], 0.015);
    assert!(all.iter().all(|it| it.color.r.max(it.color.g).max(it.color.b) == 1.0));
}

#[test]
fn rotation_is_anticlockwise_in_every_way() {
    let folder = Folder::with("look = { texture = 'arrow', size = 6.4 }");
    let turned = image::imageops::rotate270(&folder.render(&format!("s.toml --time 0 {VIEW}")));
    folder.write("s.toml", text("look = { texture = 'arrow', size = 6.4, spin = 180 }"));
    for way in folder.ways(crate::pictures::WAYS) {
        assert!(psnr(&folder.render(&format!("s.toml --time 0.5 {VIEW} {way}")), &turned) > 40.0, "{way}");
    }
}

#[test]
fn stretch_adds_the_distance_flown_in_that_time() {
    let folder =
        Folder::with("emitter.velocity = [8, 0, 0]\nlook = { texture = 'square.png', size = 0.5, stretch = 0.5 }");
    for way in folder.ways(crate::pictures::WAYS) {
        assert_eq!(bounds(&folder.render(&format!("s.toml --time 0 {VIEW} {way}")))[2..], [50, 10], "{way}");
    }
}

#[test]
fn a_flipbook_plays_like_a_page_and_its_cells_do_not_bleed() {
    let colors = [[255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255], [255, 255, 0, 255]];
    let folder = Folder::new();
    RgbaImage::from_fn(62, 50, |x, y| Rgba(colors[(y / 25 * 2 + x / 31) as usize]))
        .save(folder.path("book.png"))
        .unwrap();
    for (size, way) in [0.2, 5.0]
        .into_iter()
        .flat_map(|size| folder.ways(crate::pictures::WAYS).into_iter().map(move |way| (size, way)))
    {
        folder.write(
            "s.toml",
            text(&format!("look = {{ texture = 'book.png', size = {size}, flipbook = {{ columns = 2, rows = 2 }} }}")),
        );
        folder.run(&format!("render s.toml -o f%d.png --time 0.1 --duration 1 --fps 4 {VIEW} {way}"));
        for (frame, color) in colors.iter().enumerate() {
            let picture = folder.picture(&format!("f{frame}.png"));
            assert!(picture[(100, 100)].0 == *color, "frame {frame}, {way}");
            assert!(picture.pixels().all(|pixel| [*color, [0, 0, 0, 255]].contains(&pixel.0)), "frame {frame}, {way}");
        }
    }
}

#[test]
fn alpha_particles_keep_their_order_while_slots_are_used_again() {
    for order in ["birth", "depth"] {
        let folder = Folder::with(&format!(
            "emitter = {{ rate = 40, life = 0.2, life_noise = 0.15 }}
            look = {{ texture = 'square.png', size = 1, blend = 'alpha', order = '{order}',
                color = [1, 1, 1, 0.5], palette = ['#ff0000', '#0000ff'] }}"
        ));
        for (time, way) in [1.01, 2.51, 4.01, 5.51, 7.01].into_iter().zip(folder.ways(crate::pictures::WAYS)) {
            let over = |below: [f64; 3], row: &Vec<f64>| [0, 1, 2].map(|i| 0.5 * below[i] + 0.5 * 255.0 * row[10 + i]);
            let expected = folder.dump(&format!("s.toml --time {time}")).iter().fold([0.0; 3], over);
            let found = folder.render(&format!("s.toml --time {time} {VIEW} {way}"))[(100, 100)];
            (0..3).for_each(|channel| assert_near(found[channel], expected[channel], 2.0));
        }
    }
}

#[test]
fn depth_order_puts_the_nearest_on_top() {
    // The older is nearer, and has turned blue.
    for (order, on_top) in [("birth", [255, 0, 0]), ("depth", [0, 0, 255])] {
        let folder = Folder::with(&format!(
            "emitter = {{ interval = 0.5, velocity = [0, 0, 1] }}
            look = {{ texture = 'square.png', size = 1, blend = 'alpha', order = '{order}',
                color = ['#ff0000', '#ff0000', '#0000ff', '#0000ff', '#0000ff'] }}"
        ));
        assert_eq!(folder.render(&format!("s.toml --time 0.6 {VIEW}"))[(100, 100)].0[..3], on_top);
    }
}

#[test]
fn a_mesh_and_its_billboard_cover_the_same_pixels() {
    let folder = Folder::new();
    // A flat diamond, twice as long as it is high.
    folder.write("kite.obj", "v 2 0 0\nv 0 1 0\nv -2 0 0\nv 0 -1 0\nf 1 2 3 4\n");
    for (billboards, slack) in [(false, 0.01), (true, 0.12)] {
        let look = format!("look = {{ mesh = 'kite.obj', size = 4, blend = 'alpha', billboards = {billboards} }}");
        folder.write("s.toml", text(&format!("emitter.velocity = [0, 1, 0]\n{look}")));
        let picture = folder.render(&format!("s.toml --time 0 {VIEW} --transparent"));
        assert_near(
            picture.pixels().map(|pixel| f64::from(pixel[3]) / 255.0).sum::<f64>() / (80.0 * 40.0 / 2.0),
            1.0,
            slack,
        );
        assert!(picture[(100, 70)][3] > 200 && picture[(70, 100)][3] == 0, "its nose points the way it flies");
    }
}

#[test]
fn a_mesh_that_sticks_keeps_its_heading() {
    let folder = Folder::with(
        "emitter = { position = [0, 1, 0], velocity = [0, -2, 0], life = 9 }
        look = { mesh = 'kite.obj', size = 4 }\ncollider = [{ response = 'stick' }]",
    );
    folder.write("kite.obj", "v 2 0 0\nv 0 1 0\nv -2 0 0\nv 0 -1 0\nf 1 2 3 4\n");
    let [.., width, height] = bounds(&folder.render(&format!("s.toml --time 2 {VIEW}")));
    assert!(width <= 40 && height >= 78, "{width}x{height}");
}

#[test]
fn a_streak_that_passes_the_eye_starts_where_its_far_end_is_seen() {
    // It runs from z = 3 to z = 13, at x = 1.4. Its far end is 7 away, and so 20 pixels from the middle.
    let folder = Folder::with(
        "emitter = { position = [1.4, 0, 8], velocity = [0, 0, 10] }
        look = { texture = 'square.png', size = 0.02, stretch = 1 }",
    );
    for way in folder.ways(&["--mode sprite", "--pipeline fixed", "--sim gpu"]) {
        let [left, _, width, _] = bounds(&folder.render(&format!("s.toml --time 0 {VIEW} {way}")));
        assert_eq!([left, left + width], [120, 200], "{way}");
    }
}
