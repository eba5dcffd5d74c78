//! Many instances of one scene, for `bench --instances`.

use crate::app::cli::{Flags, Simulation};
use crate::app::export::progress::Progress;
use crate::{Player, Pose, Spawn, World, limits};
use anyhow::{Result, ensure};

/// The instances stand within a square this wide, as a share of the camera's distance. Most of each is then in view, as
/// it is of one alone.
const WIDTH: f32 = 0.3;

/// A world of `count` instances of the `model`'s scene on a level grid, played to `--time`.
pub fn play(model: &Player, count: u32, flags: &Flags) -> Result<World> {
    ensure!(
        flags.sim == Simulation::Cpu,
        "instances are simulated on the CPU, so --instances cannot go with --sim gpu"
    );
    let effect = model.effect();
    let alive = f64::from(count) * effect.0.family.lineages.iter().map(|lineage| lineage.alive).sum::<f64>();
    ensure!(
        alive <= f64::from(limits::PARTICLES),
        "{count} instances would hold {alive:.0} particles; the limit is {}",
        limits::PARTICLES
    );
    let columns = count.isqrt() + u32::from(count.isqrt().pow(2) < count);
    let spacing = WIDTH * effect.scene().camera.distance() / columns as f32;
    let mut world = World::new();
    for number in 0..count {
        let [x, z] =
            [number % columns, number / columns].map(|place| (place as f32 - (columns - 1) as f32 / 2.0) * spacing);
        world.spawn(&effect, Spawn::at(Pose::at([x, 0.0, z])).keep())?;
    }
    let time = flags.moment(model);
    let frames = (time * flags.fps()).ceil() as u64;
    let mut progress = Progress::new("frame", frames);
    for frame in 1..=frames {
        world.update(((frame as f64 / flags.fps()).min(time) - world.time()).max(0.0))?;
        progress.reach(frame)?;
    }
    Ok(world)
}
