//! The way from a scene down to one of its keys.

use crate::Scene;
use crate::settings::Animated;
use crate::settings::check::Step;
use crate::settings::keys::{Table, ValueMut, locate};

pub(crate) use crate::settings::keys::switched_on;

pub fn under(base: &[Step], keys: &[&'static str]) -> Vec<Step> {
    base.iter().copied().chain(keys.iter().map(|key| Step::Key(key))).collect()
}

pub fn in_item(base: &[Step], list: &'static str, index: usize) -> Vec<Step> {
    [base, &[Step::Key(list), Step::Index(index)]].concat()
}

pub fn in_system(index: usize, keys: &[&'static str]) -> Vec<Step> {
    under(&in_item(&[], "system", index), keys)
}

/// The value at `path`, which may lead through lists, and through optional tables that are on.
pub fn value_at<'a>(table: &'a mut dyn Table, path: &[Step]) -> Option<ValueMut<'a>> {
    locate(table, path).map(|(table, index)| table.get(index))
}

/// If `path` leads to a timed change or into one: what that change leaves, and the rest of the path.
pub fn after_change<'a>(scene: &Scene, path: &'a [Step]) -> Option<(Animated, &'a [Step])> {
    let [Step::Key("system"), Step::Index(system), Step::Key("change"), Step::Index(change), rest @ ..] = path else {
        return None;
    };
    let (_, after) = scene.systems.get(*system)?.after_changes().find(|(index, _)| index == change)?;
    Some((after, rest))
}

/// Calls `visit` for each value of the `scene` that is neither a table, a list nor off.
pub fn visit_scene(scene: &Scene, visit: &mut dyn FnMut(Vec<Step>, ValueMut<'_>)) {
    visit_values(&mut scene.clone(), &[], visit);
    for (system, settings) in scene.systems.iter().enumerate() {
        for (change, mut after) in settings.after_changes() {
            visit_values(&mut after, &in_item(&in_system(system, &[]), "change", change), visit);
        }
    }
}

/// `base` leads to `table`.
fn visit_values(table: &mut dyn Table, base: &[Step], visit: &mut dyn FnMut(Vec<Step>, ValueMut<'_>)) {
    for (index, key) in table.keys().iter().enumerate() {
        match switched_on(table.get(index)) {
            Some(ValueMut::Table(inner)) => visit_values(inner, &under(base, &[key.name]), visit),
            Some(ValueMut::List(list)) => {
                (0..list.count()).for_each(|item| visit_values(list.item(item), &in_item(base, key.name, item), visit));
            }
            Some(value) => visit(under(base, &[key.name]), value),
            None => {}
        }
    }
}
