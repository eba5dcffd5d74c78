//! The side panel: which scene, its file and its clock, above the editor.

use super::action::Action;
use super::viewer::Viewer;
use egui::{Button, ComboBox, Slider, SliderClamping, Ui};

const WIDTH: f32 = 360.0;

pub fn show(ui: &mut Ui, viewer: &mut Viewer) {
    egui::Panel::left("sidebar").resizable(false).exact_size(WIDTH).show(ui, |ui| {
        ui.add_space(6.0);
        ui.spacing_mut().slider_width = 120.0;
        let mut actions = Vec::new();
        ui.horizontal(|ui| file_row(ui, viewer, &mut actions));
        ui.horizontal(|ui| clock_row(ui, viewer, &mut actions));
        ui.separator();
        let result = viewer.panel.show(ui, &mut viewer.document, &viewer.stage.camera);
        viewer.report(result);
        actions.into_iter().for_each(|action| viewer.act(action));
    });
}

fn file_row(ui: &mut Ui, viewer: &Viewer, actions: &mut Vec<Action>) {
    let document = &viewer.document;
    ui.allocate_ui(egui::vec2(112.0, ui.spacing().interact_size.y), |ui| {
        ComboBox::from_id_salt("scene").selected_text(document.name()).width(112.0).height(640.0).truncate().show_ui(
            ui,
            |ui| {
                for origin in &viewer.playlist {
                    if ui.selectable_label(*origin == document.origin, origin.to_string_lossy()).clicked() {
                        actions.push(Action::Open(origin.clone()));
                    }
                }
            },
        );
    });
    for (label, keys, is_enabled, action) in [
        ("Save", "Ctrl+S", document.is_modified(), Action::Save),
        ("Save as", "Ctrl+Shift+S", true, Action::SaveAs),
        ("Undo", "Ctrl+Z", document.can_undo(), Action::Undo),
        ("Redo", "Ctrl+Shift+Z", document.can_redo(), Action::Redo),
    ] {
        actions.extend(ui.add_enabled(is_enabled, Button::new(label)).on_hover_text(keys).clicked().then_some(action));
    }
}

fn clock_row(ui: &mut Ui, viewer: &Viewer, actions: &mut Vec<Action>) {
    let stage = &viewer.stage;
    let scene = viewer.document.scene();
    let pause = Button::new(if stage.is_paused { "Play" } else { "Pause" }).min_size(egui::vec2(48.0, 0.0));
    actions.extend(ui.add(pause).clicked().then_some(Action::TogglePause));
    actions.extend(ui.button("Restart").clicked().then_some(Action::Restart));

    let releases = scene.systems.iter().map(|system| system.last_release()).filter(|last| last.is_finite());
    let end = (releases.fold(scene.preview, f64::max) + 7.0).ceil().min(600.0);
    let mut time = stage.time();
    ui.spacing_mut().slider_width = 160.0;
    let slider = Slider::new(&mut time, 0.0..=end).clamping(SliderClamping::Never).update_while_editing(false);
    let slider = slider.custom_formatter(|time, _| format!("{time:.2}")).suffix(" s");
    if ui.add(slider).changed() {
        actions.extend((!stage.is_paused).then_some(Action::TogglePause));
        actions.push(Action::Seek(time.clamp(0.0, crate::limits::TIME)));
    }
}
