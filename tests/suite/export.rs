//! What `render` writes, checked by decoding it.

use crate::looks::VIEW;
use crate::pictures::{assert_upright, with_quarters};
use crate::support::display::{Process, eventually};
use crate::support::*;
use image::codecs::{gif::GifDecoder, png::PngDecoder};
use image::{AnimationDecoder, Frame, RgbaImage};
use std::os::unix::fs::PermissionsExt;
use std::process::{Command, Stdio};

fn frames(folder: &Folder, name: &str) -> Vec<Frame> {
    let file = std::io::BufReader::new(std::fs::File::open(folder.path(name)).unwrap());
    let frames = match name.ends_with(".gif") {
        true => GifDecoder::new(file).unwrap().into_frames(),
        false => PngDecoder::new(file).unwrap().apng().unwrap().into_frames(),
    };
    frames.collect_frames().unwrap()
}

fn seconds(frame: &Frame) -> f64 {
    std::time::Duration::from(frame.delay()).as_secs_f64()
}

/// Has ffmpeg decode a file to the raw `format`.
pub fn decoded(folder: &Folder, name: &str, format: &str) -> Vec<u8> {
    let mut command = Command::new("ffmpeg");
    let output =
        command.args(["-v", "error", "-i"]).arg(folder.path(name)).args(format.split(' ')).arg("-").output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    output.stdout
}

fn distance(first: &RgbaImage, second: &RgbaImage) -> f64 {
    first.iter().zip(second.iter()).map(|(a, b)| f64::from(a.abs_diff(*b))).sum()
}

#[test]
fn white_at_half_opacity_has_no_dark_rim() {
    for blend in ["add", "alpha"] {
        let folder = Folder::with(&format!(
            "look = {{ texture = 'square.png', size = 2, color = '#ffffff80', blend = '{blend}' }}"
        ));
        let picture = folder.render(&format!("s.toml --time 0 {VIEW} --transparent"));
        assert_eq!([picture[(100, 100)].0, picture[(79, 100)].0], [[255, 255, 255, 128], [255, 255, 255, 0]]);
    }
}

#[test]
fn a_transparent_picture_over_black_is_the_picture_on_black() {
    let folder = Folder::new();
    for scene in ["fire-small", "rocket", "galaxy --time 0"] {
        let (name, flags) = scene.split_once(' ').unwrap_or((scene, ""));
        folder.write("s.toml", folder.run(&format!("show {name}")).replace("\nbackground", "\n#"));
        let [clear, black] =
            ["--transparent", ""].map(|flag| folder.render(&format!("s.toml {flags} --size 240x160 {flag}")));
        assert!(clear.pixels().any(|pixel| (1..255).contains(&pixel[3])));
        for (clear, black) in clear.pixels().zip(black.pixels()) {
            (0..3).for_each(|i| assert_near(f64::from(clear[i]) * f64::from(clear[3]) / 255.0, black[i].into(), 2.0));
        }
    }
}

#[test]
fn a_gifs_delays_add_up_and_none_is_too_short() {
    let folder = Folder::new();
    for (fps, count) in [(30, 30), (60, 50), (100, 50)] {
        folder.run(&format!("render figure-4 -o a.gif --duration 1 --fps {fps} --size 48x48"));
        let delays: Vec<f64> = frames(&folder, "a.gif").iter().map(seconds).collect();
        assert!(delays.len() == count && delays.iter().all(|&delay| delay >= 0.02));
        assert_near(delays.iter().sum::<f64>(), 1.0, 1e-6);
    }
    folder.run("render figure-4 -o a.apng --duration 1 --fps 100 --size 48x48");
    assert_eq!(frames(&folder, "a.apng").iter().map(seconds).collect::<Vec<_>>(), [0.02; 50]);
    folder.run("render fire-small -o a.gif --size 160x160");
    assert!(psnr(frames(&folder, "a.gif")[0].buffer(), &folder.render("fire-small --size 160x160")) > 35.0);
}

#[test]
fn numbered_frames_and_an_apng_show_the_moments_that_single_pictures_do() {
    let folder = Folder::new();
    ["f-%04d.png", "a.apng"].iter().for_each(|name| {
        drop(folder.run(&format!("render smoke -o {name} --time 1 --duration 0.3 --fps 10 --size 64x64")))
    });
    assert_eq!(folder.names(), ["a.apng", "f-0000.png", "f-0001.png", "f-0002.png", "square.png"]);
    assert_eq!(frames(&folder, "a.apng").len(), 3);
    for (index, frame) in frames(&folder, "a.apng").iter().enumerate() {
        assert_near(seconds(frame), 0.1, 1e-6);
        assert_eq!(*frame.buffer(), folder.picture(&format!("f-000{index}.png")));
        assert_eq!(*frame.buffer(), folder.render(&format!("smoke --time 1.{index} --fps 10 --size 64x64")));
    }
}

