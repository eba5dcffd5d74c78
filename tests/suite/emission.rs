//! When particles are born, how many, and how they set off.

use crate::support::*;
use gnist::{ParticleSystem, Pose};

#[test]
fn a_rate_of_49_for_one_second_gives_49() {
    for fps in [1.0, 24.0, 60.0, 1000.0] {
        assert_eq!(after("emitter = { rate = 49, duration = 1, life = 9 }", 2.0, fps).len(), 49);
    }
}

#[test]
fn an_emitter_shorter_than_the_step_is_not_skipped() {
    assert_eq!(after("emitter = { rate = 1000, duration = 0.01 }", 0.1, 10.0).len(), 10);
}

#[test]
fn a_stall_leaves_particles_of_all_ages() {
    for stall in [60.0, 7.0 * 86_400.0] {
        let particles = after("emitter = { rate = 100, life = 1 }", stall, 0.0);
        assert_eq!((particles.len(), particles[99].id), (100, 100 * stall as u64));
        particles.iter().rev().zip(0..).for_each(|(particle, k)| assert_near(particle.age, f64::from(k) / 100.0, 1e-5));
    }
}

#[test]
fn a_fast_owner_leaves_an_even_line() {
    let scene = "emitter = { rate = 1000, owner = 'o', life = 9 }\n[[object]]\nname = 'o'\nvelocity = [100, 0, 0]";
    let particles = after(scene, 1.0, 30.0);
    assert_eq!(particles.len(), 1001);
    particles.iter().for_each(|particle| assert_at(particle.position, [0.1 * particle.id as f64, 0.0, 0.0], 1e-4));
}

#[test]
fn a_full_pool_drops_births_and_uses_its_slots_again() {
    for capacity in [1, 10] {
        let mut player = player(&format!("capacity = {capacity}\nemitter = {{ release = 1000, interval = 1.5 }}"));
        for first_id in [0, 1000] {
            play(&mut player, 0.8, 60.0);
            assert!(last(&player).iter().map(|particle| particle.id).eq(first_id..first_id + capacity));
        }
    }
}

#[test]
fn the_launch_is_tutorial_as_formula() {
    for [alpha, beta] in [[0.0_f64, 0.0], [180.0, 0.0], [90.0, 0.0], [33.0, -71.0], [250.0, 20.0]] {
        let particle = &after(&format!("emitter = {{ angles = [{alpha}, {beta}], speed = 2 }}"), 0.5, 60.0)[0];
        let ((sin_a, cos_a), (sin_b, cos_b)) = (alpha.to_radians().sin_cos(), beta.to_radians().sin_cos());
        assert_at(particle.position, [sin_a * cos_b, -cos_a * cos_b, sin_b], 1e-5);
    }
}

#[test]
fn each_noise_is_uniform() {
    let scene =
        "emitter = { release = 20000, angle_noise = [30, 20], speed = 5, speed_noise = 2, life = 3, life_noise = 1 }
        look = { size = 2, size_noise = 0.25, color = [0.5, 0.5, 0.5], color_noise = [0.1, 0.2, 0.3] }";
    let all = after(scene, 0.1, 10.0);
    let each = |read: fn(&gnist::Particle) -> f64| all.iter().map(read);
    assert_uniform(each(|it| f64::from(it.velocity[0].atan2(it.velocity[1]).to_degrees())), -30.0, 30.0);
    assert_uniform(each(|it| vector(it.velocity).normalize().z.asin().to_degrees()), -20.0, 20.0);
    assert_uniform(each(|it| vector(it.velocity).norm()), 3.0, 7.0);
    assert_uniform(each(|it| it.life.into()), 2.0, 4.0);
    assert_uniform(each(|it| it.size.into()), 1.5, 2.5);
    assert_uniform(each(|it| it.color.b.into()), 0.2, 0.8);
    let correlation =
        each(|it| f64::from((it.color.r - 0.5) / 0.1 * (it.color.g - 0.5) / 0.2)).sum::<f64>() * 3.0 / 20_000.0;
    assert_near(correlation, 0.0, 0.03);
}

#[test]
fn a_spread_fills_its_cone_evenly() {
    let particles = after("emitter = { release = 20000, angles = [90, 0], spread = 60, speed = 1 }", 0.1, 10.0);
    assert_uniform(particles.iter().map(|it| it.velocity[0].into()), 0.5, 1.0);
    assert_uniform(particles.iter().map(|it| it.velocity[1].atan2(it.velocity[2]).to_degrees().into()), -180.0, 180.0);
}

#[test]
fn an_owner_turns_the_offset_and_the_launch_until_it_is_unlinked() {
    let mut system = ParticleSystem::new();
    system.set_release_number(0).unwrap().set_position([1.0, 0.0, 0.0]).unwrap().set_launch(180.0, 0.0, 2.0).unwrap();
    // The angles sum to zero, for which the tutorial skips the rotation. +x goes to −y, and +y to +z.
    system.link(Pose::at([10.0, 0.0, 0.0]).with_angles([90.0, 0.0, -90.0])).unwrap().release(1);
    system.unlink().release(1);
    system.update(0.5).unwrap();
    let particles: Vec<_> = system.particles().collect();
    assert_at(particles[0].position, [10.0, -1.0, 1.0], 1e-5);
    assert_at(particles[1].position, [1.0, 1.0, 0.0], 1e-5);
}

