//! `bench`: how long a scene's frames take here.

use crate::app::cli::{Bench, Flags, Simulation};
use crate::app::setup::Rig;
use crate::export::progress::Progress;
use anyhow::Result;
use serde_json::{Value, json};
use std::io::Write;
use std::time::Instant;

/// One frame, with its times in seconds.
struct Sample {
    alive: usize,
    step: f64,
    draw: f64,
}

pub fn run(arguments: &Bench, flags: &Flags, out: &mut impl Write) -> Result<()> {
    let mut rig = Rig::new(&arguments.scene, flags, !arguments.no_draw)?;
    flags.play_to_moment(&mut rig.player)?;
    // The first frame compiles shaders and makes buffers.
    draw(&mut rig)?;
    let mut progress = Progress::new("frame", arguments.frames.into());
    let frame = |done: u32| -> Result<Sample> {
        let start = Instant::now();
        rig.player.update(1.0 / flags.fps)?;
        rig.player.settle();
        let stepped = Instant::now();
        draw(&mut rig)?;
        let (step, draw) = ((stepped - start).as_secs_f64(), stepped.elapsed().as_secs_f64());
        progress.reach(done.into())?;
        Ok(Sample { alive: rig.player.active_count(), step, draw })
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

fn draw(rig: &mut Rig) -> Result<()> {
    if let Some(studio) = &mut rig.studio {
        studio.draw(&rig.player, &rig.player.scene().camera)?;
        studio.renderer.gl.finish();
    }
    Ok(())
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
        "step_ns_per_particle": step * 1e9 / alive,
        "draw_ns_per_particle": studio.map(|_| draw * 1e9 / alive),
        "frame_ns_per_particle": frame * 1e9 / alive,
        "pool_bytes": memory.bytes,
        "pool_slots": memory.slots,
    })
}
