//! When each system's particles are born and die, for the timeline's bars, and the edits that dragging those makes.

use super::paths::{in_item, in_system, under};
use super::rewrite::KeyEdit;
use crate::scene::family::Family;
use crate::{Scene, SystemSettings, Trigger};

/// In seconds. The last two are infinite if it never ends.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct LayerSpan {
    pub first_birth: f64,
    pub last_birth: f64,
    pub last_death: f64,
}

/// For each system. One that repeats is shown for its first run, and a child by what its parents' lives allow.
pub(crate) fn of(scene: &Scene, family: &Family) -> Vec<LayerSpan> {
    let mut spans = vec![LayerSpan::default(); scene.systems.len()];
    for &index in &family.order {
        let emitter = &scene.systems[index].emitter;
        let is_burst = !emitter.is_stream() && !emitter.has_parents();
        let mut first_birth = emitter.start;
        let mut last_birth = emitter.start + if is_burst { 0.0 } else { emitter.duration.unwrap_or(f64::INFINITY) };
        let parents = || family.parents[index].iter().map(|&parent| (spans[parent], &scene.systems[parent]));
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
pub fn length(scene: &Scene, spans: &[LayerSpan]) -> f64 {
    let ends = spans.iter().zip(&scene.systems).map(|(span, system)| {
        let own = match span.last_death {
            end if end.is_finite() => end,
            _ => scene.preview.max(span.first_birth + 2.0 * system.emitter.longest_life()),
        };
        system.changes.iter().map(|change| change.at + change.ramp).chain(system.repeat).fold(own, f64::max)
    });
    let paths = scene.objects.iter().filter_map(|object| object.path.last()).map(|keyframe| keyframe.at);
    1.15 * ends.chain(paths).reduce(f64::max).unwrap_or(1.0).max(0.1)
}

/// What is held of a system's row.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TrackHandle {
    Bar,
    LastBirth,
    LastDeath,
    Change(usize),
}

fn seconds(time: f64) -> String {
    format!("{:?}", (time.max(0.0) * 1e6).round() / 1e6)
}

/// The edits that move a `grip` of the `system` by `shift` seconds from where it is in `scene`. `held_at` is the time at
/// which it was taken.
pub(crate) fn drag(
    scene: &Scene,
    family: &Family,
    system: usize,
    grip: TrackHandle,
    held_at: f64,
    shift: f64,
) -> Vec<KeyEdit> {
    let SystemSettings { emitter, changes, .. } = &scene.systems[system];
    let key = |key| in_system(system, &["emitter", key]);
    vec![match grip {
        TrackHandle::Bar => return move_lineage(scene, family, system, shift),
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
fn move_lineage(scene: &Scene, family: &Family, system: usize, shift: f64) -> Vec<KeyEdit> {
    let lineage = family.lineages.iter().find(|lineage| lineage.systems.contains(&system));
    let members = || lineage.iter().flat_map(|lineage| &lineage.systems).map(|&index| (index, &scene.systems[index]));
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
        let spans = of(scene, &Family::of(scene).unwrap());
        spans.iter().map(|span| [span.first_birth, span.last_birth, span.last_death]).collect()
    }

    #[test]
    fn a_childs_bar_follows_from_its_parents_deaths_and_moves_with_them() {
        let dragged = |system, grip, held_at, shift| {
            let mut document = holding(SHELL);
            let scene = document.scene();
            document.edit(drag(scene, &Family::of(scene).unwrap(), system, grip, held_at, shift)).unwrap();
            (times(document.scene()), document.scene().systems[0].changes[0].at)
        };
        assert_eq!(times(holding(SHELL).scene()), [[1.0, 3.0, 4.25], [1.75, 4.25, 4.75]]);
        assert_eq!(dragged(1, TrackHandle::Bar, 2.0, -5.0), (vec![[0.0, 2.0, 3.25], [0.75, 3.25, 3.75]], 0.5));
        assert_eq!(dragged(0, TrackHandle::LastBirth, 3.0, -1.0).0, [[1.0, 2.0, 3.25], [1.75, 3.25, 3.75]]);
        assert_eq!(dragged(0, TrackHandle::LastDeath, 4.25, 1.0).0, [[1.0, 3.0, 5.25], [2.75, 5.25, 5.75]]);
        assert_eq!(dragged(0, TrackHandle::Change(0), 1.5, 0.25).1, 1.75);
    }
}
