//! Ribbons, against the areas and the lines that they should cover.

use crate::orientation::FLAT;
use crate::support::*;
use gnist::{DrawList, Pose, View, World};
use image::{Rgba, RgbaImage};
use std::f64::consts::PI;

/// A grey of 102 wherever it lies once.
const GREY: &str = "texture = 'square.png', color = '#ffffff66'";

fn draw(system: &str, time: f64) -> RgbaImage {
    let folder = Folder::with(system);
    RgbaImage::from_fn(256, 1, |x, _| Rgba([x as u8, 255, 0, 255])).save(folder.path("ramp.png")).unwrap();
    folder.render(&format!("s.toml --time {time} {FLAT}"))
}

/// In square units. No pixel may be covered twice.
#[track_caller]
fn area(picture: &RgbaImage) -> f64 {
    assert!(picture.pixels().all(|pixel| pixel[0] <= 103), "some pixels are blended twice");
    light(picture) / 3.0 / 102.0 / 400.0
}

fn owned(emitter: &str, look: &str, object: &str) -> String {
    format!("emitter = {{ owner = 'o', {emitter} }}\nlook = {{ {look} }}\n[[object]]\nname = 'o'\n{object}")
}

#[test]
fn a_straight_ribbon_reaches_from_its_emitter_back_one_life_at_any_rate() {
    for emitter in ["rate = 200", "rate = 1.3", "per_distance = 0.7"] {
        let system = owned(
            &format!("{emitter}, life = 2"),
            &format!("{GREY}, size = 0.5, ribbon = {{}}"),
            "position = [-4, 0, 0]\nvelocity = [2, 0, 0]",
        );
        for (time, left) in [(3.0, 60), (3.5, 80)] {
            let picture = draw(&system, time);
            assert_eq!(bounds(&picture), [left, 90, 80, 20], "{emitter}");
            assert_near(area(&picture), 4.0, 0.01);
        }
    }
}

#[test]
fn a_few_particles_on_a_circle_give_a_round_band() {
    let system = owned(
        "position = [3, 0, 0], rate = 4.3, life = 1.5",
        &format!("{GREY}, size = 0.4, ribbon = {{}}"),
        "spin = [0, 0, 180]",
    );
    let picture = draw(&system, 1.45);
    assert_near(area(&picture), 1.45 * PI * 3.0 * 0.8, 0.1);
    for (x, y, _) in picture.enumerate_pixels().filter(|(.., pixel)| pixel[0] > 0) {
        assert_near((f64::from(x) - 99.5).hypot(f64::from(y) - 99.5), 60.0, 8.4);
    }
}

#[test]
fn a_corner_keeps_the_width_and_is_blended_once() {
    let path = "path = [{ at = 0, position = [-3, -2, 0] }, { at = 1, position = [2, -2, 0] }, { at = 2, position = [2, 3, 0] }]";
    for (rate, ribbon) in [(1.0, "smooth = false"), (60.0, ""), (997.0, ""), (7.0, "smooth = false")] {
        for facing in ["", ", facing = 'fixed', axis = [0, 0, 1]"] {
            let system = owned(
                &format!("rate = {rate}, life = 9"),
                &format!("{GREY}, size = 1, ribbon = {{ {ribbon} }}{facing}"),
                path,
            );
            // Two arms of 5 by 2, less the square that they share, and a quarter of a disc.
            assert_near(area(&draw(&system, 2.0)), 19.0 + PI / 4.0, 0.05);
        }
    }
    let just_past = owned("rate = 60, life = 9", &format!("{GREY}, size = 1, ribbon = {{}}"), path);
    assert!(area(&draw(&just_past, 1.1)) > 10.5);
}

#[test]
fn it_breaks_where_a_path_starts_again_and_where_an_instance_jumps() {
    let path = "repeat = true\npath = [{ at = 0, position = [-4, 0, 0] }, { at = 0.8, position = [4, 0, 0] }]";
    let system = owned("rate = 30, life = 0.4", &format!("{GREY}, size = 0.5, ribbon = {{}}"), path);
    for time in [1.0, 2.6] {
        let picture = draw(&system, time);
        assert_near(area(&picture), 4.0, 0.02);
        assert_eq!(picture[(100, 100)][0], 0);
    }

    let mut world = World::new();
    let trail =
        world.spawn(&effect("emitter = { rate = 20, life = 9 }\nlook.ribbon = {}"), Pose::at([0.0; 3])).unwrap();
    for x in [0.0, 2.0] {
        world
            .get_mut(trail)
            .unwrap()
            .jump_to(Pose::at([x, 0.0, 0.0]))
            .unwrap()
            .move_to(Pose::at([x + 1.0, 0.0, 0.0]))
            .unwrap();
        world.update(0.52).unwrap();
    }
    let mut list = DrawList::new();
    world.fill(&mut list, &View::from_camera(&Default::default(), 1.0)).unwrap();
    let length: f32 =
        list.polygons().iter().map(|polygon| (polygon[1].position[0] - polygon[0].position[0]).abs()).sum();
    assert_near(length, 2.0, 1e-3);
}

#[test]
fn each_parent_has_a_strip_of_its_own_that_reaches_up_to_it() {
    let picture = draw(
        &format!(
            "name = 'p'\nlook.size = 0
            emitter = {{ release = 3, velocity = [2, 0, 0], life = 9, shape = {{ kind = 'line', min = [-4, -2, 0], max = [-4, 2, 0], even = true }} }}
            [[system]]\nemitter = {{ from = 'p', on = 'trail', rate = 3, life = 1.5, stagger = true }}
            look = {{ {GREY}, size = 0.25, ribbon = {{}} }}"
        ),
        2.5,
    );
    assert_eq!(bounds(&picture), [60, 55, 60, 90]);
    assert_near(area(&picture), 3.0 * 3.0 * 0.5, 0.01);
}

