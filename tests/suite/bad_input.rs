//! Whatever it is given, gnist gives an error that names the cause, or a sound result.

use crate::support::gl::Host;
use crate::support::*;
use gnist::{Camera, Color, ParticleSystem, Player, Pose, Renderer, Scene, View};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed};

fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

#[test]
fn a_bad_scene_gets_its_line_and_its_cause() {
    let endless = "name = 'a'\nemitter.release = 1000000\n[[system]]\nemitter = { from = 'a', release = 1000000 }\ncapacity = 100000000";
    for (system, words) in [
        ("emitter.life = nan", &["s.toml:3:16", "finite"][..]),
        ("forces.gravity = [0, -inf, 0]", &["gravity", "finite"]),
        ("emitter.life = -1", &["life", "more than 0"]),
        ("emitter.interval = 0", &["interval", "more than 0"]),
        ("emitter = { rate = 5, interval = 1 }", &["one or the other"]),
        ("emitter.rate = 1e300", &["rate", "at most"]),
        ("capacity = 1e12", &["capacity", "limit"]),
        ("collider = [{ normal = [0, 0, 0] }]", &["normal", "zero vector"]),
        ("look.attenuation = [0, 0, 0]", &["attenuation"]),
        ("look.color = [255, 0, 0]", &["0 to 1"]),
        ("look.texture = 'none.png'", &["s.toml:3:", "none.png"]),
        ("emitter.owner = 'nobody'", &["nobody"]),
        ("rate = 5", &["[system.emitter]"]),
        ("emitter.lifetime = 5", &["did you mean `life`"]),
        ("[emitter]", &["[system.emitter]"]),
        ("[camera]\nbackground = '#000000'", &["top of the file"]),
        ("change = [{ look.size = 1 }]", &["alters only"]),
        ("change = [{ emitter = { release = 2, interval = 0 } }]", &["s.toml:3:", "change.emitter.interval", "than 0"]),
        ("change = [{ emitter.shape = { kind = 'outline', points = [] } }]", &["shape.points", "two different"]),
        ("change = [{ emitter.on = 'apex' }]", &["cannot change over time"]),
        ("look = { mesh = 'ball', stretch = 1 }", &["s.toml:3:", "`look.stretch`", "only without a `mesh`"]),
        ("name = 'a'\n[[system]]\nemitter = { from = 'a', rate = 5 }", &["`emitter.rate`", "trail"]),
        ("name = 'a'\n[[system]]\nemitter = { from = 'a', on = 'trail' }", &["`emitter.on`", "`rate`"]),
        ("look.size = .5", &["write 0.5"]),
        ("emitter = {}\nemitter.life = 2", &["braces"]),
        ("emitter.shape.radius = 2", &["kind = \"point\""]),
        ("name = 'a'\n[[system]]\nname = 'a'", &["s.toml:5:", "name"]),
        ("name = 'a'\nemitter.from = 'a'", &["from"]),
        ("name = 'a'\nemitter.from = 'b'\n[[system]]\nname = 'b'\nemitter.from = 'a'", &["from"]),
        (endless, &["limit"]),
        ("[camera]\neye = [0, 0, 0]", &["eye", "target"]),
        (&"[[system]]\n".repeat(5000), &["limit is 4096"]),
        (&format!("x = {}", "[".repeat(5000)), &["s.toml:3:"]),
    ] {
        let error = Scene::parse(&text(system), "s.toml").err().unwrap_or_else(|| panic!("{system} is accepted"));
        assert_mentions(&error.to_string(), words);
    }
    assert_mentions(&Scene::parse("format = 3\nnovelty = 1", "s.toml").unwrap_err().to_string(), &["newer gnist"]);
}

#[test]
fn a_setting_that_cannot_do_what_was_meant_gets_a_warning() {
    for (system, word) in [
        ("forces = { wind = [1, 0, 0], drag = 0 }", "drag"),
        ("emitter.rate = 300\nflash = {}", "every release"),
        ("name = 'a'\n[[system]]\nemitter = { from = 'a', on = 'collision' }", "collider"),
    ] {
        assert_mentions(&Folder::with(system).fail("check s.toml", 0), &["warning: s.toml:", word]);
    }
}

/// The keys that a scene's warnings name, in their order.
fn warned_keys(scene: &Scene) -> Vec<String> {
    scene.warnings().iter().map(|it| it.to_string().split('`').nth(1).unwrap().to_owned()).collect()
}

