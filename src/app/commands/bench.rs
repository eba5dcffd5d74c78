//! `bench`: how long a scene's frames take here.

use crate::app::cli::{Bench, Flags, Simulation};
use crate::app::setup::Rig;
use crate::export::progress::Progress;
use crate::gl::GpuTimer;
use anyhow::Result;
use serde_json::{Value, json};
use std::io::Write;
use std::time::{Duration, Instant};

/// One frame, with its times in seconds.
struct Sample {
    alive: usize,
    step: f64,
    draw: f64,
    /// What the driver says that the GPU spent on both.
    gpu: f64,
}

pub fn run(arguments: &Bench, flags: &Flags, out: &mut impl Write) -> Result<()> {
    let mut rig = Rig::new(&arguments.scene, flags, !arguments.no_draw)?;
    flags.play_to_moment(&mut rig.player)?;
    // The first frame compiles shaders and makes buffers.
    draw(&mut rig)?;
    finish(&rig);
    let mut progress = Progress::new("frame", arguments.frames.into());
    let mut timer = rig.studio.as_ref().map(|studio| GpuTimer::new(&studio.renderer.gl));
    let frame = |done: u32| -> Result<Sample> {
        let sample = time_frame(&mut rig, flags, timer.as_mut())?;
        progress.reach(done.into())?;
        Ok(sample)
    };
    let samples: Vec<Sample> = (1..=arguments.frames).map(frame).collect::<Result<_>>()?;
    drop(progress);

    let report = report(arguments, flags, &rig, &samples);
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

/// It waits for the GPU after the step and after the drawing, so that each time is that part's own.
fn time_frame(rig: &mut Rig, flags: &Flags, mut timer: Option<&mut GpuTimer>) -> Result<Sample> {
    let mut gpu = Duration::ZERO;
    let mut time_part = |work: &dyn Fn(&mut Rig) -> Result<()>, uses_gpu: bool| -> Result<f64> {
        let start = Instant::now();
        match timer.as_mut().filter(|_| uses_gpu) {
            Some(timer) => {
                timer.time(|| work(rig))?;
                finish(rig);
                gpu += timer.poll().unwrap_or_default();
            }
            None => work(rig)?,
        }
        rig.player.settle();
        Ok(start.elapsed().as_secs_f64())
    };
    let step = time_part(&|rig| Ok(rig.player.update(1.0 / flags.fps())?), flags.sim == Simulation::Gpu)?;
    let draw = time_part(&draw, true)?;
    Ok(Sample { alive: rig.player.active_count(), step, draw, gpu: gpu.as_secs_f64() })
}

fn draw(rig: &mut Rig) -> Result<()> {
    if let Some(studio) = &mut rig.studio {
        studio.draw(&rig.player, &rig.player.scene().camera)?;
    }
    Ok(())
}

fn finish(rig: &Rig) {
    rig.studio.iter().for_each(|studio| studio.renderer.gl.finish());
}

/// Every time is the median over the frames.
fn report(arguments: &Bench, flags: &Flags, rig: &Rig, samples: &[Sample]) -> Value {
    let median = |measure: fn(&Sample) -> f64| {
        let mut values: Vec<f64> = samples.iter().map(measure).collect();
        values.sort_by(f64::total_cmp);
        values[values.len() / 2]
    };
    let (alive, step) = (median(|sample| sample.alive as f64), median(|sample| sample.step));
    let (draw, frame) = (median(|sample| sample.draw), median(|sample| sample.step + sample.draw));
    let (studio, memory) = (rig.studio.as_ref(), rig.player.memory());
    json!({
        "scene": arguments.scene.to_string_lossy(),
        "sim": flags.sim.to_string(),
        "threads": (flags.sim == Simulation::Cpu).then(rayon::current_num_threads),
        "mode": studio.map(|_| flags.mode.to_string()),
        "pipeline": studio.map(|_| flags.pipeline.to_string()),
        "size": studio.map(|studio| studio.size().to_string()),
        "renderer": studio.map(|studio| &studio.renderer.gl.driver.renderer),
        "frames": samples.len(),
        "alive": alive as u64,
        "step_ms": step * 1e3,
        "draw_ms": studio.map(|_| draw * 1e3),
        "frame_ms": frame * 1e3,
        "gpu_ms": studio.map(|_| median(|sample| sample.gpu) * 1e3),
        "step_ns_per_particle": step * 1e9 / alive,
        "draw_ns_per_particle": studio.map(|_| draw * 1e9 / alive),
        "frame_ns_per_particle": frame * 1e9 / alive,
        "pool_bytes": memory.bytes,
        "pool_slots": memory.slots,
    })
}
