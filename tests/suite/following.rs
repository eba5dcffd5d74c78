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
    assert_mentions(
        &refusal("forces.wrap = { min = [1, 1, 1], max = [2, 1, 2] }"),
        &["s.toml:3:", "max", "above `min`"],
    );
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

/// It is at (4t, 3t − t², 0).
const SHELL: &str = "name = 'p'\nemitter = { velocity = [4, 3, 0], life = 2 }\nforces.gravity = [0, -2, 0]";

fn with_rider(parent: &str, keys: &str) -> String {
    format!("{parent}\n[[system]]\nname = 'r'\nspace = 'parent'\n{keys}")
}

#[test]
fn a_rider_adds_its_own_motion_to_its_parents() {
    let scene = with_rider(
        SHELL,
        "emitter = { from = 'p', on = 'birth', position = [0, 0, 5], life = 9 }
        forces.orbit = { axis = [0, 1, 0], angle_noise = 0 }",
    );
    for fps in [1.0, 25.0, 144.0] {
        let rider = after(&scene, 1.0, fps)[0];
        assert_at(rider.position, [4.0, 2.0, 4.0], 1e-3);
        assert_at(rider.velocity, [4.0 - std::f64::consts::FRAC_PI_2, 1.0, 0.0], 1e-3);
        assert_eq!(rider.life, 2.0);
        assert!(after(&scene, 2.0, fps).is_empty());
    }
}

/// The wall kills the parent at 0.75 s, at (3, 1.6875, 0). The rider, born at 0.5 s, has then gone 0.25 along z.
#[test]
fn a_rider_dies_at_the_instant_that_its_parent_is_killed() {
    let parent = format!("{SHELL}\ncollider = [{{ point = [3, 0, 0], normal = [-1, 0, 0], response = 'die' }}]");
    let rider = "emitter = { from = 'p', on = 'trail', interval = 0.5, velocity = [0, 0, 1], life = 9 }";
    let scene = with_rider(&parent, rider) + "\n[[system]]\nemitter = { from = 'r', on = 'death', life = 9 }";
    for fps in [1.0, 25.0, 144.0] {
        let mut player = player(&scene);
        play(&mut player, 1.0, fps);
        assert_eq!(player.particles(1).count(), 0);
        for (ash, z) in pairs(last(&player), [0.75, 0.25]) {
            assert_at(ash.position, [3.0, 1.6875, z], 1e-3);
            assert_near(ash.age, 0.25, 1e-4);
        }
    }
}

#[test]
fn a_rider_can_lay_a_trail_and_carry_riders_of_its_own() {
    let rider = with_rider(SHELL, "emitter = { from = 'p', on = 'birth', velocity = [0, 0, 1], life = 9 }");
    let trail = format!("{rider}\n[[system]]\nemitter = {{ from = 'r', on = 'trail', interval = 0.5, life = 9 }}");
    let glow = format!("{rider}\n[[system]]\nspace = 'parent'\nemitter = {{ from = 'r', on = 'birth', life = 9 }}");
    for fps in [1.0, 25.0, 144.0] {
        for (laid, time) in pairs(after(&trail, 2.6, fps), [0.0, 0.5, 1.0, 1.5]) {
            assert_at(laid.position, [4.0 * time, 3.0 * time - time * time, time], 1e-3);
        }
        assert_at(after(&glow, 1.5, fps)[0].position, [6.0, 2.25, 1.5], 1e-3);
        assert!(after(&glow, 2.0, fps).is_empty());
    }
}

