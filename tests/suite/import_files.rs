//! Other tools' effects as files: their encodings, their pictures, `gnist import`, and bad input.

use crate::import::{at, load, warnings};
use crate::support::effects::*;
use crate::support::*;
use gnist::{Player, TextureMode};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

const RED: [u8; 4] = [200, 0, 0, 128];

fn samples() -> [Vec<u8>; 4] {
    let numbers = format!("speed=50 angleVariance=90 emitterType=0 maxParticles=30 {}", embedded(&png(2, 2, RED)));
    let curve = scaled([5.0, 9.0], [20.0, 90.0], &[0.0, 1.0, 0.5]);
    let curves = ["Emission", "Velocity", "Angle", "X Scale", "Spawn Width"].map(|title| (title, curve.as_str()));
    [plist(&numbers).into(), pex(&numbers).into(), libgdx(&curves).into(), binary_plist(&numbers)]
}

#[test]
fn any_line_ends_letter_case_and_encoding_give_the_same_effect() {
    for text in [plist("speed=50"), pex("speed=50"), libgdx(&[("Velocity", &level(50.0))])] {
        let expected = at(&text, 0.5);
        let marked = format!("\u{feff}{text}");
        let utf16 = |unit: fn(u16) -> [u8; 2]| marked.encode_utf16().flat_map(unit).collect::<Vec<_>>();
        let files = [
            text.replace('\n', "\r\n").into_bytes(),
            text.replace('\n', "\r").into_bytes(),
            text.to_uppercase().replace("UNTITLED", "Untitled").replace("SQUARE.PNG", "square.png").into_bytes(),
            marked.clone().into_bytes(),
            utf16(u16::to_le_bytes),
            utf16(u16::to_be_bytes),
            text.replace("square", "squar\0").bytes().map(|byte| if byte == 0 { 0xe9 } else { byte }).collect(),
        ];
        files.iter().for_each(|file| assert_eq!(at(file, 0.5), expected));
        let is_doubted = files.map(|file| warnings(file).contains("is not UTF-8 text"));
        assert_eq!(is_doubted, [false, false, false, false, false, false, true]);
    }
}

#[test]
fn an_embedded_picture_comes_first_and_a_bad_one_gets_a_stand_in() {
    let texture = |file: &str| load(file).unwrap().systems[0].look.texture.clone();
    for file in [plist(&embedded(&png(1, 1, RED))), pex(&embedded(&png(1, 1, RED)))] {
        assert_eq!(texture(&file).to_rgba(TextureMode::Color), RED);
    }
    let cases = [
        (embedded(b"no picture"), "embedded picture is not a PNG"),
        ("textureImageData=H4sIAAAA".into(), "embedded picture is damaged"),
        ("textureImageData=!?".into(), "base64"),
        (embedded(&vec![0; 65 << 20]), "64 MiB"),
        (String::new(), "gone.tga"),
    ];
    for (picture, cause) in cases {
        let file = plist(&format!("textureFileName=gone.tga {picture}"));
        assert_mentions(&warnings(&file), &[cause, "stands in"]);
        assert_eq!(texture(&file), gnist::Texture::default());
    }
}

#[test]
fn what_is_no_effect_is_refused_as_what_it_is() {
    let entity =
        plist("textureFileName=&secret;").replace("TYPE plist", "TYPE plist [<!ENTITY secret SYSTEM \"a.png\">]");
    let cases: [(String, &str); _] = [
        ("<plist><dict><key>frames</key><dict/></dict></plist>".into(), "sprite atlas"),
        ("<plist><dict><key>Name</key><string>x</string></dict></plist>".into(), "property list, not a particle"),
        ("<svg><g/></svg>".into(), "XML, not a particle"),
        ("<a>".repeat(100_000), "limit of 32"),
        (entity, "entities are not followed"),
        (plist("")[..300].into(), "XML that cannot be read"),
        (plist("speed=fast"), "`speed` is \"fast\""),
        (plist("speed=1e30"), "speed"),
        (plist("maxParticles=1e12"), "capacity"),
        (libgdx(&[])[..400].into(), "Untitled"),
        (libgdx(&[("Life", &level(5.0).replace("scalingCount: 1", "scalingCount: 2000000000"))]), "scalingCount"),
        (libgdx(&[]).repeat(257), "256 emitters"),
    ];
    for (file, cause) in cases {
        assert_mentions(&load(file).unwrap_err().to_string(), &["effect", cause]);
    }
    assert!(load("title = '''\n- Delay -\n'''\nformat = 2\n[[system]]").is_ok(), "a scene stays a scene");
}

#[test]
fn an_imported_scene_gives_the_same_particles_and_the_same_picture() {
    for file in samples() {
        let folder = Folder::new();
        folder.write("effect.dat", &file);
        folder.write("out/keep", "");
        folder.run("import effect.dat -o out/mine.toml");
        assert_eq!(folder.run("dump out/mine.toml"), folder.run("dump effect.dat"));
        let picture = folder.render("out/mine.toml --size 64x64");
        assert!(light(&picture) > 0.0 && picture == folder.render("effect.dat --size 64x64"));
        assert_eq!(folder.run("show effect.dat"), folder.read("out/mine.toml"));
        assert!(folder.read("out/mine.toml").lines().count() < 45);
    }
}

