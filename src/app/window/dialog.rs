//! Shows a question, and follows its answer.

use super::question::Question;
use super::viewer::Viewer;
use anyhow::Result;
use egui::{Key, Modal, TextEdit, Ui};
use std::path::PathBuf;

#[derive(Clone, Copy)]
enum Answer {
    Yes,
    No,
    Cancel,
}

pub fn show(ui: &Ui, viewer: &mut Viewer) {
    let Some(mut question) = viewer.question.take() else { return };
    let name = viewer.document.name();
    let modal = Modal::new(egui::Id::unique("question")).show(ui.ctx(), |ui| match &mut question {
        Question::Unsaved(_) => ask(ui, &format!("Save the changes to {name}?"), "Save", Some("Discard")),
        Question::Replace { path, .. } => ask(ui, &format!("{} exists. Replace it?", path.display()), "Replace", None),
        Question::Conflict => {
            let text = "Another program has changed the file, and there are unsaved changes here.";
            ask(ui, text, "Keep mine", Some("Discard mine"))
        }
        Question::Name { name, .. } => {
            ui.label("Save the scene as");
            ui.add(TextEdit::singleline(name).desired_width(360.0)).request_focus();
            ask(ui, "", "Save", None)
        }
    });
    match modal.inner {
        Some(answer) => {
            let result = follow(viewer, question, answer);
            viewer.report(result);
            ui.ctx().request_repaint();
        }
        None => viewer.question = Some(question),
    }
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
        (Question::Unsaved(action), Answer::Yes) => viewer.save(Some(action))?,
        (Question::Unsaved(action), Answer::No) => viewer.force(action),
        (Question::Conflict, Answer::Yes) => viewer.document.is_contested = false,
        (Question::Conflict, Answer::No) => viewer.document.revert(),
        (Question::Replace { path, then }, Answer::Yes) => viewer.save_as(&path, then)?,
        (Question::Name { name, then }, Answer::Yes) => {
            // With no dot in it, the name would be taken for a built-in scene's.
            let mut path = PathBuf::from(name.trim());
            if path.extension().is_none() {
                path.set_extension("toml");
            }
            if path.exists() && path != viewer.document.origin {
                viewer.question = Some(Question::Replace { path, then });
            } else {
                viewer.save_as(&path, then)?;
            }
        }
        _ => {}
    }
    Ok(())
}