#[test]
fn each_key_that_does_nothing_is_named_and_does_nothing() {
    let sound = "emitter.rate = 30\nemitter.spread = 90\nemitter.speed = 3";
    let ignored = [
        "emitter.stagger = true",
        "emitter.swirl = 3",
        "forces.steering.angle.to = 360",
        "forces.tangential_axis = [1, 0, 0]",
        "forces.turbulence.scale = 3",
        "look.attenuation = [1, 1, 1]",
        "look.flicker_rate = 3",
        "look.max_point_size = 2",
        "look.order = 'depth'",
        "look.spin_by_age = [1, 0]",
        "repeat = 0.7",
    ];
    let whole = format!("{sound}\n{}\n[camera]\nheight = 3", ignored.join("\n"));
    let keys = ignored.map(|line| line.split_once(' ').unwrap().0.trim_end_matches(".to"));
    assert_eq!(warned_keys(player(&whole).scene()), [&keys[..], &["camera.height"]].concat());
    let picture = |system: &str| Folder::with(system).render("s.toml --size 64x64");
    assert!(picture(&whole) == picture(sound) && light(&picture(sound)) > 0.0);
}

#[test]
fn a_key_that_acts_later_or_in_a_copy_or_in_a_game_gets_no_warning() {
    for (system, keys) in [
        ("forces.wind = [1, 0, 0]\nchange = [{ at = 1, forces.drag = 2 }]", &[][..]),
        ("name = 'a'\nemitter.spread = 9\n[[system]]\nlike = 'a'\nemitter.speed = 1", &[]),
        ("name = 'a'\nemitter.spread = 9\n[[system]]\nlike = 'a'", &["emitter.spread"]),
        ("forces.drag = 0\nchange = [{ at = 1, forces.wind = [1, 0, 0] }]", &["change.forces.wind"]),
        ("emitter = { per_distance = 5, inherit_velocity = 1, stagger = false }", &[]),
    ] {
        assert_eq!(warned_keys(player(system).scene()), keys, "{system}");
    }
    for name in ["impact", "ship", "torch"] {
        let scene = Scene::open(format!("{}/examples/game/{name}.toml", env!("CARGO_MANIFEST_DIR"))).unwrap();
        assert_eq!(scene.warnings(), []);
    }
}

#[test]
fn a_camera_straight_above_its_target_sees_it() {
    let folder = Folder::with("look = { texture = 'square.png', size = 1 }");
    for mode in ["sprite", "quad"] {
        assert_eq!(
            bounds(&folder.render(&format!("s.toml --time 0 --size 200x200 --fov 90 --eye 0,10,0 --mode {mode}"))),
            [90, 90, 20, 20]
        );
    }
}

#[test]
fn truncated_and_enormous_files_are_refused() {
    let folder = Folder::new();
    folder.run("render snow -o whole.png --size 64x64");
    folder.run("render snow -o whole.bmp --size 64x64");
    let [png, mut bmp] = ["whole.png", "whole.bmp"].map(|name| std::fs::read(folder.path(name)).unwrap());
    bmp[18..26].copy_from_slice(&[30_000_u32.to_le_bytes(); 2].concat());
    for (key, bytes, word) in [
        ("texture", &png[..png.len() / 2], "f.x"),
        ("texture", &bmp, "30000x30000"),
        ("texture", b"", "f.x"),
        ("mesh", b"v 0 0 0\nv 1 0 0\nf 1 2 9\n", "f.x"),
        ("mesh", b"v 0 0 0\nv 1 0 nan\nv 0 1 0\nf 1 2 3\n", "f.x"),
        ("mesh", b"v 0 0 0\nv 1 0", "f.x"),
    ] {
        folder.write("f.x", bytes);
        folder.write("s.toml", text(&format!("look.{key} = 'f.x'")));
        assert_mentions(&folder.fail("check s.toml", 1), &["s.toml:3:", word]);
    }
    std::fs::File::create(folder.path("huge.toml")).unwrap().set_len(1 << 36).unwrap();
    assert_mentions(&folder.fail("check huge.toml", 1), &["limit"]);
    folder.fail("check /dev/zero .", 1);
}

fn assert_sound(particles: impl Iterator<Item = gnist::Particle>) {
    for it in particles {
        let numbers = [it.position, it.velocity, [it.age, it.size, it.rotation], [it.color.r, it.color.g, it.color.a]];
        assert!(
            numbers.as_flattened().iter().all(|number| number.is_finite()) && (0.0..=it.life).contains(&it.age),
            "{it:?}"
        );
    }
}