#[test]
fn import_writes_only_into_its_folder_and_over_nothing_of_the_users() {
    let folder = Folder::new();
    let file = plist(&format!("textureFileName=../../up.png odd&#10;key=1 {}", embedded(&png(1, 1, RED))));
    folder.write("fx/fire.plist", &file);
    let written = folder.run("import fx/fire.plist");
    let [scene, picture] = written.lines().collect::<Vec<_>>()[..] else { panic!("{written}") };
    assert_eq!(folder.names(), [picture, scene, "fx", "square.png"]);
    assert_mentions(&folder.read("fire.toml"), &["# Warning: the key `odd key` is unknown"]);

    assert_mentions(&folder.fail("import fx/fire.plist", 1), &["fire.toml exists"]);
    assert_mentions(&folder.fail("import fx/fire.plist -o fx/fire.plist", 1), &["never overwritten"]);
    assert_mentions(&folder.fail("import fire.toml -o again.toml", 1), &["needs no import"]);
    folder.write(picture, png(3, 3, RED));
    folder.run("import fx/fire.plist -o fire.toml");
    assert_eq!((folder.read("fx/fire.plist"), folder.picture(picture).width()), (file, 3));
}

fn plays_or_is_refused(file: &[u8]) -> Result<(), TestCaseError> {
    if let Ok(mut scene) = load(file) {
        scene.systems.iter_mut().for_each(|system| system.capacity = system.capacity.min(1000));
        let mut player = Player::new(scene).unwrap();
        play(&mut player, 0.5, 20.0);
        for it in (0..player.scene().systems.len()).flat_map(|system| player.particles(system)) {
            let mut numbers = it.position.iter().chain([&it.size, &it.rotation, &it.color.a]);
            prop_assert!(numbers.all(|number| number.is_finite()), "{it:?}");
        }
    }
    Ok(())
}

proptest! {
    #![proptest_config(Config { cases: 500, rng_seed: RngSeed::Fixed(14), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_mutated_effect_plays_or_is_refused(kind in 0..4_usize, place: prop::sample::Index, byte: u8, cut in 0..3_usize) {
        let mut file = samples()[kind].clone();
        let place = place.index(file.len());
        file.splice(place..(place + 1 + 20 * cut).min(file.len()), [byte]);
        plays_or_is_refused(&file)?;
    }

    #[test]
    fn an_effect_with_extreme_numbers_plays_or_is_refused(
        kind in 0..3_usize,
        changes in prop::collection::vec((any::<prop::sample::Index>(), 0..8_usize), 1..4),
    ) {
        let mut text = String::from_utf8(samples()[kind].clone()).unwrap();
        for (place, number) in changes {
            let marks = [": ", "<integer>", "value=\""].iter().flat_map(|mark| text.match_indices(mark));
            let starts: Vec<_> = marks.map(|(at, mark)| at + mark.len()).collect();
            let start = *place.get(&starts);
            let end = start + text[start..].find(['\n', '<', '"']).unwrap();
            text.replace_range(start..end, ["0", "1", "-1", "1e-9", "999999", "-999999", "1e300", "NaN"][number]);
        }
        plays_or_is_refused(text.as_bytes())?;
    }
}

#[test]
fn a_libgdx_file_that_is_cut_short_gets_a_warning() {
    let whole = libgdx(&[]);
    assert!(!warnings(format!("{whole}\n\n{whole}")).contains("cut short"));
    for text in [&whole[..whole.find("additive").unwrap()], &format!("{whole}\n\nsecond\n")] {
        assert_mentions(&warnings(text), &["cut short"]);
    }
}

#[test]
fn an_imported_burst_loops() {
    let folder = Folder::new();
    folder.write("e.pex", pex("duration=0.1 particleLifespan=0.5"));
    folder.run("render e.pex -o a.gif --time 0 --duration 1 --fps 5 --size 16x16 --loop");
}

#[test]
fn a_picture_in_a_folder_beside_the_effects_is_found_unless_two_differ() {
    let folder = Folder::new();
    let open = |name: &str| {
        folder.write("effects/e.p", libgdx(&[("Image Paths", name)]));
        gnist::Scene::open(folder.path("effects/e.p")).unwrap()
    };
    folder.write("images/Spark.png", png(3, 5, RED));
    assert_eq!(open("spark.png").systems[0].look.texture.size(), [3, 5]);
    folder.write("old/spark.png", png(2, 2, RED));
    assert_eq!(open("C:\\game\\images\\spark.png").systems[0].look.texture.size(), [3, 5]);
    assert_mentions(&open("spark.png").warnings()[0].to_string(), &["images/spark.png", "old/spark.png", "stands in"]);
}
