//! The window's colours.

use egui::Color32;

pub const TEXT: Color32 = Color32::from_gray(225);
pub const FAINT: Color32 = Color32::from_gray(175);
pub const ACCENT: Color32 = Color32::from_rgb(255, 200, 90);
pub const ERROR: Color32 = Color32::from_rgb(255, 130, 120);
/// On the timeline: a layer's bar, and the loop range.
pub const BAR: Color32 = Color32::from_rgb(70, 125, 185);
pub const LOOP: Color32 = Color32::from_rgb(120, 200, 130);
/// The colours of the x, y and z axes.
pub const AXES: [Color32; 3] =
    [Color32::from_rgb(240, 90, 90), Color32::from_rgb(120, 215, 100), Color32::from_rgb(100, 150, 255)];

pub fn apply(style: &mut egui::Style) {
    style.visuals.error_fg_color = ERROR;
    style.visuals.warn_fg_color = ACCENT;
    // A bar that is always there shows that there is more.
    style.spacing.scroll = egui::style::ScrollStyle::thin();
}
