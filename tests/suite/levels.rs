//! Boxes and meshes as colliders, and colliders that move.

use crate::support::*;
use gnist::{Collider, ColliderKind, EventKind, Mesh, Player, Pose, Response, Scene, World};
use nalgebra::{Rotation3, Vector3};
use std::fmt::Write;

const GRAVITY: &str = "forces.gravity = [0, -10, 0]";
/// A square from −2 to 2 at y = 0, which faces up.
const SQUARE: &str = "v -2 0 -2\nv -2 0 2\nv 2 0 2\nv 2 0 -2\nf 1 2 3 4\n";
/// |x| + |y| + |z| = 2.
const OCTAHEDRON: &str = "v 2 0 0\nv -2 0 0\nv 0 2 0\nv 0 -2 0\nv 0 0 2\nv 0 0 -2
f 1 3 5\nf 3 2 5\nf 2 4 5\nf 4 1 5\nf 3 1 6\nf 2 3 6\nf 4 2 6\nf 1 4 6\n";
/// A closed funnel, whose tip at the origin is 6° wide.
const FUNNEL: &str = "v 0 0 0\nv 0.2 4 0\nv -0.1 4 0.2\nv -0.1 4 -0.2\nf 1 2 3\nf 1 3 4\nf 1 4 2\nf 2 4 3\n";

/// A system that has `obj` beside it as `level.obj`.
fn player_with(obj: &str, system: &str) -> Player {
    let folder = Folder::with(system);
    folder.write("level.obj", obj);
    Player::new(Scene::open(folder.path("s.toml")).unwrap()).unwrap()
}

fn level(keys: &str) -> String {
    format!("collider = [{{ kind = 'mesh', mesh = 'level.obj', {keys} }}]")
}

/// A ground from −5 to 5, of `cells` × `cells` squares.
fn terrain(cells: usize, height: impl Fn(f64, f64) -> f64) -> String {
    let mut obj = String::new();
    let side = cells + 1;
    for corner in 0..side * side {
        let [x, z] = [corner % side, corner / side].map(|index| index as f64 * 10.0 / cells as f64 - 5.0);
        writeln!(obj, "v {x} {} {z}", height(x, z)).unwrap();
    }
    for first in (0..cells * cells).map(|cell| cell / cells * side + cell % cells + 1) {
        writeln!(obj, "f {first} {} {} {}", first + side, first + side + 1, first + 1).unwrap();
    }
    obj
}

/// Plays for `seconds`, and holds every particle of every frame to a `test`.
#[track_caller]
fn assert_always(player: &mut Player, seconds: f64, test: impl Fn(Vector3<f64>) -> bool) {
    for _ in 0..(seconds * 30.0) as usize {
        player.update(1.0 / 30.0).unwrap();
        for particle in last(player) {
            assert!(test(vector(particle.position)), "{particle:?} at {} s", player.time());
        }
    }
    assert!(player.active_count() > 0);
}

#[test]
fn a_bounce_on_a_box_or_a_mesh_reaches_the_height_times_the_restitution_squared() {
    let boxed = "collider = [{ kind = 'box', point = [0, -2, 0], size = [1, 2, 3], restitution = 0.6 }]";
    for collider in [boxed.into(), level("restitution = 0.6"), level("restitution = 0.6, rotation = [180, 0, 0]")] {
        for fps in [10.0, 240.0] {
            let system = format!("emitter = {{ position = [0, 5, 0], life = 9 }}\n{GRAVITY}\n{collider}");
            let mut player = player_with(SQUARE, &system);
            play(&mut player, 1.6, fps);
            assert_at(last(&player)[0].position, [0.0, 5.0 * 0.36, 0.0], 1e-3);
        }
    }
}

#[test]
fn a_box_turned_by_45_degrees_sends_a_drop_off_level() {
    // Its upper right face is x + y = √2, which the drop meets at y = √2 − 0.5.
    let system = "emitter = { position = [0.5, 3, 0], velocity = [0, -4, 0], life = 9 }
        collider = [{ kind = 'box', rotation = [0, 0, 45], restitution = 1 }]";
    let height = 2_f64.sqrt() - 0.5;
    assert_at(after(system, 1.0, 30.0)[0].position, [0.5 + 4.0 - (3.0 - height), height, 0.0], 1e-4);
}

