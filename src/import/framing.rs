//! The other tools have no camera, so the effect is played once, to find a view of it and a moment worth showing.

use super::ranges::{real, tidy};
use crate::{Blend, Camera, Color, Particle, Player, Projection, Result, Scene};

/// It is played for at most so many seconds, with at most so many particles.
const LONGEST_TRIAL: f64 = 12.0;
const MOST_PARTICLES: usize = 10_000;
const SAMPLES: u32 = 24;
/// What flies farther from the emitter, in pixels, has left the screen that it was made for.
const FARTHEST: f32 = 800.0;
/// This share of the particles may lie outside the picture on each side.
const STRAYS: f32 = 0.01;
/// Paint that is darker than this would not show on black.
const DARK: f32 = 0.15;

/// A particle that shows.
struct Sighting {
    position: [f32; 2],
    /// Half its width, and half its height.
    reach: [f32; 2],
    opacity: f32,
    /// That of its colour and its picture, from 0 to 1.
    brightness: f32,
    adds_light: bool,
}

struct Moment {
    time: f64,
    sightings: Vec<Sighting>,
}

pub(super) fn frame(scene: &mut Scene) -> Result<()> {
    let moments = play(scene)?;
    let all = || moments.iter().flat_map(|moment| &moment.sightings);
    let area = |it: &Sighting| it.opacity * it.reach[0] * it.reach[1];
    let is_dark =
        all().map(|it| area(it) * (it.brightness - if it.adds_light { 0.0 } else { DARK })).sum::<f32>() < 0.0;
    if is_dark {
        scene.background = Color::from_bytes([0x80, 0x80, 0x80, 0xff]);
    }
    scene.camera = camera_around(&moments);

    let Camera { target, height, .. } = scene.camera;
    let worth = |it: &Sighting| {
        let [x, y] = it.position;
        let is_in_view = (x - target[0]).abs().max((y - target[1]).abs()) < height / 2.0;
        let contrast = if is_dark && !it.adds_light { 1.0 } else { it.brightness };
        // Far from the emitter they hide each other less.
        f32::from(is_in_view) * contrast * it.opacity * it.reach[0] * (it.reach[0] + x.hypot(y))
    };
    let worths = moments.iter().rev().map(|moment| (moment.sightings.iter().map(worth).sum::<f32>(), moment.time));
    let best = worths.filter(|(worth, _)| *worth > 0.0).max_by(|a, b| a.0.total_cmp(&b.0));
    scene.preview = best.map_or(scene.preview, |(_, time)| time);
    Ok(())
}

fn play(scene: &Scene) -> Result<Vec<Moment>> {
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
    let moment = |sample: u32| {
        let time = tidy((length * f64::from(sample) / f64::from(SAMPLES) * 100.0).ceil() / 100.0);
        player.play_to(crate::sim::time::nanos(time))?;
        let of_system = |(index, system): (usize, &crate::SystemSettings)| {
            let (aspect, blend, picture) =
                (system.look.aspect_ratio(), system.look.blend, system.look.texture.data.peak_light);
            player.particles(index).map(move |Particle { position: [x, y, _], size, color, .. }| Sighting {
                position: [x, y],
                reach: [size, size / aspect],
                opacity: color.a,
                brightness: if blend == Blend::Multiply { 0.0 } else { picture * color.r.max(color.g).max(color.b) },
                adds_light: blend == Blend::Add,
            })
        };
        let shows = |it: &Sighting| it.opacity * if it.adds_light { it.brightness } else { 1.0 } > 0.02;
        Ok(Moment { time, sightings: scene.systems.iter().enumerate().flat_map(of_system).filter(shows).collect() })
    };
    (1..=SAMPLES).map(moment).collect()
}

fn camera_around(moments: &[Moment]) -> Camera {
    let [[left, right], [bottom, top]] = [0, 1].map(|axis| {
        let all = moments.iter().flat_map(|moment| &moment.sightings);
        let on_screen = all.filter(|it| it.position.iter().all(|place| place.abs() <= FARTHEST));
        let mut edges: Vec<f32> =
            on_screen.flat_map(|it| [-1.0, 1.0].map(|side| it.position[axis] + side * it.reach[axis])).collect();
        edges.sort_by(f32::total_cmp);
        let edge = |share: f32| edges.get((edges.len() as f32 * share) as usize).copied().unwrap_or(0.0);
        [edge(STRAYS).clamp(-FARTHEST, 0.0), edge(1.0 - STRAYS).clamp(0.0, FARTHEST)]
    });
    let height = (1.15 * (right - left).max(top - bottom) / 2.0).ceil().max(4.0) * 2.0;
    // An effect that lies about its emitter keeps that in the middle.
    let middle = |middle: f32| if middle.abs() < 0.04 * height { 0.0 } else { real(middle.round().into()) };
    let [x, y] = [middle(left.midpoint(right)), middle(bottom.midpoint(top))];
    Camera {
        projection: Projection::Orthographic,
        height,
        target: [x, y, 0.0],
        eye: [x, y, height],
        ..Camera::default()
    }
}
