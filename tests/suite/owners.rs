//! Emitters that are carried: along paths, by the caller, and in jumps.

use crate::support::*;
use gnist::{ParticleSystem, Pose};

#[test]
fn the_first_move_after_a_restart_is_a_jump() {
    let mut player = player("emitter.owner = 'o'\n[[object]]\nname = 'o'");
    player.move_object("o", Pose::at([0.0; 3])).unwrap().update(2.0).unwrap();
    player.restart();
    player.move_object("o", Pose::at([100.0, 0.0, 0.0])).unwrap().update(0.1).unwrap();
    assert_eq!(last(&player)[0].position, [100.0, 0.0, 0.0]);

    let mut system = ParticleSystem::new();
    system.link(Pose::at([0.0; 3])).unwrap().update(2.0).unwrap();
    system.restart();
    system.link(Pose::at([100.0, 0.0, 0.0])).unwrap().update(0.1).unwrap();
    assert_eq!(system.particles().next().unwrap().position, [100.0, 0.0, 0.0]);
}

#[test]
fn a_jump_lays_no_trail_and_gives_no_velocity() {
    let mut player =
        player("emitter = { owner = 'o', per_distance = 40, inherit_velocity = 1 }\n[[object]]\nname = 'o'");
    player.move_object("o", Pose::at([0.0; 3])).unwrap().update(0.1).unwrap();
    player.jump_object("o", Pose::at([1000.0, 0.0, 0.0])).unwrap();
    player.move_object("o", Pose::at([1001.01, 0.0, 0.0])).unwrap().update(0.1).unwrap();
    assert_eq!(player.active_count(), 40);
    last(&player).iter().for_each(|particle| assert_near(particle.velocity[0], 10.1, 0.01));
}

#[test]
fn a_path_that_starts_again_has_jumped() {
    let path = "[[object]]\nname = 'o'\nrepeat = true\npath = [{ at = 0 }, { at = 1, position = [10, 0, 0] }]";
    for fps in [60.0, 7.0] {
        let laid = after(&format!("emitter = {{ owner = 'o', per_distance = 10, life = 9 }}\n{path}"), 2.55, fps);
        assert_eq!(laid.len(), 255);
        laid.iter().for_each(|particle| assert_near(2.55 - particle.age, 0.01 * (particle.id + 1) as f64, 1e-4));
    }
    let thrown =
        after(&format!("emitter = {{ owner = 'o', rate = 10, life = 9, inherit_velocity = 1 }}\n{path}"), 2.5, 60.0);
    thrown.iter().for_each(|particle| assert_near(particle.velocity[0], 10.0, 1e-3));
}

#[test]
fn a_trail_by_distance_is_the_same_at_any_frame_rate() {
    let system = "emitter = { owner = 'wand', per_distance = 30, inherit_velocity = 0.1 }
        [[object]]
        name = 'wand'
        smooth = true
        repeat = true
        path = [{ at = 0 }, { at = 1, position = [3, 2, 0] }, { at = 2, position = [-3, 2, 0] }, { at = 3 }]";
    for (slow, fast) in pairs(after(system, 60.0, 60.0), after(system, 60.0, 144.0)) {
        assert_eq!(slow.id, fast.id);
        assert_at(slow.position, vector(fast.position).into(), 1e-4);
    }
}

#[test]
fn a_pose_that_faces_a_normal_launches_along_it() {
    for normal in [[0.0, 3.0, 0.0], [0.0, -1.0, 0.0], [1.0, 0.0, 0.0], [-2.0, -1.0, 2.0]] {
        let mut system = ParticleSystem::new();
        system
            .set_launch(180.0, 0.0, 1.0)
            .unwrap()
            .jump(Pose::at([0.0; 3]).facing(normal))
            .unwrap()
            .update(0.1)
            .unwrap();
        assert_at(system.particles().next().unwrap().velocity, vector(normal).normalize().into(), 1e-6);
    }
}
