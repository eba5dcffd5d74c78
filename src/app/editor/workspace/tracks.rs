//! A layer's track on the timeline: a bar from its first birth to its last death, a mark for each timed change, and the
//! edits that dragging them makes.

use crate::app::editor::document::paths::{in_item, in_system, under};
use crate::app::editor::document::rewrite::KeyEdit;
use crate::app::editor::inspector::widgets::Named;
use crate::app::editor::theme::{ACCENT, BAR, TEXT};
use crate::scene::sub_emitters::SubEmitterGraph;
use crate::{Player, Scene, SystemSettings, Trigger};
use egui::{Align2, CursorIcon, FontId, Id, Rangef, Rect, Sense, Shape, Stroke, Ui, pos2, vec2};

const GRIP_WIDTH: f32 = 8.0;

/// Maps seconds to x on the screen.
#[derive(Clone, Copy)]
pub struct TimeAxis {
    pub x: Rangef,
    /// The time at its left end, and the seconds that it shows.
    pub start: f64,
    pub length: f64,
}

impl TimeAxis {
    pub fn seconds_per_point(self) -> f64 {
        self.length / f64::from(self.x.span())
    }

    pub fn x_of(self, time: f64) -> f32 {
        self.x.clamp(self.x.min + ((time - self.start) / self.seconds_per_point()) as f32)
    }

    pub fn time_at(self, x: f32) -> f64 {
        self.seconds(self.x.clamp(x) - self.x.min + (self.start / self.seconds_per_point()) as f32)
    }

    pub fn end(self) -> f64 {
        self.start + self.length
    }

    pub fn shows(self, time: f64) -> bool {
        (self.start..=self.end()).contains(&time)
    }

    /// Rounded to the power of ten that is nearest to one point.
    fn seconds(self, points: f32) -> f64 {
        let steps_in_one = 10_f64.powf(-self.seconds_per_point().log10().round());
        (f64::from(points) * self.seconds_per_point() * steps_in_one).round() / steps_in_one
    }
}

/// The state at the start of a drag.
pub struct TrackDrag {
    scene: Scene,
    graph: SubEmitterGraph,
    held_at: f64,
    /// The seconds that it was last moved by.
    shift: f64,
}

pub struct LayerTrack<'a> {
    pub player: &'a Player,
    pub layer: usize,
    pub span: LayerSpan,
    pub axis: TimeAxis,
    pub y: Rangef,
}

#[derive(Default)]
pub struct TrackResponse {
    pub is_selected: bool,
    pub edits: Vec<KeyEdit>,
}

impl LayerTrack<'_> {
    pub fn show(&self, ui: &Ui, drag: &mut Option<TrackDrag>) -> TrackResponse {
        self.paint(ui);
        let LayerSpan { first_birth, last_birth, last_death, .. } = self.span;
        let system = &self.player.scene().systems[self.layer];
        let mut grips = vec![(TrackHandle::Bar, first_birth)];
        grips.extend(last_death.is_finite().then_some((TrackHandle::LastDeath, last_death)));
        // A stream with no end is held at the timeline's, where dragging gives it one.
        let held_at = if last_birth.is_finite() { last_birth } else { self.axis.end() };
        grips.extend(system.emitter.is_stream().then_some((TrackHandle::LastBirth, held_at)));
        grips.extend(system.changes.iter().enumerate().map(|(index, change)| (TrackHandle::Change(index), change.at)));

        grips.retain(|&(grip, at)| grip == TrackHandle::Bar || self.axis.shows(at) || drag.is_some());

        let mut outcome = TrackResponse::default();
        for (grip, at) in grips {
            let (name, help) = match grip {
                TrackHandle::Bar => ("bar".into(), "Drag to start it earlier or later, with its parents and children"),
                TrackHandle::LastBirth => ("last birth".into(), "Drag to change how long it releases: its duration"),
                TrackHandle::LastDeath => {
                    ("last death".into(), "Drag to change how long its particles last: their life")
                }
                TrackHandle::Change(index) => (format!("change {}", index + 1), "Drag to move this timed change"),
            };
            let x = self.axis.x_of(at);
            let (range, cursor) = match grip {
                TrackHandle::Bar => (x..=self.axis.x_of(last_death).max(x + 2.0 * GRIP_WIDTH), CursorIcon::Grab),
                _ => (x - GRIP_WIDTH / 2.0..=x + GRIP_WIDTH / 2.0, CursorIcon::ResizeHorizontal),
            };
            let rect = Rect::from_x_y_ranges(range, self.y);
            let response = ui.interact(rect, Id::unique(("grip", self.layer, grip)), Sense::DRAG);
            let response = response.named(format!("{name} of {}", system.name));
            let response = response.on_hover_cursor(cursor).on_hover_text(help);
            if response.drag_started() {
                let (scene, graph) = (self.player.scene().clone(), self.player.effect.graph.clone());
                *drag = Some(TrackDrag { scene, graph, held_at: at, shift: 0.0 });
                outcome.is_selected = true;
            }
            let pulled = ui.input(|input| Some(input.pointer.interact_pos()? - input.pointer.press_origin()?));
            if let (true, Some(drag), Some(pulled)) = (response.dragged(), drag.as_mut(), pulled) {
                // A click is never quite still.
                let is_click = drag.shift == 0.0 && pulled.x.abs() < 3.0;
                let shift = if is_click { 0.0 } else { self.axis.seconds(pulled.x) };
                if std::mem::replace(&mut drag.shift, shift) != shift {
                    outcome.edits = drag_edits(&drag.scene, &drag.graph, self.layer, grip, drag.held_at, shift);
                }
            }
        }
        outcome
    }

    /// The bar is solid while particles are born, and pale while they only live on.
    fn paint(&self, ui: &Ui) {
        let painter = ui.painter();
        let LayerSpan { first_birth, last_birth, last_death, .. } = self.span;
        let system = &self.player.scene().systems[self.layer];
        let color = if self.player.muted.contains(&self.layer) { ui.visuals().weak_text_color() } else { BAR };
        let left = self.axis.x_of(first_birth);
        let until = |time: f64| Rect::from_x_y_ranges(left..=self.axis.x_of(time).max(left + 4.0), self.y.shrink(3.0));
        painter.rect_filled(until(last_death), 3.0, color.gamma_multiply(0.4));
        painter.rect_filled(until(last_birth), 3.0, color);

        let emitter = &system.emitter;
        let parents = emitter.has_parents().then(|| format!("{} of {}", emitter.on, emitter.from.join(", ")));
        let repeat = system.repeat.map(|period| format!("again every {period} s"));
        let note = parents.into_iter().chain(repeat).collect::<Vec<_>>().join(", ");
        let place = pos2(left + 8.0, self.y.center());
        painter.text(place, Align2::LEFT_CENTER, note, FontId::proportional(11.0), TEXT);
        for change in system.changes.iter().filter(|change| self.axis.shows(change.at)) {
            let centre = pos2(self.axis.x_of(change.at), self.y.center());
            painter.hline(centre.x..=self.axis.x_of(change.at + change.ramp), centre.y, (2.0, ACCENT));
            painter.add(diamond(centre, ACCENT));
        }
    }
}

