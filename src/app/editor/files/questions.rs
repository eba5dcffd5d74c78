//! Asks the user before work could be lost, and follows the answer to that or to a file dialog.

use super::file_dialog::FileChoice;
use super::{FilePurpose, PendingSave};
use crate::app::editor::Editor;
use crate::app::editor::action::Action;
use anyhow::Result;
use egui::{Key, Modal, Ui};
use std::path::PathBuf;

/// A question, with what the user was about to do.
pub enum Question {
    Unsaved(Action),
    /// Quitting would stop an export.
    Exporting,
    /// The `path` was chosen, and writing it would replace a file.
    Replace {
        replaced: PathBuf,
        path: PathBuf,
        purpose: FilePurpose,
    },
    /// The file has changed under unsaved changes.
    Conflict(Option<PendingSave>),
}

#[derive(Clone, Copy)]
enum Answer {
    Yes,
    No,
    Cancel,
}

pub fn show(ui: &Ui, editor: &mut Editor) {
    let result = if let Some(question) = editor.question.take() {
        show_question(ui, editor, question)
    } else {
        let choice = editor.chooser.as_mut().and_then(|(chooser, _)| chooser.show(ui));
        match editor.chooser.take_if(|_| choice.is_some()).zip(choice) {
            Some(((_, purpose), FileChoice::File { path, is_confirmed })) => {
                editor.use_chosen(path, purpose, is_confirmed)
            }
            _ => Ok(()),
        }
    };
    editor.show_error(result);
}

fn show_question(ui: &Ui, editor: &mut Editor, question: Question) -> Result<()> {
    let name = editor.document.name();
    let modal = Modal::new(egui::Id::unique("question")).show(ui.ctx(), |ui| match &question {
        Question::Unsaved(action) => {
            let next = if *action == Action::Quit { "quit" } else { "open another scene" };
            ask(ui, &format!("Save the changes to {name} before you {next}?"), "Save", Some("Discard"))
        }
        Question::Exporting => ask(ui, "An export is running. Stop it and quit?", "Quit", None),
        Question::Replace { replaced, .. } => {
            ask(ui, &format!("{} exists. Replace it?", replaced.display()), "Replace", None)
        }
        Question::Conflict(_) => {
            let text = "Another program has changed the file, and there are unsaved changes here.";
            ask(ui, text, "Keep mine", Some("Discard mine"))
        }
    });
    match modal.inner {
        Some(answer) => follow(editor, question, answer)?,
        None => editor.question = Some(question),
    }
    Ok(())
}

fn ask(ui: &mut Ui, text: &str, yes: &str, no: Option<&str>) -> Option<Answer> {
    ui.label(text);
    let choices =
        [(Some(yes), Key::Enter, Answer::Yes), (no, Key::D, Answer::No), (Some("Cancel"), Key::Escape, Answer::Cancel)];
    let buttons = ui.horizontal(|ui| {
        let is_chosen = |&(label, key, _): &(Option<&str>, Key, Answer)| {
            let button = label.map(|label| ui.button(format!("{label} ({})", key.name())));
            button.is_some_and(|button| button.clicked() || ui.input(|input| input.key_pressed(key)))
        };
        choices.into_iter().filter(is_chosen).last()
    });
    buttons.inner.map(|(.., answer)| answer)
}

fn follow(editor: &mut Editor, question: Question, answer: Answer) -> Result<()> {
    match (question, answer) {
        (Question::Unsaved(action), Answer::Yes) => editor.save(PendingSave { then: Some(action) })?,
        (Question::Unsaved(action), Answer::No) => editor.perform(action),
        (Question::Exporting, Answer::Yes) => editor.ask_if_unsaved(Action::Quit),
        (Question::Conflict(save), Answer::Yes) => {
            editor.document.is_contested = false;
            save.map(|save| editor.save(save)).transpose()?;
        }
        (Question::Conflict(_), Answer::No) => editor.document.revert(),
        (Question::Replace { path, purpose, .. }, Answer::Yes) => editor.use_confirmed(path, purpose)?,
        _ => {}
    }
    Ok(())
}
