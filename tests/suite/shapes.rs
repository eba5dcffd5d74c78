//! Where particles are born.

use crate::support::*;
use nalgebra::Vector3;

fn places(shape: &str, count: u32) -> Vec<Vector3<f64>> {
    let particles = after(&format!("emitter = {{ release = {count}, shape = {{ {shape} }} }}"), 0.1, 10.0);
    particles.iter().map(|particle| vector(particle.position)).collect()
}

fn bearing(place: &Vector3<f64>) -> f64 {
    place.z.atan2(place.x).to_degrees()
}

/// With random places, and with evenly spaced ones.
fn both(shape: &str) -> [Vec<Vector3<f64>>; 2] {
    [false, true].map(|even| places(&format!("{shape}, even = {even}"), 20_000))
}

#[test]
fn a_sphere_has_the_same_density_everywhere() {
    for all in both("kind = 'sphere', radius = 2") {
        assert_uniform(all.iter().map(|place| place.norm().powi(3)), 0.0, 8.0);
        assert_uniform(all.iter().map(|place| place.normalize().x), -1.0, 1.0);
    }
    for all in both("kind = 'sphere', radius = 2, surface = true") {
        all.iter().for_each(|place| assert_near(place.norm(), 2.0, 1e-4));
        assert_uniform(all.iter().map(|place| place.z), -2.0, 2.0);
    }
}

#[test]
fn a_disc_and_a_cone_have_too() {
    for all in both("kind = 'disc', radius = 3") {
        assert_uniform(all.iter().map(|place| place.norm_squared()), 0.0, 9.0);
        assert_uniform(all.iter().map(bearing), -180.0, 180.0);
    }
    for all in both("kind = 'cone', radius = 1, height = 2") {
        assert_uniform(all.iter().map(|place| place.y.powi(3)), 0.0, 8.0);
        assert_uniform(all.iter().map(|place| place.xz().norm_squared() / (place.y / 2.0).powi(2)), 0.0, 1.0);
    }
}

#[test]
fn a_cylinder_stands_on_the_origin_and_is_filled_evenly() {
    for all in both("kind = 'cylinder', radius = 2, height = 3") {
        assert_uniform(all.iter().map(|place| place.y), 0.0, 3.0);
        assert_uniform(all.iter().map(|place| place.xz().norm_squared()), 0.0, 4.0);
        assert_uniform(all.iter().map(bearing), -180.0, 180.0);
    }
    let wall = "emitter = { release = 50, launch = 'outward', speed = 3, shape = { kind = 'cylinder', radius = 2, surface = true } }";
    for particle in after(wall, 0.5, 10.0) {
        let place = vector(particle.position);
        assert_near(place.xz().norm(), 3.5, 1e-4);
        assert_at(particle.velocity, [place.x * 3.0 / 3.5, 0.0, place.z * 3.0 / 3.5], 1e-4);
    }
}

/// The newborns of an emitter that has `obj` as its shape.
fn born_on(obj: &str, emitter: &str, shape: &str) -> Vec<gnist::Particle> {
    let folder =
        Folder::with(&format!("emitter = {{ {emitter}, shape = {{ kind = 'mesh', mesh = 'a.obj', {shape} }} }}"));
    folder.write("a.obj", obj);
    let mut player = gnist::Player::new(gnist::Scene::open(folder.path("s.toml")).unwrap()).unwrap();
    player.update(1e-6).unwrap();
    last(&player)
}

#[test]
fn a_meshs_triangles_get_particles_by_their_area_in_the_units_of_its_file() {
    // A floor of 2 by 3 that faces up, and a wall of area 2 at x = 5 that faces −x.
    let obj = "v 0 0 0\nv 0 0 3\nv 2 0 3\nv 2 0 0\nv 5 0 0\nv 5 0 2\nv 5 2 0\nf 1 2 3 4\nf 5 6 7\n";
    for even in ["even = false", "even = true"] {
        let all = born_on(obj, "release = 20000, launch = 'outward', speed = 2", even);
        let (wall, floor): (Vec<_>, Vec<_>) = all.into_iter().partition(|particle| particle.position[0] > 4.0);
        assert_near(wall.len() as f64 / 20_000.0, 0.25, 0.015);
        assert_uniform(floor.iter().map(|particle| particle.position[0].into()), 0.0, 2.0);
        assert_uniform(floor.iter().map(|particle| particle.position[2].into()), 0.0, 3.0);
        assert_uniform(wall.iter().map(|particle| (2.0 - f64::from(particle.position[1])).powi(2)), 0.0, 4.0);
        floor.iter().for_each(|particle| assert_at(particle.velocity, [0.0, 2.0, 0.0], 1e-5));
        wall.iter().for_each(|particle| assert_at(particle.velocity, [-2.0, 0.0, 0.0], 1e-5));
    }
}

