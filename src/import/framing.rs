//! The other tools have no camera, so the effect is played once, to find a view of it and a moment worth showing.

use super::ranges::{real, tidy};
use crate::{Player, Projection, Result, Scene};

/// It is played for at most so many seconds, with at most so many particles.
const LONGEST_TRIAL: f64 = 12.0;
const MOST_PARTICLES: usize = 10_000;
const SAMPLES: u32 = 24;
/// What flies farther from the emitter, in pixels, has left the screen that it was made for.
const FARTHEST: f32 = 800.0;
/// This share of the particles may lie outside the picture on each side.
const STRAYS: f32 = 0.01;

pub(super) fn frame(scene: &mut Scene) -> Result<()> {
    let mut trial = scene.clone();
    let share = (MOST_PARTICLES / scene.systems.len().max(1)) as u32;
    trial.systems.iter_mut().for_each(|system| system.capacity = system.capacity.min(share));
    let span = |system: &crate::SystemSettings| {
        let life = system.most(crate::Emitter::longest_life);
        let last = system.last_release();
        let settled = system.repeat.unwrap_or(0.0).max(system.emitter.start + 0.5 * life);
        life + if last.is_finite() { last } else { settled }
    };
    let length = scene.systems.iter().map(span).fold(0.05, f64::max).min(LONGEST_TRIAL);
    let mut player = Player::new(trial)?;
    let mut edges: [Vec<f32>; 2] = Default::default();
    let mut most_seen = 0.0;
    for sample in 1..=SAMPLES {
        let time = tidy((length * f64::from(sample) / f64::from(SAMPLES) * 100.0).ceil() / 100.0);
        player.play_to(crate::sim::time::nanos(time))?;
        let mut seen = 0.0;
        for (index, system) in scene.systems.iter().enumerate() {
            for particle in player.particles(index).filter(|particle| particle.color.a > 0.02) {
                let reach = [particle.size, particle.size / system.look.aspect_ratio()];
                for (axis, edges) in edges.iter_mut().enumerate() {
                    edges.extend([-1.0, 1.0].map(|side| particle.position[axis] + side * reach[axis]));
                }
                // Far from the emitter they hide each other less.
                seen += particle.color.a
                    * particle.size
                    * (particle.size + particle.position[0].hypot(particle.position[1]));
            }
        }
        if seen > most_seen {
            most_seen = seen;
            scene.preview = time;
        }
    }
    let [[left, right], [bottom, top]] = edges.map(|mut edges| {
        edges.sort_by(f32::total_cmp);
        let edge = |share: f32| edges.get((edges.len() as f32 * share) as usize).copied().unwrap_or(0.0);
        [edge(STRAYS).clamp(-FARTHEST, 0.0), edge(1.0 - STRAYS).clamp(0.0, FARTHEST)]
    });
    let height = (1.15 * (right - left).max(top - bottom) / 2.0).ceil().max(4.0) * 2.0;
    // An effect that lies about its emitter keeps that in the middle.
    let middle = |middle: f32| if middle.abs() < 0.04 * height { 0.0 } else { real(middle.round().into()) };
    let [x, y] = [middle(left.midpoint(right)), middle(bottom.midpoint(top))];
    scene.camera.projection = Projection::Orthographic;
    scene.camera.height = height;
    scene.camera.target = [x, y, 0.0];
    scene.camera.eye = [x, y, height];
    Ok(())
}