#[test]
fn a_blades_sweep_is_a_sector_of_a_ring() {
    let look = format!("{GREY}, size = 1, facing = 'axis', axis = [1, 0, 0], ribbon = {{}}");
    let picture = draw(&owned("position = [3, 0, 0], rate = 5, life = 9", &look, "spin = [0, 0, 180]"), 0.5);
    assert_eq!(bounds(&picture), [100, 20, 80, 80]);
    assert_near(area(&picture), PI * (16.0 - 4.0) / 4.0, 0.04);
}

#[test]
fn the_width_follows_the_age_and_the_texture_is_stretched_tiled_or_scrolled() {
    let straight =
        |look: &str| draw(&owned("rate = 2, life = 2", look, "position = [-4, 0, 0]\nvelocity = [4, 0, 0]"), 2.0);
    assert_near(area(&straight(&format!("{GREY}, size = [1, 0], ribbon = {{}}"))), 8.0, 0.1);
    // At x = −0.975 it is 3.025 from the tail, and 4.975 from the head.
    for (ribbon, along) in [("", 3.025 / 8.0), ("tile = 3", 2.0 - 4.975 / 3.0), ("scroll = 0.1", 3.025 / 8.0 + 0.2)] {
        let picture = straight(&format!("texture = 'ramp.png', size = 1, ribbon = {{ {ribbon} }}"));
        assert_near(picture[(80, 100)][0], 256.0 * along - 0.5, 1.5);
    }
}

#[test]
fn a_beam_keeps_its_ends_and_is_jagged_anew_at_each_strike() {
    let mut player = player(
        "emitter = { release = 33, interval = 0.1, life = 0.1, shape = { kind = 'line', min = [-4, 0, 0], max = [4, 0, 0], even = true } }
        look = { size = 0, ribbon = { per_release = true, jitter = 0.5 } }",
    );
    let mut list = DrawList::new();
    let mut mean_square = 0.0;
    player.update(0.05).unwrap();
    for _ in 0..1000 {
        player.update(0.1).unwrap();
        player.fill(&mut list, &View::from_camera(&Default::default(), 1.0)).unwrap();
        let polygons = list.polygons();
        assert_at(polygons[0][0].position, [-4.0, 0.0, 0.0], 1e-4);
        assert_at(polygons[polygons.len() - 1][1].position, [4.0, 0.0, 0.0], 1e-4);
        let middle = polygons.iter().map(|polygon| polygon[0].position).find(|place| place[0].abs() < 1e-3).unwrap();
        mean_square += middle[1].powi(2) / 1000.0;
    }
    assert_near(mean_square.sqrt(), 0.5, 0.04);
}

#[test]
fn a_ribbon_that_passes_the_eye_stays_on_its_own_side() {
    let system = owned(
        "rate = 1, life = 9",
        &format!("{GREY}, size = 0.05, ribbon = {{}}"),
        "position = [1, 0, 0]\nvelocity = [0, 0, 7]",
    );
    let picture = Folder::with(&system).render(&format!("s.toml --time 3 {}", crate::looks::VIEW));
    let [left, _, width, _] = bounds(&picture);
    assert_eq!([left, left + width], [110, 200]);
}

#[test]
fn a_tail_follows_the_path_around_a_corner_and_a_lone_corner_stays_sharp() {
    let path = "path = [{ at = 0, position = [-4, -2, 0] }, { at = 1, position = [0, -2, 0] }, { at = 2, position = [0, 2, 0] }]";
    let system = owned("rate = 2, life = 1.2", &format!("{GREY}, size = 0.25, ribbon = {{}}"), path);
    // It is 4.8 long, and 1.2 of that lies before the corner.
    let picture = draw(&system, 1.9);
    assert_eq!(bounds(&picture), [76, 68, 29, 77]);
    assert_near(area(&picture), 4.8 * 0.5, 0.03);
}

#[test]
fn it_breaks_between_keyframes_that_are_a_millisecond_apart() {
    let path = "path = [{ at = 0, position = [-4, 2, 0] }, { at = 1, position = [4, 2, 0] },
        { at = 1.001, position = [-4, -2, 0] }, { at = 2.001, position = [4, -2, 0] }]";
    let picture = draw(&owned("rate = 30, life = 9", &format!("{GREY}, size = 0.25, ribbon = {{}}"), path), 2.001);
    assert_near(area(&picture), 8.0, 0.1);
    assert_eq!(picture[(100, 100)][0], 0);
}

#[test]
fn a_closed_ribbon_on_a_ring_is_a_whole_annulus() {
    let ring = "emitter = { release = 7, shape = { kind = 'ring', radius = 3, even = true, rotation = [90, 0, 0] } }";
    assert_near(
        area(&draw(&format!("{ring}\nlook = {{ {GREY}, size = 0.5, ribbon.closed = true }}"), 0.1)),
        6.0 * PI,
        0.1,
    );
}

#[test]
fn a_blade_that_turns_about_its_middle_sweeps_two_sectors() {
    let look = format!("{GREY}, size = 3, facing = 'axis', ribbon = {{}}");
    assert_near(area(&draw(&owned("rate = 30, life = 9", &look, "spin = [0, 0, 90]"), 0.5)), 9.0 * PI / 4.0, 0.08);
}
