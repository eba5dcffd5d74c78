//! Shows the question or the file dialog that is open, and follows its answer.

use super::action::Action;
use super::question::Question;
use super::state::Viewer;
use crate::app::editor::files::{Choice, PendingSave};
use anyhow::Result;
use egui::{Key, Modal, Ui};

#[derive(Clone, Copy)]
enum Answer {
    Yes,
    No,
    Cancel,
}

pub fn show(ui: &Ui, viewer: &mut Viewer) {
    let result = if let Some(question) = viewer.question.take() {
        show_question(ui, viewer, question)
    } else {
        let choice = viewer.chooser.as_mut().and_then(|(chooser, _)| chooser.show(ui));
        match viewer.chooser.take_if(|_| choice.is_some()).zip(choice) {
            Some(((_, purpose), Choice::File { path, is_confirmed })) => viewer.use_chosen(path, purpose, is_confirmed),
            _ => Ok(()),
        }
    };
    viewer.report(result);
}

fn show_question(ui: &Ui, viewer: &mut Viewer, question: Question) -> Result<()> {
    let name = viewer.document.name();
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
        Some(answer) => follow(viewer, question, answer)?,
        None => viewer.question = Some(question),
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

fn follow(viewer: &mut Viewer, question: Question, answer: Answer) -> Result<()> {
    match (question, answer) {
        (Question::Unsaved(action), Answer::Yes) => viewer.save(PendingSave { then: Some(action) })?,
        (Question::Unsaved(action), Answer::No) => viewer.force(action),
        (Question::Exporting, Answer::Yes) => viewer.ask_if_unsaved(Action::Quit),
        (Question::Conflict(save), Answer::Yes) => {
            viewer.document.is_contested = false;
            save.map(|save| viewer.save(save)).transpose()?;
        }
        (Question::Conflict(_), Answer::No) => viewer.document.revert(),
        (Question::Replace { path, purpose, .. }, Answer::Yes) => viewer.use_confirmed(path, purpose)?,
        _ => {}
    }
    Ok(())
}
