//! Streams vertices without stalling: they are written straight into buffers that the driver has finished with.

use super::{Buffer, Fence, Gl, Usage};
use crate::Result;
use std::collections::VecDeque;

/// The smallest buffer, which the systems of an ordinary scene share for many frames.
const SMALLEST: usize = 1 << 20;
/// The most that OpenGL lets a driver ask of a storage block's offset.
const ALIGNMENT: usize = 256;
/// With this many buffers in flight the driver is far behind, and waiting for it is right.
const MOST_IN_FLIGHT: usize = 16;

pub(crate) struct Stream {
    gl: Gl,
    current: Buffer,
    used: usize,
    /// Oldest first.
    in_flight: VecDeque<(Buffer, Fence)>,
}

/// Where a write went. It must be drawn before the next write.
pub(crate) struct StreamRange<'a> {
    pub buffer: &'a Buffer,
    pub offset: usize,
}

impl Stream {
    pub fn new(gl: &Gl) -> Result<Self> {
        Ok(Self {
            gl: gl.clone(),
            current: Buffer::new(gl, SMALLEST, Usage::UploadedOften)?,
            used: 0,
            in_flight: VecDeque::new(),
        })
    }

    /// Has `fill` write all of so many `words`, which must be more than none.
    pub fn write(&mut self, words: usize, fill: impl FnOnce(&mut [u32])) -> Result<StreamRange<'_>> {
        let bytes = 4 * words;
        if self.used + bytes > self.current.bytes() {
            let is_crowded = self.in_flight.len() >= MOST_IN_FLIGHT;
            let free = self.in_flight.pop_front_if(|(_, fence)| is_crowded || fence.has_passed());
            let next = match free.inspect(|(_, fence)| fence.wait()) {
                Some((buffer, _)) if buffer.bytes() >= bytes => buffer,
                _ => Buffer::new(&self.gl, bytes.next_power_of_two().max(SMALLEST), Usage::UploadedOften)?,
            };
            self.in_flight.push_back((std::mem::replace(&mut self.current, next), Fence::new(&self.gl)?));
            self.used = 0;
        }
        let offset = self.used;
        self.current.fill(offset..offset + bytes, fill)?;
        self.used = (offset + bytes).next_multiple_of(ALIGNMENT);
        Ok(StreamRange { buffer: &self.current, offset })
    }
}
