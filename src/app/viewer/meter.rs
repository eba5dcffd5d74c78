//! How long a part of each frame takes, on the CPU and on the GPU, smoothed for the overlay.

use crate::gl::{Gl, GpuTimer};
use std::time::{Duration, Instant};

pub struct FrameTimer {
    timer: GpuTimer,
    pub cpu_milliseconds: f64,
    /// A few frames old.
    pub gpu_milliseconds: f64,
}

impl FrameTimer {
    pub fn new(gl: &Gl) -> Self {
        Self { timer: GpuTimer::new(gl), cpu_milliseconds: 0.0, gpu_milliseconds: 0.0 }
    }

    /// It never waits for the GPU, which can so draw one frame while the CPU prepares the next.
    pub fn measure<R>(&mut self, work: impl FnOnce() -> R) -> R {
        if let Some(time) = self.timer.poll() {
            smooth(&mut self.gpu_milliseconds, time);
        }
        self.timer.time(|| {
            let start = Instant::now();
            let result = work();
            smooth(&mut self.cpu_milliseconds, start.elapsed());
            result
        })
    }
}

/// Jitter is evened out, and a real change is followed at once.
fn smooth(milliseconds: &mut f64, latest: Duration) {
    let latest = latest.as_secs_f64() * 1e3;
    let is_alike = (0.5..2.0).contains(&(latest / *milliseconds));
    *milliseconds += (latest - *milliseconds) * if is_alike { 0.1 } else { 0.7 };
}