#[test]
fn a_mesh_keeps_its_units_and_is_stretched_then_turned_then_moved() {
    let stuck = |keys: &str| {
        let collider = level(&format!("response = 'stick', {keys}"));
        let mut player = player_with(OCTAHEDRON, &format!("emitter = {{ speed = 500, life = 9 }}\n{collider}"));
        play(&mut player, 1.0, 30.0);
        last(&player)[0].position
    };
    assert_at(stuck(""), [0.0, 2.0, 0.0], 1e-4);
    assert_at(stuck("scale = [3, 1, 1], rotation = [0, 0, 90], point = [0, 1, 0]"), [0.0, 7.0, 0.0], 1e-4);
}

#[test]
fn the_event_of_a_hit_comes_at_its_instant_on_either_side() {
    // From below it passes beside the square, and comes down on it within the same tick: y = −0.001 + t − 50 t².
    let lob = (1.0 + 0.8_f64.sqrt()) / 100.0;
    for (start, gravity, time, x) in [
        ("position = [1, 5, 0]", -10, 1.0, 1.0),
        ("position = [1, -5, 0]", 10, 1.0, 1.0),
        ("position = [2.01, -0.001, 0], velocity = [-1, 1, 0]", -100, lob, 2.01 - lob),
    ] {
        let collider = level("response = 'die'");
        let system = format!("emitter = {{ {start}, life = 9 }}\nforces.gravity = [0, {gravity}, 0]\n{collider}");
        let mut player = player_with(SQUARE, &system);
        player.listen(EventKind::Collision).update(2.0).unwrap();
        assert_eq!(player.events().len(), 1);
        assert_near(player.events()[0].time, time, 1e-5);
        assert_at(player.events()[0].position, [x, 0.0, 0.0], 1e-4);
    }
}

#[test]
fn nothing_leaks_through_an_edge_or_a_corner_from_inside() {
    let spray = "rate = 1500, life = 9, spread = 180, speed = 40, speed_noise = 40".to_owned();
    // Straight at the corners, and straight at the edges.
    let ring =
        "release = 64, life = 9, speed = 30, launch = 'outward', shape = { kind = 'ring', radius = 0, even = true }";
    for emitter in [&spray, ring] {
        for material in ["restitution = 1", "restitution = 0", "restitution = 0.3, friction = 0.4"] {
            let system = format!("emitter = {{ {emitter} }}\n{GRAVITY}\n{}", level(material));
            assert_always(&mut player_with(OCTAHEDRON, &system), 2.0, |place| place.abs().sum() < 2.0);
        }
    }
}

#[test]
fn nothing_gets_into_a_mesh_that_is_shot_at_its_corners_and_edges() {
    let system = "emitter = { release = 720, life = 9, speed = -200, launch = 'outward', shape = { kind = 'ring', radius = 5, even = true } }";
    let mut player = player_with(OCTAHEDRON, &format!("{system}\n{}", level("response = 'stick'")));
    play(&mut player, 1.0, 30.0);
    last(&player).iter().for_each(|particle| assert_near(vector(particle.position).abs().sum(), 2.000_05, 5e-5));
}

#[test]
fn what_falls_into_a_narrow_funnel_comes_to_rest_in_its_tip() {
    for (x, material) in [(0, "restitution = 0"), (0, "restitution = 0.5"), (300, "restitution = 0.3")] {
        let emitter = format!("position = [{x}, 3, 0], release = 200, life = 99, spread = 180, speed = 5");
        let collider = level(&format!("point = [{x}, 0, 0], {material}"));
        let mut player = player_with(FUNNEL, &format!("emitter = {{ {emitter} }}\n{GRAVITY}\n{collider}"));
        assert_always(&mut player, 6.0, |place| place.y > 0.0 && (place.x - f64::from(x)).hypot(place.z) < 0.23);
        // Far from the origin, the skin is thicker.
        let tolerance = 1e-3 + 2e-4 * f64::from(x);
        last(&player).iter().for_each(|particle| assert_at(particle.position, [x.into(), 0.0, 0.0], tolerance));
    }
}

