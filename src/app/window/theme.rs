//! The colours of what is written over the picture.

use egui::Color32;

pub const TEXT: Color32 = Color32::from_gray(225);
pub const FAINT: Color32 = Color32::from_gray(175);
pub const ACCENT: Color32 = Color32::from_rgb(255, 200, 90);
pub const ERROR: Color32 = Color32::from_rgb(255, 130, 120);
