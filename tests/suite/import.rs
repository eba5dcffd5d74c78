//! Other tools' effects, against the formulas of their engines.

use crate::support::effects::*;
use crate::support::*;
use gnist::{Blend, Particle, Player, Scene};
use std::f64::consts::PI;

/// Any PNG is there, and is as wide as its name is long.
pub fn load(file: impl AsRef<[u8]>) -> gnist::Result<Scene> {
    Scene::load("effect", &|name: &str| match name {
        "effect" => Ok(file.as_ref().to_vec()),
        _ if name.ends_with(".png") => Ok(png(name.len() as u32, 10, [255; 4])),
        _ => Err(std::io::ErrorKind::NotFound.into()),
    })
}

pub fn at(file: impl AsRef<[u8]>, time: f64) -> Vec<Particle> {
    let mut player = Player::new(load(file).unwrap()).unwrap();
    play(&mut player, time, 60.0);
    last(&player)
}

pub fn warnings(file: impl AsRef<[u8]>) -> String {
    load(file).unwrap().warnings().iter().map(|warning| format!("{warning}\n")).collect()
}

#[test]
fn gravity_mode_throws_fades_grows_and_turns_clockwise() {
    let file = plist(
        "angle=60 speed=100 gravityy=-50 finishParticleSize=30 finishColorAlpha=0 finishColorRed=0 rotationEnd=90 \
         sourcePositionx=160",
    );
    let particles = at(&file, 1.505);
    assert_eq!((particles.len(), warnings(&file).as_str()), (150, ""));
    for it in particles {
        let age = f64::from(it.age);
        assert_at(it.position, [50.0 * age, 86.6025 * age - 25.0 * age * age, 0.0], 0.01);
        assert_near(2.0 * it.size, 10.0 + 10.0 * age, 1e-3);
        assert_near(it.color.a, 1.0 - age / 2.0, 1e-3);
        assert_near(it.color.r, 1.0 - age / 2.0, 1e-3);
        assert_near(it.rotation, -45.0 * age, 1e-2);
    }
}

#[test]
fn radial_mode_closes_in_from_the_side_opposite_its_angle() {
    for it in at(plist("emitterType=1 maxRadius=100 minRadius=20 rotatePerSecond=90 angle=0 speed=500"), 1.9) {
        let age = f64::from(it.age);
        let (radius, angle) = (100.0 - 40.0 * age, PI / 2.0 * age);
        assert_at(it.position, [-radius * angle.cos(), -radius * angle.sin(), 0.0], 0.05);
    }
}

#[test]
fn variances_are_uniform_whatever_their_sign_and_each_end_has_its_own() {
    let file = plist(
        "maxParticles=4000 sourcePositionVariancex=-30 startParticleSizeVariance=-4 finishParticleSize=-1 \
         startColorAlpha=0.5 startColorVarianceAlpha=0.25 finishColorAlpha=0",
    );
    let particles = at(file, 1.0);
    assert_uniform(particles.iter().map(|it| it.position[0].into()), -30.0, 30.0);
    assert_uniform(particles.iter().map(|it| (2.0 * it.size).into()), 6.0, 14.0);
    assert_uniform(particles.iter().map(|it| (it.color.a / (1.0 - it.age / 2.0)).into()), 0.25, 0.75);
}

#[test]
fn a_life_of_0_fills_the_pool_at_once() {
    let burst = plist("maxParticles=4000 particleLifespan=0 particleLifespanVariance=1 duration=0.01");
    assert_near(at(&burst, 0.5).len() as f64, 1000.0, 100.0);
    assert_eq!(at(&burst, 1.1).len(), 0);
    assert_near(at(plist("particleLifespan=0 particleLifespanVariance=2"), 3.0).len() as f64, 192.0, 8.0);
}

#[test]
fn a_stated_emission_rate_is_obeyed_and_a_missing_life_is_named() {
    let file = plist("maxParticles=100 emissionRate=10");
    assert_eq!((at(&file, 3.05).len(), warnings(&file).as_str()), (20, ""));
    let lifeless = plist("particleLifespanVariance=1").replace("<key>particleLifespan<", "<key>configName<");
    assert_mentions(&warnings(lifeless), &["no `particleLifespan`"]);
}

