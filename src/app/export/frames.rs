//! Plays a scene frame by frame, as the window and the exporters do.

use crate::gl::CallerState;
use crate::gpu::GpuPool;
use crate::settings::{check, units};
use crate::sim::time::LONGEST_REPLAY;
use crate::sim::time::{Nanos, SECOND, nanos, seconds};
use crate::{Player, Result};

impl Player {
    /// Plays on to `time` as a window would: by whole frames counted from time 0, and one last, shorter step.
    pub(crate) fn play_frames(&mut self, time: f64, fps: f64) -> Result<()> {
        self.frames_to(time, fps)?.try_for_each(|instant| self.play_to(instant))
    }

    /// Like [`time`](Self::time), but negative during the prewarm.
    pub(crate) fn clock(&self) -> f64 {
        seconds(self.now)
    }

    /// The instants that [`play_frames`](Self::play_frames) plays to.
    pub(crate) fn frames_to(&mut self, time: f64, fps: f64) -> Result<impl Iterator<Item = Nanos> + use<>> {
        check::argument("time", time, &units::TIME)?;
        let until = nanos(time);
        self.skip_ahead(until);
        // Long before the end, whole seconds do as well as frames, and are quicker.
        let now = self.now;
        let framed_from = (until - LONGEST_REPLAY).max(now);
        let strides = (now + SECOND..framed_from).step_by(SECOND as usize);
        let frames = ((seconds(framed_from) * fps).floor() as i64..).map(move |frame| nanos(frame as f64 / fps));
        let frames =
            frames.skip_while(move |&instant| instant < framed_from).take_while(move |&instant| instant < until);
        Ok(strides.chain(frames).chain([until]))
    }

    /// Waits for the GPU, after which the counts are exact.
    pub(crate) fn settle(&mut self) {
        if let Some(gpu) = &mut self.gpu {
            let _caller = CallerState::for_buffers(&gpu.compute.gl);
            gpu.pools.iter_mut().flatten().for_each(GpuPool::settle_count);
        }
    }
}