#[test]
fn a_stretched_mesh_launches_square_to_its_surface() {
    // x + y = 1 becomes x/4 + y/3 = 1, whose normal is (3, 4)/5.
    let ramp = "v 1 0 0\nv 0 1 0\nv 0 1 1\nf 1 2 3\n";
    for particle in born_on(ramp, "release = 9, launch = 'outward', speed = 5", "scale = [4, 3, 1]") {
        assert_near(particle.position[0] / 4.0 + particle.position[1] / 3.0, 1.0, 1e-4);
        assert_at(particle.velocity, [3.0, 4.0, 0.0], 1e-5);
    }
}

#[test]
fn a_boxs_faces_get_particles_by_their_area() {
    for all in both("kind = 'box', min = [0, 0, 0], max = [1, 2, 3]") {
        (0..3).for_each(|axis| assert_uniform(all.iter().map(|place| place[axis]), 0.0, axis as f64 + 1.0));
    }
    for all in both("kind = 'box', min = [-1, -2, -3], max = [1, 2, 3], surface = true") {
        for (axis, area) in [6.0, 3.0, 2.0].into_iter().enumerate() {
            let on_face = all.iter().filter(|place| (place[axis].abs() - axis as f64 - 1.0).abs() < 1e-5).count();
            assert_near(on_face as f64 / 20_000.0, area / 11.0, 0.015);
        }
    }
}

#[test]
fn an_even_ring_of_24_has_steps_of_15_degrees() {
    let ring = places("kind = 'ring', radius = 2, even = true", 24);
    for (place, next) in ring.iter().zip(ring.iter().cycle().skip(1)) {
        assert_near(place.angle(next).to_degrees(), 15.0, 1e-2);
        assert_near(place.xz().norm(), 2.0, 1e-4);
    }
    let upright = places("kind = 'ring', rotation = [90, 0, 0]", 100);
    upright.iter().for_each(|place| assert_near(place.xy().norm(), 1.0, 1e-4));
}

#[test]
fn an_even_line_reaches_both_ends() {
    let line = places("kind = 'line', min = [0, 0, 0], max = [8, 0, 0], even = true", 5);
    line.iter().zip(0..).for_each(|(place, k)| assert_near(place.x, 2.0 * f64::from(k), 1e-4));
}

#[test]
fn an_outline_is_filled_by_length() {
    for all in both("kind = 'outline', closed = false, points = [[0, 0], [1, 0], [1, 3]]") {
        assert!(all.iter().all(|place| place.y.abs() < 1e-5 || (place.x - 1.0).abs() < 1e-5));
        assert_uniform(all.iter().map(|place| place.x + place.y), 0.0, 4.0);
    }
}

#[test]
fn a_mask_is_filled_where_it_is_bright_and_the_right_way_up() {
    let folder = Folder::with("emitter = { release = 5000, shape = { kind = 'mask', picture = 'm.png', radius = 2 } }");
    let mask = image::GrayImage::from_fn(40, 20, |x, y| image::Luma([if x < 10 && y < 10 { 255 } else { 0 }]));
    mask.save(folder.path("m.png")).unwrap();
    let rows = folder.dump("s.toml --time 0");
    assert_uniform(rows.iter().map(|row| row[3]), -2.0, -1.0);
    assert_uniform(rows.iter().map(|row| row[4]), 0.0, 1.0);
}

#[test]
fn a_launch_can_follow_the_shape() {
    for (launch, radius) in [("outward", 2.0 + 1.5), ("burst", 2.0 * 1.5)] {
        let scene = format!(
            "emitter = {{ release = 99, launch = '{launch}', speed = 3, shape = {{ kind = 'ring', radius = 2 }} }}"
        );
        after(&scene, 0.5, 60.0).iter().for_each(|it| assert_near(vector(it.position).xz().norm(), radius, 1e-4));
    }
}

#[test]
fn a_scale_makes_an_ellipse_of_a_disc_and_keeps_its_density_even() {
    let shape = "shape = { kind = 'disc', scale = [4, 1, 0.5], rotation = [90, 0, 0] }";
    let particles = after(&format!("emitter = {{ release = 2000, {shape} }}"), 0.1, 60.0);
    let squared_radius = |[x, y, _]: [f32; 3]| f64::from((x / 4.0).powi(2) + (y / 0.5).powi(2));
    assert_uniform(particles.iter().map(|it| squared_radius(it.position)), 0.0, 1.0);
}
