//! The built-in scenes that are the tutorials' own, held to what the texts say.

use crate::support::*;
use gnist::{Particle, Player, Scene};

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
