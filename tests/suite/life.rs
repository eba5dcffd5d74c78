//! What changes over a particle's life.

use crate::support::*;
use gnist::Scene;

/// The GPU, which works out looks in a shader of its own, must draw the same.
#[track_caller]
fn assert_same_on_the_gpu(look: &str) {
    let folder = Folder::with(&format!(
        "emitter = {{ rate = 40, life = 2, shape = {{ kind = 'sphere', radius = 3 }} }}\nlook = {{ texture = 'arrow', {look} }}"
    ));
    for way in folder.ways(&["--sim gpu"]) {
        let [cpu, gpu] = ["", way].map(|way| folder.render(&format!("s.toml --time 2.51 --size 300x300 {way}")));
        assert!(psnr(&cpu, &gpu) > 45.0, "{look}");
    }
}

#[test]
fn a_curve_follows_its_ease() {
    for (ease, share) in
        [("linear", 0.25), ("step", 0.0), ("in", 1.0 / 64.0), ("out", 37.0 / 64.0), ("smooth", 5.0 / 32.0)]
    {
        let look = format!(
            "size = {{ values = [0.2, 0.6], ease = '{ease}' }},
            color = [{{ at = 0, value = '#ff0000', ease = '{ease}' }}, {{ at = 1, value = '#ffffff' }}]"
        );
        let system = format!("look = {{ {look} }}");
        let particle = after(&system, 0.25, 60.0)[0];
        assert_near(particle.size, 0.2 + 0.4 * share, 1e-5);
        assert_near(particle.color.g, share, 1e-5);
        assert_same_on_the_gpu(&look);
        let scene = player(&system).scene().clone();
        assert_eq!(Scene::parse(&scene.to_toml().unwrap(), "test.toml").unwrap(), scene);
    }
    let mistake = Scene::parse(&text("look.size = { values = [0, 1], ease = 'otu' }"), "s.toml").unwrap_err();
    assert_mentions(&mistake.to_string(), &["ease", "out"]);
}

#[test]
fn noise_at_the_end_is_drawn_apart_from_noise_at_the_start() {
    let look = "size = 0.5, size_noise = 0.2, size_end_noise = 0.6, color = [0.5, 0.5, 0.5], color_end_noise = 0.4";
    let [first, middle, last] =
        [1e-5, 0.5, 1.0 - 1e-5].map(|time| after(&format!("emitter.release = 5000\nlook = {{ {look} }}"), time, 1.0));
    assert_uniform(first.iter().map(|it| it.size.into()), 0.4, 0.6);
    assert_uniform(last.iter().map(|it| it.size.into()), 0.2, 0.8);
    assert_uniform(last.iter().map(|it| it.color.g.into()), 0.1, 0.9);
    let covariance: f32 = pairs(&first, &last).map(|(a, b)| (a.size - 0.5) * (b.size - 0.5) / 5000.0).sum();
    assert_near(covariance / (0.1 * 0.3 / 3.0), 0.0, 0.06);
    assert_near(middle[7].size, f64::from(first[7].size + last[7].size) / 2.0, 1e-4);
    assert_near(first[7].color.g, 0.5, 1e-4);
    assert_same_on_the_gpu(look);
}

#[test]
fn a_flicker_takes_half_its_depth_on_average_and_changes_at_its_rate() {
    let look = "size = 0.4, flicker = 0.8, flicker_rate = 10";
    let opacities = |time: f64| -> Vec<f32> {
        after(&format!("emitter.release = 5000\nlook = {{ {look} }}"), time, 1.0).iter().map(|it| it.color.a).collect()
    };
    let now = opacities(0.3);
    assert!(now.iter().all(|opacity| (0.2..=1.0).contains(opacity)));
    assert_near(now.iter().sum::<f32>() / 5000.0, 0.6, 0.01);
    let change = |time: f64| pairs(&now, opacities(time)).map(|(a, b)| (a - b).abs() / 5000.0).sum::<f32>();
    assert!(change(0.301) < 0.01 && change(0.5) > 0.2);
    assert_same_on_the_gpu(look);
}

#[test]
fn the_angle_is_the_integral_of_the_spin_by_age() {
    // Under `out` the factor is (1 − s)³, whose area up to s is (1 − (1 − s)⁴) / 4.
    for (curve, area) in [("[1, 0]", 0.375), ("{ values = [1, 0], ease = 'out' }", 15.0 / 64.0), ("2", 1.0)] {
        let look = format!("size = 0.4, spin = 100, spin_by_age = {curve}");
        assert_near(
            after(&format!("emitter.life = 2\nlook = {{ {look} }}"), 1.0, 60.0)[0].rotation,
            200.0 * area,
            1e-3,
        );
        assert_same_on_the_gpu(&look);
    }
}

#[test]
fn speed_by_age_multiplies_the_velocity_and_can_stop_it_and_give_it_back() {
    let system =
        "emitter = { velocity = [4, 0, 0], life = 2 }\nforces = { gravity = [0, -3, 0], speed_by_age = [1, 0, 1] }";
    // The factor is |1 − t|, so x is the area of 4·|1 − t|, and y that of −3t·|1 − t|.
    let particle = after(system, 1.5, 60.0)[0];
    assert_at(particle.velocity, [2.0, -2.25, 0.0], 0.01);
    assert_at(particle.position, [2.5, -1.0, 0.0], 0.01);
    crate::gpu::assert_agrees(
        "emitter = { rate = 90, speed = 3, spread = 60 }\nforces = { drag = 1, speed_by_age = [0.5, 2, 0.2] }",
        1.5,
    );
}

#[test]
fn radial_acceleration_is_away_from_each_childs_own_burst() {
    let system = "name = 'shell'\nemitter = { position = [5, 0, 0], life = 0.5 }
        [[system]]\nforces = { radial = 4, radial_noise = 2 }
        emitter = { from = 'shell', release = 2000, life = 9, shape = { kind = 'sphere', surface = true } }";
    let distances =
        after(system, 1.5, 60.0).into_iter().map(|it| (vector(it.position) - vector([5.0, 0.0, 0.0])).norm());
    assert_uniform(distances, 2.0, 4.0);
    assert_mentions(player("forces.radial = 1").cpu_reason(0).unwrap(), &["radial"]);
}

#[test]
fn tangential_acceleration_gives_the_torque_of_its_arm() {
    let system = "emitter.shape = { kind = 'line', min = [100, 0, 0], max = [100, 0, 0] }\nforces.tangential = 2";
    assert_at(after(system, 0.5, 60.0)[0].velocity, [0.0, 1.0, 0.0], 0.002);
    assert_at(
        after(&format!("{system}\nforces.tangential_axis = [0, 3, 0]"), 0.5, 60.0)[0].velocity,
        [0.0, 0.0, -1.0],
        0.002,
    );
}

#[test]
fn two_parts_of_an_ease_make_the_whole() {
    // t³ is 1/8 at a half.
    let keys = "{ at = 0, value = 0, ease = 'in', part = [0, 0.5] }, { at = 0.5, value = 0.125, ease = 'in', part = [0.5, 1] }";
    let mut player = player(&format!("emitter.life = 1\nlook.size = [{keys}, {{ at = 1, value = 1 }}]"));
    for time in [0.25_f32, 0.6, 0.9] {
        player.seek(time.into()).unwrap();
        assert!((player.particles(0).next().unwrap().size - time.powi(3)).abs() < 1e-5, "{time}");
    }
}
