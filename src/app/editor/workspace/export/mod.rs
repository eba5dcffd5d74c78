//! The Export tab. It runs `gnist render` as a process of its own, so the command that it shows is what it does.

mod form;
mod job;
mod preview;
pub mod settings;

use crate::app::editor::Document;
use crate::app::viewer::action::Action;
use crate::app::viewer::shell;
use crate::app::viewer::stage::Stage;
use crate::app::viewer::theme::{ACCENT, ERROR, FAINT, TEXT};
use anyhow::{Result, ensure};
use egui::{Button, Label, ProgressBar, RichText, ScrollArea, Ui, vec2};
use job::{Ending, Job, Report};
use preview::Preview;
use settings::ExportSettings;
use std::path::PathBuf;

/// An export that runs, or the last one.
struct Export {
    job: Job,
    output: PathBuf,
    preview: Preview,
}

#[derive(Default)]
pub struct Exporter {
    pub settings: ExportSettings,
    latest: Option<Export>,
}

impl Exporter {
    /// An export that is running goes on.
    pub fn forget_scene(&mut self) {
        self.settings.forget_scene();
        self.latest.take_if(|export| export.job.report.ending.is_some());
    }

    pub fn is_running(&self) -> bool {
        self.latest.as_ref().is_some_and(|export| export.job.report.ending.is_none())
    }

    pub fn has_moving_preview(&self) -> bool {
        self.latest.as_ref().is_some_and(|export| export.preview.moves())
    }

    pub fn start(&mut self, document: &Document, stage: &Stage) -> Result<()> {
        ensure!(!self.is_running(), "an export is running: wait for it, or cancel it");
        let output = self.settings.output(document);
        let job = Job::start(document, &output, &self.settings.options(stage))?;
        let preview = Preview::of(self.settings.first_file(document), self.settings.cells());
        self.latest = Some(Export { job, output, preview });
        Ok(())
    }

    /// Returns what to tell the user, once, when the export has ended.
    pub fn follow_job(&mut self) -> Option<String> {
        let Export { job, output, .. } = self.latest.as_mut().filter(|export| export.job.report.ending.is_none())?;
        job.follow();
        Some(match job.report.ending.as_ref()? {
            Ending::Written => format!("Exported {}", output.display()),
            Ending::Cancelled => "The export was cancelled".into(),
            Ending::Failed(_) => "The export failed: the Export tab says why".into(),
        })
    }

    pub fn show(&mut self, ui: &mut Ui, document: &Document, stage: &Stage) -> Option<Action> {
        let all = |ui: &mut Ui| {
            ui.add_enabled_ui(!self.is_running(), |ui| form::show(ui, &mut self.settings, stage));
            if !stage.player.muted.is_empty() {
                ui.colored_label(ACCENT, "Solo and mute are for the view: all layers are exported.");
            }
            ui.add_space(6.0);
            let action = if self.is_running() { None } else { ui.horizontal(|ui| self.buttons(ui, document)).inner };
            self.latest.iter_mut().for_each(|export| export.show(ui));
            ui.separator();
            self.command(ui, document, stage);
            action
        };
        ScrollArea::vertical().id_salt("export").auto_shrink(false).show(ui, all).inner
    }

    fn buttons(&self, ui: &mut Ui, document: &Document) -> Option<Action> {
        let export = Button::new(RichText::new("Export as…").color(TEXT)).fill(ui.visuals().selection.bg_fill);
        let is_chosen = ui.add(export.min_size(vec2(110.0, 26.0))).clicked();
        let output = self.settings.output(document);
        let is_same = |export: &Export| export.output == output && export.job.report.ending == Some(Ending::Written);
        let again = Button::new("Export again").min_size(vec2(0.0, 26.0));
        let is_again = self.latest.as_ref().is_some_and(is_same)
            && ui.add(again).on_hover_text(format!("Replace {}", output.display())).clicked();
        is_chosen.then_some(Action::ExportAs).or(is_again.then_some(Action::Export))
    }

    fn command(&self, ui: &mut Ui, document: &Document, stage: &Stage) {
        let command = shell::line(self.settings.command(document, stage));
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

impl Export {
    fn show(&mut self, ui: &mut Ui) {
        let Report { progress, notes, ending } = &self.job.report;
        let mut cancels = false;
        match ending {
            None => {
                ui.horizontal(|ui| {
                    cancels = ui.button("Cancel").clicked();
                    ui.add(ProgressBar::new(progress.share).text(&progress.text));
                });
            }
            Some(Ending::Written) => _ = ui.colored_label(TEXT, format!("Wrote {}", self.output.display())),
            Some(Ending::Cancelled) => _ = ui.label("Cancelled. No file was changed."),
            Some(Ending::Failed(cause)) => _ = ui.colored_label(ERROR, format!("Not exported: {cause}")),
        }
        notes.iter().for_each(|note| _ = ui.colored_label(ACCENT, note));
        if *ending == Some(Ending::Written) {
            self.preview.show(ui);
        }
        if cancels {
            self.job.cancel();
        }
    }
}