pub fn diamond(centre: egui::Pos2, color: egui::Color32) -> Shape {
    let corners = [vec2(0.0, -6.0), vec2(5.0, 0.0), vec2(0.0, 6.0), vec2(-5.0, 0.0)];
    Shape::convex_polygon(corners.map(|corner| centre + corner).into(), color, Stroke::NONE)
}

/// In seconds. The last two are infinite if it never ends.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct LayerSpan {
    pub first_birth: f64,
    pub last_birth: f64,
    pub last_death: f64,
}

/// The span of each system. One that repeats shows its first run. A child's span follows from its parents' lives.
pub fn layer_spans(scene: &Scene, graph: &SubEmitterGraph) -> Vec<LayerSpan> {
    let mut spans = vec![LayerSpan::default(); scene.systems.len()];
    for &index in &graph.order {
        let emitter = &scene.systems[index].emitter;
        let is_burst = !emitter.is_stream() && !emitter.has_parents();
        let mut first_birth = emitter.start;
        let mut last_birth = emitter.start + if is_burst { 0.0 } else { emitter.duration.unwrap_or(f64::INFINITY) };
        let parents = || graph.parents[index].iter().map(|&parent| (spans[parent], &scene.systems[parent]));
        if emitter.has_parents() {
            let events = parents().map(|(span, parent)| events(span, parent, emitter.on));
            first_birth = first_birth.max(events.clone().map(|[first, _]| first).fold(f64::INFINITY, f64::min));
            last_birth = last_birth.min(events.map(|[_, last]| last).fold(0.0, f64::max)).max(first_birth);
        }
        spans[index] = LayerSpan { first_birth, last_birth, last_death: last_birth + emitter.longest_life() };
    }
    spans
}

/// The earliest and the latest time at which a `parent`'s particles may have children.
fn events(span: LayerSpan, parent: &SystemSettings, trigger: Trigger) -> [f64; 2] {
    let emitter = &parent.emitter;
    let dies_of_age = !emitter.end_at_apex && parent.colliders.is_empty();
    let shortest_life = if dies_of_age { (emitter.life - emitter.life_noise).max(0.0) } else { 0.0 };
    match trigger {
        Trigger::Birth => [span.first_birth, span.last_birth],
        Trigger::Death => [span.first_birth + f64::from(shortest_life), span.last_death],
        _ => [span.first_birth, span.last_death],
    }
}

