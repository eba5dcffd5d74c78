//! `selftest` on each of Mesa's software drivers and on this machine's own, and with shaders that are broken.

use crate::support::folder::{LLVMPIPE, finish};
use crate::support::*;
use serde_json::Value;

fn selftest(folder: &Folder, environment: &[(&str, &str)], status: i32) -> Value {
    let mut command = folder.command("selftest --json");
    command.env_remove("MESA_GL_VERSION_OVERRIDE").env_remove("GNIST_GL_CORE").envs(environment.iter().copied());
    let output = command.output().unwrap();
    let [stdout, stderr] = [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes));
    assert_eq!(output.status.code(), Some(status), "{stdout}{stderr}");
    serde_json::from_str(&stdout).unwrap()
}

fn paths_that_are<'a>(report: &'a Value, result: &str) -> Vec<&'a str> {
    let rows = report["paths"].as_array().unwrap().iter().filter(|row| row["result"] == result);
    rows.map(|row| row["path"].as_str().unwrap()).collect()
}

#[track_caller]
fn assert_passes(environment: &[(&str, &str)], driver: &[&str], paths: usize) {
    let report = selftest(&Folder::new(), environment, 0);
    assert_mentions(&format!("{} {}", report["renderer"], report["opengl"]), driver);
    assert!(report["passed"] == true && paths_that_are(&report, "right").len() >= paths, "{report:#}");
}

#[test]
fn llvmpipe_passes() {
    assert_passes(&[], &["llvmpipe"], 14);
}

/// `./run test` leaves these to `./run test all`.
mod sweeps {
    use super::*;

    #[test]
    fn softpipe_passes() {
        assert_passes(&[("GALLIUM_DRIVER", "softpipe")], &["softpipe"], 8);
    }

    #[test]
    fn zink_passes() {
        assert_passes(&[("GALLIUM_DRIVER", "zink")], &["zink"], 14);
    }

    #[test]
    fn core_contexts_of_3_3_and_of_4_1_pass() {
        for version in ["3.3", "4.1"] {
            assert_passes(&[("MESA_GL_VERSION_OVERRIDE", version), ("GNIST_GL_CORE", "1")], &[version, "Core"], 8);
        }
    }

    #[test]
    fn this_machines_own_driver_passes() {
        let folder = Folder::new();
        let mut command = folder.command("selftest");
        LLVMPIPE.iter().for_each(|(name, _)| _ = command.env_remove(name));
        assert_mentions(&finish(&mut command, 0).0, &["OpenGL ", "shader sprite           right", "draws right."]);
    }

    /// Mesa can write out the shaders that it is given, and take others in their place.
    #[test]
    fn a_broken_shader_fails_the_paths_that_use_it_and_no_others() {
        let folder = Folder::new();
        std::fs::create_dir(folder.path("given")).unwrap();
        let uncached = ("MESA_SHADER_CACHE_DISABLE", "true");
        selftest(&folder, &[uncached, ("MESA_SHADER_DUMP_PATH", "given")], 0);
        let sprites = [
            "shader sprite",
            "shader splat",
            "CPU splat",
            "GPU simulation, sprite",
            "GPU simulation, splat",
            "library in a host",
            "multisampled target",
        ];
        let splats = ["shader splat", "GPU simulation, splat"];
        let breakages = [
            ("mirrored", "vec2 uv = gl_PointCoord;", "vec2 uv = gl_PointCoord.yx;", &sprites[..]),
            ("shifted", "vec2(pixel) + 0.5 - centre", "vec2(pixel) + 0.9 - centre", &splats),
            (
                "dim",
                "color = unpackUnorm4x8(picture[pixel]);",
                "color = 0.9 * unpackUnorm4x8(picture[pixel]);",
                &splats,
            ),
        ];
        for (name, right, wrong, paths) in breakages {
            for file in std::fs::read_dir(folder.path("given")).unwrap().map(Result::unwrap) {
                let broken = std::fs::read_to_string(file.path()).unwrap().replace(right, wrong);
                folder.write(&format!("{name}/{}", file.file_name().display()), broken);
            }
            let report = selftest(&folder, &[uncached, ("MESA_SHADER_READ_PATH", name)], 1);
            assert_eq!(paths_that_are(&report, "wrong"), paths, "{name}: {report:#}");
        }
    }
}