#[test]
fn nothing_gets_into_a_box_or_out_of_a_hollow_one_or_under_the_plane_between() {
    let mut player = player(&format!(
        "emitter = {{ position = [0, 2, 0], rate = 1500, life = 9, spread = 180, speed = 30, speed_noise = 30 }}\n{GRAVITY}
        collider = [{{ kind = 'box', size = 3, inside = true }}, {{ point = [0, -0.5, 0], restitution = 0.1 }},
            {{ kind = 'box', size = [2, 0.5, 1], rotation = [0, 0, 20], restitution = 0.1 }}]"
    ));
    let back = Rotation3::from_euler_angles(0.0, 0.0, -20_f64.to_radians());
    assert_always(&mut player, 2.0, |place| {
        let in_box = (back * place).component_div(&Vector3::new(2.0, 0.5, 1.0));
        place.amax() < 3.0 && place.y > -0.5001 && in_box.amax() > 1.0
    });
}

#[test]
fn nothing_sinks_into_rough_ground() {
    let height = |x: f64, z: f64| 0.05 * (x * x + z * z) + 0.1 * (3.0 * x).sin() * (4.0 * z).cos();
    for material in ["restitution = 0", "restitution = 0.4, friction = 0.2"] {
        let emitter = "position = [0, 1, 0], release = 1000, life = 9, shape = { kind = 'disc', radius = 2.5 }";
        let system = format!("emitter = {{ {emitter} }}\n{GRAVITY}\n{}", level(material));
        // The triangles are within 0.03 of the formula.
        assert_always(&mut player_with(&terrain(50, height), &system), 4.0, |at| at.y > height(at.x, at.z) - 0.03);
    }
}

#[test]
fn a_slide_over_many_triangles_is_as_on_a_plane() {
    // Friction stops it after v² / 2μg. It runs along edges, or across them.
    for velocity in [[4.0, 0.0], [2.4, 3.2], [8_f64.sqrt(); 2]] {
        let [x, z] = velocity;
        let system =
            format!("emitter = {{ velocity = [{x}, 0, {z}], life = 9 }}\n{GRAVITY}\n{}", level("friction = 0.4"));
        let mut player = player_with(&terrain(100, |_, _| 0.0), &system);
        player.listen(EventKind::Collision).update(3.0).unwrap();
        assert_at(last(&player)[0].position, [x / 2.0, 0.0, z / 2.0], 1e-3);
        assert!(player.events().is_empty());
    }
    // Down a slope of 3 in 4, it gains g·(sin − μ·cos) = 4 each second.
    let system = format!("emitter = {{ position = [0, 0, 0.03], life = 9 }}\n{GRAVITY}\n{}", level("friction = 0.25"));
    let mut player = player_with(&terrain(100, |x, _| -0.75 * x), &system);
    play(&mut player, 1.0, 30.0);
    assert_at(last(&player)[0].position, [1.6, -1.2, 0.03], 1e-3);
}

#[test]
fn what_slides_off_an_edge_falls_from_that_instant() {
    // It reaches x = 2 after 2/3.1 s, which is between two ticks.
    let boxes =
        "collider = [{ kind = 'box', point = [0, -1, 0] }, { kind = 'box', point = [1.5, -1, 0], size = [0.5, 1, 1] }]";
    for collider in [level(""), boxes.into()] {
        for fps in [7.0, 144.0] {
            let system = format!("emitter = {{ velocity = [3.1, 0, 0], life = 9 }}\n{GRAVITY}\n{collider}");
            let mut player = player_with(SQUARE, &system);
            play(&mut player, 1.0, fps);
            assert_at(last(&player)[0].position, [3.1, -5.0 * (1.1_f64 / 3.1).powi(2), 0.0], 2e-4);
        }
    }
}

