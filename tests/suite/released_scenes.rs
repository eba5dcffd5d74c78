//! Scenes that a release opened, held to the particles and the pictures that the release gave.
//!
//! `tests/releases/record` wrote the expected values, with the release's own program. They are never written again.

use crate::support::*;
use gnist::{Color, Curve, Mesh, Scene, Texture, TextureMode};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

/// A folder in `tests/releases`. Its `keys.txt` lists the keys that the release added.
struct Release {
    commit: &'static str,
    scenes: &'static [&'static str],
}

const RELEASES: [Release; 2] = [
    Release { commit: "ff4597b", scenes: &["emitters", "forces", "family", "looks", "faint", "smoke", "five-rings"] },
    Release { commit: "c18e7b2", scenes: &["changes", "materials", "orientation", "ribbons", "space", "steering"] },
];

impl Release {
    fn recorded(&self, name: &str) -> PathBuf {
        Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/releases").join(self.commit).join(name)
    }

    /// A copy of its folder to run the program in.
    fn folder(&self) -> Folder {
        let folder = Folder::new();
        for file in self.recorded("").read_dir().unwrap().map(Result::unwrap) {
            folder.write(file.file_name().to_str().unwrap(), std::fs::read(file.path()).unwrap());
        }
        folder
    }
}

fn every_scene() -> impl Iterator<Item = (&'static Release, &'static str, Folder)> {
    RELEASES.iter().flat_map(|release| release.scenes.iter().map(move |&scene| (release, scene, release.folder())))
}

#[test]
fn a_released_scene_keeps_its_particles() {
    for (_, scene, folder) in every_scene() {
        let dump = folder.run(&format!("dump {scene}.toml"));
        let rows: Vec<&str> = dump.lines().skip(1).collect();
        let record = folder.read(&format!("{scene}.csv"));
        let mut last_row = 0;
        for (number, expected) in record.lines().map(|line| line.split_once(',').unwrap()) {
            last_row = number.parse().unwrap();
            let expected: Vec<&str> = expected.split(',').collect();
            let found: Vec<&str> = rows[last_row].split(',').collect();
            assert_eq!(found[..2], expected[..2], "{scene}: the system and the id");
            for (found, expected) in pairs(&found[2..], &expected[2..]) {
                let gap = found.parse::<f64>().unwrap() - expected.parse::<f64>().unwrap();
                assert!(gap.abs() < 2e-4, "{scene}, row {last_row}: {found} was {expected}");
            }
        }
        assert_eq!(rows.len(), last_row + 1, "{scene}");
    }
}

/// The pixels on the outlines of a scene's solids, and next to them.
fn edges_of_solids(folder: &Folder, name: &str) -> impl Fn(u32, u32) -> bool + use<> {
    let mut scene = Scene::open(folder.path(&format!("{name}.toml"))).unwrap();
    let flat =
        scene.systems.iter_mut().map(|system| &mut system.look).filter(|look| look.mesh.is_none() || look.billboards);
    flat.for_each(|look| look.color = Curve::constant(Color::rgba(0.0, 0.0, 0.0, 0.0)));
    folder.write("solids.toml", scene.to_toml().unwrap());
    let solids = folder.render("solids.toml --size 256x144 --transparent");
    move |x, y| {
        let around = (0..9).filter_map(|step| {
            solids.get_pixel_checked((x + step % 3).wrapping_sub(1), (y + step / 3).wrapping_sub(1))
        });
        around.into_iter().any(|pixel| pixel[3] != solids[(x, y)][3])
    }
}

#[test]
fn a_released_scene_keeps_its_picture() {
    for (_, scene, folder) in every_scene() {
        let mut found = folder.render(&format!("{scene}.toml --size 256x144"));
        let expected = folder.picture(&format!("{scene}.png"));
        // The first release left those edges jagged, and the second gave them a dotted rim.
        let is_edge = edges_of_solids(&folder, scene);
        let edges: Vec<_> = expected.enumerate_pixels().filter(|&(x, y, _)| is_edge(x, y)).collect();
        assert!(edges.len() < 700, "{scene}: {}", edges.len());
        edges.into_iter().for_each(|(x, y, pixel)| found[(x, y)] = *pixel);
        if scene == "ribbons" {
            // Where one of its trails turns back, the release drew a hook beside the path.
            (34..42).for_each(|y| (204..214).for_each(|x| found[(x, y)] = expected[(x, y)]));
        }
        let psnr = psnr(&found, &expected);
        assert!(psnr >= 50.0, "{scene}: {psnr} dB");
    }
}

#[test]
fn a_released_scene_is_the_same_once_it_is_upgraded() {
    for (_, scene, folder) in every_scene() {
        let file = format!("{scene}.toml");
        let state = || {
            let comments = folder.read(&file).matches("# ").count();
            (Scene::open(folder.path(&file)).unwrap().to_toml().unwrap(), comments)
        };
        let before = state();
        folder.run(&format!("upgrade {file}"));
        assert!(folder.read(&file).contains("format = 2") && state() == before, "{scene}");
    }
}

#[test]
fn a_released_scene_keeps_its_sound() {
    let folder = RELEASES[0].folder();
    folder.run("render family.toml --audio a.wav --time 0 --duration 2");
    let mut reader = hound::WavReader::open(folder.path("a.wav")).unwrap();
    let samples: Vec<f64> = reader.samples::<i16>().map(|sample| sample.unwrap().into()).collect();
    let root_mean_square = |part: &[f64]| (part.iter().map(|it| it * it).sum::<f64>() / part.len() as f64).sqrt();
    let quarter_seconds = samples.chunks(2 * 12_000).map(root_mean_square);
    let expected = [972.3, 399.2, 941.8, 5609.8, 3892.3, 1992.6, 6290.3, 2942.6];
    pairs(quarter_seconds, expected).for_each(|(found, expected)| assert_near(found, expected, 0.01 * expected));
}