#[test]
fn every_format_is_the_right_way_up() {
    let folder = with_quarters(5.0);
    for name in ["a.png", "a.JPG", "a.bmp", "a.tga", "a.tiff", "a.webp", "a.gif"] {
        folder.run(&format!("render s.toml -o {name} {VIEW}"));
        assert_upright(&folder.picture(name), 40, name);
    }
    // To ffmpeg, these would be an option and a protocol.
    for name in ["-y.mp4", "concat:a|b.webm"] {
        folder.run(&format!("render s.toml --output={name} --duration 0.5 --fps 10 {VIEW}"));
        let pixels = decoded(&folder, name, "-f rawvideo -pix_fmt rgba");
        assert_eq!(pixels.len(), 5 * 200 * 200 * 4);
        assert_upright(&RgbaImage::from_raw(200, 200, pixels[..160_000].to_vec()).unwrap(), 40, name);
    }
}

#[test]
fn a_loop_of_30_frames_with_a_life_of_45_has_no_seam() {
    for forces in ["", "forces.turbulence.strength = 2"] {
        let folder = Folder::with(&format!(
            "emitter = {{ rate = 77.7, life = 1.5, spread = 180, speed = 1 }}
            look = {{ size = 0.5, color = ['#000000', '#808080', '#000000'] }}\n{forces}"
        ));
        let seam = |flag: &str| {
            folder.run(&format!("render s.toml -o a.apng --duration 1 --fps 30 --size 160x160 {flag}"));
            let frames = frames(&folder, "a.apng");
            let usual = frames.array_windows().map(|[a, b]| distance(a.buffer(), b.buffer())).fold(0.0, f64::max);
            distance(frames[29].buffer(), frames[0].buffer()) / usual
        };
        assert!(seam("--loop") < 1.1 && seam("") > 2.0);
    }
}

#[test]
fn a_scene_that_cannot_loop_says_why() {
    let error = Folder::new().fail("render cigar -o a.gif --time 1 --duration 1 --loop", 1);
    assert_mentions(&error, &["cannot repeat", "\"smoke\"", "timed change"]);
}

#[test]
fn the_advice_on_how_to_loop_a_scene_works() {
    let folder = Folder::with("emitter.life = 0.7\n[[system]]\nemitter = { rate = 9, duration = 2.03 }");
    for scene in ["s.toml --time 0.5", "cigar --time 6"] {
        let error = folder.fail(&format!("render {scene} -o a.gif --duration 1 --loop"), 1);
        let advice = error.rsplit_once(" with ").unwrap().1;
        let duration = if advice.contains("--duration") { "" } else { "--duration 1" };
        folder.run(&format!(
            "render {} -o a.gif --loop --size 16x16 --fps 5 {advice} {duration}",
            scene.split(' ').next().unwrap()
        ));
    }
}

#[test]
fn an_empty_moment_gets_a_note() {
    assert_mentions(
        &Folder::with("").fail("render s.toml --time 3 -o a.png --size 8x8", 0),
        &["no particle is alive at 3 s"],
    );
}

