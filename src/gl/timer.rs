//! Times the GPU with queries, whose answers are picked up some frames later, so that nothing waits for them.

use super::Gl;
use glow::HasContext;
use std::collections::VecDeque;
use std::time::Duration;

/// While so many queries are unanswered, work goes untimed.
const MOST_PENDING: usize = 8;

pub(crate) struct GpuTimer {
    gl: Gl,
    /// Oldest first.
    pending: VecDeque<glow::Query>,
    spare: Vec<glow::Query>,
}

impl GpuTimer {
    pub fn new(gl: &Gl) -> Self {
        Self { gl: gl.clone(), pending: VecDeque::new(), spare: Vec::new() }
    }

    /// Times the OpenGL commands that `work` gives. Timers cannot be nested.
    pub fn time<R>(&mut self, work: impl FnOnce() -> R) -> R {
        // OpenGL ES has no such queries.
        let has_room = self.pending.len() < MOST_PENDING && !self.gl.driver.is_embedded;
        let query = self.spare.pop().or_else(|| has_room.then(|| unsafe { self.gl.create_query() }.ok())?);
        let Some(query) = query else { return work() };
        unsafe { self.gl.begin_query(glow::TIME_ELAPSED, query) };
        let result = work();
        unsafe { self.gl.end_query(glow::TIME_ELAPSED) };
        self.pending.push_back(query);
        result
    }

    /// The newest time that has come in since the last call. The answer has 32 bits, and stops at 4.29 seconds.
    pub fn poll(&mut self) -> Option<Duration> {
        let ask = |query: glow::Query, what: u32| unsafe { self.gl.get_query_parameter_u32(query, what) };
        let mut newest = None;
        while let Some(query) = self.pending.pop_front_if(|query| ask(*query, glow::QUERY_RESULT_AVAILABLE) != 0) {
            newest = Some(Duration::from_nanos(ask(query, glow::QUERY_RESULT).into()));
            self.spare.push(query);
        }
        newest
    }
}

impl Drop for GpuTimer {
    fn drop(&mut self) {
        self.pending.iter().chain(&self.spare).for_each(|&query| unsafe { self.gl.delete_query(query) });
    }
}
