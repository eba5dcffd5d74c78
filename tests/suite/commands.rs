//! The command line's contract.

use crate::support::*;
use std::process::Stdio;

#[test]
fn every_listed_scene_can_be_shown_saved_and_checked_without_a_warning() {
    let folder = Folder::new();
    let list = folder.run("list");
    let names: Vec<&str> = list.lines().map(|line| line.split(' ').next().unwrap()).collect();
    assert_eq!((&names[..3], names.len()), (&["snow", "smoke", "shadow"][..], 48));
    for name in names {
        folder.write("mine.toml", folder.run(&format!("show {name}")));
        assert_eq!(
            folder::finish(&mut folder.command("check mine.toml"), 0),
            ("mine.toml: ok\n".into(), String::new())
        );
    }
}

#[test]
fn a_wrong_command_line_ends_with_2() {
    let folder = Folder::new();
    let flags = [
        "--time -1",
        "--time nan",
        "--time 1,5",
        "--fps 0",
        "--size 0x5",
        "--size 99999x99999",
        "--mode dots",
        "--eye 1,2",
        "--fov 180",
        "--threads 0",
        "--loop",
        "--duration 1e9",
    ];
    for flag in flags {
        assert_mentions(&folder.fail(&format!("render smoke -o a.png {flag}"), 2), &[flag.split(' ').next().unwrap()]);
    }
    folder.fail("render smoke", 2);
    assert_mentions(&folder.fail("rendr smoke", 2), &["did you mean 'render'"]);
}

#[test]
fn any_other_failure_ends_with_1_and_names_the_cause() {
    let folder = Folder::with("emitter.rate = 5\nemitter.lfe = 2");
    for (arguments, words) in [
        ("check s.toml smoke", &["s.toml:4:9", "`lfe`", "`life`"][..]),
        ("dump smok", &["did you mean `smoke`"]),
        ("dump s", &["the file `s.toml`"]),
        ("dump none.toml", &["none.toml"]),
        ("render smoke -o a.xyz", &["a.xyz", ".png"]),
        ("render smoke -o a.png --eye 1,1,1 --target 1,1,1", &["eye", "target"]),
        ("render smoke -o a.png --mode splat --pipeline fixed", &["splat", "fixed"]),
        ("smoke", &["no display", "gnist render smoke"]),
    ] {
        assert_mentions(&folder.fail(arguments, 1), words);
    }
}

#[test]
fn without_opengl_dump_works_and_render_says_what_to_install() {
    let folder = Folder::new();
    let without = |arguments: &str, status| {
        folder::finish(folder.command(arguments).env("__EGL_VENDOR_LIBRARY_FILENAMES", "none"), status)
    };
    assert_eq!(without("dump smoke --time 0", 0).0.lines().count(), 6);
    assert_mentions(&without("render smoke -o a.png", 1).1, &["OpenGL 3.3", "libegl-mesa0"]);
}

#[test]
fn under_opengl_3_3_core_what_needs_more_bows_out_and_the_rest_runs() {
    let folder = Folder::new();
    let held = |arguments: &str, status| {
        folder::finish(
            folder.command(arguments).envs([("MESA_GL_VERSION_OVERRIDE", "3.3"), ("GNIST_GL_CORE", "1")]),
            status,
        )
    };
    assert_mentions(&held("info", 0).0, &["3.3 (Core Profile)", "yes, by the CPU", "no: it needs OpenGL 4.3"]);
    for (flag, reason) in
        [("--mode splat --splatter compute", "4.3"), ("--sim gpu", "4.3"), ("--pipeline fixed", "compatibility")]
    {
        assert_mentions(&held(&format!("render smoke -o a.png {flag}"), 1).1, &[reason]);
    }
    assert_mentions(&held("compare smoke --size 160x90", 0).0, &["shader sprite / shader quad", "compatibility"]);
    held("render bees -o held.png --size 160x90", 0);
    assert!(psnr(&folder.picture("held.png"), &folder.render("bees --size 160x90")) > 60.0);
}

