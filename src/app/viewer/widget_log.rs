//! Writes the names and places of the window's widgets to a file after each frame, for tests and scripts that drive it.

use egui::accesskit::{Role, TreeUpdate};
use egui::{Context, Event, FullOutput, Plugin, RawInput, Rect, pos2};
use serde_json::json;
use std::path::PathBuf;

pub struct Widget<'a> {
    pub name: &'a str,
    /// In points.
    pub rect: Rect,
    /// False for a label.
    pub is_control: bool,
    /// A field's text.
    pub value: Option<&'a str>,
}

/// The widgets that have a name and are enabled.
pub fn widgets(tree: &TreeUpdate) -> impl Iterator<Item = Widget<'_>> {
    let own = tree.nodes.iter().filter(|(_, node)| !node.is_disabled() && node.role() != Role::TextRun);
    own.filter_map(|(_, node)| {
        let bounds = node.bounds()?;
        let rect =
            Rect::from_min_max(pos2(bounds.x0 as f32, bounds.y0 as f32), pos2(bounds.x1 as f32, bounds.y1 as f32));
        Some(Widget {
            name: node.label().or(node.value())?,
            rect,
            is_control: node.role() != Role::Label,
            value: node.value(),
        })
    })
}

struct WidgetLog {
    file: PathBuf,
    frames: u64,
    /// How often a mouse button has gone down or up.
    button_events: usize,
}

pub fn install_if_wanted(context: &Context) {
    if let Some(file) = std::env::var_os("GNIST_WIDGETS") {
        context.enable_accesskit();
        // So that a widget is in its place as soon as it is there.
        context.all_styles_mut(|style| {
            style.animation_time = 0.0;
            style.scroll_animation = egui::style::ScrollAnimation::none();
        });
        context.add_plugin(WidgetLog { file: file.into(), frames: 0, button_events: 0 });
    }
}

impl Plugin for WidgetLog {
    fn debug_name(&self) -> &'static str {
        "widget log"
    }

    fn input_hook(&mut self, _context: &Context, input: &mut RawInput) {
        self.button_events += input.events.iter().filter(|event| matches!(event, Event::PointerButton { .. })).count();
    }

    fn output_hook(&mut self, context: &Context, output: &mut FullOutput) {
        let Some(tree) = &output.platform_output.accesskit_update else { return };
        let focused = tree.nodes.iter().find(|(id, _)| *id == tree.focus).and_then(|(_, node)| node.label());
        let describe = |Widget { name, rect, is_control, value }: Widget<'_>| {
            let rect = rect * output.pixels_per_point;
            let edges = [rect.left(), rect.top(), rect.right(), rect.bottom()];
            json!({ "name": name, "is_control": is_control, "value": value, "rect": edges })
        };
        let pointer = context.pointer_latest_pos().map(|place| place * output.pixels_per_point);
        self.frames += 1;
        let log = json!({
            "frames": self.frames,
            "button_events": self.button_events,
            "pointer": pointer.map(|place| [place.x, place.y]),
            "focused": focused,
            "size": ([context.content_rect().width(), context.content_rect().height()].map(|side| side * output.pixels_per_point)),
            "widgets": widgets(tree).map(describe).collect::<Vec<_>>(),
        });
        // A reader never sees half a file.
        let temp = self.file.with_added_extension("new");
        let _ = std::fs::write(&temp, log.to_string()).and_then(|()| std::fs::rename(&temp, &self.file));
    }
}
