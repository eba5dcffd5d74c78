//! The real window, driven by keys and the mouse, and judged by what is on the screen.

use crate::support::display::{SCREEN, Window, eventually};
use crate::support::*;
use image::RgbaImage;

const SIZE: &str = "--size 900x600";

#[test]
fn the_keys_switch_scenes_modes_and_pipelines_and_leave_no_state_behind() {
    let folder = Folder::new();
    let window = Window::open(&folder, "--paused --time 3");
    window.await_title("smoke · sprite · gnist");
    let bare = folder.render(&format!("smoke {SIZE}"));
    let overlaid = window.await_screen("the overlay shows", |screen| light(screen) > 1.02 * light(&bare));
    assert_eq!(overlaid[(450, 400)], bare[(450, 400)]);
    window.keys("h");

    let (fixed, fixed_quad, splat) = ("--pipeline fixed", "--pipeline fixed --mode quad", "--mode splat");
    let all = [
        ("m", "quad", "--mode quad"),
        ("m", "sprite", ""),
        ("f", "sprite · fixed", fixed),
        ("m", "quad · fixed", fixed_quad),
        ("shift+m", "splat", splat),
        ("f", "sprite · fixed", fixed),
        ("f", "sprite", ""),
        ("m f", "quad · fixed", fixed_quad),
        ("f", "quad", "--mode quad"),
        ("m", "sprite", ""),
    ];
    for (keys, title, flags) in all.into_iter().take(if is_held_to_3_3() { 2 } else { 10 }) {
        window.keys(keys);
        window.await_title(&format!("smoke · {title} · gnist"));
        let expected = folder.render(&format!("smoke {SIZE} {flags}"));
        window.await_screen(title, |screen| *screen == expected);
    }

    window.keys("o");
    window.await_screen("the grey smoke has coloured outlines", |screen| {
        screen.pixels().any(|it| it[0].abs_diff(it[2]) > 99)
    });
    window.keys("o period");
    let next = folder.render(&format!("smoke {SIZE} --time 3.016666667"));
    window.await_screen("one frame on", |screen| psnr(screen, &next) > 60.0);
    window.keys("r");
    window.await_screen("restarted", |screen| light(screen) < 0.05 * light(&bare));
    window.keys("p");
    window.await_screen("playing", |screen| light(screen) > 0.5 * light(&bare));
    for (keys, scene) in [("space", "shadow"), ("shift+space shift+space", "snow")] {
        window.keys(keys);
        window.await_title(&format!("{scene} · sprite · gnist"));
    }
    window.keys("Escape");
    window.await_exit();
}

#[test]
fn the_view_that_the_mouse_gives_is_printed_as_flags_that_render_it() {
    let folder = Folder::new();
    let window = Window::open(&folder, "figure-5 --paused --time 3");
    window.keys("h");
    window.await_no_text("Scenes");
    window.drag("view", [100, 80]);
    window.keys("s v");
    let flags = eventually("the flags are printed", || Some(folder.read("out.txt")).filter(|out| out.ends_with('\n')));
    assert!(flags.starts_with("--eye -"), "{flags}");
    assert!(psnr(&folder.picture("figure-5-1.png"), &folder.render(&format!("figure-5 {flags}"))) > 50.0);
}

#[test]
fn the_window_survives_any_size_and_keeps_the_right_aspect() {
    let folder = Folder::with("emitter.life = 999\nlook = { texture = 'square.png', size = 2 }");
    let window = Window::open(&folder, "s.toml --fov 90");
    window.keys("h Tab");
    for [width, height] in [[1, 1], [800, 1], [1, 500]] {
        window.resize(width, height);
        window.await_size([width, height]);
    }
    window.minimise_and_restore();
    window.keys("Tab");
    window.resize(800, 300);
    window.await_screen("a square in the middle", |screen| light(screen) > 0.0 && bounds(screen) == [370, 120, 60, 60]);
    window.keys("Escape");
    window.await_exit();
}

#[test]
fn on_a_dense_display_the_picture_has_every_pixel() {
    let folder = Folder::new();
    let mut command = folder.command(&format!("figure-4 --paused --time 3 {SIZE}"));
    command.env("WINIT_X11_SCALE_FACTOR", "2");
    let (window, expected) = (Window::open_with(&folder, command), folder.render(&format!("figure-4 {SIZE}")));
    window.keys("h");
    window.await_screen("it is as rendered", |screen| *screen == expected);
}

