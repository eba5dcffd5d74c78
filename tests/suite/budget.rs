//! A world's budget and its quality factor.

use crate::support::*;
use gnist::{Effect, Handle, Pose, Spawn, World};

const ORIGIN: Pose = Pose::at([0.0; 3]);
/// 1000 alive.
const JET: &str = "emitter = { rate = 1000, life = 1, speed = 3, spread = 20 }";

fn counts<const N: usize>(world: &World, handle: Handle) -> [usize; N] {
    std::array::from_fn(|system| particles(world, handle, system).len())
}

#[test]
fn a_world_that_would_have_200_000_stays_within_20_000_and_shares_them_evenly() {
    let jet = effect(JET);
    let mut world = World::new();
    world.set_budget(20_000);
    let handles: Vec<Handle> = (0..199).map(|_| world.spawn(&jet, ORIGIN).unwrap()).collect();
    let hero = world.spawn(&jet, Spawn::at(ORIGIN).important()).unwrap();
    for _ in 0..150 {
        world.update(1.0 / 60.0).unwrap();
        assert!(world.active_count() <= 20_000);
    }
    assert_near(counts::<1>(&world, hero)[0] as f64, 1000.0, 1.0);
    // Nine tenths of the 19,000 that are left.
    handles.iter().for_each(|&handle| assert_near(counts::<1>(&world, handle)[0] as f64, 86.0, 5.0));
    assert_uniform(handles.iter().flat_map(|&it| particles(&world, it, 0)).map(|it| it.age.into()), 0.0, 1.0);

    // Once there is room, nothing is thinned.
    handles[1..].iter().for_each(|&handle| assert!(world.remove(handle)));
    run(&mut world, 1.1);
    assert_near(world.active_count() as f64, 2000.0, 2.0);
}

#[test]
fn sudden_bursts_are_cut_evenly_before_they_are_seen_and_keep_their_flashes() {
    let blast = effect("emitter.release = 1000\n[[system]]\n[[system]]\nimportant = true\nemitter.release = 9");
    let mut world = World::new();
    let handles = [0; 100].map(|_| world.set_budget(6000).spawn(&blast, ORIGIN).unwrap());
    world.update(1.0 / 60.0).unwrap();
    handles.iter().for_each(|&handle| assert_eq!(counts(&world, handle), [50, 1, 9]));

    // A budget that is lowered holds at once, but for what is important.
    world.set_budget(10).update(1.0 / 60.0).unwrap();
    assert_eq!(world.active_count(), 900);
}

#[test]
fn quality_keeps_an_even_share_of_the_same_particles_and_thins_children_once() {
    let family = effect(&format!(
        "{JET}\n[[system]]\nemitter = {{ from = 'system-1', on = 'birth', release = 2 }}
         [[system]]\nname = 'shell'\nemitter.life = 0.1
         [[system]]\nemitter = {{ from = 'shell', release = 400, life = 9 }}
         [[system]]\nemitter = {{ rate = 100, life = 9 }}\nlook.ribbon = {{}}"
    ));
    let [mut full, mut quarter] = [World::new(), World::new()];
    quarter.set_quality(0.25).unwrap();
    let [all, some] = [&mut full, &mut quarter].map(|world| {
        let handle = world.spawn(&family, ORIGIN).unwrap();
        world.update(0.7995).unwrap();
        handle
    });
    assert_eq!([counts(&full, all), counts(&quarter, some)], [[800, 1600, 0, 400, 80], [200, 400, 0, 100, 80]]);
    let (all, some) = (particles(&full, all, 0), particles(&quarter, some, 0));
    for (kept, expected) in pairs(&some, all.iter().skip(some[0].id as usize).step_by(4)) {
        assert_eq!(kept.id, expected.id);
        assert_at(kept.position, vector(expected.position).into(), 1e-5);
    }
}

#[test]
fn built_in_effects_stay_within_a_budget_the_same_on_any_number_of_threads() {
    let effects =
        ["explosion", "rain", "magic-missile", "fireworks", "campfire"].map(|it| Effect::builtin(it).unwrap());
    let [one, four] = [1, 4].map(|threads| {
        let mut world = World::new();
        world.set_budget(8000);
        rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| {
            let frame = |number: usize| {
                world.spawn(&effects[number % effects.len()], ORIGIN).unwrap();
                world.update(1.0 / 60.0).unwrap();
                world.active_count()
            };
            (0..200).map(frame).collect::<Vec<_>>()
        })
    });
    assert!(one == four && one.iter().all(|&count| count <= 8000) && one[199] > 6000, "{one:?}");
}
