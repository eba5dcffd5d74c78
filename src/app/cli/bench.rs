//! `bench`: how long a scene's frames take here.

use super::BenchArgs;
use crate::app::export::OffscreenTarget;
use crate::app::export::progress::Progress;
use crate::app::setup::{DEFAULT_SIZE, Flags, HeadlessPlayer, Simulation};
use crate::gl::GpuTimer;
use crate::render::Splatter;
use crate::{DrawList, Player, Pose, Spawn, View, World, limits};
use anyhow::{Result, ensure};
use serde_json::{Value, json};
use std::io::Write;
use std::time::{Duration, Instant};

/// What is timed: one player, or a world of instances of its scene.
struct Benchmark {
    world: Option<World>,
    headless: HeadlessPlayer,
    /// What is filled in place of drawing, with the picture's width over its height.
    list: Option<(DrawList, f32)>,
}

/// One frame, with its times in seconds.
struct FrameTimes {
    alive: usize,
    step: f64,
    draw: f64,
    /// What the driver says that the GPU spent on both.
    gpu: f64,
}

pub fn run(arguments: &BenchArgs, flags: &Flags, out: &mut impl Write) -> Result<()> {
    let mut headless = HeadlessPlayer::new(&arguments.scene, flags, !arguments.no_draw && !arguments.fill)?;
    let world = arguments.instances.map(|count| play_instances(&headless.player, count, flags)).transpose()?;
    if world.is_none() {
        flags.play_to_moment(&mut headless.player)?;
    }
    let mut benchmark = Benchmark {
        world,
        headless,
        list: arguments.fill.then(|| (DrawList::new(), flags.size.unwrap_or(DEFAULT_SIZE).aspect())),
    };
    // The first frame compiles shaders and makes buffers.
    benchmark.draw()?;
    benchmark.finish();
    let mut progress = Progress::new("frame", arguments.frames.into());
    let mut timer = benchmark.headless.offscreen.as_ref().map(|offscreen| GpuTimer::new(&offscreen.renderer.gl));
    let frame = |done: u32| -> Result<FrameTimes> {
        let sample = benchmark.time_frame(flags, timer.as_mut())?;
        progress.reach(done.into())?;
        Ok(sample)
    };
    let samples: Vec<FrameTimes> = (1..=arguments.frames).map(frame).collect::<Result<_>>()?;
    drop(progress);

    let report = report(arguments, flags, &benchmark, &samples);
    if arguments.json {
        return Ok(writeln!(out, "{report:#}")?);
    }
    for (name, value) in report.as_object().into_iter().flatten().filter(|(_, value)| !value.is_null()) {
        let name = name.replace('_', " ");
        match value {
            Value::String(text) => writeln!(out, "{name:<24}{text}"),
            Value::Number(number) if number.is_f64() => {
                writeln!(out, "{name:<24}{:.3}", number.as_f64().unwrap_or(0.0))
            }
            _ => writeln!(out, "{name:<24}{value}"),
        }?;
    }
    Ok(())
}

impl Benchmark {
    /// Waits for the GPU after the step and after the drawing, so that the two times do not mix.
    fn time_frame(&mut self, flags: &Flags, mut timer: Option<&mut GpuTimer>) -> Result<FrameTimes> {
        let mut gpu = Duration::ZERO;
        let mut time_part = |work: &dyn Fn(&mut Self) -> Result<()>, uses_gpu: bool| -> Result<f64> {
            let start = Instant::now();
            match timer.as_mut().filter(|_| uses_gpu) {
                Some(timer) => {
                    timer.time(|| work(self))?;
                    self.finish();
                    gpu += timer.poll().unwrap_or_default();
                }
                None => work(self)?,
            }
            self.headless.player.settle();
            Ok(start.elapsed().as_secs_f64())
        };
        let step = time_part(&|benchmark| benchmark.update(1.0 / flags.fps()), flags.sim == Simulation::Gpu)?;
        let draw = time_part(&Self::draw, true)?;
        let alive = self.world.as_ref().map_or(self.headless.player.active_count(), World::active_count);
        Ok(FrameTimes { alive, step, draw, gpu: gpu.as_secs_f64() })
    }

    fn update(&mut self, dt: f64) -> Result<()> {
        match &mut self.world {
            Some(world) => Ok(world.update(dt)?),
            None => Ok(self.headless.player.update(dt)?),
        }
    }