#[test]
fn a_sheet_replaces_its_own_description_and_no_other() {
    let folder = Folder::with("emitter.rate = 9");
    let sheet = |name: &str| format!("render s.toml -o {name} --size 8x8 --sheet 2x2 --duration 1");
    for theirs in ["{}", "not JSON", r#"{ "engine": "gnist" }"#, r#"{ "meta": { "app": "other", "image": "a.png" } }"#]
    {
        folder.write("a.json", theirs);
        assert_mentions(&folder.refuse(&sheet("a.png")), &["a.json"]);
    }
    folder.run(&sheet("b.png"));
    assert_mentions(&folder.refuse(&sheet("b.webp")), &["b.json"]);
    folder.run(&sheet("b.png").replace("2x2", "3x1"));
    assert_mentions(&folder.read("b.json"), &["\"columns\": 3"]);
}

#[test]
fn an_output_whose_name_does_not_fit_its_kind_is_refused() {
    let folder = Folder::with("sound = {}");
    folder.write("other.toml", text(""));
    folder.write("art.png", "mine");
    folder.write("e.pex", effects::pex("maxParticles=5"));
    for (line, extension) in [
        ("render s.toml --duration 1 --audio other.toml", ".wav"),
        ("render s.toml --duration 1 --audio art.png -o art.png", ".wav"),
        ("render s.toml --duration 1 --audio nameless", ".wav"),
        ("render s.toml -o other.toml", ".png"),
        ("render s.toml -o other.toml --duration 1", ".gif"),
        ("render s.toml -o other.toml --duration 1 --sheet 2x2", ".png"),
        ("render s.toml -o f%d.toml --duration 1", ".png"),
        ("compare s.toml -o other.toml", ".png"),
        ("gallery s.toml -o other.toml", ".png"),
        ("import e.pex -o art.png", ".toml"),
        ("import e.pex -o square.png", ".toml"),
    ] {
        assert_mentions(&folder.refuse(&format!("{line} --size 16x16")), &["name it", extension]);
    }
    folder.run("render s.toml --duration 0.1 --audio LOUD.WAV");
}

/// Four frames, and their sound.
const FRAMES: &str = "render smoke -o f%d.png --audio a.wav --size 8x8 --fps 4 --duration 1";

#[test]
fn frames_of_which_one_cannot_be_replaced_are_refused_and_change_nothing() {
    let folder = Folder::new();
    ["f0.png", "f2.png", "a.wav"].iter().for_each(|name| folder.write(name, "old"));
    let blocked = folder.path("f2.png");
    std::fs::set_permissions(&blocked, PermissionsExt::from_mode(0o444)).unwrap();
    assert_mentions(&folder.refuse(FRAMES), &["f2.png", "read-only"]);
    std::fs::remove_file(&blocked).unwrap();
    std::fs::create_dir(&blocked).unwrap();
    assert_mentions(&folder.refuse(FRAMES), &["f2.png", "a folder"]);
}

#[test]
fn frames_of_which_one_fails_at_the_very_end_are_all_taken_back() {
    let folder = Folder::new();
    ["f0.png", "f3.png", "a.wav"].iter().for_each(|name| folder.write(name, "old"));
    std::os::unix::fs::symlink("/dev/full", folder.path("f2.png")).unwrap();
    assert_mentions(&folder.refuse(FRAMES), &["f2.png", "No space left"]);
}

#[test]
fn frames_that_a_longer_export_has_left_are_named_and_kept() {
    let folder = Folder::new();
    ["f07.png", "g9.png", "f8.jpg"].iter().for_each(|name| folder.write(name, "mine"));
    assert!(!folder.fail(FRAMES, 0).contains("older"));
    let note = folder.fail(&FRAMES.replace("--duration 1", "--duration 0.5"), 0);
    assert_mentions(&note, &["no part of this export: f2.png, f3.png\n"]);
    let expected = ["a.wav", "f0.png", "f07.png", "f1.png", "f2.png", "f3.png", "f8.jpg", "g9.png", "square.png"];
    assert_eq!(folder.names(), expected);
}

#[test]
fn a_percent_sign_before_a_word_numbers_no_frames() {
    let folder = Folder::new();
    for name in ["100%done.png", "5%2days.png", "100%done-%02d.png"] {
        folder.run(&format!("render smoke -o {name} --size 8x8 --fps 2 --duration 1"));
    }
    assert_eq!(folder.names(), ["100%done-00.png", "100%done-01.png", "100%done.png", "5%2days.png", "square.png"]);
    assert_eq!(frames(&folder, "100%done.png").len(), 2);
}

#[test]
fn a_sheet_used_as_a_flipbook_plays_the_effect() {
    let folder = Folder::with(
        "emitter.life = 0.6\nlook = { texture = 'fire.png', blend = 'alpha', size = 10, flipbook = { columns = 3, rows = 2 } }",
    );
    folder.run("render fire-small -o fire.png --sheet 3x2 --duration 0.6 --size 64x64 --transparent");
    let description: serde_json::Value = serde_json::from_str(&folder.read("fire.json")).unwrap();
    assert_eq!(description["frames"]["fire-0004"]["frame"], serde_json::json!({ "x": 64, "y": 64, "w": 64, "h": 64 }));
    assert_eq!(description["meta"]["size"], serde_json::json!({ "w": 192, "h": 128 }));
    for frame in [0, 2, 4] {
        let played = folder.render(&format!("s.toml --time 0.{frame}5 --size 64x64 --fov 90"));
        assert!(psnr(&played, &folder.render(&format!("fire-small --time 3.{frame} --size 64x64"))) > 45.0);
    }
}

#[test]
fn an_export_that_fails_leaves_the_old_file() {
    let folder = Folder::new();
    folder.write("a.mp4", "old");
    let (_, error) =
        folder::finish(folder.command("render smoke -o a.mp4 --duration 1").env("PATH", folder.path("")), 1);
    assert_mentions(&error, &["ffmpeg", "install"]);
    assert_mentions(&folder.fail("render smoke -o nowhere/a.png", 1), &["nowhere", "does not exist"]);
    assert_mentions(&folder.fail("render smoke -o a.mp4 --duration 1 --transparent", 1), &["no transparency"]);
    assert_eq!((folder.read("a.mp4").as_str(), folder.names().len()), ("old", 2));
}

#[test]
fn a_full_disk_is_named_and_leaves_the_old_file() {
    let folder = Folder::new();
    for (name, flags) in
        [("a.png", ""), ("a.gif", "--duration 1"), ("a.apng", "--duration 1"), ("a.mp4", "--duration 0.2")]
    {
        folder.write(name, "old");
        // No file may grow past 1 KiB, which fails a write as a full disk does.
        let line = format!("trap '' XFSZ; ulimit -f 2; exec \"$0\" render snow --size 320x240 -o {name} {flags}");
        let mut shell = Command::new("sh");
        shell
            .args(["-c", &line, env!("CARGO_BIN_EXE_gnist")])
            .current_dir(folder.path(""))
            .env("MESA_SHADER_CACHE_DISABLE", "true");
        assert_mentions(&folder::finish(&mut shell, 1).1, &["cannot write", name]);
        assert_eq!(folder.read(name), "old");
    }
    std::os::unix::fs::symlink("/dev/full", folder.path("full.png")).unwrap();
    assert_mentions(&folder.fail("render smoke -o full.png --size 64x64", 1), &["full.png", "No space left"]);
    assert_eq!(folder.names().len(), 6);
}

#[test]
fn an_interrupted_export_shows_progress_and_leaves_the_old_file() {
    let folder = Folder::new();
    folder.write("a.gif", "old");
    let log = std::fs::File::create(folder.path("log")).unwrap();
    let mut export = Process(
        folder
            .command("render smoke -o a.gif --duration 9999 --size 64x64")
            .stdin(Stdio::null())
            .stderr(log)
            .spawn()
            .unwrap(),
    );
    eventually("progress is shown", || folder.read("log").contains("/499950").then_some(()));
    Command::new("sh").args(["-c", &format!("kill -TERM {}", export.0.id())]).status().unwrap();
    assert_eq!(export.0.wait().unwrap().code(), Some(1));
    assert_mentions(&folder.read("log"), &["interrupted"]);
    assert_eq!(
        (folder.read("a.gif"), folder.names()),
        ("old".into(), ["a.gif", "log", "square.png"].map(String::from).into())
    );
}

#[test]
fn a_loop_is_refused_if_a_child_twists_out_of_step() {
    let folder = Folder::with("emitter.rate = 7\n[[system]]\nemitter = { from = 'system-1', twist_speed = 90 }");
    let error = folder.fail("render s.toml -o a.gif --size 8x8 --duration 2 --loop", 1);
    assert_mentions(&error, &["system-2", "twist_speed"]);
}

#[test]
fn a_loop_is_refused_if_the_pool_fills_on_the_cpu_or_on_the_gpu() {
    let folder = Folder::with("capacity = 50\nemitter = { rate = 2000, life = 1, life_noise = 0.5 }");
    for flags in folder.ways(&["--sim cpu", "--sim gpu"]) {
        assert_mentions(
            &folder.fail(&format!("render s.toml -o a.gif --size 8x8 --duration 1 --loop {flags}"), 1),
            &["capacity"],
        );
    }
}

#[test]
fn no_input_is_ever_an_output() {
    let folder = Folder::with("look.texture = 'f-0.png'\n[[system]]\nlook.mesh = 'm.obj'");
    folder.write("m.obj", "mtllib m.mtl\nusemtl a\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1");
    folder.write("m.mtl", "newmtl a\nmap_Kd skin.png");
    folder.write("e.pex", effects::pex("maxParticles=5"));
    let picture = std::fs::read(folder.path("square.png")).unwrap();
    ["f-0.png", "skin.png"].iter().for_each(|name| folder.write(name, &picture));
    for line in [
        "render s.toml -o ./f-0.png",
        "render s.toml -o f-%d.png --duration 0.05",
        "render s.toml -o skin.png",
        "gallery s.toml -o f-0.png",
        "compare smoke --reference square.png -o square.png",
        "render e.pex -o square.png",
    ] {
        assert_mentions(&folder.refuse(&format!("{line} --size 16x16")), &["files that are read"]);
    }
}

#[test]
fn a_trail_by_distance_loops_with_no_seam_or_is_refused() {
    let folder = Folder::with(
        "emitter = { rate = 20, life = 1, spread = 60, speed = 3 }
        [[system]]
        emitter = { from = 'system-1', on = 'trail', per_distance = 1, spread = 180, speed = 1 }
        look = { size = 0.3, color = ['#000000', '#ffffff', '#000000'] }",
    );
    folder.run("render s.toml -o a.png --loop --duration 2 --sheet 200x1 --size 64x64");
    let sheet = folder.picture("a.png");
    let frame = |number: u32| image::imageops::crop_imm(&sheet, 64 * (number % 200), 0, 64, 64).to_image();
    let step = |number: u32| distance(&frame(number), &frame(number + 1));
    assert!(step(199) < 1.1 * (0..199).map(step).fold(0.0, f64::max));
    assert_mentions(&folder.refuse("render s.toml -o b.gif --loop --duration 0.5"), &["outlive the loop"]);
}

#[test]
fn a_saved_export_is_repeated_with_no_flags_and_flags_go_before_it() {
    let folder = Folder::new();
    let scene = |file: &str| format!("format = 2\nexport = {{ file = '{file}', rows = 1, width = 20 }}\n[[system]]");
    folder.write("fx/s.toml", scene("out/dot.png"));
    folder.write("fx/out/other", "");
    folder.run("render fx/s.toml");
    let flags = "fx/s.toml --duration auto --fit --sheet 8x1 --size 20x128 --transparent";
    assert!(folder.picture("fx/out/dot.png") == folder.render(flags));
    folder.run("render fx/s.toml --size 10x10");
    assert_eq!(folder.picture("fx/out/dot.png").dimensions(), (80, 10));

    folder.write("fx/s.toml", scene("../square.png"));
    assert_mentions(&folder.refuse("render fx/s.toml"), &["square.png", "--anywhere"]);
    folder.run("render fx/s.toml --anywhere");
    assert_eq!(folder.picture("square.png").width(), 160);
    assert_mentions(&folder.fail("render smoke", 2), &["--output"]);
}

#[test]
fn an_eased_sheet_has_its_frames_at_the_squares_of_their_shares() {
    let folder =
        Folder::with("emitter = { life = 9, velocity = [16, 0, 0] }\nlook = { texture = 'square.png', size = 0.5 }");
    let flags = "--time 0 --duration 1 --sheet 1x4 --size 40x40 --ortho 20 --ease 2";
    let sheet = folder.render(&format!("s.toml {flags}"));
    // A unit is two pixels, and the origin lies 20 in.
    let left_edge = |frame: u32| (0..40).find(|&x| sheet[(x, 40 * frame + 20)][0] > 127);
    assert_eq!([1, 2, 3].map(left_edge), [21, 27, 37].map(Some));
    let description: serde_json::Value = serde_json::from_str(&folder.read("rendered.json")).unwrap();
    assert_eq!(description["frames"]["rendered-0002"]["duration"], 563 - 250);
}

#[test]
fn a_stray_spark_does_not_shrink_a_fitted_effect() {
    let body = "emitter.life = 9\nlook = { texture = 'square.png', size = 1 }";
    let folder =
        Folder::with(&format!("{body}\n[[system]]\nemitter = {{ life = 9, position = [9, 0, 0] }}\nlook.size = 0.06"));
    let [_, _, width, _] = bounds(&folder.render("s.toml --fit --size 100x100"));
    // A quarter of its size is kept beside it, towards the spark.
    assert!((70..=80).contains(&width), "{width}");
}

#[test]
fn scenery_does_not_keep_a_scene_from_looping() {
    let folder = Folder::new();
    folder.run("render campfire -o fire.gif --duration 0.5 --fps 4 --loop --size 32x32");
    assert!(folder.path("fire.gif").exists());
}
