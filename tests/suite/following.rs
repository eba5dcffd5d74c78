//! What follows something else: a force its object, a child its parent, and weather its emitter.

use crate::support::*;
use gnist::{EventKind, Pose, Scene, Spawn, World};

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

/// After 1 s it has gone 13 along x, which is 3 lengths and 1, and has fallen 5.5, which is 3 lengths less 0.5.
#[test]
fn what_leaves_the_box_by_one_side_comes_in_by_the_other() {
    let scene = "emitter = { position = [10, 0, 0], velocity = [13, 0, 0], life = 9 }
        forces = { gravity = [0, -11, 0], wrap = { min = [-2, -1, -1], max = [2, 1, 1] } }";
    for fps in [1.0, 25.0, 144.0] {
        let particle = after(scene, 1.0, fps)[0];
        assert_at(particle.position, [11.0, 0.5, 0.0], 1e-3);
        assert_at(particle.velocity, [13.0, -11.0, 0.0], 1e-3);
    }
    assert_mentions(&refusal("forces.wrap = { min = [1, 1, 1], max = [2, 1, 2] }"), &["s.toml:3:", "max", "above `min`"]);
}

const WEATHER: &str = "forces.wrap = { min = [-4, -4, -4], max = [4, 4, 4] }
    [system.emitter]\nrate = 2000\nlife = 2\nvelocity = [0, -3, 0]
    shape = { kind = 'box', min = [-4, -4, -4], max = [4, 4, 4] }";

#[test]
fn weather_fills_its_box_evenly_however_the_game_moves_and_turns_it() {
    let mut world = World::new();
    let weather = world.spawn(&effect(WEATHER), Spawn::at(Pose::at([0.0; 3])).scale(2.0)).unwrap();
    let assert_filled = |world: &World, centre: [f32; 3]| {
        let instance = world.get(weather).unwrap();
        for (axis, middle) in centre.into_iter().enumerate() {
            let offsets = instance.particles(0).map(|particle| f64::from(particle.position[axis] - middle));
            assert_uniform(offsets, -8.0, 8.0);
            assert_near(instance.bounds().unwrap().min[axis] - middle, -8.0, 0.5);
        }
    };
    for centre in [[3.0, 0.0, 0.0], [1003.0, -77.0, 250.0]] {
        world.get_mut(weather).unwrap().move_to(Pose::at(centre).with_angles([20.0, 45.0, 0.0])).unwrap();
        world.update(1.0).unwrap();
        assert_filled(&world, centre);
    }
    world.get_mut(weather).unwrap().jump_to(Pose::at([-501.0, 3.0, 0.0])).unwrap();
    assert_filled(&world, [-501.0, 3.0, 0.0]);
}

/// The box spans 10t ± 4. It leaves the particle behind at 0.4 s, and again after each 0.8 s.
#[test]
fn a_particle_stays_put_until_the_box_leaves_it_behind() {
    let scene = "emitter = { owner = 'o', life = 9000 }\nforces.wrap = { min = [-4, -4, -4], max = [4, 4, 4] }
        [[object]]\nname = 'o'\nvelocity = [10, 0, 0]";
    assert_eq!(after(scene, 0.3, 60.0)[0].position, [0.0; 3]);
    assert_eq!(after(scene, 1.0, 60.0)[0].position, [8.0, 0.0, 0.0]);
    let mut sought = player(scene);
    sought.seek(800.1).unwrap();
    assert_eq!(last(&sought)[0].position, [8000.0, 0.0, 0.0]);
}

/// It reaches the floor after 1 s and 4.5 along x.
#[test]
fn the_events_and_the_trail_of_what_wraps_are_in_the_box() {
    let drop = "name = 'p'\nemitter = { velocity = [4.5, -1, 0], life = 9 }\nforces.wrap = {}";
    for fps in [0.5, 50.0] {
        let floor = "collider = [{ point = [0, -1, 0], response = 'die' }]";
        let splash = format!("{drop}\n{floor}\n[[system]]\nemitter = {{ from = 'p', life = 9 }}");
        assert_at(after(&splash, 2.0, fps)[0].position, [0.5, -1.0, 0.0], 1e-3);
        let trail = format!("{drop}\n[[system]]\nemitter = {{ from = 'p', on = 'trail', interval = 0.55, life = 9 }}");
        assert_at(after(&trail, 2.0, fps)[1].position, [0.475, -0.55, 0.0], 1e-3);
    }
    let mut player = player(&drop.replace("life = 9", "life = 0.5"));
    player.listen(EventKind::Death).update(1.0).unwrap();
    assert_at(player.events()[0].position, [0.25, -0.5, 0.0], 1e-4);
}
