//! What the window tells a reader of the tutorials: how the picture is drawn, and what there is to see in it.

use super::theme::{ACCENT, FAINT, TEXT};
use crate::Scene;
use crate::render::{Mode, Pipeline, Style};
use egui::text::LayoutJob;
use egui::{FontId, Label, RichText, TextFormat, Ui};

/// A description or a caption is cut after so many letters, so that it cannot cover the picture.
const LONGEST_TEXT: usize = 400;

/// One line on what M and F have chosen, and whose way that is.
pub fn render_path_line(ui: &mut Ui, style: Style) {
    let [primitive, whose] = match style.mode {
        Mode::Sprite => ["Point sprites", " (M), tutorial B's way, drawn by "],
        Mode::Quad => ["Textured quads", " (M), tutorial A's way, drawn by "],
        Mode::Splat => ["Splats", " (Shift+M), our own way, drawn by "],
    };
    let pipeline = match style.pipeline {
        Pipeline::Shader => "our shaders",
        Pipeline::Fixed => "that tutorial's OpenGL calls",
    };
    let mut line = LayoutJob::default();
    let promise = "When you press M or F, the picture is meant to stay the same.";
    for (text, color) in [(primitive, ACCENT), (whose, TEXT), (pipeline, ACCENT), (" (F). ", TEXT), (promise, FAINT)] {
        line.append(text, 0.0, TextFormat::simple(FontId::proportional(14.0), color));
    }
    ui.add(Label::new(line).wrap());
}

/// A line that a scene file has written.
pub fn paragraph(ui: &mut Ui, text: &str, size: f32) {
    let mut letters = text.split_whitespace().flat_map(|word| word.chars().chain([' ']));
    let mut text: String = letters.by_ref().take(LONGEST_TEXT).collect();
    text.extend(letters.nth(1).map(|_| '…'));
    if !text.is_empty() {
        ui.add(Label::new(RichText::new(text.trim_end()).size(size).color(TEXT)).wrap());
    }
}

impl Scene {
    pub(crate) fn caption_at(&self, time: f64) -> Option<&str> {
        let begun = self.captions.iter().filter(|caption| caption.at <= time);
        let latest = begun.max_by(|first, second| first.at.total_cmp(&second.at))?;
        Some(latest.text.trim()).filter(|text| !text.is_empty())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_caption_lasts_until_the_next_in_time_whatever_their_order_in_the_file() {
        let text = "format = 1\ncaption = [{ at = 2, text = 'two' }, { at = 1, text = 'one' }, { at = 3 }]";
        let scene = Scene::parse(text, "test.toml").unwrap();
        let shown = [0.9, 1.0, 1.9, 2.0, 3.5].map(|time| scene.caption_at(time));
        assert_eq!(shown, [None, Some("one"), Some("one"), Some("two"), None]);
    }
}