#[test]
fn the_same_numbers_give_the_same_particles_in_each_spelling_and_starlings_y_points_down() {
    for mode in ["emitterType=0", "emitterType=1"] {
        let numbers = format!(
            "{mode} angle=70 speed=80 speedVariance=30 gravityx=5 gravityy=-40 radialAcceleration=9 maxRadius=50 \
             tangentialAcceleration=-20 rotatePerSecond=100 startColorVarianceBlue=0.3 particleLifespanVariance=1"
        );
        let expected = at(plist(&numbers), 1.0);
        assert_eq!(at(binary_plist(&numbers), 1.0), expected);
        assert_eq!(at(pex(&format!("{numbers} yCoordFlipped=1")), 1.0), expected);
        for (mirrored, it) in pairs(at(pex(&numbers), 1.0), &expected) {
            assert_at(mirrored.position, [it.position[0].into(), (-it.position[1]).into(), 0.0], 0.01);
        }
    }
}

#[test]
fn blend_functions_are_numbers_or_words_and_a_rare_one_is_named() {
    let blend = |source: &str, destination: &str| {
        let file = plist(&format!("blendFuncSource={source} blendFuncDestination={destination} finishColorAlpha=0"));
        (load(&file).unwrap().systems[0].look.blend, at(&file, 1.0)[0].color.a < 1.0, warnings(&file).is_empty())
    };
    assert_eq!(blend("770", "772"), (Blend::Add, true, true));
    assert_eq!(blend("1", "1"), (Blend::Add, false, true));
    assert_eq!(blend("GL_ONE", "gl_one_minus_src_alpha"), (Blend::Alpha, true, true));
    assert_eq!(blend("775", "1"), (Blend::Add, true, false));
}

#[test]
fn libgdx_steers_by_curves_of_angle_and_of_gravity_which_is_a_velocity() {
    let file = libgdx(&[
        ("Velocity", &level(100.0)),
        ("Angle", &scaled([0.0; 2], [180.0; 2], &[0.0, 1.0])),
        ("Wind", &level(7.0)),
        ("Gravity", &scaled([0.0; 2], [-40.0; 2], &[0.0, 1.0])),
        ("X Scale", &scaled([10.0; 2], [30.0; 2], &[0.0, 1.0])),
        ("X Offset", &scaled([3.0; 2], [0.0; 2], &[1.0])),
    ]);
    assert_eq!(warnings(&file), "");
    let particles = at(&file, 1.905);
    assert_eq!(particles.len(), 191);
    for it in particles {
        let age = f64::from(it.age);
        let (radius, angle) = (200.0 / PI, PI / 2.0 * age);
        let expected = [3.0 + radius * angle.sin() + 7.0 * age, radius * (1.0 - angle.cos()) - 10.0 * age * age, 0.0];
        assert_at(it.position, expected, 0.05);
        assert_near(2.0 * it.size, 10.0 + 10.0 * age, 1e-3);
        assert_eq!([it.color.r, it.color.g, it.color.b], [1.0, 0.2, 0.0]);
    }
}

#[test]
fn libgdx_follows_the_emitters_time_and_starts_it_over() {
    let rising = scaled([0.0; 2], [2000.0; 2], &[0.0, 1.0]);
    let file = libgdx(&[("Emission", &rising), ("Life", &level(9000.0))]);
    assert_near(at(&file, 0.5).len() as f64, 250.0, 12.0);
    assert_near(at(&file, 2.5).len() as f64, 2250.0, 50.0);

    let once = libgdx(&[("Delay", "lowMin: 500\nlowMax: 500"), ("Count", "min: 40\nmax: 60"), ("Options", "")]);
    assert_eq!([0.45, 0.55, 1.2, 3.6].map(|time| at(&once, time).len().next_multiple_of(10)), [0, 50, 60, 0]);
}

