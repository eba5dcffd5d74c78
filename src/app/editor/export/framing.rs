//! Works out, for the view, what a fitted export will take in.

use crate::app::export::auto_fit::{AutoFit, Crop};
use crate::app::export::{Size, auto_duration};
use crate::app::playback::Playback;
use crate::{Camera, ExportKind, Player, Scene};
use anyhow::{Result, ensure};
use std::time::{Duration, Instant};

/// It looks at fewer moments than the export does, so that the window is not held up.
const MOMENTS: u32 = 12;
const PATIENCE: Duration = Duration::from_secs(2);
const FPS: f64 = 30.0;
/// Past these seconds and particles, only the export finds its crop.
const LONGEST: f64 = 20.0;
const MOST_PARTICLES: f64 = 50_000.0;

/// The last crop, with what it was found for.
#[derive(Default)]
pub struct Framing(Option<(Scene, Camera, Option<Crop>)>);

impl Framing {
    /// None if the export is not fitted, or the crop is not known. It is sought only if the window `can_wait`.
    pub fn crop(&mut self, playback: &mut Playback, can_wait: bool) -> Option<Crop> {
        let scene = Some(playback.player.scene()).filter(|scene| scene.export.fit)?;
        self.0.take_if(|(own, camera, _)| own != scene || *camera != playback.camera);
        if self.0.is_none() && can_wait {
            self.0 = Some((scene.clone(), playback.camera.clone(), find(playback).ok().flatten()));
        }
        self.0.as_ref()?.2
    }
}

fn find(playback: &mut Playback) -> Result<Option<Crop>> {
    let player = Player::new(Scene { camera: playback.camera.clone(), ..playback.player.scene().clone() })?;
    let (scene, graph, clip) = (player.scene(), &player.effect.graph, player.saved_clip());
    let is_whole = clip.duration.is_none() && scene.export.kind != ExportKind::Picture;
    let end = if is_whole { scene.last_release() + graph.memory } else { clip.start + clip.duration.unwrap_or(0.0) };
    ensure!(end <= LONGEST && graph.alive.iter().sum::<f64>() <= MOST_PARTICLES);
    let duration = if is_whole { auto_duration::time_left(&player, clip.start, FPS, false)? } else { end - clip.start };
    let mut moments: Vec<f64> =
        (0..MOMENTS).map(|it| clip.start + duration * f64::from(it) / f64::from(MOMENTS)).collect();
    moments.dedup();
    let size = Size { width: scene.export.width, height: scene.export.height };
    Ok(AutoFit { moments: &moments, fps: FPS, size, deadline: Some(Instant::now() + PATIENCE) }
        .crop(&player, &mut playback.offscreen)?
        .map(|(crop, _)| crop))
}
