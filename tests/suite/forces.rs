//! What acts on particles.

use crate::support::*;

#[test]
fn smoke_has_1250_particles_on_the_closed_form_path_at_any_frame_rate() {
    let folder = Folder::new();
    // Without wind, each particle stays above the place where it was born.
    folder.write("still.toml", folder.run("show smoke").replace("wind = [0.6", "wind = [0.0"));
    let still = folder.dump("still.toml --time 4.005");
    for fps in [24, 60, 240] {
        let rows = folder.dump(&format!("smoke --time 4.005 --fps {fps}"));
        assert_eq!(rows.len(), 1250);
        for ((row, birth), id) in pairs(&rows, &still).zip(755..) {
            let age = 4.005 - f64::from(id / 5) * 0.01;
            assert_eq!(row[0], f64::from(id));
            // vy starts at its terminal value of 1. vx goes from 0 towards the wind's 0.6.
            let (vx, carried) = (0.6 * (1.0 - (-age).exp()), 0.6 * (age - 1.0 + (-age).exp()));
            for (column, expected) in [
                (1, age),
                (3, birth[3] + carried),
                (4, age - 2.0),
                (5, birth[5]),
                (6, vx),
                (7, 1.0),
                (8, 0.0),
                (9, 30.0),
            ] {
                assert_near(row[column], expected, 1e-3);
            }
        }
    }
}

#[test]
fn drag_does_not_follow_the_frame_rate() {
    for fps in [30.0, 60.0, 240.0] {
        let particle = &after("emitter = { speed = 10, life = 2 }\nforces.drag = 2", 1.0, fps)[0];
        assert_near(particle.velocity[1], 10.0 * (-2.0_f64).exp(), 1e-4);
        assert_near(particle.position[1], 5.0 * (1.0 - (-2.0_f64).exp()), 1e-4);
    }
}

#[test]
fn gravity_gives_a_parabola_however_slight_the_drag() {
    for drag in [0.0, 1e-12, 1e-6] {
        let scene = format!(
            "emitter = {{ velocity = [1, 3, 0], life = 9 }}\nforces = {{ gravity = [0, -2, 0], drag = {drag:e} }}"
        );
        assert_at(after(&scene, 4.0, 60.0)[0].position, [4.0, -4.0, 0.0], 1e-3);
    }
}

#[test]
fn wind_that_is_switched_off_is_still_air() {
    let scene = "emitter.velocity = [0, 1, 0]\nforces = { wind = [5, 0, 0], wind_on = false, drag = 1 }";
    assert_at(after(scene, 0.5, 60.0)[0].velocity, [0.0, (-0.5_f64).exp(), 0.0], 1e-5);
}

#[test]
fn an_attractor_holds_a_circular_orbit() {
    // v² = strength / r, so one turn takes 2π s.
    let scene = "emitter = { position = [2, 0, 0], velocity = [0, 2, 0], life = 99 }
        forces.attractor = [{ strength = 8, radius = 0.0001 }]";
    for fps in [5.0, 60.0] {
        assert_at(after(scene, std::f64::consts::PI, fps)[0].position, [-2.0, 0.0, 0.0], 5e-3);
        assert_at(after(scene, 10.0 * std::f64::consts::TAU, fps)[0].position, [2.0, 0.0, 0.0], 5e-2);
    }
}

#[test]
fn a_vortex_accelerates_by_its_formula() {
    // At r = 3 and radius 1, the scale is 2·3/(9 + 1).
    let scene = "emitter.position = [3, 0, 0]\nforces.vortex = [{ radius = 1, strength = 5, pull = 2, lift = 1 }]";
    assert_at(after(scene, 0.01, 100.0)[0].velocity, [-0.012, 0.006, -0.03], 1e-5);
}

#[test]
fn the_speed_limit_holds() {
    let scene = "emitter.life = 9\nforces = { gravity = [30, -40, 0], max_speed = 2 }";
    assert_at(after(scene, 1.0, 60.0)[0].velocity, [1.2, -1.6, 0.0], 1e-4);
}

#[test]
fn turbulence_has_the_strength_that_it_is_given() {
    let scene =
        "emitter = { release = 20000, shape = { kind = 'sphere', radius = 50 } }\nforces.turbulence.strength = 3";
    let squares: f64 = after(scene, 0.01, 100.0).iter().map(|it| (vector(it.velocity) / 0.01).norm_squared()).sum();
    assert_near((squares / 20_000.0).sqrt(), 3.0, 0.1);
}

#[test]
fn any_number_of_threads_gives_the_same_bytes() {
    let folder = Folder::with(
        "emitter = { rate = 300000, life = 0.4, life_noise = 0.2, spread = 90, speed = 3 }
        forces = { gravity = [0, -30, 0], turbulence.strength = 2 }\ncollider = [{}]",
    );
    let [one, two, five] = [1, 2, 5].map(|threads| folder.run(&format!("dump s.toml --time 0.7 --threads {threads}")));
    assert!(one.lines().count() > 100_000 && one == two && one == five);
}
