//! The Export tab. It runs `gnist render` on a copy of the document, as a process of its own, so the command that it shows
//! is what it does.

pub mod command;
mod files;
pub mod framing;
mod preview;

use super::action::Action;
use super::document::Document;
use super::document::paths::under;
use super::document::rewrite::KeyEdit;
use super::inspector::Inspector;
use super::theme::{ACCENT, ERROR, FAINT, TEXT};
use crate::app::export::Size;
use crate::app::export::saved::SavedClip;
use crate::app::playback::Playback;
use anyhow::{Context, Result, ensure};
use command::shell_line;
use egui::{Button, Label, ProgressBar, RichText, ScrollArea, Ui, vec2};
use preview::Preview;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, TryRecvError, channel};
use tempfile::TempDir;

/// An export that runs, or the last one.
struct ExportRun {
    job: ExportJob,
    output: PathBuf,
    preview: Preview,
}

#[derive(Default)]
pub struct ExportTab {
    pub framing: framing::Framing,
    latest: Option<ExportRun>,
}

impl ExportTab {
    /// An export that is running goes on.
    pub fn forget_scene(&mut self) {
        self.latest.take_if(|export| export.job.status.outcome.is_some());
    }

    pub fn is_running(&self) -> bool {
        self.latest.as_ref().is_some_and(|export| export.job.status.outcome.is_none())
    }

    pub fn has_moving_preview(&self) -> bool {
        self.latest.as_ref().is_some_and(|export| export.preview.moves())
    }

    /// The view becomes the scene's camera first, and for one picture the playhead its time, so that the export can be repeated.
    pub fn start(&mut self, document: &mut Document, playback: &mut Playback) -> Result<()> {
        ensure!(!self.is_running(), "an export is running: wait for it, or cancel it");
        document.use_camera(&playback.camera)?;
        let export = &document.scene().export;
        if export.kind == crate::ExportKind::Picture && export.start.is_none() {
            let time = format!("{:?}", (playback.time() * 1e3).round() / 1e3);
            document.edit(vec![KeyEdit::set(under(&[], &["export", "start"]), time)])?;
        }
        document.take_changed_scene().map(|scene| playback.update(scene)).transpose()?;
        let (export, file) = (&document.scene().export, document.export_file());
        let output = export.output(&file);
        let job = ExportJob::start(document, &output, &files::options(playback))?;
        let cells = export.is_flipbook().then_some(Size { width: export.columns, height: export.rows });
        let preview = Preview::of(export.first_file(&file), cells);
        self.latest = Some(ExportRun { job, output, preview });
        Ok(())
    }

    /// Returns what to tell the user, once, when the export has ended.
    pub fn poll_job(&mut self) -> Option<String> {
        let ExportRun { job, output, .. } =
            self.latest.as_mut().filter(|export| export.job.status.outcome.is_none())?;
        job.follow();
        Some(match job.status.outcome.as_ref()? {
            JobOutcome::Written => format!("Exported {}", output.display()),
            JobOutcome::Cancelled => "The export was cancelled".into(),
            JobOutcome::Failed(_) => "The export failed: the Export tab says why".into(),
        })
    }

    pub fn show(
        &mut self,
        ui: &mut Ui,
        inspector: &mut Inspector,
        document: &mut Document,
        playback: &Playback,
    ) -> Option<Action> {
        let all = |ui: &mut Ui| {
            ui.add_enabled_ui(!self.is_running(), |ui| inspector.show_export(ui, document, playback.time()));
            let SavedClip { start, obstacle, missed, .. } = playback.player.saved_clip();
            if let Some(obstacle) = obstacle {
                let obstacle = obstacle.replace("`--loop`", "A loop").replace("the system", "the layer");
                ui.colored_label(ACCENT, format!("It will have a seam. {obstacle}"));
            }
            if !missed.is_empty() {
                let missed = missed.join(", ");
                ui.colored_label(ACCENT, format!("It starts at {start} s, when these layers are over: {missed}."));
            }
            if !playback.player.muted.is_empty() {
                ui.colored_label(ACCENT, "Solo and mute are for the view: all layers are exported.");
            }
            ui.add_space(6.0);
            let action = if self.is_running() { None } else { ui.horizontal_wrapped(|ui| buttons(ui, document)).inner };
            self.latest.iter_mut().for_each(|export| export.show(ui));
            ui.separator();
            command(ui, document, playback);
            action
        };
        ScrollArea::vertical().id_salt("export").auto_shrink(false).show(ui, all).inner
    }
}

fn buttons(ui: &mut Ui, document: &Document) -> Option<Action> {
    let export = Button::new(RichText::new("Export as…").color(TEXT)).fill(ui.visuals().selection.bg_fill);
    let is_chosen = ui.add(export.min_size(vec2(110.0, 26.0))).clicked();
    let again = Button::new(format!("Export again to {}", document.scene().export.file)).min_size(vec2(0.0, 26.0));
    let is_again = document.has_exported() && ui.add(again.wrap()).accessible_name("Export again").clicked();
    is_chosen.then_some(Action::ExportAs).or(is_again.then_some(Action::Export))
}

fn command(ui: &mut Ui, document: &Document, playback: &Playback) {
    let command = shell_line(document.export_command(playback));
    ui.horizontal(|ui| {
        let condition = if document.is_on_disk() { "" } else { ", once the scene is saved" };
        ui.colored_label(FAINT, format!("The same in a terminal{condition}:"));
        if ui.button("Copy").clicked() {
            ui.ctx().copy_text(command.clone());
        }
    });
    ui.add(Label::new(RichText::new(command).monospace().color(TEXT)).wrap());
}

impl ExportRun {
    fn show(&mut self, ui: &mut Ui) {
        let JobStatus { progress, notes, outcome } = &self.job.status;
        let mut cancels = false;
        match outcome {
            None => {
                ui.horizontal(|ui| {
                    cancels = ui.button("Cancel").clicked();
                    ui.add(ProgressBar::new(progress.share).text(&progress.text));
                });
            }
            Some(JobOutcome::Written) => _ = ui.colored_label(TEXT, format!("Wrote {}", self.output.display())),
            Some(JobOutcome::Cancelled) => _ = ui.label("Cancelled. No file was changed."),
            Some(JobOutcome::Failed(cause)) => _ = ui.colored_label(ERROR, format!("Not exported: {cause}")),
        }
        notes.iter().for_each(|note| _ = ui.colored_label(ACCENT, note));
        if *outcome == Some(JobOutcome::Written) {
            self.preview.show(ui);
        }
        if cancels {
            self.job.cancel();
        }
    }
}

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
    /// Parses a line such as `frame 3/64`.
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
    /// The process's output, from the line that begins with "error:" on.
    error: Vec<String>,
    /// Holds the copy of the document.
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

    /// Reads the lines that the process has written since the last call.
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
