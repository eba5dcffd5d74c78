//! Effects from a game's own archive, and scenes written back as TOML.

use crate::support::*;
use gnist::{Curve, Effect, Mesh, Player, Scene, Texture};
use std::cell::RefCell;

#[test]
fn a_loader_is_asked_once_for_each_file_by_its_name_in_the_archive() {
    let png = std::fs::read(Folder::new().path("square.png")).unwrap();
    let scene =
        text("look.texture = '..\\art\\a.png'\n[[system]]\nlook = { texture = './../art/a.png', mesh = 'm/b.obj' }");
    let asked = RefCell::new(Vec::new());
    let pack = |name: &str| {
        asked.borrow_mut().push(name.to_owned());
        match name {
            "fx/s.toml" => Ok(scene.clone().into_bytes()),
            "art/a.png" => Ok(png.clone()),
            "fx/m/b.obj" => Ok(b"mtllib b.mtl\nv 0 0 0\nv 2 0 0\nv 0 1 0\nusemtl red\nf 1 2 3".to_vec()),
            "fx/m/b.mtl" => Ok(b"newmtl red\nKd 1 0 0".to_vec()),
            _ => Err(std::io::Error::other("not in the pack")),
        }
    };
    let effect = Effect::load("fx/s.toml", &pack).unwrap();
    assert_eq!(asked.take(), ["fx/s.toml", "art/a.png", "fx/m/b.obj", "fx/m/b.mtl"]);
    let [first, second] = [0, 1].map(|system| &effect.scene().systems[system].look);
    assert!(first.texture == second.texture && first.texture.size() == [8, 8]);
    let corner = second.mesh.as_ref().unwrap().vertices()[2];
    assert_eq!([corner.position, corner.normal, corner.color], [[0.0, 0.5, 0.0], [0.0, 0.0, 1.0], [1.0, 0.0, 0.0]]);

    assert_mentions(&Effect::load("t.toml", &pack).unwrap_err().to_string(), &["t.toml", "not in the pack"]);
    assert_mentions(
        &Effect::from_bytes(scene.as_bytes()).unwrap_err().to_string(),
        &[":3:", "a.png", "needs a loader"],
    );
    assert_eq!(Texture::from_bytes(&png).unwrap().size(), [8, 8]);
    assert_mentions(&Mesh::from_bytes(&png).unwrap_err().to_string(), &["the mesh", "OBJ"]);
}

#[track_caller]
fn assert_survives_writing(scene: Scene, path: &str) {
    let written = scene.to_toml().unwrap();
    let read = Scene::parse(&written, path).unwrap_or_else(|error| panic!("{error}\n{written}"));
    assert_eq!(read.to_toml().unwrap(), written);
    assert_eq!((&read.camera, &read.captions, read.background), (&scene.camera, &scene.captions, scene.background));
    let [first, second] = [scene, read].map(|mut scene| {
        scene.systems.iter_mut().for_each(|system| system.capacity = system.capacity.min(500));
        let mut player = Player::new(scene).unwrap();
        player.seek(player.scene().preview).unwrap();
        (0..player.scene().systems.len()).flat_map(|system| player.particles(system)).collect::<Vec<_>>()
    });
    assert!(!first.is_empty() && first == second, "{written}");
}

#[test]
fn every_built_in_and_every_released_scene_gives_the_same_particles_once_written_and_read() {
    Scene::builtin_names().for_each(|name| assert_survives_writing(Scene::builtin(name).unwrap(), name));
    for name in ["emitters", "forces", "family", "looks"] {
        let path = format!("{}/tests/releases/ff4597b/{name}.toml", env!("CARGO_MANIFEST_DIR"));
        assert_survives_writing(Scene::open(&path).unwrap(), &path);
    }
}

#[test]
fn a_scene_that_a_program_built_is_written_or_refused_with_the_key() {
    let mut scene = effect("emitter = { release = 5, interval = 0.1 }\nlook.size = 3").scene().clone();
    let system = &mut scene.systems[0];
    system.look.point_size = Some(Curve::even([1.0, 2.0]).with_key(0.25, 9.0));
    system.add_change(1.0, 0.0, |emitter, _| (emitter.release, emitter.interval, emitter.rate) = (1, None, Some(9.0)));
    system.add_change(2.5, 0.2, |emitter, _| (emitter.release, emitter.interval, emitter.rate) = (2, Some(0.3), None));
    let keys: Vec<_> = system.look.point_size.as_ref().unwrap().keys().iter().map(|key| [key.at, key.value]).collect();
    assert_eq!(keys, [[0.0, 1.0], [0.25, 9.0], [1.0, 2.0]]);
    assert_survives_writing(scene.clone(), "built.toml");
    scene.systems[0].look.texture = Texture::from_rgba(1, 1, vec![0; 4]).unwrap();
    assert_mentions(&scene.to_toml().unwrap_err().to_string(), &["look.texture", "no name"]);
}
