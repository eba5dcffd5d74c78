//! A `gnist render` that runs beside the window, on a copy of the document.

use crate::app::editor::Document;
use anyhow::{Context, Result};
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, TryRecvError, channel};
use tempfile::TempDir;

#[derive(Debug, PartialEq)]
pub enum JobOutcome {
    Written,
    Cancelled,
    Failed(String),
}

#[derive(Default)]
pub struct JobProgress {
    pub text: String,
    pub share: f32,
}

impl JobProgress {
    /// Of a line such as `frame 3/64`.
    fn read(line: &str) -> Option<Self> {
        let (done, total) = line.rsplit_once(' ')?.1.split_once('/')?;
        Some(Self { text: line.into(), share: done.parse::<f32>().ok()? / total.parse::<f32>().ok()?.max(1.0) })
    }
}

#[derive(Default)]
pub struct JobStatus {
    pub progress: JobProgress,
    pub notes: Vec<String>,
    /// None while it runs.
    pub outcome: Option<JobOutcome>,
}

pub struct ExportJob {
    pub status: JobStatus,
    process: Child,
    lines: Receiver<String>,
    /// From the line that begins with "error:" on.
    error: Vec<String>,
    /// It holds the copy.
    _folder: TempDir,
}

impl ExportJob {
    pub fn start(document: &Document, output: &Path, options: &[String]) -> Result<Self> {
        let folder = tempfile::tempdir().context("cannot make a temporary folder for the export")?;
        let scene = folder.path().join("scene.toml");
        document.save_copy(&scene)?;
        let mut command = Command::new(std::env::current_exe()?);
        command.arg("render").arg(scene).arg("-o").arg(std::path::absolute(output)?).args(options).arg("--supervised");
        command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::piped());
        let mut process = command.spawn().context("cannot start the export")?;
        let stderr = BufReader::new(process.stderr.take().context("cannot hear the export")?);
        let (sender, lines) = channel();
        std::thread::spawn(move || {
            let mut lines = stderr.split(b'\n').map_while(Result::ok);
            lines.try_for_each(|line| sender.send(String::from_utf8_lossy(&line).trim_end().to_owned()))
        });
        let status =
            JobStatus { progress: JobProgress { text: "starting".into(), share: 0.0 }, ..JobStatus::default() };
        Ok(Self { status, process, lines, error: Vec::new(), _folder: folder })
    }

    /// Takes in what the process has said since.
    pub fn follow(&mut self) {
        loop {
            match self.lines.try_recv() {
                Ok(line) => self.read_line(line),
                Err(TryRecvError::Empty) => return,
                Err(TryRecvError::Disconnected) => break,
            }
        }
        let is_cancelled = self.process.stdin.is_none();
        self.status.outcome = Some(match self.process.wait() {
            Ok(status) if status.success() => JobOutcome::Written,
            _ if is_cancelled => JobOutcome::Cancelled,
            Ok(status) if self.error.is_empty() => JobOutcome::Failed(format!("it ended with {status}")),
            Ok(_) => JobOutcome::Failed(self.error.join("\n")),
            Err(error) => JobOutcome::Failed(error.to_string()),
        });
    }

    fn read_line(&mut self, line: String) {
        if line.starts_with("error: ") || !self.error.is_empty() {
            self.error.push(line.trim_start_matches("error: ").into());
        } else if line.starts_with("note: ") {
            self.status.notes.push(line);
        } else if let Some(progress) = JobProgress::read(&line) {
            self.status.progress = progress;
        }
    }

    /// The process stops at its next frame, and removes what it has begun.
    pub fn cancel(&mut self) {
        self.process.stdin = None;
    }
}

impl Drop for ExportJob {
    fn drop(&mut self) {
        // This closes its standard input first.
        let _ = self.process.wait();
    }
}
