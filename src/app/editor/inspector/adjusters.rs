//! Three controls that each change many keys at once: the hue, the scale and the speed.

use super::color;
use super::number::{self, Field};
use crate::app::editor::document::Document;
use crate::app::editor::document::adjust::{Adjustable, Adjustment};
use crate::settings::units::{self, Unit};
use anyhow::Result;
use egui::{Ui, vec2};

const FACTOR: Unit = Unit { allowed: 0.01..=100.0, usual: 0.0..=3.0, ..units::FACTOR };

/// What is being dragged. The two factors count from how things were before, and are 1 again afterwards.
pub struct Adjusting {
    before: Adjustable,
    factors: [f32; 2],
}

/// `layers` is None for the whole effect.
pub fn show(
    ui: &mut Ui,
    document: &mut Document,
    layers: Option<Vec<usize>>,
    held: &mut Option<Adjusting>,
) -> Result<()> {
    held.take_if(|_| !ui.input(|input| input.pointer.any_down()));
    let whose = if layers.is_some() { "the selected layers" } else { "the whole effect" };
    let now = document.adjustable(layers);
    let mut factors = held.as_ref().map_or([1.0; 2], |held| held.factors);
    let mut adjustment = None;
    ui.horizontal(|ui| {
        ui.label("Hue").on_hover_text(format!("Recolours {whose}"));
        let (size, hue) = (vec2(ui.available_width() - 190.0, 18.0), now.hue());
        let pressed = color::area(ui, "overall hue", size, hue.map(|hue| vec2(hue, 0.5)), |at| [at.x, 0.9, 1.0, 1.0]);
        adjustment = pressed.map(|at| Adjustment::Hue(at.x));
        let kinds = [("Scale", Adjustment::Scale as fn(f32) -> Adjustment), ("Speed", Adjustment::Speed)];
        for ((label, kind), factor) in kinds.into_iter().zip(&mut factors) {
            let help = format!("Multiplies the {} of {whose}. Drag, or type a factor.", label.to_lowercase());
            ui.label(label).on_hover_text(&help);
            let field = Field::new(format!("overall {}", label.to_lowercase()), FACTOR);
            if number::prefixed(ui, factor, &field, "×").on_hover_text(help).changed() {
                adjustment = Some(kind(FACTOR.clamp(f64::from(*factor)) as f32));
            }
        }
    });
    let Some(adjustment) = adjustment else { return Ok(()) };
    let held = held.get_or_insert(Adjusting { before: now, factors });
    held.factors = factors;
    document.edit(held.before.edits(adjustment))
}