#[test]
fn the_compare_view_has_a_divider_a_reference_and_a_difference() {
    let folder = Folder::with("emitter.life = 9\nlook = { texture = 'square.png', size = 9, color = '#ff0000' }");
    RgbaImage::from_fn(300, 200, |_, y| image::Rgba([0, if y < 100 { 255 } else { 0 }, 255, 255]))
        .save(folder.path("r.png"))
        .unwrap();
    let window = Window::open(&folder, "s.toml --paused --time 1 --reference r.png");
    let shows = |colors: [[u8; 3]; 2]| {
        move |screen: &RgbaImage| [300, 600].into_iter().zip(colors).all(|(x, color)| screen[(x, 100)].0[..3] == color)
    };
    let (red, cyan) = ([255, 0, 0], [0, 255, 255]);
    window.keys("h c");
    window.await_screen("the reference is on the right", shows([red, cyan]));
    window.drag("divider", [-250, 0]);
    window.await_screen("the divider has moved", shows([cyan, cyan]));
    window.keys("x");
    window.await_screen("quads are on the right", shows([red, red]));
    window.keys("d");
    window.await_screen("nothing differs", shows([[0; 3]; 2]));
}

#[test]
fn another_editors_saves_change_the_running_effect() {
    let scene = |speed: &str| {
        text(&format!("emitter = {{ rate = 20, speed = {speed} }}\nlook = {{ texture = 'square.png', size = 0.5 }}"))
    };
    let folder = Folder::new();
    folder.write("s.toml", scene("5"));
    let window = Window::open(&folder, "s.toml --fov 90");
    let is_lit = |y: u32, color: [u8; 3]| move |screen: &RgbaImage| screen[(450, y)].0[..3] == color;
    window.await_screen("it flies up", is_lit(200, [255; 3]));

    folder.write("s.toml.new", scene("-5"));
    std::fs::rename(folder.path("s.toml.new"), folder.path("s.toml")).unwrap();
    window.await_screen("it flies down", is_lit(400, [255; 3]));
    RgbaImage::from_pixel(3, 3, image::Rgba([0, 255, 0, 255])).save(folder.path("square.png")).unwrap();
    window.await_screen("it is green", is_lit(400, [0, 255, 0]));

    folder.write("s.toml", scene("oops"));
    assert_mentions(&window.await_text("The last good scene plays on"), &["s.toml:3:"]);
    window.await_screen("it does", is_lit(400, [0, 255, 0]));
    folder.write("s.toml", scene("5"));
    window.await_no_text("The last good scene");
    window.await_screen("it is mended", is_lit(200, [0, 255, 0]));
}

#[test]
fn a_scene_is_picked_from_the_list_of_its_tutorial() {
    let folder = Folder::new();
    let window = Window::open(&folder, "--paused");
    window.await_title("smoke · sprite · gnist");
    // The smoke is the second of tutorial B's scenes. Tutorial A's come before, in rows of six, with the figures first.
    window.keys("l");
    window.await_text("Esc closes the list");
    for (keys, description) in [("Left", "first demo"), ("Up Up Up", "figure 1:")] {
        window.keys(keys);
        window.await_text(description);
    }
    window.keys("Right Right Return");
    window.await_title("figure-3 · sprite · gnist");
    // Esc closes the list, and not the window.
    window.await_no_text("Esc closes the list");
    window.keys("l");
    window.await_text("Esc closes the list");
    window.keys("Escape");
    window.await_no_text("Esc closes the list");
    window.keys("space");
    window.await_title("figure-4 · sprite · gnist");
}

#[test]
fn the_window_shows_the_description_and_each_caption_in_its_time() {
    let folder = Folder::new();
    let scene = |keys: &str| format!("format = 2\ncaption = [{{ at = 1, text = 'Now' }}]\n{keys}");
    folder.write("s.toml", scene(""));
    let window = Window::open(&folder, "s.toml --paused --time 0.99");
    window.await_text("0.99 s, paused");
    window.await_no_text("Now");
    window.keys("period");
    assert!(window.place_of("Now")[1] > i64::from(SCREEN[1]) - 50);
    let figures = window.place_of("active")[1];
    folder.write("s.toml", scene(&format!("description = '{}'", "Five lines of text, or so. ".repeat(6))));
    window.await_text("Five lines of text");
    assert!(window.place_of("active")[1] > figures + 50);
}

/// To draw all of these once would take many minutes.
#[test]
fn a_scene_that_is_too_heavy_is_thinned_and_its_keys_are_answered() {
    let folder = Folder::with("emitter = { release = 500000, life = 999, spread = 180, speed = 0.1 }\nlook.size = 4");
    let window = Window::open(&folder, "s.toml");
    let title = || window.xdotool("search --name .gnist getwindowname");
    eventually("the title says so", || {
        (title().contains("sprite · 1 in ") && title().contains(" drawn")).then_some(())
    });
    window.keys("m");
    eventually("the mode changes", || title().contains("quad · 1 in ").then_some(()));
    window.keys("Escape");
    window.await_exit();
}
