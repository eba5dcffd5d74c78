//! The head of a layer's row: solo and mute, its name under its parent's, and how many of its particles are alive.

use super::{Workspace, toolbars};
use crate::app::editor::action::Action;
use crate::app::editor::inspector::widgets::{self, Named};
use crate::app::editor::theme::{ACCENT, ERROR, FAINT, TEXT};
use crate::app::editor::thumbnails::Thumbnails;
use crate::{Player, Scene, SystemSettings};
use egui::{Align2, Color32, FontId, Id, Key, Layout, Rect, Sense, TextEdit, Ui, UiBuilder, pos2, vec2};
use std::collections::HashSet;

const SWITCH_WIDTH: f32 = 20.0;
const COUNT_WIDTH: f32 = 48.0;
const INDENT: f32 = 12.0;
const DEEPEST_INDENT: usize = 4;

/// A name that is being typed.
pub struct Renaming {
    layer: usize,
    typed: String,
    has_begun: bool,
}

impl Renaming {
    pub fn of(scene: &Scene, layer: usize) -> Option<Self> {
        Some(Self { layer, typed: scene.systems.get(layer)?.name.clone(), has_begun: false })
    }
}

pub struct LayerRow {
    pub layer: usize,
    /// Its level, from [`indents`].
    pub indent: usize,
}

/// The indent of each layer, given its `parents`. A child is indented only if it stands below its parent or that
/// parent's descendants, so that it never seems to belong to another layer.
pub fn indents(parents: &[Vec<usize>]) -> Vec<usize> {
    let mut ancestors = Vec::new();
    let indent = |(layer, own): (usize, &Vec<usize>)| {
        ancestors.truncate(ancestors.iter().rposition(|above| own.contains(above)).map_or(0, |place| place + 1));
        ancestors.push(layer);
        ancestors.len() - 1
    };
    parents.iter().enumerate().map(indent).collect()
}

#[derive(Default)]
pub struct RowResponse {
    pub is_selected: bool,
    /// Whether it is being dragged to another place, and whether it has been dropped there.
    pub is_dragged: bool,
    pub is_dropped: bool,
    pub new_name: Option<String>,
}

pub fn show(
    ui: &mut Ui,
    rect: Rect,
    row: LayerRow,
    workspace: &mut Workspace,
    player: &Player,
    thumbnails: &mut Thumbnails,
    actions: &mut Vec<Action>,
) -> RowResponse {
    let LayerRow { layer, indent } = row;
    let system = &player.scene().systems[layer];
    let solo_mute = &mut workspace.solo_mute;
    let mut rest = rect;
    for (letter, verb, color, set) in
        [("S", "solo", ACCENT, &mut solo_mute.soloed), ("M", "mute", ERROR, &mut solo_mute.muted)]
    {
        let own;
        (own, rest) = rest.split_left_right_at_x(rest.left() + SWITCH_WIDTH);
        let response = ui.interact(own, Id::unique((verb, layer)), Sense::CLICK);
        let idle = ui.style().interact(&response).weak_bg_fill;
        let [fill, ink] = if set.has(system) { [color, Color32::BLACK] } else { [idle, FAINT] };
        ui.painter().rect_filled(own.shrink(2.0), 2.0, fill);
        ui.painter().text(own.center(), Align2::CENTER_CENTER, letter, FontId::proportional(11.0), ink);
        if response.named(format!("{verb} {}", system.name)).on_hover_text(verb).clicked() {
            set.toggle(system);
        }
    }

    let count = player.active_count_of(layer).to_string();
    ui.painter().text(rest.right_center(), Align2::RIGHT_CENTER, count, FontId::proportional(11.0), FAINT);
    let left = rest.left() + 4.0 + INDENT * indent.min(DEEPEST_INDENT) as f32;
    let name = Rect::from_x_y_ranges(left..=rest.right() - COUNT_WIDTH, rest.y_range());
    if indent > 0 {
        let corner = name.left_center() - vec2(9.0, 0.0);
        ui.painter().line(vec![pos2(corner.x, name.top()), corner, corner + vec2(6.0, 0.0)], (1.0, FAINT));
    }
    if let Some(renaming) = workspace.renaming.as_mut().filter(|renaming| renaming.layer == layer) {
        let is_over = rename(ui, name, renaming);
        let typed = workspace.renaming.take_if(|_| is_over).map(|renaming| renaming.typed.trim().to_owned());
        let is_entered = !ui.input(|input| input.key_pressed(Key::Escape));
        return RowResponse {
            new_name: typed.filter(|typed| is_entered && !typed.is_empty()),
            ..RowResponse::default()
        };
    }

    let ink = if player.muted.contains(&layer) { ui.visuals().weak_text_color() } else { TEXT };
    ui.painter_at(name).text(name.left_center(), Align2::LEFT_CENTER, &system.name, FontId::proportional(13.0), ink);
    let response = ui.interact(rest, Id::unique(("layer", layer)), Sense::CLICK | Sense::DRAG);
    let response = response.named(format!("layer {}", system.name));
    actions.extend(response.double_clicked().then_some(Action::BeginRename));
    response.context_menu(|ui| toolbars::layer(ui, layer, player.scene().systems.len(), thumbnails, actions));
    let is_new = !workspace.inspector.selected().contains(&layer);
    RowResponse {
        is_selected: response.clicked() || is_new && (response.secondary_clicked() || response.drag_started()),
        is_dragged: response.dragged(),
        is_dropped: response.drag_stopped() && ui.input(|input| input.pointer.any_released()),
        new_name: None,
    }
}

/// Returns whether the typing is over.
fn rename(ui: &mut Ui, rect: Rect, renaming: &mut Renaming) -> bool {
    let mut ui = ui.new_child(UiBuilder::new().max_rect(rect).layout(Layout::left_to_right(egui::Align::Center)));
    let field = TextEdit::singleline(&mut renaming.typed).id(Id::unique("new name")).desired_width(rect.width());
    let field = ui.add(field).accessible_name("new name");
    if !std::mem::replace(&mut renaming.has_begun, true) {
        field.request_focus();
        widgets::select_all(&field);
    }
    !field.has_focus()
}

/// A set of layers, by their seed names. Those survive a rename and a move.
#[derive(Default)]
pub struct LayerSet(HashSet<String>);

impl LayerSet {
    pub fn has(&self, system: &SystemSettings) -> bool {
        self.0.contains(system.seeding_name())
    }

    pub fn toggle(&mut self, system: &SystemSettings) {
        if !self.0.remove(system.seeding_name()) {
            self.0.insert(system.seeding_name().into());
        }
    }
}

/// Which layers are muted or soloed. It changes only the view, and is not saved with the scene.
#[derive(Default)]
pub struct SoloMute {
    pub muted: LayerSet,
    pub soloed: LayerSet,
}

impl SoloMute {
    /// The layers that are not drawn: all but the soloed ones if there are any, and otherwise the muted ones.
    pub fn hidden(&self, scene: &Scene) -> Vec<usize> {
        let has_solo = scene.systems.iter().any(|system| self.soloed.has(system));
        let is_hidden =
            |system: &SystemSettings| if has_solo { !self.soloed.has(system) } else { self.muted.has(system) };
        (0..scene.systems.len()).filter(|&index| is_hidden(&scene.systems[index])).collect()
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_child_is_indented_only_under_its_own_family() {
        let parents = [vec![], vec![0], vec![1], vec![0], vec![], vec![0], vec![5], vec![8], vec![]];
        assert_eq!(super::indents(&parents), [0, 1, 2, 1, 0, 0, 1, 0, 0]);
    }
}