#[test]
fn libgdx_has_its_first_particle_once_and_cuts_emission_to_a_whole_number() {
    let long = level(100_000.0);
    let tenth = "lowMin: 100\nlowMax: 100";
    assert_eq!(at(libgdx(&[("Emission", &level(0.0)), ("Life", &long)]), 5.0).len(), 1);
    assert_eq!(at(libgdx(&[("Emission", &level(1.9)), ("Life", &long)]), 10.05).len(), 11);
    // It waits for 6 frames and emits for 7, so 10 seconds hold 5.4 of emission.
    let pulsed = libgdx(&[("Emission", &level(1.0)), ("Life", &long), ("Delay", tenth), ("Duration", tenth)]);
    assert_eq!(at(pulsed, 10.0).len(), 6);
    let late = libgdx(&[("Emission", &scaled([0.0; 2], [50.0; 2], &[0.0, 0.0, 1.0]))]);
    assert_eq!(at(late, 0.4).len(), 1);
}

#[test]
fn under_a_curve_of_angle_libgdx_aligns_only_what_has_a_curve_of_rotation() {
    let facing = |angle: &str, rotation: &str| {
        let keys =
            [("Velocity", &*level(30.0)), ("Angle", angle), ("Rotation", rotation), ("Options", "aligned: true")];
        load(libgdx(&keys)).unwrap().systems[0].look.facing
    };
    let curve = scaled([0.0; 2], [90.0; 2], &[1.0, 1.0]);
    assert_eq!(facing(&curve, "active: false"), gnist::Facing::Camera);
    assert_eq!([facing(&curve, &curve), facing(&level(90.0), "active: false")], [gnist::Facing::Velocity; 2]);
}

#[test]
fn on_the_edge_of_an_ellipse_libgdx_flies_outward() {
    let file = libgdx(&[
        ("Spawn Shape", "shape: ellipse\nedges: true\nside: both"),
        ("Spawn Width", &level(40.0)),
        ("Spawn Height", &level(10.0)),
        ("Velocity", &level(50.0)),
    ]);
    for it in at(file, 1.0) {
        let [x, y, _] = it.velocity.map(|speed| f64::from(speed) / 50.0);
        let flown = 50.0 * f64::from(it.age);
        assert_at(it.position, [x * (20.0 + flown), y * (5.0 + flown), 0.0], 1e-2);
    }
}

#[test]
fn several_pictures_are_played_over_the_life_or_chosen_at_random() {
    let file = |mode: &str| {
        let options = format!("continuous: true\nspriteMode: {mode}");
        libgdx(&[("Options", &options), ("Image Paths", "a.png\nb.png\nc.png")])
    };
    assert!(at(file("animated"), 1.99).iter().all(|it| it.frame == (it.age * 1.5 + 1e-3) as u32));
    let frames = |time| at(file("random"), time).iter().take(60).map(|it| it.frame).collect::<Vec<_>>();
    assert!(frames(1.0) == frames(1.9) && (0..3).all(|frame| frames(1.0).contains(&frame)));
    assert_eq!(load(file("single")).unwrap().systems[0].look.flipbook, None);
}

#[test]
fn every_generation_of_libgdx_opens_and_emitters_of_one_name_are_told_apart() {
    let new = libgdx(&[("Image Paths", "C:\\Users\\me\\art\\square.png")]);
    let old = new.replace("X Scale", "Scale").replace("- Y Scale - \nactive: false\n", "").replace("Paths", "Path");
    let scene = load(format!("{old}{}\n{new}", new.trim_end())).unwrap();
    let names: Vec<_> = scene.systems.iter().map(|it| it.name.as_str()).collect();
    assert_eq!(names, ["Untitled", "Untitled-2", "Untitled-3"]);
    assert!(scene.warnings().is_empty() && scene.systems.iter().all(|it| it.look.texture.size() == [10, 10]));
}

#[test]
fn what_is_approximated_is_named() {
    let range = scaled([0.0; 2], [100.0, 300.0], &[1.0]);
    for title in ["Life", "Life Offset", "Emission", "Y Scale"] {
        assert_mentions(&warnings(libgdx(&[(title, &range)])), &["Untitled", title]);
    }
    let wavy: Vec<f64> = (0..40).map(|point| f64::from(point % 2)).collect();
    assert_mentions(&warnings(libgdx(&[("X Scale", &scaled([0.0; 2], [9.0; 2], &wavy))])), &["thinned"]);
    assert_mentions(&warnings(plist("wobble=3")), &["wobble"]);
}
