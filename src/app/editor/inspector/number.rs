//! The panel's controls for numbers. A number is shown in full, so that to look at it never rounds it.

use crate::app::editor::theme::AXES;
use crate::settings::check::as_typed;
use crate::settings::units::Unit;
use egui::{DragValue, Response, RichText, Slider, SliderClamping, Ui};

/// For its number, its unit and a small button.
const ROOM_AFTER_SLIDER: f32 = 118.0;

/// What a control needs to know of its key.
#[derive(Clone)]
pub struct Field {
    /// For screen readers and tests.
    pub name: String,
    pub unit: Unit,
}

impl Field {
    pub fn new(name: impl Into<String>, unit: Unit) -> Self {
        Self { name: name.into(), unit }
    }

    /// One of the controls that make it up.
    pub fn part(&self, part: impl std::fmt::Display) -> Self {
        Self::new(format!("{} {part}", self.name), self.unit.clone())
    }
}

pub trait Number: Copy + PartialEq {
    const IS_WHOLE: bool;
    fn widened(self) -> f64;
    fn nearest(value: f64) -> Self;
}

macro_rules! numbers {
    ($($type:ty: $is_whole:literal, $widened:expr, $rounded:expr;)*) => {$(
        impl Number for $type {
            const IS_WHOLE: bool = $is_whole;

            fn widened(self) -> f64 {
                $widened(self)
            }

            fn nearest(value: f64) -> Self {
                $rounded(value) as Self
            }
        }
    )*};
}

numbers! {
    f32: false, as_typed, f64::from;
    f64: false, f64::from, f64::from;
    u32: true, f64::from, f64::round;
}

fn parse(text: &str) -> Option<f64> {
    let text: String = text.split_whitespace().collect();
    text.replace(',', ".").replace('−', "-").parse().ok().filter(|number: &f64| number.is_finite())
}

/// Dragging stops at the unit's bounds. What is typed is left as it is, so that the user is told if it is refused.
pub fn field<T: Number>(ui: &mut Ui, value: &mut T, field: &Field) -> Response {
    prefixed(ui, value, field, "")
}

pub fn prefixed<T: Number>(ui: &mut Ui, value: &mut T, field: &Field, prefix: impl Into<RichText>) -> Response {
    let Unit { usual, allowed, .. } = &field.unit;
    let mut number = value.widened();
    let span = usual.end() - usual.start();
    let speed = if span >= 1000.0 && *usual.start() >= 0.0 { (number / 100.0).max(0.2) } else { span / 500.0 };
    let control = DragValue::new(&mut number).speed(if T::IS_WHOLE { speed.max(0.1) } else { speed });
    let control = control.custom_formatter(|number, _| number.to_string()).custom_parser(parse);
    let control = if T::IS_WHOLE { control.max_decimals(0) } else { control };
    let prefix: RichText = prefix.into();
    let control = if prefix.is_empty() { control } else { control.prefix(prefix) };
    let response = ui.add(control.update_while_editing(false)).accessible_name(&field.name);
    if response.changed() {
        *value = T::nearest(if response.dragged() { number.clamp(*allowed.start(), *allowed.end()) } else { number });
    }
    response
}

/// The slider spans the usual values. Its number can be dragged or typed past them.
pub fn slider<T: Number>(ui: &mut Ui, value: &mut T, of: &Field) -> bool {
    let Unit { usual, allowed, .. } = &of.unit;
    let before = *value;
    let mut number = value.widened();
    ui.spacing_mut().slider_width = (ui.available_width() - ROOM_AFTER_SLIDER).max(30.0);
    let slider = Slider::new(&mut number, usual.clone()).clamping(SliderClamping::Never).show_value(false);
    // Counts, times and sizes are chosen by their ratios.
    let is_count = *usual.end() >= 1000.0;
    let is_logarithmic = *usual.start() >= 0.0 && (is_count || ["s", "units"].contains(&of.unit.name));
    let slider = slider.logarithmic(is_logarithmic).smallest_positive(if is_count { 1.0 } else { usual.end() / 500.0 });
    if ui.add(slider).accessible_name(of.part("slider").name).changed() {
        *value = T::nearest(number.clamp(*allowed.start(), *allowed.end()));
    }
    field(ui, value, of);
    unit(ui, of);
    *value != before
}

fn unit(ui: &mut Ui, of: &Field) {
    let symbol = of.unit.name.replace("degrees", "°").replace("1/", "/").replace("pixels", "px").replace("units", "u");
    if !["", "particles", "cells"].contains(&of.unit.name) {
        ui.label(symbol).on_hover_text(of.unit.name);
    }
}

pub fn vector(ui: &mut Ui, values: &mut [f32], of: &Field) -> bool {
    let letters: &[&str] = match values.len() {
        3 if of.name.contains("color") => &["R", "G", "B"],
        2 if of.unit.name == "degrees" => &["α", "β"],
        4 => &["X", "Y", "W", "H"],
        _ => &["X", "Y", "Z"],
    };
    let mut is_changed = false;
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 4.0;
        for (index, (value, letter)) in values.iter_mut().zip(letters).enumerate() {
            let letter = RichText::new(format!("{letter} ")).color(AXES[index % 3]);
            is_changed |= prefixed(ui, value, &of.part(index + 1), letter).changed();
        }
        unit(ui, of);
    });
    is_changed
}