const AWKWARD: [f64; 14] =
    [0.0, -0.0, 1.0, -1.0, 0.3, 2.0, 90.0, 1e-40, 1e-6, 1e6, -1e6, 1e38, f64::NAN, f64::INFINITY];

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn a_mutated_scene_is_refused_or_runs(
        name in select(Scene::builtin_names().filter(|name| !["galaxy", "fireworks"].contains(name)).collect::<Vec<_>>()),
        numbers in prop::collection::vec((any::<Index>(), select(&AWKWARD[..])), 1..4),
        cut in prop::option::weighted(0.2, any::<Index>()),
    ) {
        let original = std::fs::read_to_string(format!("{}/src/scene/builtin/{name}.toml", env!("CARGO_MANIFEST_DIR"))).unwrap();
        let mut words: Vec<String> = original.split_inclusive([' ', ',', '[', ']', '\n']).map(String::from).collect();
        let is_number = |word: &str| word.trim_end_matches([' ', ',', ']', '\n']).parse::<f64>().is_ok();
        let places: Vec<usize> = (0..words.len()).filter(|&at| is_number(&words[at])).collect();
        for (place, number) in numbers {
            let word = &mut words[*place.get(&places)];
            *word = format!("{number:e}{}", &word[word.len() - 1..]).to_lowercase();
        }
        cut.iter().for_each(|cut| drop(words.remove(cut.index(words.len()))));
        match Scene::parse(&words.concat(), "s.toml") {
            Err(error) => prop_assert!(error.to_string().starts_with("s.toml:"), "{}", error),
            Ok(mut scene) => {
                scene.systems.iter_mut().for_each(|system| (system.capacity, system.prewarm) = (500, system.prewarm.min(0.2)));
                let mut player = Player::new(scene).unwrap();
                play(&mut player, 1.0, 20.0);
                (0..player.scene().systems.len()).for_each(|system| assert_sound(player.particles(system)));
            }
        }
    }
}

#[test]
fn random_calls_never_panic_and_leave_sound_particles() {
    let host = Host::new();
    let renderer = std::cell::RefCell::new(Renderer::new(host.gl.clone()).unwrap());
    let call = (0..24, prop::array::uniform3(select(&AWKWARD[..])));
    proptest!(seeded(300), |(calls in prop::collection::vec(call, 1..60))| {
        let mut system = ParticleSystem::new();
        system.set_max_count(300).unwrap();
        for (which, numbers) in calls {
            let triple @ [a, b, c] = numbers.map(|number| number as f32);
            let before = system.settings().clone();
            let result = match which {
                0 => system.set_release_number(a as u32).map(drop),
                1 => system.set_release_interval(numbers[0]).map(drop),
                2 => system.set_life(a.min(90.0)).map(drop),
                3 => system.set_size(a, b).map(drop),
                4 => system.set_point_size(a).map(drop),
                5 => system.set_color(Color::rgb(a, b, c), Color::WHITE).map(drop),
                6 => system.set_position(triple).map(drop),
                7 => system.set_box_corner(triple).map(drop),
                8 => system.set_launch(a, b, c).map(drop),
                9 => system.set_gravity(triple).map(drop),
                10 => system.set_wind(triple).map(drop),
                11 => system.set_drag(a).map(drop),
                12 => system.link(Pose::at(triple).with_angles([c, a, b])).map(drop),
                13 => system.link(Pose::at([0.0; 3]).with_quaternion([a, b, c, a])).map(drop),
                14 => system.edit(|it| {
                    (it.forces.turbulence.strength, it.forces.turbulence.scale) = (a, b);
                    it.emitter.inherit_velocity = c;
                }).map(drop),
                15 => system.edit(|it| {
                    it.colliders = vec![Default::default()];
                    it.colliders[0].normal = triple;
                }).map(drop),
                16 => { system.release(a as u32); Ok(()) }
                17 => { system.init(); Ok(()) }
                18 => { system.clear(); Ok(()) }
                19 => system.seek(numbers[0].min(2.0)),
                20 => {
                    let mut camera = Camera::default();
                    (camera.eye, camera.fov) = (triple, b);
                    renderer.borrow_mut().draw(&system, &View::from_camera(&camera, c)).map(drop)
                }
                _ => system.update(if numbers[0] == 90.0 || numbers[0] == 1e6 { 0.1 } else { numbers[0] }),
            };
            prop_assert!(result.is_ok() || *system.settings() == before);
            assert_sound(system.particles());
        }
    });
}
