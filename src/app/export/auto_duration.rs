//! Finds when an effect is over.

use super::audio;
use super::progress::{Progress, play_to};
use crate::sim::time::nanos;
use crate::{Player, Scene, SystemSettings, limits};
use anyhow::{Result, bail, ensure};

/// The end is looked for in steps of so many seconds, and then within the last of them.
const STEPS: [f64; 2] = [1.0 / 20.0, 1.0 / 4000.0];

impl Scene {
    /// A system that emits for ever, if there is one.
    pub(crate) fn endless_system(&self) -> Option<&SystemSettings> {
        self.roots().find(|system| system.last_release().is_infinite())
    }
}

/// Seconds from `start` until the last particle is gone, and if sound `is_recorded`, until that has died away. The
/// `player` has yet to be played.
pub fn time_left(player: &Player, start: f64, fps: f64, is_recorded: bool) -> Result<f64> {
    if let Some(system) = player.scene().endless_system() {
        bail!(
            "--duration auto needs an effect that ends, and the system {:?} releases for ever: give its emitter a \
             `duration` and no `repeat`, or give --duration in seconds",
            system.name
        );
    }
    let too_long = || format!("this effect lasts longer than the {} hours that an export may", limits::EXPORT / 3600.0);
    let mut unfinished = player.scene().last_release().max(start);
    ensure!(unfinished - start <= limits::EXPORT, too_long());
    let mut progress = Progress::new("seconds searched", player.effect.graph.memory.ceil() as u64);
    let first = unfinished;
    let mut silence = 0.0;
    for step in STEPS {
        let mut copy = player.clone();
        play_to(&mut copy, unfinished, fps)?;
        loop {
            copy.play_to(nanos(unfinished + step))?;
            copy.settle();
            for cue in copy.take_sounds().iter().filter(|_| is_recorded) {
                silence = audio::end(cue, &copy.camera()).max(silence);
            }
            if copy.is_finished() {
                break;
            }
            unfinished += step;
            ensure!(unfinished - start <= limits::EXPORT, too_long());
            progress.reach((unfinished - first) as u64)?;
        }
    }
    let end = unfinished.max(silence);
    ensure!(end > start, "no particle is alive from {start} s on, so --duration auto has nothing to write");
    ensure!(end - start <= limits::EXPORT, too_long());
    Ok(end + STEPS[1] - start)
}