#[test]
fn what_comes_to_rest_on_a_mesh_stays_at_rest() {
    for keys in ["restitution = 0.5", "response = 'stick'", "rotation = [0, 0, 10], friction = 0.8"] {
        let system = format!("emitter = {{ position = [0, 1, 0], life = 999 }}\n{GRAVITY}\n{}", level(keys));
        let mut player = player_with(SQUARE, &system);
        play(&mut player, 10.0, 60.0);
        let resting = last(&player)[0].position;
        play(&mut player, 100.0, 30.0);
        assert_at(last(&player)[0].position, vector(resting).into(), 1e-6);
        assert_at(last(&player)[0].velocity, [0.0; 3], 0.0);
        // It falls as soon as its ground is gone.
        player.edit(|scene| scene.systems[0].colliders[0].point[1] = -50.0).unwrap();
        play(&mut player, 1.0, 30.0);
        assert_near(last(&player)[0].position[1], f64::from(resting[1]) - 5.0, 1e-3);
    }
}

#[test]
fn what_is_born_in_a_box_starts_on_its_nearest_face() {
    let born = |place: &str, keys: &str| {
        let system = format!("emitter.position = {place}\ncollider = [{{ kind = 'box', size = [1, 2, 3], {keys} }}]");
        after(&system, 0.1, 30.0)[0].position
    };
    assert_at(born("[0.5, -1.75, 2]", ""), [0.5, -2.0, 2.0], 1e-4);
    assert_at(born("[4, -9, 2]", "inside = true"), [1.0, -2.0, 2.0], 1e-4);
}

#[test]
fn a_level_gives_the_same_particles_at_any_frame_rate_and_on_any_number_of_threads() {
    let ground = terrain(20, |x, z| 0.3 * (x.abs() + 0.5 * z.abs()));
    let system = format!(
        "emitter = {{ position = [0, 2, 0], release = 20000, life = 9, spread = 180, speed = 2 }}\n{GRAVITY}\n{}",
        level("restitution = 0.5")
    );
    let run = |fps: f64, threads: usize| {
        let mut player = player_with(&ground, &system);
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| play(&mut player, 1.5, fps));
        last(&player)
    };
    let usual = run(60.0, 1);
    assert!(usual == run(60.0, 3));
    for fps in [10.0, 144.0] {
        // Rounding decides on which side of a crease a few land.
        let gaps = pairs(&usual, run(fps, 1)).map(|(a, b)| (vector(a.position) - vector(b.position)).norm());
        let different = gaps.filter(|&gap| gap > 1e-3).count();
        assert!(different <= 20, "{different} at {fps} frames a second");
    }
}

#[test]
fn a_world_has_meshes_of_its_own_and_an_instance_takes_its_boxes_along() {
    let mut ground = Collider::default();
    ground.kind = ColliderKind::Mesh;
    ground.mesh = Mesh::from_bytes(SQUARE.as_bytes()).unwrap();
    ground.response = Response::Die;
    let falling = "emitter.life = 9\nforces.gravity = [0, -2, 0]";
    let boxed = format!("{falling}\ncollider = [{{ kind = 'box', point = [0, -5, 0], response = 'die' }}]");
    let mut world = World::new();
    world.set_colliders([ground]).unwrap().listen(EventKind::Collision);
    world.spawn(&effect(falling), Pose::at([1.0, 1.0, 0.0])).unwrap();
    world.spawn(&effect(&boxed), Pose::at([9.0, 1.0, 0.0])).unwrap();
    world.update(3.0).unwrap();
    for (heard, (place, time)) in pairs(world.events(), [([1.0, 0.0, 0.0], 1.0), ([9.0, -3.0, 0.0], 2.0)]) {
        assert_at(heard.event.position, place, 1e-4);
        assert_near(heard.event.time, time, 1e-4);
    }
}

