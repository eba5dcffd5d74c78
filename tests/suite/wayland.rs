//! The real window, under a headless Wayland compositor of the test's own.

use crate::support::display::{Process, eventually};
use crate::support::*;
use image::RgbaImage;
use std::process::{Command, Stdio};

const SOCKET: &str = "wayland-test";

fn connect(command: &mut Command, folder: &Folder) {
    command.env("XDG_RUNTIME_DIR", folder.path("")).env("WAYLAND_DISPLAY", SOCKET).env_remove("DISPLAY");
}

fn screenshot(folder: &Folder) -> Option<RgbaImage> {
    let mut command = Command::new("weston-screenshooter");
    connect(command.current_dir(folder.path("")), folder);
    command.output().unwrap();
    let name = folder.names().into_iter().find(|name| name.starts_with("wayland-screenshot"))?;
    let picture = folder.picture(&name);
    std::fs::remove_file(folder.path(&name)).unwrap();
    Some(picture)
}

#[test]
fn the_window_shows_its_colours_and_keeps_playing_under_wayland() {
    let scene = |color: &str| {
        text(&format!("emitter.life = 999\nlook = {{ texture = 'square.png', size = 2, color = '{color}' }}"))
    };
    let folder = Folder::new();
    folder.write("s.toml", scene("#ff8040"));
    let mut weston = Command::new("weston");
    weston.args(["--backend=headless-backend.so", "--use-pixman", "--debug", "--no-config", "--idle-time=0"]);
    weston.args(["--width=1400", "--height=1000", "--socket", SOCKET]).stdout(Stdio::null()).stderr(Stdio::null());
    connect(&mut weston, &folder);
    let _weston = Process(weston.spawn().expect("weston is not installed; ./run test installs it"));
    eventually("the compositor listens", || folder.path(SOCKET).exists().then_some(()));

    let mut command = folder.command("s.toml --fov 90 --size 900x600");
    connect(&mut command, &folder);
    let _program = Process(command.spawn().unwrap());
    // At a distance of 10, a size of 2 is a fifth of the height.
    let shows_square = |color: [u8; 4]| {
        screenshot(&folder).filter(|screen| screen.pixels().filter(|pixel| pixel.0 == color).count() == 120 * 120)
    };
    eventually("the square is orange", || shows_square([255, 128, 64, 255]));
    folder.write("s.toml", scene("#4080ff"));
    eventually("the square is blue", || shows_square([64, 128, 255, 255]));
}