#[test]
fn a_reader_that_leaves_early_causes_no_error() {
    let folder = Folder::new();
    for arguments in ["dump fountain", "list", "show smoke", "completions bash", "info", "--help"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = folder.command(arguments).stdout(writer).stderr(Stdio::piped()).output().unwrap();
        assert!(
            output.status.success() && !String::from_utf8_lossy(&output.stderr).contains("error"),
            "{arguments}: {output:?}"
        );
    }
}

#[test]
fn dumps_numbers_read_back_to_the_same_f32() {
    let scene = "emitter = { release = 50, velocity_noise = 9, life_noise = 0.1 }\nlook = { size_noise = 0.5, color_noise = 1 }";
    let csv = Folder::with(scene).run("dump s.toml --time 0.25 --fps 4");
    assert_eq!(csv.lines().next(), Some("system,id,age,life,x,y,z,vx,vy,vz,size,r,g,b,a"));
    for (line, it) in pairs(csv.lines().skip(1), after(scene, 0.25, 4.0)) {
        let expected =
            [&[it.id as f32, it.age, it.life][..], &it.position, &it.velocity, &[it.size], &<[f32; 4]>::from(it.color)];
        assert_eq!(
            line.split(',').skip(1).map(|field| field.parse().unwrap()).collect::<Vec<f32>>(),
            expected.concat()
        );
    }
}

#[test]
fn a_name_stays_text_in_the_csv() {
    for (name, field) in [
        ("=1+1", "'=1+1"),
        (" @x", "' @x"),
        ("a,\"b\"", "\"a,\"\"b\"\"\""),
        ("a;=b", "\"a;=b\""),
        ("røyk 煙", "røyk 煙"),
    ] {
        assert_mentions(
            &Folder::with(&format!("name = '{name}'")).run("dump s.toml --time 0"),
            &[&format!("\n{field},0,")],
        );
    }
}

#[test]
fn bench_reports_what_it_ran() {
    let report = Folder::new().json("bench smoke --time 4.005 --frames 3 --fps 100 --size 64x64 --mode quad");
    assert_eq!((&report["alive"], &report["frames"], &report["mode"]), (&1250.into(), &3.into(), &"quad".into()));
    assert!(report["step_ms"].is_f64() && report["draw_ms"].is_f64());
}

#[test]
fn help_has_examples_and_completions_know_the_commands() {
    let folder = Folder::new();
    assert_mentions(&folder.run("--help"), &["Examples:", "gnist render"]);
    ["bash", "zsh", "fish"]
        .iter()
        .for_each(|shell| assert_mentions(&folder.run(&format!("completions {shell}")), &["gallery", "transparent"]));
}

#[test]
fn bench_counts_the_particles_of_all_instances() {
    let folder = Folder::with("emitter = { release = 7, life = 9 }");
    let report = folder.json("bench s.toml --instances 30 --frames 2 --size 64x64");
    assert!(report["alive"] == 210 && report["instances"] == 30 && report["draw_ms"].as_f64() > Some(0.0), "{report}");
    assert!(report["gpu_ms"].as_f64() > Some(0.0), "{report}");
}

#[test]
fn bench_times_the_filling_of_a_list_without_opengl() {
    let report = Folder::new().json("bench smoke --fill --time 4.005 --frames 3 --fps 100");
    assert!(report["alive"] == 1250 && report["fill_ms"].as_f64() > Some(0.0), "{report}");
    assert!(report["renderer"].is_null() && report["draw_ms"].is_null(), "{report}");
}

#[test]
fn bench_names_what_added_up_the_splats() {
    let splatter = |mode: &str| {
        Folder::new().json(&format!("bench rose --frames 1 --size 64x64 --mode {mode}"))["splatter"].clone()
    };
    assert_eq!([splatter("splat"), splatter("sprite")], ["cpu".into(), serde_json::Value::Null]);
}