#[test]
fn a_mesh_that_its_instance_moves_sweeps_up_what_is_in_its_way() {
    let system = format!("emitter = {{ position = [0, 1, 0], life = 9 }}\n{}", level("restitution = 0.5"));
    let mut player = player_with(SQUARE, &system);
    player.update(0.1).unwrap();
    // At 10 a second it meets the particle after 0.1 s, and sends it off at 15.
    player.move_to(Pose::at([0.0, 2.0, 0.0])).unwrap();
    player.update(0.2).unwrap();
    assert_at(last(&player)[0].position, [0.0, 2.5, 0.0], 1e-3);
}

#[test]
fn a_collider_of_any_kind_bats_a_particle_away_with_its_objects_speed() {
    for form in [
        "kind = 'plane'",
        "kind = 'sphere', point = [0, -1, 0]",
        "kind = 'box', point = [0, -1, 0]",
        "kind = 'mesh', mesh = 'level.obj'",
    ] {
        for fps in [5.0, 144.0] {
            let mut player = player_with(
                SQUARE,
                &format!(
                    "emitter = {{ position = [0, 1.03, 0], life = 9 }}\ncollider = [{{ {form}, object = 'bat' }}]
                    [[object]]\nname = 'bat'\nvelocity = [0, 10, 0]"
                ),
            );
            play(&mut player, 0.4, fps);
            // It is hit after 0.103 s, and leaves at 1.5 times 10.
            assert_at(last(&player)[0].position, [0.0, 1.03 + 15.0 * 0.297, 0.0], 1e-3);
        }
    }
}

#[test]
fn a_turntable_carries_what_sticks_to_it_or_grips_it() {
    for material in ["response = 'stick'", "friction = 9"] {
        // It is born with the table's own velocity there, which is π/2.
        let system = format!(
            "emitter = {{ position = [1, 0, 0], velocity = [0, 0, -1.5708], life = 9 }}\n{GRAVITY}\n{}
            [[object]]\nname = 'table'\nspin = [0, 90, 0]",
            level(&format!("object = 'table', {material}"))
        );
        let mut player = player_with(SQUARE, &system);
        play(&mut player, 5.0, 30.0);
        assert_at(last(&player)[0].position, [0.0, 0.0, -1.0], 1e-3);
    }
}

#[test]
fn a_conveyor_takes_a_particle_up_to_its_own_speed() {
    // Friction of 0.4 takes 1 s and 2 units to do so.
    let system = format!(
        "emitter.life = 9\n{GRAVITY}\ncollider = [{{ object = 'belt', friction = 0.4 }}]
        [[object]]\nname = 'belt'\nvelocity = [4, 0, 0]"
    );
    assert_at(after(&system, 2.0, 30.0)[0].position, [6.0, 0.0, 0.0], 1e-3);
}

#[test]
fn nothing_leaks_from_a_mesh_that_tumbles_along() {
    for material in ["restitution = 0.7", "restitution = 0, friction = 0.3", "response = 'stick'"] {
        let system = format!(
            "emitter = {{ release = 500, life = 9, spread = 180, speed = 10 }}\n{GRAVITY}\n{}
            [[object]]\nname = 'cage'\nvelocity = [3, 0, 0]\nspin = [200, 0, 130]",
            level(&format!("object = 'cage', {material}"))
        );
        let mut player = player_with(OCTAHEDRON, &system);
        for frame in 1..=150 {
            player.update(0.02).unwrap();
            let time = f64::from(frame) * 0.02;
            let turn = Rotation3::from_euler_angles((200.0 * time).to_radians(), 0.0, (130.0 * time).to_radians());
            for particle in last(&player) {
                let place = turn.inverse() * (vector(particle.position) - Vector3::x() * 3.0 * time);
                assert!(place.abs().sum() < 2.0, "{material}: {place:?} at {time} s");
            }
        }
    }
}