#[test]
fn a_keyframed_owner_releases_by_distance_and_passes_on_its_velocity() {
    let object = "[[object]]\nname = 'o'\npath = [{ at = 0 }, { at = 1, position = [4, 0, 0] }, { at = 3, position = [4, 2, 0] }]";
    let marks = after(&format!("emitter = {{ owner = 'o', per_distance = 2, life = 9 }}\n{object}"), 2.9, 30.0);
    let along: Vec<f32> = marks.iter().map(|mark| mark.position[0] + mark.position[1]).collect();
    assert!(along.len() >= 11);
    along.array_windows().for_each(|[before, next]| assert_near(next - before, 0.5, 1e-3));

    let thrown =
        after(&format!("emitter = {{ owner = 'o', start = 0.5, inherit_velocity = 0.5 }}\n{object}"), 1.0, 30.0);
    assert_at(thrown[0].velocity, [2.0, 0.0, 0.0], 1e-3);
    assert_at(thrown[0].position, [3.0, 0.0, 0.0], 1e-3);
}

#[test]
fn the_third_angle_turns_the_shape_about_the_launch() {
    let shape = "shape = { kind = 'line', min = [1, 0, 0], max = [1, 0, 0] }";
    for particle in
        after(&format!("emitter = {{ rate = 8, life = 9, twist = 30, twist_speed = 90, {shape} }}"), 2.0, 60.0)
    {
        let (sin, cos) = (30.0 + 90.0 * particle.id as f64 / 8.0).to_radians().sin_cos();
        assert_at(particle.position, [cos, 0.0, -sin], 1e-4);
    }
}

#[test]
fn random_numbers_follow_the_seed_and_the_name_alone() {
    let noisy = "emitter = { rate = 100, velocity_noise = 1 }";
    let alone = after(&format!("name = 'a'\n{noisy}"), 0.5, 60.0);
    assert_eq!(alone, after(&format!("name = 'other'\n{noisy}\n[[system]]\nname = 'a'\n{noisy}"), 0.5, 60.0));
    assert_ne!(alone, after(&format!("name = 'b'\n{noisy}"), 0.5, 60.0));
    let folder = Folder::new();
    assert_ne!(folder.run("dump smoke --seed 1"), folder.run("dump smoke --seed 2"));
}

#[test]
fn the_setters_build_the_tutorials_smoke() {
    let mut smoke = ParticleSystem::new();
    smoke.set_max_count(1500).unwrap().set_release_number(5).unwrap().set_release_interval(0.01).unwrap();
    smoke.set_life(2.5).unwrap().set_position([0.0, -2.0, 0.0]).unwrap().set_box_corner([1.0, -2.0, 1.0]).unwrap();
    smoke.set_wind([0.6, 0.0, 0.0]).unwrap().init();
    assert!(smoke.active_count() == 0 && (1250..=1500).contains(&smoke.free_count()));
    smoke.update(4.005).unwrap();
    assert_eq!(smoke.active_count(), 1250);
    assert_uniform(smoke.particles().map(|particle| particle.position[2].into()), 0.0, 1.0);
    assert_near(smoke.particles().next().unwrap().velocity[0], 0.6 * (1.0 - (-2.495_f64).exp()), 1e-4);
}

#[test]
fn keep_alive_tops_the_living_up_while_the_emitter_releases() {
    let system = "emitter = { rate = 10, keep_alive = 50, life = 0.5, start = 1.005, duration = 2 }";
    for fps in [60.0, 20.0, 144.0] {
        let count = |time| after(system, time, fps).len();
        assert_eq!([count(1.0), count(1.05), count(1.25), count(3.6)], [0, 50, 52, 0]);
        assert_near(count(2.25) as f64, 51.0, 2.0);
    }
}

#[track_caller]
pub fn assert_same_at_every_frame_rate(system: &str, seconds: f64) {
    let expected = after(system, seconds, 60.0);
    for fps in [25.0, 120.0, 144.0] {
        for (found, expected) in pairs(after(system, seconds, fps), &expected) {
            assert_eq!(found.id, expected.id, "at {fps} fps");
            assert_at(found.position, expected.position.map(f64::from), 1e-3);
        }
    }
}

#[test]
fn keep_alive_beside_a_stream_gives_the_same_particles_at_every_frame_rate() {
    let keys = "keep_alive = 120, life = 1.7, life_noise = 0.3, spread = 180, speed = 3";
    assert_same_at_every_frame_rate(&format!("emitter = {{ rate = 53, {keys} }}"), 4.0);
    let object = "[[object]]\nname = 'o'\nvelocity = [7.3, 0, 0]";
    assert_same_at_every_frame_rate(&format!("emitter = {{ per_distance = 7, owner = 'o', {keys} }}\n{object}"), 4.0);
}

#[test]
fn the_births_that_a_full_pool_drops_are_counted_and_reported() {
    let system = "capacity = 10\nemitter = { release = 25, life = 0.5 }
        [[system]]\ncapacity = 4\nemitter = { from = 'system-1', release = 3, life = 9 }";
    let mut player = player(system);
    play(&mut player, 1.0, 60.0);
    assert_eq!(player.dropped_births(), 15 + 26);
    player.restart();
    assert_eq!(player.dropped_births(), 0);
    let folder = Folder::with(system);
    for command in ["dump s.toml", "render s.toml -o a.png --size 16x16"] {
        assert_mentions(
            &folder.fail(command, 0),
            &["\"system-1\" is full", "15 births", "`capacity` of 4", "26 births"],
        );
    }
}
