//! The built-in scenes that are the tutorials' own, held to what the texts say.

use crate::support::*;
use gnist::{Curve, Particle, Player, Scene, Texture, TextureMode};

fn builtin(name: &str) -> Scene {
    Scene::builtin(name).unwrap()
}

#[test]
fn every_built_in_scene_describes_itself_and_a_figure_gives_its_number() {
    for name in Scene::builtin_names() {
        let description = builtin(name).description;
        assert!(description.ends_with('.') && !description.contains('\n'), "{name}");
        assert!(
            !name.starts_with("figure") || description.starts_with(&format!("Tutorial A, {}", name.replace('-', " ")))
        );
    }
}

#[test]
fn the_three_demos_of_tutorial_b_are_attenuated_point_sprites_in_both_pipelines() {
    let folder = Folder::new();
    for name in ["snow", "smoke", "shadow"] {
        let look = &builtin(name).systems[0].look;
        assert!(look.point_size.is_some() && look.attenuation[2] > 0.0, "{name}");
        let report = folder.json(&format!("compare {name} --size 320x240"));
        for way in report["ways"].as_array().unwrap().iter().filter(|way| way["name"].to_string().contains("sprite")) {
            assert_eq!((&way["sprites"], &way["quads"]), (&report["alive"], &0.into()), "{name}: {way}");
        }
    }
}

#[test]
fn the_nearest_snow_is_held_to_the_maximum_point_size() {
    let folder = Folder::new();
    folder.write("free.toml", folder.run("show snow").replace("max_point_size", "# "));
    assert!(light(&folder.render("free.toml --size 640x480")) > 1.02 * light(&folder.render("snow --size 640x480")));
}

#[test]
fn figures_6_and_7_differ_from_4_and_5_in_size_alone_and_the_fires_share_a_camera() {
    for [small, mut large] in [["figure-4", "figure-6"], ["figure-5", "figure-7"]].map(|names| names.map(builtin)) {
        assert_ne!(small.systems, large.systems);
        large.systems[0].look.size = small.systems[0].look.size.clone();
        assert_eq!((small.systems, small.camera, small.seed), (large.systems, large.camera, large.seed));
    }
    assert_eq!(builtin("fire-small").camera, builtin("fire-large").camera);
}

/// The shells burst at 7 / 2 seconds, and their sparks change 4.4 seconds later.
const BURST: f64 = 3.5;
const CHANGE: f64 = 7.9;

fn ring(system: &str, number: u32, time: f64) -> Vec<Particle> {
    let mut player = Player::new(builtin("five-rings")).unwrap();
    player.seek(time).unwrap();
    let index = player.scene().systems.iter().position(|it| it.name == format!("{system}-{number}")).unwrap();
    player.particles(index).collect()
}

#[test]
fn the_sparks_of_the_five_rings_keep_their_parabola_and_change_colour_once() {
    let before = ring("sparks", 1, CHANGE - 0.001);
    assert!(before.len().is_multiple_of(24));
    for spark in &before {
        assert_near(spark.velocity[1], 12.0 - 2.0 * (CHANGE - BURST), 0.01);
        assert_eq!(spark.color, gnist::Color::rgb(0.3, 0.3, 0.3));
    }
    let after = ring("ring", 1, CHANGE + 0.001);
    for (grey, colored) in pairs(&before, &after) {
        assert_at(colored.position, vector(grey.position).into(), 0.03);
        // The paper's random ±0.02 an update is all that is added.
        assert!((vector(colored.velocity) - vector(grey.velocity)).amax() < 0.61);
        assert!(colored.size == 0.6 && (0.88..2.68).contains(&colored.life));
    }
    for (early, late) in pairs(&after, &ring("ring", 1, CHANGE + 0.8)) {
        assert_eq!([early.color.r, early.color.g, early.color.b], [late.color.r, late.color.g, late.color.b]);
        assert_near(late.velocity[1] - early.velocity[1], -2.0 * 0.799, 0.01);
    }
}

#[test]
fn the_five_rings_are_apart_in_stage_3_and_interlock_in_stage_4() {
    let centres = |system: &str, time: f64| {
        [1, 2, 3, 4, 5].map(|number| {
            let places: Vec<_> = ring(system, number, time).iter().map(|spark| vector(spark.position)).collect();
            places.iter().sum::<nalgebra::Vector3<f64>>() / places.len() as f64
        })
    };
    // Sparks fly outwards at 2 units a second.
    let diameter = |time: f64| 4.0 * (time - BURST);
    assert!(centres("sparks", 7.5).array_windows().all(|[a, b]| (a - b).norm() > diameter(7.5)));
    let late = centres("ring", 8.7);
    assert!(late.array_windows().all(|[a, b]| (a - b).norm() < 0.9 * diameter(8.7)), "neighbours cross");
    assert!(late.array_windows().all(|[a, _, c]| (a - c).norm() > diameter(8.7)), "those in one row do not");
    let starts: Vec<f64> = builtin("five-rings").captions.iter().map(|caption| caption.at).collect();
    assert_eq!([starts[0], starts[1], starts[3]], [0.0, BURST, CHANGE]);
}

