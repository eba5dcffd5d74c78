//! Shows on standard error how far long work has come: a bar on a terminal, and elsewhere a line now and then.

use super::temp_file::{check_interrupt, interrupt};
use crate::Player;
use anyhow::Result;
use indicatif::{ProgressBar, ProgressStyle};
use std::io::{IsTerminal, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

/// Work that is done sooner says nothing.
const QUIET_TIME: Duration = Duration::from_secs(1);
const BETWEEN_LINES: Duration = Duration::from_secs(5);

const BETWEEN_REPORTS: Duration = Duration::from_millis(100);

static IS_SUPERVISED: AtomicBool = AtomicBool::new(false);

/// For an export that the window has started: lines of progress come often, and the work stops when standard input ends.
pub fn report_to_supervisor() {
    IS_SUPERVISED.store(true, Ordering::Relaxed);
    std::thread::spawn(|| {
        let _ = std::io::copy(&mut std::io::stdin(), &mut std::io::sink());
        interrupt();
    });
}

fn unless_supervised(wait: Duration) -> Instant {
    Instant::now() + if IS_SUPERVISED.load(Ordering::Relaxed) { BETWEEN_REPORTS } else { wait }
}

pub struct Progress {
    what: &'static str,
    total: u64,
    next_report: Instant,
    bar: Option<ProgressBar>,
}

impl Progress {
    pub fn new(what: &'static str, total: u64) -> Self {
        Self { what, total, next_report: unless_supervised(QUIET_TIME), bar: None }
    }

    /// Notes that `done` of the total are done. Fails if the user has asked to stop.
    pub fn reach(&mut self, done: u64) -> Result<()> {
        if Instant::now() >= self.next_report {
            if std::io::stderr().is_terminal() {
                let style = ProgressStyle::with_template("{msg} {wide_bar} {pos}/{len}, {eta} left")?;
                let new = || ProgressBar::new(self.total).with_style(style).with_message(self.what);
                self.bar.get_or_insert_with(new).set_position(done);
            } else {
                let _ = writeln!(std::io::stderr(), "{} {done}/{}", self.what, self.total);
                self.next_report = unless_supervised(BETWEEN_LINES);
            }
        }
        check_interrupt()
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.iter().for_each(ProgressBar::finish_and_clear);
    }
}

/// Plays on to `time` by frames, showing progress.
pub fn play_to(player: &mut Player, time: f64, fps: f64) -> Result<()> {
    let frames = player.frames_to(time, fps)?;
    let from = player.clock();
    let mut progress = Progress::new("seconds played", (time - from).ceil() as u64);
    for frame in frames {
        player.play_to(frame)?;
        progress.reach((player.clock() - from) as u64)?;
    }
    player.settle();
    Ok(())
}
