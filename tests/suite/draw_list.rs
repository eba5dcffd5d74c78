//! Filling a draw list: what it holds, in which order, on how many threads, and with how much memory.

use crate::support::*;
use gnist::{Camera, Color, DrawList, Effect, Pose, Projection, Spawn, View, World};

const CLOUD: &str = "emitter = { rate = 40_000, life = 1, life_noise = 0.5, speed = 2, spread = 180 }";
const LOOKS: [&str; 7] = [
    "",
    "blend = 'alpha', order = 'birth', rotation_noise = 90",
    "blend = 'alpha', order = 'depth', facing = 'velocity', lit = true",
    "aspect = 0.5, stretch = 0.1",
    "tumble = 90, dissolve = {}",
    "order = 'scene', facing = 'axis'",
    "mesh = 'ball', fade = 0.5",
];

/// From z = 10, towards the origin.
fn view() -> View {
    View::from_camera(&Camera::default(), 1.0)
}

fn world_of(effects: &[Effect], seconds: f64) -> World {
    let mut world = World::new();
    effects.iter().for_each(|effect| _ = world.spawn(effect, Pose::at([0.0; 3])).unwrap());
    (0..12).for_each(|_| world.update(seconds / 12.0).unwrap());
    world
}

fn filled(world: &World) -> DrawList {
    let mut list = DrawList::new();
    world.fill(&mut list, &view()).unwrap();
    list
}

fn on_threads<T: Send>(count: usize, work: impl FnOnce() -> T + Send) -> T {
    rayon::ThreadPoolBuilder::new().num_threads(count).build().unwrap().install(work)
}

#[test]
fn a_list_has_each_living_particle_once_and_in_the_order_that_its_look_asks_for() {
    for look in ["", "blend = 'alpha'", "blend = 'alpha', order = 'birth'", "order = 'scene'"] {
        let look = format!("{look}{} size = [1, 0]", if look.is_empty() { "" } else { "," });
        let world = world_of(&[effect(&format!("{CLOUD}\nlook = {{ {look} }}"))], 1.8);
        let (_, instance) = world.iter().next().unwrap();
        let mut expected: Vec<_> = instance.particles(0).map(|particle| (particle.position, particle.size)).collect();
        let mut found: Vec<_> = filled(&world).vertices().iter().map(|vertex| (vertex.position, vertex.size)).collect();
        if look.contains("scene") || (look.contains("alpha") && !look.contains("birth")) {
            expected.sort_by(|a, b| (a.0[2] - 10.0).total_cmp(&(b.0[2] - 10.0)));
        } else if !look.contains("alpha") {
            [&mut expected, &mut found].into_iter().for_each(|all| all.sort_by(|a, b| a.partial_cmp(b).unwrap()));
        }
        assert!(expected.len() > 39_000 && found == expected, "{look}");
    }
}

#[test]
fn a_list_has_the_same_bytes_on_any_number_of_threads() {
    let effects = LOOKS.map(|look| effect(&format!("{CLOUD}\nlook = {{ {look} }}")));
    let [one, three] = [1, 3].map(|threads| on_threads(threads, || filled(&world_of(&effects, 1.2))));
    assert!(one.vertices().len() > 250_000 && one.bytes() == three.bytes() && one.batches() == three.batches());
    assert!(one.batches().iter().all(|batch| one.surfaces(batch) == three.surfaces(batch)));
}

#[test]
fn a_steady_frame_allocates_nothing() {
    // With no noise in the life, the count is steady too.
    let steady =
        |look: &str| effect(&format!("emitter = {{ rate = 6000, speed = 2, spread = 180 }}\nlook = {{ {look} }}"));
    on_threads(1, || {
        let mut world = world_of(&LOOKS.map(steady), 1.2);
        let mut list = DrawList::new();
        let mut play = || {
            for _ in 0..30 {
                world.update(1.0 / 60.0).unwrap();
                world.fill(&mut list, &view()).unwrap();
            }
            heap::allocations()
        };
        assert_eq!(play(), play());
    });
}