/// A scene, a time, the number alive then, and the mean and the standard deviation of their positions.
type Sample = (&'static str, f64, usize, [f64; 3], [f64; 3]);

/// What the sample program behind tutorial B gives, from its own code at 2000 frames a second, over 40 runs.
const SAMPLES: [Sample; 6] = [
    ("sample-1", 0.33, 100, [0.0, 4.97, 0.0], [1.40, 1.42, 1.41]),
    ("sample-2", 6.02, 395, [2.48, 3.78, 0.0], [1.97, 1.43, 0.69]),
    ("sample-3", 6.02, 990, [0.0, 0.0, 0.0], [3.32, 3.32, 3.33]),
    ("sample-4", 2.02, 100, [0.0, 2.73, -5.0], [0.79, 0.81, 0.0]),
    ("sample-5", 2.02, 200, [0.0, 2.44, 0.0], [8.84, 2.65, 8.85]),
    ("sample-6", 2.02, 100, [0.0, 1.23, 0.0], [1.74, 1.16, 1.75]),
];
const RUNS: u64 = 40;

fn sample_run(name: &str, seed: u64, time: f64) -> Vec<Particle> {
    let mut scene = builtin(name);
    scene.seed = seed;
    let mut player = Player::new(scene).unwrap();
    play(&mut player, time, 60.0);
    last(&player)
}

#[test]
fn the_six_samples_have_as_many_alive_as_their_program() {
    for (name, time, alive, ..) in SAMPLES {
        // It waits for the first frame after an interval, so its batches are 0.0505 s apart, and ours 0.05 s.
        // That leaves it one batch short, unless the pool is full.
        let system = &builtin(name).systems[0];
        let expected = (alive + system.emitter.release as usize).min(system.capacity as usize);
        assert_eq!(sample_run(name, 0, time).len(), expected, "{name}");
    }
}

#[test]
fn the_six_samples_spread_their_particles_as_their_program_does() {
    for (name, time, _, means, deviations) in SAMPLES {
        let particles: Vec<Particle> = (0..RUNS).flat_map(|seed| sample_run(name, seed, time)).collect();
        let count = particles.len() as f64;
        for axis in 0..3 {
            let moment = |about: f64, power: i32| {
                particles.iter().map(|it| (f64::from(it.position[axis]) - about).powi(power)).sum::<f64>() / count
            };
            let mean = moment(0.0, 1);
            let variance = moment(mean, 2);
            let deviation = variance.sqrt();
            let error_of_mean = (variance / count).sqrt();
            let error_of_variance = ((moment(mean, 4) - variance * variance) / count).sqrt();
            let error_of_deviation = error_of_variance / (2.0 * deviation).max(1e-3);
            // Four standard errors of the difference between two such estimates, and the table's rounding.
            let tolerance = |error: f64| 4.0 * std::f64::consts::SQRT_2 * error + 0.005;
            assert!((mean - means[axis]).abs() <= tolerance(error_of_mean), "{name}, axis {axis}: mean {mean}");
            assert!(
                (deviation - deviations[axis]).abs() <= tolerance(error_of_deviation),
                "{name}, axis {axis}: deviation {deviation}"
            );
        }
    }
}

#[test]
fn the_samples_texture_has_the_profile_of_their_programs_and_a_black_rim() {
    let flare = Texture::builtin("flare").unwrap();
    assert_eq!(flare.size(), [64, 64]);
    let pixels = flare.to_rgba(TextureMode::Color);
    let grey = |x: usize, y: usize| pixels[4 * (64 * y + x)];
    for (step, expected) in [236, 129, 78, 57, 37, 28, 21, 11].into_iter().enumerate() {
        let (after, before) = (32 + 4 * step, 31 - 4 * step);
        assert_eq!([grey(after, 32), grey(before, 32), grey(32, after), grey(32, before)], [expected; 4]);
    }
    assert!((0..64).all(|along| [grey(along, 0), grey(along, 63), grey(0, along), grey(63, along)] == [0; 4]));
}

#[test]
fn smoke_and_the_samples_have_the_programs_size_attenuation_and_view() {
    for name in SAMPLES.map(|sample| sample.0).into_iter().chain(["smoke"]) {
        let scene = builtin(name);
        let look = &scene.systems[0].look;
        assert_eq!(look.point_size, Some(Curve::constant(30.0)), "{name}");
        assert_eq!((look.attenuation, scene.camera.fov), ([1.0, 0.0, 0.01], 45.0), "{name}");
        assert!(scene.description.starts_with("Tutorial B"), "{name}");
    }
}
