//! Ribbons, against the areas and the lines that they should cover.

use crate::orientation::FLAT;
use crate::support::*;
use gnist::{DrawList, Pose, View, World};
use image::{Rgba, RgbaImage};
use std::f64::consts::PI;

/// A grey of 102 wherever it lies once.
const GREY: &str = "texture = 'square.png', color = '#ffffff66'";

/// Across a ribbon, it falls evenly from white in the middle to clear at the edges.
fn write_tent(folder: &Folder) {
    let tent = RgbaImage::from_fn(1, 16, |_, y| Rgba([255, 255, 255, (32 * y.min(15 - y) + 16) as u8]));
    tent.save(folder.path("tent.png")).unwrap();
}

fn draw(system: &str, time: f64) -> RgbaImage {
    let folder = Folder::with(system);
    RgbaImage::from_fn(256, 1, |x, _| Rgba([x as u8, 255, 0, 255])).save(folder.path("ramp.png")).unwrap();
    write_tent(&folder);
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

/// The trail of a stone that is thrown up, and turns back at (0, 2) after a second.
fn thrown(sideways: f64, look: &str) -> String {
    format!(
        "name = 'stone'\nlook.size = 0\nforces.gravity = [0, -10, 0]
        emitter = {{ position = [{}, -3, 0], velocity = [{sideways}, 10, 0], life = 9 }}
        [[system]]\nemitter = {{ from = 'stone', on = 'trail', rate = 8, life = 2 }}
        look = {{ ribbon = {{}}, size = 2, {look} }}",
        -sideways
    )
}

#[test]
fn a_trail_that_turns_straight_back_stays_on_its_path() {
    for time in [1.05, 1.2, 1.5, 1.9] {
        let picture = draw(&thrown(0.0, "texture = 'tent.png', color = '#ffffff40'"), time);
        assert_eq!(bounds(&picture), [60, 20, 80, 140], "{time}");
        for y in 62..158 {
            let brightest = (0..200).map(|x| picture[(x, y)][0]).max().unwrap();
            assert!(picture[(100, y)][0] + 1 >= brightest && brightest >= 59, "row {y} at {time} s");
        }
    }
}

#[test]
fn the_room_between_the_legs_of_a_narrow_arc_stays_empty() {
    for (sideways, rate) in [(0.8, 20), (1.0, 20), (1.0, 8), (1.2, 30)] {
        let system =
            thrown(sideways, GREY).replace("size = 2", "size = 0.4").replace("rate = 8", &format!("rate = {rate}"));
        // 2 units under the apex, each leg is 0.63 × `sideways` from the middle.
        assert_eq!(draw(&system, 1.95)[(100, 100)][0], 0, "{sideways} at a rate of {rate}");
    }
}

#[test]
fn the_middle_of_the_texture_follows_a_bend_that_is_tighter_than_the_ribbon_is_wide() {
    for (sideways, time) in [(0.6, 1.3), (1.2, 1.3), (1.2, 1.9), (2.0, 1.5), (-2.0, 1.9)] {
        let picture = draw(&thrown(sideways, "texture = 'tent.png'"), time);
        for after_the_top in (-8..=2).map(|tenths| f64::from(tenths) / 10.0) {
            let [x, y] = [sideways * after_the_top, 2.0 - 5.0 * after_the_top.powi(2)];
            let found = picture[((100.0 + 20.0 * x) as u32, (100.0 - 20.0 * y) as u32)][0];
            assert_near(found, 240.0, 6.0);
        }
    }
}

#[test]
fn the_inside_of_a_tight_bend_has_no_seams() {
    // In perspective, with a width and a colour that change along it. The tent is as steep as 255 over a half width,
    // which is at least 40 pixels.
    let folder = Folder::with(
        "name = 'stone'\nlook.size = 0\nforces.gravity = [0, -10, 0]
        emitter = { position = [-1.5, -3, -1], velocity = [1.5, 10, 1], life = 9 }
        [[system]]\nemitter = { from = 'stone', on = 'trail', rate = 4, life = 2 }
        look = { ribbon.smooth = false, size = [2.6, 1.6], color = ['#ffffff', '#000000'], texture = 'tent.png' }",
    );
    write_tent(&folder);
    let picture = folder.render("s.toml --time 1.95 --size 200x200 --eye 0,1,9 --target 0,1,0 --fov 40");
    let steepest = (70..130).flat_map(|x| (70..150).map(move |y| (x, y))).flat_map(|(x, y)| {
        [picture[(x + 1, y)][0], picture[(x, y + 1)][0]].map(|next| next.abs_diff(picture[(x, y)][0]))
    });
    assert!((2..=7).contains(&steepest.max().unwrap()));
}

#[test]
fn a_ring_that_is_smaller_than_its_ribbon_is_wide_is_blended_once() {
    let ring = "emitter = { release = 40, shape = { kind = 'ring', radius = 1, even = true, rotation = [90, 0, 0] } }";
    let halo = |look: &str| draw(&format!("{ring}\nlook = {{ {look}, size = 2, ribbon.closed = true }}"), 0.1);
    assert_near(area(&halo(GREY)), 9.0 * PI, 0.15);
    // Its centre is half way to the edge.
    assert_near(halo("texture = 'tent.png'")[(100, 100)][0], 128.0, 6.0);
}

#[test]
fn a_ribbon_has_a_gap_where_a_full_pool_dropped_births() {
    let look = format!("look = {{ {GREY}, size = 0.5, ribbon = {{}} }}");
    let mover = "[[object]]\nname = 'o'\nposition = [-5, 0, 0]\nvelocity = [4, 0, 0]";
    let parent =
        "[[system]]\nname = 'p'\nlook.size = 0\nemitter = { position = [-5, 0, 0], velocity = [4, 0, 0], life = 9 }";
    for (source, rest) in [("owner = 'o'", mover), ("from = 'p', on = 'trail'", parent)] {
        for spacing in ["rate = 10", "per_distance = 2.5"] {
            // It is full from 0.6 s to 1.05 s. So births come every 0.4 units, but for some that lie about x = −1.6.
            let picture =
                draw(&format!("capacity = 6\nemitter = {{ {source}, {spacing}, life = 1.05 }}\n{look}\n{rest}"), 1.25);
            let is_lit = |x: f64| picture[((100.0 + 20.0 * x) as u32, 100)][0] > 0;
            assert_eq!(
                [-3.5, -2.1, -1.6, -1.1, -0.1].map(is_lit),
                [true, false, false, false, true],
                "{source}, {spacing}"
            );
        }
    }

    // Half of a halo is not closed.
    let ring = "emitter = { release = 40, shape = { kind = 'ring', radius = 3, even = true, rotation = [90, 0, 0] } }";
    let half = draw(&format!("capacity = 21\n{ring}\nlook = {{ {GREY}, size = 0.5, ribbon.closed = true }}"), 0.1);
    assert_near(area(&half), 3.0 * PI, 0.1);
}

#[test]
fn a_head_that_its_emitter_has_left_does_not_overtake_the_particles() {
    let system =
        "emitter = { position = [0, 4, 0], rate = 10, duration = 0.55, life = 9 }\nforces.gravity = [0, -2, 0]";
    let picture = draw(&format!("{system}\nlook = {{ {GREY}, size = 0.5, ribbon = {{}} }}"), 2.5);
    // What was born at t has fallen by (2.5 − t)².
    assert_near(area(&picture), 2.5 * 2.5 - 1.95 * 1.95, 0.15);
}

/// Trails of `parents`, which are wide for their bends, and some of which pass the eye.
fn trails(parents: u32) -> gnist::Effect {
    effect(&format!(
        "name = 'p'\nlook.size = 0\nforces.gravity = [0, -9, 0]
        emitter = {{ release = {parents}, interval = 1, spread = 70, speed = 9, life = 2 }}
        [[system]]\nemitter = {{ from = 'p', on = 'trail', rate = 10, life = 0.9, stagger = true }}
        look = {{ ribbon = {{}}, size = 0.3 }}
        [[system]]\nemitter = {{ from = 'p', on = 'trail', per_distance = 1, life = 0.9 }}
        look = {{ ribbon.jitter = 0.2, size = 0.1, blend = 'alpha' }}"
    ))
}

fn on_threads<R: Send>(threads: usize, work: impl FnOnce() -> R + Send) -> R {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(work)
}

#[test]
fn ribbons_are_the_same_on_any_number_of_threads_and_stay_within_their_bounds() {
    let mut world = World::new();
    let handles: Vec<_> = [250]
        .into_iter()
        .chain([2; 150])
        .map(|parents| world.spawn(&trails(parents), Pose::at([0.0; 3])).unwrap())
        .collect();
    (0..15).for_each(|_| world.update(0.1).unwrap());
    let polygons = |world: &World, threads: usize| {
        let mut list = DrawList::new();
        on_threads(threads, || world.fill(&mut list, &View::from_camera(&Default::default(), 1.0)).unwrap());
        list.polygons().to_vec()
    };
    let alone = polygons(&world, 1);
    assert!(alone.len() > 10_000 && alone == polygons(&world, 3));

    handles[2..].iter().chain(&handles[..1]).for_each(|&handle| _ = world.remove(handle));
    let gnist::Bounds { min, max, .. } = world.get(handles[1]).unwrap().bounds().unwrap();
    let is_within = |place: [f32; 3]| (0..3).all(|axis| (min[axis]..=max[axis]).contains(&place[axis]));
    assert!(polygons(&world, 1).iter().flatten().all(|corner| is_within(corner.position)));
}

#[test]
fn a_steady_frame_of_ribbons_allocates_nothing() {
    on_threads(1, || {
        let mut world = World::new();
        world.spawn(&trails(20), Pose::at([0.0; 3])).unwrap();
        let own = effect("emitter = { rate = 30, life = 1 }\nlook = { ribbon = {}, size = 0.5 }");
        let moved = world.spawn(&own, Pose::at([0.0; 3])).unwrap();
        // Each release is another, so the list first gets more room than any of them needs.
        let mut list = DrawList::new();
        let mut larger = World::new();
        larger.spawn(&trails(200), Pose::at([0.0; 3])).unwrap();
        larger.update(1.9).unwrap();
        larger.fill(&mut list, &View::from_camera(&Default::default(), 1.0)).unwrap();
        let mut play = |seconds: u32| {
            for angle in (0..20 * seconds).map(|frame| frame as f32 * std::f32::consts::TAU / 20.0) {
                world.get_mut(moved).unwrap().move_to(Pose::at([angle.sin(), 0.0, 0.0])).unwrap();
                world.update(0.05).unwrap();
                world.fill(&mut list, &View::from_camera(&Default::default(), 1.0)).unwrap();
            }
        };
        play(30);
        let before = heap::allocations();
        play(3);
        assert_eq!(heap::allocations(), before);
    });
}