#[test]
fn threads_allocate_only_their_own_room_to_work_in() {
    let large = effect("emitter = { rate = 400_000, life = 0.1 }\nlook = { blend = 'alpha', order = 'depth' }");
    on_threads(2, || {
        let mut world = world_of(&[large], 0.2);
        let mut list = filled(&world);
        let allocations = || rayon::broadcast(|_| heap::allocations()).into_iter().sum::<usize>();
        let before = allocations();
        for _ in 0..40 {
            world.update(1.0 / 60.0).unwrap();
            world.fill(&mut list, &view()).unwrap();
        }
        // Either thread may yet have to make that, and asking them allocates too. Once in each frame would be 40.
        assert!(allocations() - before < 30, "{}", allocations() - before);
    });
}

#[test]
fn of_two_instances_at_one_depth_the_later_is_always_on_top() {
    let mut camera = Camera::default();
    camera.projection = Projection::Orthographic;
    let puffs = effect("emitter = { rate = 20, velocity_noise = [1, 1, 0] }\nlook = { blend = 'alpha', size = 1 }");
    let mut world = World::new();
    let mut spawn = |x: f32, red: f32| {
        world.spawn(&puffs, Spawn::at(Pose::at([x, 0.0, 0.0])).tint(Color::rgb(red, 1.0, 1.0))).unwrap()
    };
    let [gone, _] = [spawn(0.0, 0.0), spawn(-0.5, 0.0)];
    world.remove(gone);
    // It takes the first slot.
    world.spawn(&puffs, Pose::at([0.5, 0.0, 0.0])).unwrap();
    let mut list = DrawList::new();
    for _ in 0..600 {
        world.update(1.0 / 60.0).unwrap();
        world.fill(&mut list, &View::from_camera(&camera, 1.0)).unwrap();
        let reds: Vec<f32> = list.vertices().iter().map(|vertex| vertex.rgb()[0]).collect();
        assert!(reds.is_sorted() && reds[0] < reds[reds.len() - 1], "at {}", world.time());
    }
}

#[test]
fn particles_that_have_left_their_emitter_behind_are_ordered_by_where_they_are() {
    let mut world = World::new();
    world.spawn(&effect("emitter.velocity = [0, 0, 12]\nlook.blend = 'alpha'"), Pose::at([0.0, 0.0, -4.0])).unwrap();
    world.spawn(&effect("look.blend = 'alpha'"), Pose::at([0.0; 3])).unwrap();
    world.update(0.5).unwrap();
    assert_eq!(filled(&world).vertices().iter().map(|vertex| vertex.position[2]).collect::<Vec<_>>(), [0.0, 2.0]);
}

#[test]
fn an_instances_scale_scales_its_soft_edges() {
    let mut world = World::new();
    let soft = effect("look.soft = 0.5");
    for scale in [1.0, 3.0, 1.0] {
        world.spawn(&soft, Spawn::at(Pose::at([0.0; 3])).scale(scale)).unwrap();
    }
    world.update(0.1).unwrap();
    let batches: Vec<_> =
        filled(&world).batches().iter().map(|batch| (batch.material.soft, batch.range.len())).collect();
    assert_eq!(batches, [(0.5, 2), (1.5, 1)]);
}

#[test]
fn a_renderer_without_shaders_gets_each_quads_corners() {
    let look = "look = { size = 1, aspect = 0.5, pivot = [0, -1], facing = 'fixed', dissolve = {} }";
    let list = filled(&world_of(&[effect("emitter.release = 2"), effect(look)], 0.25));
    let [square, level] = list.batches() else { panic!("{list:?}") };
    assert_eq!([&square.polygons, &level.polygons], [&(0..0), &(0..1)]);
    let surface = list.surfaces(level)[0];
    assert_eq!((surface.right, surface.up), ([1.0, 0.0, 0.0], [0.0, 0.0, -1.0]));
    assert_near(surface.dissolved(), 0.25, 1e-4);
    let corners = list.polygons()[0].map(|corner| corner.position);
    assert_eq!(corners, [[-1.0, 0.0, 0.0], [1.0, 0.0, 0.0], [-1.0, 0.0, -4.0], [1.0, 0.0, -4.0]]);
}
