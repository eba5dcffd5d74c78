//! Pausing and stopping, which mean the same for a system, an instance and a player.

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Hold {
    pub is_paused: bool,
    pub is_stopped: bool,
    /// Whether the next `resume` is meant for the stop. Once there has been a pause, it is meant for that.
    is_stop_next: bool,
}

impl Hold {
    pub fn pause(&mut self) {
        self.is_paused = true;
        self.is_stop_next = false;
    }

    pub fn stop(&mut self) {
        self.is_stopped = true;
        self.is_stop_next = !self.is_paused;
    }

    pub fn start(&mut self) {
        self.is_stopped = false;
        self.is_stop_next = false;
    }

    pub fn resume(&mut self) {
        self.is_paused = false;
        if self.is_stop_next {
            self.start();
        }
    }
}