/// How much time the timeline shows: all that ends, and enough of what does not to see it under way.
pub fn timeline_length(scene: &Scene, spans: &[LayerSpan]) -> f64 {
    let ends = spans.iter().zip(&scene.systems).filter(|(_, system)| !system.is_scenery()).map(|(span, system)| {
        let own = match span.last_death {
            end if end.is_finite() => end,
            _ => scene.preview.max(span.first_birth + 2.0 * system.emitter.longest_life()),
        };
        system.changes.iter().map(|change| change.at + change.ramp).chain(system.repeat).fold(own, f64::max)
    });
    let paths = scene.objects.iter().filter_map(|object| object.path.last()).map(|keyframe| keyframe.at);
    1.15 * ends.chain(paths).reduce(f64::max).unwrap_or(1.0).max(0.1)
}

/// A part of a track that can be dragged.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TrackHandle {
    Bar,
    LastBirth,
    LastDeath,
    Change(usize),
}

pub fn seconds(time: f64) -> String {
    format!("{:?}", (time.max(0.0) * 1e6).round() / 1e6)
}

/// The edits that move a `grip` of the `system` by `shift` seconds from where it is in `scene`. `held_at` is the time at
/// which it was taken.
pub fn drag_edits(
    scene: &Scene,
    graph: &SubEmitterGraph,
    system: usize,
    grip: TrackHandle,
    held_at: f64,
    shift: f64,
) -> Vec<KeyEdit> {
    let SystemSettings { emitter, changes, .. } = &scene.systems[system];
    let key = |key| in_system(system, &["emitter", key]);
    vec![match grip {
        TrackHandle::Bar => return move_group(scene, graph, system, shift),
        TrackHandle::LastBirth => {
            let duration = ((held_at - emitter.start) * 1e3).round() / 1e3;
            KeyEdit::set(key("duration"), seconds((duration + shift).max(0.01)))
        }
        TrackHandle::LastDeath => {
            let life = crate::settings::check::as_typed(emitter.life);
            KeyEdit::set(key("life"), seconds((life + shift).max(life.min(0.01))))
        }
        TrackHandle::Change(index) => KeyEdit::set(change_time(system, index), seconds(changes[index].at + shift)),
    }]
}

fn change_time(system: usize, change: usize) -> Vec<crate::settings::check::Step> {
    under(&in_item(&in_system(system, &[]), "change", change), &["at"])
}

/// A child is born of its parents, so all that are related move together, with their timed changes.
fn move_group(scene: &Scene, graph: &SubEmitterGraph, system: usize, shift: f64) -> Vec<KeyEdit> {
    let group = graph.groups.iter().find(|group| group.systems.contains(&system));
    let members = || group.iter().flat_map(|group| &group.systems).map(|&index| (index, &scene.systems[index]));
    let roots = members().filter(|(_, member)| !member.emitter.has_parents());
    let shift = shift.max(-roots.map(|(_, root)| root.emitter.start).fold(f64::INFINITY, f64::min));
    let mut edits = Vec::new();
    for (index, SystemSettings { emitter, changes, .. }) in members() {
        edits
            .extend((0..changes.len()).map(|at| KeyEdit::set(change_time(index, at), seconds(changes[at].at + shift))));
        if !emitter.has_parents() || emitter.start > 0.0 || emitter.duration.is_some() {
            edits.push(KeyEdit::set(in_system(index, &["emitter", "start"]), seconds(emitter.start + shift)));
        }
    }
    edits
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::app::editor::document::tests::holding;

    const SHELL: &str = "[[system]]\nemitter = { start = 1, rate = 4, duration = 2, life = 1, life_noise = 0.25 }\n\
                         change = [{ at = 1.5 }]\n[[system]]\nemitter = { from = 'system-1', life = 0.5 }";

    fn times(scene: &Scene) -> Vec<[f64; 3]> {
        let spans = layer_spans(scene, &SubEmitterGraph::of(scene).unwrap());
        spans.iter().map(|span| [span.first_birth, span.last_birth, span.last_death]).collect()
    }

    #[test]
    fn a_childs_bar_follows_from_its_parents_deaths_and_moves_with_them() {
        let dragged = |system, grip, held_at, shift| {
            let mut document = holding(SHELL);
            let scene = document.scene();
            document
                .edit(drag_edits(scene, &SubEmitterGraph::of(scene).unwrap(), system, grip, held_at, shift))
                .unwrap();
            (times(document.scene()), document.scene().systems[0].changes[0].at)
        };
        assert_eq!(times(holding(SHELL).scene()), [[1.0, 3.0, 4.25], [1.75, 4.25, 4.75]]);
        assert_eq!(dragged(1, TrackHandle::Bar, 2.0, -5.0), (vec![[0.0, 2.0, 3.25], [0.75, 3.25, 3.75]], 0.5));
        assert_eq!(dragged(0, TrackHandle::LastBirth, 3.0, -1.0).0, [[1.0, 2.0, 3.25], [1.75, 3.25, 3.75]]);
        assert_eq!(dragged(0, TrackHandle::LastDeath, 4.25, 1.0).0, [[1.0, 3.0, 5.25], [2.75, 5.25, 5.75]]);
        assert_eq!(dragged(0, TrackHandle::Change(0), 1.5, 0.25).1, 1.75);
    }
}
