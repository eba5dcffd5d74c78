//! What follows something else: a force its object, a child its parent, and weather its emitter.

use crate::support::*;
use gnist::{Pose, Scene, Spawn, World};

/// The message with which a scene is refused.
fn refusal(system: &str) -> String {
    Scene::parse(&text(system), "s.toml").unwrap_err().to_string()
}

/// The target keeps 3 ahead, so the pull stays 125·3/(3² + 4²)^1.5 = 3 while the particle keeps pace.
#[test]
fn an_attractor_moves_with_its_object() {
    let scene = "emitter = { velocity = [10, 0, 0], life = 9 }
        forces = { gravity = [0, -3, 0], attractor = [{ object = 'Target', position = [1, 0, 0], strength = 125, radius = 4 }] }
        [[object]]\nname = 'target'\nposition = [0, 2, 0]\nvelocity = [10, 0, 0]\nrotation = [0, 0, 90]";
    for fps in [1.0, 25.0, 144.0] {
        assert_at(after(scene, 1.0, fps)[0].position, [10.0, 0.0, 0.0], 1e-3);
    }
    crate::gpu::assert_agrees(&scene.replace("life = 9", "rate = 50, velocity_noise = 1"), 1.51);
}

/// The object's +y is the world's −x. At the vortex's radius from the axis, the lift is whole.
#[test]
fn a_vortex_turns_with_its_object() {
    let scene = "emitter = { position = [0, 6, 0], life = 9 }
        forces.vortex = [{ object = 'o', strength = 0, lift = 4 }]
        [[object]]\nname = 'o'\nposition = [0, 5, 0]\nrotation = [0, 0, 90]";
    assert_at(after(scene, 1.0, 30.0)[0].position, [-2.0, 6.0, 0.0], 1e-3);
}

#[test]
fn a_force_follows_an_object_that_the_game_moves_in_either_space() {
    for space in ["world", "local"] {
        let effect = effect(&format!(
            "space = '{space}'\nemitter = {{ owner = 'gun', life = 9 }}
            forces = {{ gravity = [0, -3, 0], attractor = [{{ object = 'target', strength = 125, radius = 4 }}] }}
            [[object]]\nname = 'gun'\nposition = [7, 0, 0]\n[[object]]\nname = 'target'"
        ));
        let mut world = World::new();
        let shot = world.spawn(&effect, Spawn::at(Pose::at([0.0, 0.0, 5.0])).scale(2.0)).unwrap();
        world.get_mut(shot).unwrap().move_object("target", Pose::at([7.0, 3.0, 0.0])).unwrap();
        world.update(1.0).unwrap();
        assert_at(world.get(shot).unwrap().particles(0).next().unwrap().position, [14.0, 0.0, 5.0], 1e-3);
    }
}

#[test]
fn an_object_that_the_scene_lacks_is_refused_with_its_line() {
    for keys in ["forces.attractor = [{ object = 'shp' }]", "change = [{ forces.vortex = [{ object = 'shp' }] }]"] {
        let message = refusal(&format!("{keys}\n[[object]]\nname = 'ship'"));
        assert_mentions(&message, &["s.toml:3:", "\"shp\", which is no object", "ship"]);
    }
}

/// A quarter turn anticlockwise about the axis, at a radius of 2.
#[test]
fn an_orbit_goes_round_its_axis() {
    let diagonal = 2.0_f64.sqrt();
    for (axis, start, end) in [
        ("[0, 0, 1]", [2.0, 0.0, 0.0], [0.0, 2.0, 0.0]),
        ("[0, 0, -1]", [2.0, 0.0, 0.0], [0.0, -2.0, 0.0]),
        ("[0, 5, 0]", [2.0, 0.0, 0.0], [0.0, 0.0, -2.0]),
        ("[1, 0, 0]", [0.0, 0.0, -2.0], [0.0, 2.0, 0.0]),
        ("[1, 0, 1]", [diagonal, 0.0, -diagonal], [0.0, 2.0, 0.0]),
    ] {
        let scene = format!("emitter.life = 9\nforces.orbit = {{ axis = {axis}, radius = 2, angle_noise = 0 }}");
        assert_at(after(&scene, 1e-6, 1.0)[0].position, start, 1e-4);
        assert_at(after(&scene, 1.0, 7.0)[0].position, end, 1e-3);
    }
    assert_mentions(&refusal("forces.orbit.axis = [0, 0, 0]"), &["s.toml:3:", "axis", "zero vector"]);
}
