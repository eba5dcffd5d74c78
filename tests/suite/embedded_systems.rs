//! OpenGL ES 3.0, as a phone has it: it blends no floats of 32 bits, and has no shorts.

use crate::support::folder::finish;
use crate::support::*;
use image::RgbaImage;
use std::process::Command;

const PHONE: &str = "-GL_EXT_float_blend -GL_EXT_texture_norm16 -GL_OES_texture_float_linear";

fn on_es(folder: &Folder, arguments: &str, lacking: &str) -> Command {
    let mut command = folder.command(arguments);
    command.envs([("GNIST_GL_ES", "1"), ("MESA_GLES_VERSION_OVERRIDE", "3.0"), ("MESA_EXTENSION_OVERRIDE", lacking)]);
    command
}

fn on_a_phone(folder: &Folder, arguments: &str) -> RgbaImage {
    finish(&mut on_es(folder, &format!("render -o es.png {arguments}"), PHONE), 0);
    folder.picture("es.png")
}

fn assert_agree<'a>(all: impl IntoIterator<Item = &'a str>) {
    let folder = Folder::new();
    let score = |arguments: &str| {
        let arguments = format!("{arguments} --size 320x180");
        psnr(&on_a_phone(&folder, &arguments), &folder.render(&arguments))
    };
    let wrong: Vec<_> = all.into_iter().map(|it| (it, score(it))).filter(|(_, score)| *score < 40.0).collect();
    assert_eq!(wrong, []);
}

#[test]
fn selftest_passes() {
    let folder = Folder::new();
    assert_mentions(&finish(&mut on_es(&folder, "info", PHONE), 0).0, &["OpenGL ES 3.0"]);
    let report = finish(&mut on_es(&folder, "selftest", PHONE), 0).0;
    assert!(report.lines().filter(|line| line.contains("  right")).count() >= 8, "{report}");
}

#[test]
fn bloom_haze_meshes_and_splats_agree_with_the_desktop() {
    assert_agree(["campfire", "sparks --mode splat", "five-rings --mode splat", "fire-small --fit"]);
}

#[test]
fn a_driver_with_no_floats_draws_the_rest_and_says_what_it_left_out() {
    let folder = Folder::new();
    let lacking = "-GL_EXT_color_buffer_float -GL_EXT_color_buffer_half_float";
    let (_, warnings) = finish(&mut on_es(&folder, "render campfire -o es.png --size 160x90", lacking), 0);
    assert_mentions(&warnings, &["bloom", "distort"]);
    assert!(light(&folder.picture("es.png")) > 0.0);
}

#[test]
fn a_driver_with_too_old_a_desktop_opengl_gets_opengl_es() {
    let mut command = Folder::new().command("info");
    command.env("MESA_GL_VERSION_OVERRIDE", "3.1").current_dir(".");
    assert_mentions(&finish(&mut command, 0).0, &["OpenGL ES 3."]);
}

#[test]
fn the_window_and_the_editor_open() {
    let folder = Folder::new();
    let window = display::Window::open_with(&folder, on_es(&folder, "campfire --size 900x600", PHONE));
    window.await_screen("the fire burns", |screen| screen.pixels().any(|it| it[0] > 240 && it[2] < 120));
    window.keys("Tab");
    display::eventually("the editor is there", || window.log().to_string().contains("Export").then_some(()));
    window.keys("Tab Escape");
    window.await_exit();
}

mod sweeps {
    #[test]
    fn every_built_in_scene_agrees_with_the_desktop() {
        super::assert_agree(gnist::Scene::builtin_names());
    }
}
