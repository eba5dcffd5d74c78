//! gnist in programs that know nothing of glow: on macroquad, from C, in LÖVE and in a browser.

use crate::support::gl::Host;
use crate::support::*;
use gnist::{Renderer, View};

#[test]
#[allow(unsafe_code)]
fn a_renderer_from_a_loader_draws_as_one_from_glow_and_a_bad_loader_is_an_error() {
    let host = Host::new();
    let mut player = player("emitter = { release = 20, life = 9, speed = 2 }");
    play(&mut player, 1.0, 60.0);
    let from_loader = unsafe { Renderer::from_loader(|name| host.address_of(name)) };
    let [found, expected] = [from_loader, Renderer::new(host.gl.clone())].map(|renderer| {
        host.clear(1.0);
        player.draw(&mut renderer.unwrap(), &View::from_camera(&player.scene().camera, 1.0)).unwrap();
        host.picture()
    });
    assert!(found == expected && light(&found) > 0.0);
    let error = unsafe { Renderer::from_loader(|_| std::ptr::null()) }.unwrap_err();
    assert_mentions(&error.to_string(), &["glGetString"]);
}

/// `./run test all` builds what these need.
mod sweeps {
    use crate::support::display::Window;
    use crate::support::folder::{LLVMPIPE, finish};
    use crate::support::*;
    use image::{Rgba, RgbaImage};
    use std::path::{Path, PathBuf};
    use std::process::Command;

    const ROOT: &str = env!("CARGO_MANIFEST_DIR");
    /// Optimised Rust may look at the unset part of an enum before its tag, which valgrind would report.
    const VALGRIND: &str = "valgrind --leak-check=full --undef-value-errors=no";

    fn built(name: &str) -> PathBuf {
        let path = Path::new(env!("CARGO_TARGET_TMPDIR")).with_file_name(name);
        assert!(path.exists(), "{path:?} is missing; `./run test all` builds it");
        path
    }

    fn shell(folder: &Folder, line: &str) -> Command {
        let mut command = Command::new("sh");
        command.args(["-c", line]).current_dir(folder.path("")).envs(LLVMPIPE).env_remove("WAYLAND_DISPLAY");
        command
    }

    /// It has only the header, the library, and `source` built as `program`.
    fn with_c_program(source: &str, flags: &str) -> Folder {
        let folder = Folder::new();
        for file in [built("c/gnist.h"), built("c/libgnist.so"), Path::new(ROOT).join(source)] {
            std::fs::copy(&file, folder.path("").join(file.file_name().unwrap())).unwrap();
        }
        let line = format!("cc -std=c11 -Wall -Wextra -Werror *.c -L. -lgnist -Wl,-rpath,. -lm {flags} -o program");
        finish(&mut shell(&folder, &line), 0);
        folder
    }

    fn count(screen: &RgbaImage, columns: std::ops::Range<u32>, test: impl Fn(&Rgba<u8>) -> bool) -> usize {
        screen.enumerate_pixels().filter(|(x, _, pixel)| columns.contains(x) && test(pixel)).count()
    }

    fn is_fire(pixel: &Rgba<u8>) -> bool {
        pixel[0] > 220 && pixel[2] < 90
    }

    #[test]
    fn the_c_api_gives_the_right_values_and_leaks_nothing() {
        let folder = with_c_program("tests/hosts/api.c", "-pedantic");
        let checks = "--errors-for-leak-kinds=definite,indirect --error-exitcode=9";
        finish(&mut shell(&folder, &format!("c++ -fsyntax-only -x c++ gnist.h && {VALGRIND} {checks} ./program")), 0);
    }

    #[test]
    fn the_c_example_draws_and_loses_no_memory_of_ours() {
        let folder = with_c_program("examples/c/sparks.c", "$(sdl2-config --cflags --libs)");
        let window = Window::open_with(&folder, shell(&folder, "exec ./program"));
        window.await_screen("a fire burns beside blue sparks", |screen| {
            count(screen, 0..320, is_fire) > 100 && count(screen, 320..640, |it| it[2] > 180 && it[0] < 150) > 50
        });
        window.keys("Escape");
        window.await_exit();

        let line = format!("xvfb-run -a {VALGRIND} --show-leak-kinds=definite,indirect ./program 4");
        let (counts, report) = finish(shell(&folder, &line).env("GALLIUM_DRIVER", "softpipe"), 0);
        assert_mentions(&counts, &["particles"]);
        // The driver and SDL keep some memory for good. A fault is ours if one of its first two frames is.
        let lines: Vec<&str> = report.lines().collect();
        let is_ours = |pair: &&[&str]| pair[0].contains("   at ") && pair.iter().any(|line| line.contains("libgnist"));
        assert_eq!(lines.windows(2).find(is_ours), None, "{report}");
        assert_mentions(&report, &["ERROR SUMMARY"]);
    }

    #[test]
    fn love_draws_the_same_fountain_beside_its_own() {
        let folder = Folder::new();
        let line = format!("exec love '{ROOT}/examples/love' '{}'", built("c").display());
        let window = Window::open_with(&folder, shell(&folder, &line));
        window.await_screen("both fountains are about as large", |screen| {
            let [own, ours] = [0..450, 450..900].map(|half| count(screen, half, |pixel| pixel[1] > 40) as f64);
            own > 10_000.0 && (ours / own - 1.0).abs() < 0.35
        });
        drop(window);
        let (figures, _) = finish(&mut shell(&folder, &format!("xvfb-run -a sh -c \"{line} 5\"")), 0);
        assert_mentions(&figures, &["LÖVE ", "gnist 50000 "]);
    }

    #[test]
    fn the_macroquad_game_has_its_fires_between_its_hills_and_its_fences() {
        let folder = Folder::new();
        let line = format!("exec '{}'", built("debug/examples/macroquad_game").display());
        let window = Window::open_with(&folder, shell(&folder, &line));
        let screen = window.await_screen("both fires burn", |screen| {
            [100..300, 560..760].into_iter().all(|columns| count(screen, columns, is_fire) > 500)
        });
        // Each fence has four posts of 8 by 70 pixels, and a rail that adds 80 by 7.
        // Its brown is 0.3, 0.25 and 0.18, rounded either way.
        assert_eq!(count(&screen, 0..900, |pixel| matches!(pixel.0, [76 | 77, 63 | 64, 45 | 46, _])), 2 * 2800);
    }

    /// They are in `tests/hosts`, in JavaScript.
    #[test]
    fn the_tests_of_the_web_package_and_its_page_pass() {
        let mut command = Command::new("npm");
        command.arg("test").current_dir(built("web")).envs(LLVMPIPE).env("GNIST", env!("CARGO_BIN_EXE_gnist"));
        let output = command.output().unwrap();
        let [stdout, stderr] = [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes));
        assert!(output.status.success(), "{stdout}{stderr}");
    }
}
