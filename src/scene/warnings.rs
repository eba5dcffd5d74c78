//! What a scene file may say, but is unlikely to mean: keys that do nothing, as their declarations tell, and settings
//! that will probably not act or appear as their author hopes.

use super::Scene;
use super::tree::{Content, Node};
use crate::asset::painting::{Ground, Painting};
use crate::settings::check::{SettingError, Step};
use crate::settings::keys::{Otherwise, Unmet, unmet};
use crate::{Blend, Mesh, Order, SystemSettings, TextureMode, Trigger};
use std::collections::HashSet;

/// The warnings for a `scene` that was read from `root`, in the order of its lines.
pub(crate) fn of(scene: &Scene, root: &Node) -> Vec<SettingError> {
    let nodes = root.get("system").map_or(&[][..], Node::items);
    let mut warnings = ignored_keys(&unmet_outside_systems(scene), root);
    for (index, ((system, node), unmet)) in
        scene.systems.iter().zip(nodes).zip(unmet_in_all_copies(scene, nodes)).enumerate()
    {
        let changes = node.get("change").map_or(&[][..], Node::items).iter().enumerate();
        // A change may set a key that the system leaves at its default.
        let later: Vec<_> = unmet.iter().map(|it| Unmet { is_default: false, ..it.clone() }).collect();
        let in_changes = changes.flat_map(|(index, change)| {
            ignored_keys(&later, change).into_iter().map(move |warning| warning.in_item("change", index))
        });
        let all = ignored_keys(&unmet, node).into_iter().chain(in_changes);
        let all = all.chain(about_system(system, node, scene));
        warnings.extend(all.map(|warning| warning.in_item("system", index)));
    }
    warnings.extend(about_meshes(scene));
    warnings.sort_by_cached_key(|warning| root.nearest(&warning.path).span.start);
    warnings
}

/// A system's conditions are left to [`SystemSettings::unmet`], which knows of its timed changes.
pub(crate) fn unmet_outside_systems(scene: &Scene) -> Vec<Unmet> {
    unmet(scene).into_iter().filter(|it| it.path[0] != Step::Key("system")).collect()
}

/// For each system. A key that does nothing there is still of use if it acts in a later system that is `like` it.
fn unmet_in_all_copies(scene: &Scene, nodes: &[Node]) -> Vec<Vec<Unmet>> {
    let mut all: Vec<_> = scene.systems.iter().map(SystemSettings::unmet).collect();
    for (copy, node) in nodes.iter().enumerate().take(all.len()).rev() {
        let Some(Node { content: Content::Text(name), .. }) = node.get("like") else { continue };
        if let Some(model) = scene.systems[..copy].iter().position(|system| system.name == *name) {
            let (earlier, later) = all.split_at_mut(copy);
            earlier[model].retain(|it| node.find(&it.path).is_some() || it.is_among(&later[0]));
        }
    }
    all
}

/// One for each key that is `written`, is off its default, and does nothing.
fn ignored_keys(unmet: &[Unmet], written: &Node) -> Vec<SettingError> {
    let is_wasted = |it: &&Unmet| {
        it.condition.otherwise == Otherwise::Ignored && !it.is_default && written.find(&it.path).is_some()
    };
    let warning = |Unmet { path, condition, .. }: &Unmet| {
        let remedy = condition.remedy.map(|(key, value)| format!("; try {key} = {value}")).unwrap_or_default();
        let cause = format!("does nothing: it applies only {}{remedy}", condition.words);
        SettingError { path: path.clone(), cause, remedy: condition.remedy }
    };
    let mut warnings: Vec<_> = unmet.iter().filter(is_wasted).map(warning).collect();
    warnings.dedup_by(|a, b| a.path == b.path);
    warnings
}

/// `written` is its table in the file.
fn about_system(system: &SystemSettings, written: &Node, scene: &Scene) -> impl Iterator<Item = SettingError> {
    const TOO_OFTEN: &str = "comes with every release, and this system releases all the time";
    let emitter = &system.emitter;
    let is_stream = emitter.period().is_some_and(|period| period < 0.05);
    let can_collide = || {
        scene
            .systems
            .iter()
            .any(|it| emitter.from.contains(&it.name) && (!it.colliders.is_empty() || it.level.response.is_some()))
    };
    let names_order = written.find(&[Step::Key("look"), Step::Key("order")]).is_some();
    let is_order_idle = names_order && system.look.order == Order::Depth && system.look.blend != Blend::Alpha;
    let look = &system.look;
    let is_on_white = matches!(look.texture.data.painting, Painting::Opaque { ground: Ground::White, .. });
    let adds_paper = is_on_white && look.blend == Blend::Add && look.texture_mode == TextureMode::Auto;
    let late_change = system.changes.iter().position(|change| system.repeat.is_some_and(|period| change.at >= period));
    [
        is_order_idle.then(|| {
            SettingError::new("order", r#"does nothing: `"depth"` applies only with `blend = "alpha"`"#).under("look")
        }),
        adds_paper.then(|| {
            let cause = r#"is dark on white, and added light cannot darken; try blend = "multiply""#;
            SettingError { remedy: Some(("blend", r#""multiply""#)), ..SettingError::new("texture", cause) }
                .under("look")
        }),
        late_change.map(|index| {
            SettingError::new("at", "never comes: `repeat` starts the changes over before then")
                .in_item("change", index)
        }),
        (emitter.has_parents() && emitter.on == Trigger::Collision && !can_collide()).then(|| {
            SettingError::new("on", "waits for a collision, and no parent has a `collider` or a `level.response`")
                .under("emitter")
        }),
        (system.flash.is_some() && is_stream).then(|| SettingError::new("flash", TOO_OFTEN)),
        (system.sound.is_some() && is_stream).then(|| SettingError::new("sound", TOO_OFTEN)),
    ]
    .into_iter()
    .flatten()
}

/// What the scene's meshes leave out. Each is told of once.
fn about_meshes(scene: &Scene) -> Vec<SettingError> {
    let mut told = HashSet::new();
    let mut warnings = |mesh: &Option<Mesh>| -> Vec<SettingError> {
        let new = mesh.iter().filter(|&mesh| told.insert(mesh.name.clone()));
        new.flat_map(Mesh::warnings).map(|warning| SettingError::new("mesh", warning)).collect()
    };
    let mut all = Vec::new();
    for (index, object) in scene.objects.iter().enumerate() {
        all.extend(warnings(&object.mesh).into_iter().map(|warning| warning.in_item("object", index)));
    }
    for (index, system) in scene.systems.iter().enumerate() {
        all.extend(
            warnings(&system.look.mesh).into_iter().map(|warning| warning.under("look").in_item("system", index)),
        );
    }
    all
}