fn collect_keys(table: &dyn toml_edit::TableLike, name: &str, keys: &mut BTreeSet<String>) {
    for (key, item) in table.iter() {
        keys.insert(format!("{name}.{key}"));
        let inline = item.as_array().into_iter().flatten().filter_map(|value| value.as_inline_table());
        inline.for_each(|table| collect_keys(table, key, keys));
        item.as_array_of_tables().into_iter().flatten().for_each(|table| collect_keys(table, key, keys));
        item.as_table_like().into_iter().for_each(|table| collect_keys(table, key, keys));
    }
}

#[test]
fn the_released_scenes_use_every_released_key() {
    for (release, least) in RELEASES.iter().zip([130, 80]) {
        let read = |name: &str| std::fs::read_to_string(release.recorded(name)).unwrap();
        let mut used = BTreeSet::new();
        for scene in release.scenes {
            let document: toml_edit::DocumentMut = read(&format!("{scene}.toml")).parse().unwrap();
            collect_keys(document.as_table(), "scene", &mut used);
        }
        let added = read("keys.txt");
        let unused: Vec<&str> = added.split_whitespace().filter(|key| !used.contains(*key)).collect();
        assert!(added.split_whitespace().count() > least && unused.is_empty(), "{}: {unused:?}", release.commit);
    }
}

#[test]
fn built_in_scenes_and_meshes_keep_their_names() {
    let scenes = "snow smoke shadow figure-1 figure-2 figure-3 figure-4 figure-5 figure-6 figure-7 fire-small \
                  fire-large rocket five-rings cigar flyby rain sparks fuel-leak tornado bees smiley rose fireworks \
                  galaxy fountain explosion slash lightning aura portal pickup confetti missiles";
    scenes.split(' ').for_each(|name| assert!(Scene::builtin(name).is_ok(), "{name}"));
    let meshes = "ball bee craft cigar hive barrel pawn sword missile";
    meshes.split(' ').for_each(|name| assert!(Mesh::builtin(name).is_ok(), "{name}"));
}

#[test]
fn built_in_textures_keep_their_pixels() {
    let fnv_1a = |bytes: Vec<u8>| {
        bytes.iter().fold(0x811c_9dc5_u32, |hash, &byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193))
    };
    for (name, hash) in [
        ("dot", 0x9596_6ed5),
        ("disc", 0x3427_90b5),
        ("spark", 0x8a32_ab45),
        ("star", 0x805a_9655),
        ("smoke", 0x2695_9df7),
        ("flame", 0x9e70_7b08),
        ("snowflake", 0x7a22_55b5),
        ("ring", 0x53c0_0fa5),
        ("puffs", 0xe165_6049),
        ("arrow", 0xc724_a322),
        ("smiley", 0xe7bf_6e2d),
        ("wisp", 0x0be1_9b20),
        ("noise", 0x2814_a1b5),
        ("billow", 0xcdef_a87e),
        ("billow-normals", 0xa7f1_3dee),
        ("flat-normals", 0xcdf9_3dc5),
        ("streak", 0x6ad8_c3a1),
        ("blade", 0x151a_2e0a),
        ("beam", 0x7b94_d7c5),
        ("comet", 0xb742_3c1d),
        ("shard", 0xc026_9fd2),
        ("shock", 0xbfae_03e4),
        ("sigil", 0x8612_10c7),
        ("swirl", 0xf495_c0be),
        ("tiles", 0xa7e3_2780),
        ("square", 0x4baf_d6a5),
        ("drop", 0x6425_04ef),
        ("coin", 0xf627_be69),
        ("twinkle", 0xfd75_9c99),
    ] {
        assert_eq!(fnv_1a(Texture::builtin(name).unwrap().to_rgba(TextureMode::Color)), hash, "{name}");
    }
}

#[test]
fn released_command_lines_keep_working() {
    let folder = Folder::new();
    let shared = "--time 0.5 --fps 30 --seed 3 --size 64x48 --mode quad --pipeline shader --sim cpu --threads 1 \
                  --eye 0,1,9 --target 0,0,0 --fov 50";
    for command in [
        "list",
        "show smoke",
        "check smoke snow",
        "render smoke -o a.png --transparent",
        "render smoke --output b.png --duration 1 --sheet 2x2 --loop",
        "render rose --audio a.wav --duration 0.1",
        "compare smoke -o c.png --reference a.png",
        "gallery -o g.png smoke rose",
        "dump smoke",
        "bench smoke --frames 1 --no-draw",
        "info",
        "completions fish",
    ] {
        folder.run(&format!("{command} {shared}"));
    }
    assert_mentions(&folder.run("--help"), &["--paused", "--reference"]);

    let has = |value: &serde_json::Value, fields: &str| {
        fields.split(' ').for_each(|field| assert!(value.get(field).is_some(), "{field} is not in {value}"));
    };
    let bench = folder.json(&format!("bench smoke --frames 1 {shared}"));
    has(&bench, "scene sim threads mode pipeline size renderer frames alive step_ms draw_ms frame_ms pool_bytes");
    has(&bench, "step_ns_per_particle draw_ns_per_particle frame_ns_per_particle pool_slots");
    let compare = folder.json(&format!("compare smoke {shared}"));
    has(&compare, "scene time size renderer alive narrow ways absent pairs");
    has(&compare["ways"][0], "name draw_ms vertices sprites quads splats meshes promoted notes");
    has(&compare["pairs"][0], "first second wide all causes");
    has(&compare["pairs"][0]["all"], "covered_pixels psnr largest_difference light_ratio");
}