    fn draw(&mut self) -> Result<()> {
        if let Some((list, aspect)) = &mut self.list {
            let view = View::from_camera(&self.headless.player.camera(), *aspect);
            return Ok(match &self.world {
                Some(world) => world.fill(list, &view),
                None => self.headless.player.fill(list, &view),
            }?);
        }
        let HeadlessPlayer { player, offscreen: Some(offscreen), .. } = &mut self.headless else { return Ok(()) };
        match &self.world {
            Some(world) => offscreen.draw_world(world, player)?,
            None => offscreen.draw(player, &player.scene().camera)?,
        };
        Ok(())
    }

    fn finish(&self) {
        self.headless.offscreen.iter().for_each(|offscreen| offscreen.renderer.gl.finish());
    }

    fn instances(&self) -> Vec<&crate::Instance> {
        match &self.world {
            Some(world) => world.iter().map(|(_, instance)| instance).collect(),
            None => vec![&self.headless.player],
        }
    }
}

/// Every time is the median over the frames.
fn report(arguments: &BenchArgs, flags: &Flags, benchmark: &Benchmark, samples: &[FrameTimes]) -> Value {
    let median = |measure: fn(&FrameTimes) -> f64| {
        let mut values: Vec<f64> = samples.iter().map(measure).collect();
        values.sort_by(f64::total_cmp);
        values[values.len() / 2]
    };
    let alive = median(|sample| sample.alive as f64);
    let step = median(|sample| sample.step);
    let draw = median(|sample| sample.draw);
    let frame = median(|sample| sample.step + sample.draw);
    let offscreen = benchmark.headless.offscreen.as_ref();
    let memory: Vec<_> = benchmark.instances().into_iter().map(crate::Instance::memory).collect();
    let splatter = |offscreen: &OffscreenTarget| {
        let is_on_cpu = flags.sim == Simulation::Cpu && flags.style().splats_on_cpu(&offscreen.renderer.gl.driver);
        if is_on_cpu { Splatter::Cpu } else { Splatter::Compute }.to_string()
    };
    json!({
        "scene": arguments.scene.to_string_lossy(),
        "instances": arguments.instances,
        "sim": flags.sim.to_string(),
        "threads": (flags.sim == Simulation::Cpu).then(rayon::current_num_threads),
        "mode": offscreen.map(|_| flags.mode.to_string()),
        "pipeline": offscreen.map(|_| flags.pipeline.to_string()),
        "splatter": offscreen.filter(|_| flags.mode == crate::Mode::Splat).map(splatter),
        "size": offscreen.map(|offscreen| offscreen.size().to_string()),
        "renderer": offscreen.map(|offscreen| &offscreen.renderer.gl.driver.renderer),
        "frames": samples.len(),
        "alive": alive as u64,
        "step_ms": step * 1e3,
        "fill_ms": arguments.fill.then_some(draw * 1e3),
        "draw_ms": offscreen.map(|_| draw * 1e3),
        "frame_ms": frame * 1e3,
        "gpu_ms": offscreen.filter(|it| !it.renderer.gl.driver.is_embedded).map(|_| median(|sample| sample.gpu) * 1e3),
        "step_ns_per_particle": step * 1e9 / alive,
        "fill_ns_per_particle": arguments.fill.then_some(draw * 1e9 / alive),
        "draw_ns_per_particle": offscreen.map(|_| draw * 1e9 / alive),
        "frame_ns_per_particle": frame * 1e9 / alive,
        "pool_bytes": memory.iter().map(|memory| memory.bytes).sum::<usize>(),
        "pool_slots": memory.iter().map(|memory| memory.slots).sum::<usize>(),
    })
}

/// The instances stand within a square this wide, as a share of the camera's distance. Most of each is then in view, as
/// it is of one alone.
const GRID_WIDTH: f32 = 0.3;

/// A world of `count` instances of the `model`'s scene on a level grid, played to `--time`.
fn play_instances(model: &Player, count: u32, flags: &Flags) -> Result<World> {
    ensure!(
        flags.sim == Simulation::Cpu,
        "instances are simulated on the CPU, so --instances cannot go with --sim gpu"
    );
    let effect = model.effect().clone();
    let alive = f64::from(count) * effect.0.graph.groups.iter().map(|group| group.alive).sum::<f64>();
    ensure!(
        alive <= f64::from(limits::PARTICLES),
        "{count} instances would hold {alive:.0} particles; the limit is {}",
        limits::PARTICLES
    );
    let columns = count.isqrt() + u32::from(count.isqrt().pow(2) < count);
    let spacing = GRID_WIDTH * effect.scene().camera.distance() / columns as f32;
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