/// The instance doubles each length, and takes +x to +y. It does not turn gravity, unless the parent is local.
#[test]
fn riders_go_with_their_instance_and_lie_within_its_bounds() {
    for (space, parent) in [("world", [94.0, 6.0, 0.0]), ("local", [96.0, 8.0, 0.0])] {
        let keys = "emitter = { from = 'p', on = 'birth', position = [5, 0, 0], life = 9 }";
        let effect = effect(&with_rider(&format!("space = '{space}'\n{SHELL}"), keys));
        let mut world = World::new();
        let pose = Pose::at([100.0, 0.0, 0.0]).with_angles([0.0, 0.0, 90.0]);
        let shell = world.spawn(&effect, Spawn::at(pose).scale(2.0)).unwrap();
        world.update(1.0).unwrap();
        let instance = world.get_mut(shell).unwrap().burst().unwrap();
        let expected = [[parent[0], parent[1] + 10.0, 0.0], [100.0, 10.0, 0.0]];
        pairs(instance.particles(1), expected).for_each(|(rider, place)| assert_at(rider.position, place, 1e-3));
        let bounds = instance.bounds().unwrap();
        assert_near(bounds.max[1], parent[1] + 10.0, 0.5);
        assert_near(bounds.min[0], parent[0], 0.5);
        assert_mentions(&instance.release("r", 1).unwrap_err().to_string(), &["rides on its parents"]);
    }
}

#[test]
fn a_glow_stays_on_each_spark_on_any_number_of_threads_and_after_a_long_seek() {
    let sparks = "name = 'p'\nemitter = { interval = 0.3, release = 4000, life_noise = 0.5, velocity_noise = 3 }
        forces = { gravity = [0, -9, 0], drag = 1 }\ncollider = [{ point = [0, -1, 0] }]";
    let scene = with_rider(sparks, "emitter = { from = 'p', on = 'birth', life = 99 }");
    let [one, four] = [1, 4].map(|threads| {
        rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| {
            let mut player = player(&scene);
            player.seek(900.1).unwrap();
            for (spark, glow) in pairs(player.particles(0), last(&player)) {
                assert_eq!(spark.id, glow.id);
                assert_at(glow.position, vector(spark.position).into(), 1e-3);
            }
            last(&player)
        })
    });
    assert!(one == four);
}

#[test]
fn riders_are_drawn_as_children_that_keep_pace_with_their_parent_are() {
    let parent = "name = 'p'\nemitter = { position = [-30, 0, 0], velocity = [30, 0, 0], life = 9 }";
    let emitter = "emitter = { from = 'p', on = 'trail', rate = 20, velocity = [0, 3, 0], life = 0.7";
    for look in ["look = { size = 0.3, stretch = 0.05 }", "look = { size = 0.3, ribbon = {} }"] {
        let folder = Folder::with(&with_rider(parent, &format!("{emitter} }}\n{look}")));
        let riding = folder.render("s.toml --time 1.01 --size 200x200");
        let folder = Folder::with(&format!("{parent}\n[[system]]\n{emitter}, inherit_velocity = 1 }}\n{look}"));
        assert!(psnr(&riding, &folder.render("s.toml --time 1.01 --size 200x200")) > 25.0, "{look}");
    }
}

#[test]
fn parent_space_is_refused_where_there_is_no_parent_to_ride_on() {
    assert_mentions(&refusal("space = 'parent'"), &["s.toml:3:", "space", "`emitter.from`"]);
    assert_mentions(&refusal(&with_rider(SHELL, "emitter.from = 'p'")), &["s.toml:8:", "\"birth\""]);
    let keys = "emitter = { from = 'p', on = 'birth' }\nforces.attractor = [{ object = 'o' }]\n[[object]]\nname = 'o'";
    assert_mentions(&refusal(&with_rider(SHELL, keys)), &["s.toml:10:", "object", "parent"]);
}

#[test]
fn a_scene_that_follows_is_written_as_it_was_read() {
    let parent = "name = 'p'\nforces = { wrap.max = [2, 3, 4], attractor = [{ object = 'o' }] }
        change = [{ at = 1, forces = { wrap = false, vortex = [{ object = 'o' }] } }]";
    let rider = "emitter = { from = 'p', on = 'birth' }\nforces.orbit.axis = [0, 1, 0]\n[[object]]\nname = 'o'";
    let scene = Scene::parse(&text(&with_rider(parent, rider)), "s.toml").unwrap();
    assert_eq!(Scene::parse(&scene.to_toml().unwrap(), "s.toml").unwrap().systems, scene.systems);
}
