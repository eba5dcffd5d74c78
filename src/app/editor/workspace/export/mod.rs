//! The Export tab. It runs `gnist render` as a process of its own, so the command that it shows is what it does.

mod form;
mod job;
mod preview;
pub mod settings;

use crate::app::editor::Document;
use crate::app::viewer::action::Action;
use crate::app::viewer::shell;
use crate::app::viewer::stage::Playback;
use crate::app::viewer::theme::{ACCENT, ERROR, FAINT, TEXT};
use anyhow::{Result, ensure};
use egui::{Button, Label, ProgressBar, RichText, ScrollArea, Ui, vec2};
use job::{ExportJob, JobOutcome, JobStatus};
use preview::Preview;
use settings::ExportSettings;
use std::path::PathBuf;

/// An export that runs, or the last one.
struct ExportRun {
    job: ExportJob,
    output: PathBuf,
    preview: Preview,
}

#[derive(Default)]
pub struct ExportTab {
    pub settings: ExportSettings,
    latest: Option<ExportRun>,
}

impl ExportTab {
    /// An export that is running goes on.
    pub fn forget_scene(&mut self) {
        self.settings.forget_scene();
        self.latest.take_if(|export| export.job.status.outcome.is_some());
    }

    pub fn is_running(&self) -> bool {
        self.latest.as_ref().is_some_and(|export| export.job.status.outcome.is_none())
    }

    pub fn has_moving_preview(&self) -> bool {
        self.latest.as_ref().is_some_and(|export| export.preview.moves())
    }

    pub fn start(&mut self, document: &Document, playback: &Playback) -> Result<()> {
        ensure!(!self.is_running(), "an export is running: wait for it, or cancel it");
        let output = self.settings.output(document);
        let job = ExportJob::start(document, &output, &self.settings.options(playback))?;
        let preview = Preview::of(self.settings.first_file(document), self.settings.cells());
        self.latest = Some(ExportRun { job, output, preview });
        Ok(())
    }

    /// Returns what to tell the user, once, when the export has ended.
    pub fn follow_job(&mut self) -> Option<String> {
        let ExportRun { job, output, .. } =
            self.latest.as_mut().filter(|export| export.job.status.outcome.is_none())?;
        job.follow();
        Some(match job.status.outcome.as_ref()? {
            JobOutcome::Written => format!("Exported {}", output.display()),
            JobOutcome::Cancelled => "The export was cancelled".into(),
            JobOutcome::Failed(_) => "The export failed: the Export tab says why".into(),
        })
    }

    pub fn show(&mut self, ui: &mut Ui, document: &Document, playback: &Playback) -> Option<Action> {
        let all = |ui: &mut Ui| {
            ui.add_enabled_ui(!self.is_running(), |ui| form::show(ui, &mut self.settings, playback));
            if !playback.player.muted.is_empty() {
                ui.colored_label(ACCENT, "Solo and mute are for the view: all layers are exported.");
            }
            ui.add_space(6.0);
            let action = if self.is_running() { None } else { ui.horizontal(|ui| self.buttons(ui, document)).inner };
            self.latest.iter_mut().for_each(|export| export.show(ui));
            ui.separator();
            self.command(ui, document, playback);
            action
        };
        ScrollArea::vertical().id_salt("export").auto_shrink(false).show(ui, all).inner
    }

    fn buttons(&self, ui: &mut Ui, document: &Document) -> Option<Action> {
        let export = Button::new(RichText::new("Export as…").color(TEXT)).fill(ui.visuals().selection.bg_fill);
        let is_chosen = ui.add(export.min_size(vec2(110.0, 26.0))).clicked();
        let output = self.settings.output(document);
        let is_same =
            |export: &ExportRun| export.output == output && export.job.status.outcome == Some(JobOutcome::Written);
        let again = Button::new("Export again").min_size(vec2(0.0, 26.0));
        let is_again = self.latest.as_ref().is_some_and(is_same)
            && ui.add(again).on_hover_text(format!("Replace {}", output.display())).clicked();
        is_chosen.then_some(Action::ExportAs).or(is_again.then_some(Action::Export))
    }

    fn command(&self, ui: &mut Ui, document: &Document, playback: &Playback) {
        let command = shell::line(self.settings.command(document, playback));
        ui.horizontal(|ui| {
            let condition = if document.is_on_disk() { "" } else { ", once the scene is saved" };
            ui.colored_label(FAINT, format!("The same in a terminal{condition}:"));
            if ui.button("Copy").clicked() {
                ui.ctx().copy_text(command.clone());
            }
        });
        ui.add(Label::new(RichText::new(command).monospace().color(TEXT)).wrap());
    }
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