#[test]
fn a_game_moves_a_collider_by_its_object_and_a_jump_sweeps_nothing_up() {
    let effect = effect(
        "emitter = { position = [3, 0, 0], life = 9 }\ncollider = [{ kind = 'box', object = 'door', restitution = 0 }]
        [[object]]\nname = 'door'",
    );
    for (is_jump, x) in [(false, 7.0), (true, 3.0)] {
        let mut world = World::new();
        let handle = world.spawn(&effect, Pose::at([0.0; 3])).unwrap();
        world.get_mut(handle).unwrap().jump_object("door", Pose::at([0.0; 3])).unwrap();
        world.update(0.1).unwrap();
        let instance = world.get_mut(handle).unwrap();
        let far = Pose::at([6.0, 0.0, 0.0]);
        if is_jump { instance.jump_object("door", far) } else { instance.move_object("door", far) }.unwrap();
        world.update(0.1).unwrap();
        assert_at(world.get_mut(handle).unwrap().particles(0).next().unwrap().position, [x, 0.0, 0.0], 1e-3);
    }
    let mut stray = Collider::default();
    stray.object = Some("door".into());
    assert_mentions(&World::new().set_colliders([stray]).unwrap_err().to_string(), &["object", "no objects"]);
    let unknown = Scene::parse(&text("collider = [{ object = 'gate' }]"), "test.toml");
    assert_mentions(&unknown.unwrap_err().to_string(), &["object", "gate"]);
}

#[test]
fn a_mesh_that_cannot_be_hit_is_refused() {
    let refusal = |obj: &str, collider: &str| {
        let folder = Folder::with(collider);
        folder.write("level.obj", obj);
        Scene::open(folder.path("s.toml")).unwrap_err().to_string()
    };
    let too_many = format!("v 0 0 0\nv 1 0 0\nv 0 1 0\n{}", "f 1 2 3\n".repeat(1_000_001));
    assert_mentions(&refusal(&too_many, &level("")), &["mesh", "1000001 triangles", "limit is 1000000"]);
    assert_mentions(&refusal("v 0 0 0\nv 1 0 0\nv 2 0 0\nf 1 2 3", &level("")), &["mesh", "no triangle with an area"]);
    assert_mentions(&refusal(SQUARE, &level("scale = 1e6")), &["mesh", "from its origin", "limit is 1000000"]);
    assert_mentions(&refusal(SQUARE, &level("scale = [1, 0, 1]")), &["scale", "more than 0"]);
    assert_mentions(&refusal(SQUARE, "collider = [{ kind = 'box', size = -1 }]"), &["size", "more than 0"]);
    assert_mentions(&refusal(SQUARE, "collider = [{ mesh = 'level.obj' }]"), &["mesh"]);
}

#[test]
fn a_level_is_written_as_it_was_read() {
    let colliders = "collider = [{ kind = 'box', size = [1, 2, 3], rotation = [0, 9, 0] }, { kind = 'mesh', mesh = 'pawn', scale = 2 }]";
    let scene = Scene::parse(&text(colliders), "test.toml").unwrap();
    let again = Scene::parse(&scene.to_toml().unwrap(), "test.toml").unwrap();
    assert_eq!(again.systems[0].colliders, scene.systems[0].colliders);
}

#[test]
fn what_is_born_on_a_mesh_that_it_can_hit_leaves_it_outwards() {
    let shape = "shape = { kind = 'mesh', mesh = 'level.obj' }";
    let emitter = format!("emitter = {{ rate = 2000, life = 9, launch = 'outward', speed = 0.5, {shape} }}");
    let mut player = player_with(OCTAHEDRON, &format!("{emitter}\n{GRAVITY}\n{}", level("")));
    assert_always(&mut player, 1.0, |place| place.abs().sum() > 2.0);
}

#[test]
fn a_system_that_needs_triangles_stays_on_the_cpu_and_says_so() {
    for (system, reason) in
        [("collider = [{ kind = 'box' }]", "a box or a mesh"), ("emitter.shape.kind = 'mesh'", "born on a mesh")]
    {
        let folder = Folder::with(system);
        if !folder.bows_out("--sim gpu") {
            let (_, notes) = folder::finish(&mut folder.command("dump s.toml --time 0 --sim gpu"), 0);
            assert_mentions(&notes, &["on the CPU", reason]);
        }
    }
}
