//! What a game's own calls cost and save: keys that are set in each frame, a budget, sleep, and a level of boxes.

use crate::Effort;
use crate::measure::{in_turn, median, print_heading, print_row};
use crate::workloads::{TORCH, torch};
use anyhow::Result;
use gnist::{Camera, Collider, ColliderKind, Color, DrawList, Effect, Handle, Pose, View, World};
use std::time::Instant;

const FRAME: f64 = 1.0 / 60.0;
/// Longer than any life.
const WARM_FRAMES: usize = 240;
const TIMED_FRAMES: usize = 120;

/// Is called before each update, with the frame's number.
type Driver<'a> = &'a dyn Fn(&mut World, &[Handle], usize);

#[derive(Clone, Copy)]
struct Game<'a> {
    effect: &'a Effect,
    instances: usize,
    prepare: &'a dyn Fn(&mut World),
    drive: Driver<'a>,
    fills: bool,
}

/// It sees all instances from the distance `z`, or none of them if that is behind them.
fn view(z: f32) -> View {
    let mut camera = Camera::default();
    (camera.eye, camera.target) = ([0.0, 5.0, z], [0.0, 5.0, z - 100.0]);
    View::from_camera(&camera, 1.0)
}

impl Game<'_> {
    /// Microseconds for a frame.
    fn time(self) -> f64 {
        let mut world = World::new();
        (self.prepare)(&mut world);
        let place = |number: usize| Pose::at([(number % 40) as f32 - 20.0, 0.0, (number / 40) as f32]);
        let handles: Vec<_> = (0..self.instances).flat_map(|number| world.spawn(self.effect, place(number))).collect();
        let mut list = DrawList::new();
        let frame = |number: usize| {
            let start = Instant::now();
            (self.drive)(&mut world, &handles, number);
            let done = world
                .update(FRAME)
                .and_then(|()| if self.fills { world.fill(&mut list, &view(100.0)) } else { Ok(()) });
            done.map_or(f64::NAN, |()| start.elapsed().as_secs_f64() * 1e6)
        };
        let times: Vec<f64> = (0..WARM_FRAMES + TIMED_FRAMES).map(frame).collect();
        median(times[WARM_FRAMES..].iter().copied())
    }
}

fn set<V: Into<gnist::Value>>(key: &str, value: impl Fn(f32) -> V) -> impl Fn(&mut World, &[Handle], usize) {
    move |world, handles, frame| {
        let amount = 0.9 + 0.1 * (frame as f32).sin();
        handles
            .iter()
            .for_each(|&handle| world.drive(handle, |it| it.set(key, value(amount))).expect("the key is there"));
    }
}

fn add_boxes(world: &mut World, count: usize) {
    for number in 0..count {
        let mut solid = Collider::default();
        let place = [(number % 70) as f32 * 2.0 - 70.0, -1.5, (number / 70) as f32 * 2.0 - 60.0];
        (solid.kind, solid.point, solid.size) = (ColliderKind::Box, place, [0.5; 3]);
        world.add_collider(solid).expect("a box is a collider");
    }
}

pub fn print(effort: Effort) -> Result<()> {
    rayon::ThreadPoolBuilder::new().num_threads(1).build()?.install(|| {
        let parameter = "[[parameter]]\nname = 'team_color'\nkeys = 'system-1.look.color'";
        let small = Effect::from_bytes(TORCH.as_bytes())?;
        let driven = Effect::from_bytes(format!("{TORCH}{parameter}").as_bytes())?;
        let large = Effect::from_bytes(torch(1000, "").as_bytes())?;
        let torches = Game { effect: &small, instances: 1000, prepare: &|_| {}, drive: &|_, _, _| {}, fills: false };
        let drawn = Game { fills: true, ..torches };
        let jets = Game { effect: &large, instances: 200, ..drawn };
        let many = Game { instances: 2000, ..drawn };
        let grey = |amount: f32| Color::rgb(amount, amount, amount);
        let budget = |world: &mut World| _ = world.set_budget(20_000);

        print_heading(&["A frame, on one thread", "Without, µs", "With, µs", "Times as long"]);
        let row = |name: &str, without: Game<'_>, with: Game<'_>| {
            let [without, with] = in_turn(effort.rounds(), [&|| without.time(), &|| with.time()]);
            print_row(name, [without.median(), with.median(), with.over(&without)]);
        };
        row(
            "Update of 1000 torches: `set` a colour on each",
            torches,
            Game { drive: &set("system-1.look.color", grey), ..torches },
        );
        row(
            "The same, `set` a rate",
            torches,
            Game { drive: &set("system-1.emitter.rate", |it| 40.0 * it), ..torches },
        );
        row(
            "The same, `set` a parameter",
            torches,
            Game { effect: &driven, drive: &set("team_color", grey), ..torches },
        );
        row("The same, among 5000 boxes", torches, Game { prepare: &|world| add_boxes(world, 5000), ..torches });
        row("Update + fill of 200 jets of 1000: a budget of 20,000", jets, Game { prepare: &budget, ..jets });
        row("The same for 2000 torches", many, Game { prepare: &budget, ..many });
        row(
            "Update + fill of 1000 torches: out of view",
            drawn,
            Game { prepare: &|world| _ = world.set_views(&[view(-100.0)]), ..drawn },
        );
        Ok(())
    })
}
