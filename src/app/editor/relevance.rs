//! Which keys the panel shows first, which it tucks away or explains, and which a search finds.

use super::paths::switched_on;
use crate::scene::advice::our_key;
use crate::scene::tree::normal;
use crate::settings::check::Step;
use crate::settings::keys::{Key, Table, ValueMut};
use crate::{Facing, Launch, Scene, ShapeKind, SystemSettings, Trigger};

/// The keys of a `table` that most effects need, in the order in which they are shown. None if it is short enough to
/// be shown whole.
pub fn common_keys(table: &str) -> Option<&'static [&'static str]> {
    Some(match table {
        "scene" => &["title", "background", "bloom", "tone_map", "preview", "seed", "camera", "object"],
        "system" => &["name", "emitter", "look", "forces", "collider", "change"],
        "emitter" => &[
            "from",
            "on",
            "rate",
            "release",
            "start",
            "duration",
            "life",
            "life_noise",
            "speed",
            "speed_noise",
            "angles",
            "spread",
            "position",
            "shape",
        ],
        "look" => &[
            "texture",
            "color",
            "inherit_color",
            "size",
            "size_noise",
            "blend",
            "intensity",
            "fade",
            "rotation_noise",
            "stretch",
        ],
        "forces" => &["gravity", "drag", "wind", "turbulence", "vortex", "attractor"],
        _ => return None,
    })
}

/// Whether a `key` of one of a system's tables can have any effect, as its other keys stand.
pub fn matters(system: &SystemSettings, table: &str, key: &str) -> bool {
    let SystemSettings { emitter, look, forces, .. } = system;
    let is_flat = look.mesh.is_none();
    match (table, key) {
        ("system", "seed_name") => false,
        ("emitter", "on") | ("look", "inherit_color") => emitter.has_parents(),
        ("emitter", "stagger") => emitter.on == Trigger::Trail,
        ("emitter", "keep_alive") => !emitter.has_parents(),
        ("emitter", "release") => emitter.rate.is_none(),
        ("emitter", "duration") => emitter.is_stream() || emitter.has_parents(),
        ("emitter", "angles" | "angle_noise") => emitter.launch == Launch::Angles,
        ("emitter", "inherit_velocity") => emitter.owner.is_some() || emitter.has_parents(),
        ("shape", "scale" | "rotation" | "even") => {
            emitter.shape.kind != ShapeKind::Point || emitter.launch != Launch::Angles
        }
        ("forces", "wind") => forces.drag > 0.0,
        ("forces", "wind_on") => forces.wind != [0.0; 3],
        ("forces", "tangential_axis") => forces.tangential != 0.0 || forces.tangential_noise != 0.0,
        ("look", "size") => look.point_size.is_none(),
        ("look", "attenuation" | "max_point_size") => look.point_size.is_some(),
        ("look", "flicker_rate") => look.flicker > 0.0,
        ("look", "axis") => matches!(look.facing, Facing::Axis | Facing::Fixed),
        ("look", "mesh_texture" | "billboards") => !is_flat,
        ("look", "normal_map") => is_flat && look.lit,
        ("look", "texture" | "texture_mode" | "point_size" | "flipbook" | "stretch" | "aspect") => is_flat,
        ("look", "ribbon" | "soft" | "dissolve" | "snap") => is_flat,
        _ => true,
    }
}

/// Why the key at `path` may not do what the user expects, as the other keys stand.
pub fn hint(scene: &Scene, path: &[Step]) -> Option<&'static str> {
    let [Step::Key("system"), Step::Index(index), Step::Key("look"), Step::Key("color")] = *path else { return None };
    let SystemSettings { look, emitter, .. } = &scene.systems[index];
    (look.inherit_color && emitter.has_parents())
        .then_some("The parent's colour tints this. Untick inherit_color for it alone.")
}

/// What is typed into the search field.
pub struct Search(String);

impl Search {
    pub fn new(typed: &str) -> Self {
        Self(normal(typed).replace(' ', "_"))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// By its name, by another tool's word for it, or by the start of a word in its help.
    pub fn finds(&self, key: &Key) -> bool {
        let help = format!("_{}", normal(key.help).replace([' ', '`', '(', '"'], "_"));
        self.names(key.name) || key.name == our_key(&self.0) || help.contains(&format!("_{}", self.0))
    }

    pub fn names(&self, name: &str) -> bool {
        name.contains(&self.0)
    }

    /// Whether it finds a key within `value`. If that is off or empty, it is asked what it could hold.
    pub fn finds_within(&self, mut value: ValueMut<'_>) -> bool {
        if let ValueMut::Optional(optional) = &mut value
            && optional.value().is_none()
        {
            let is_found = self.finds_within(optional.switch_on());
            optional.switch_off();
            return is_found;
        }
        match switched_on(value) {
            Some(ValueMut::Table(table)) => self.finds_in(table),
            Some(ValueMut::List(list)) => (0..list.count()).any(|index| self.finds_in(list.item(index))),
            _ => false,
        }
    }

    pub fn finds_in(&self, table: &mut dyn Table) -> bool {
        let mut keys = table.keys().iter().enumerate();
        keys.any(|(index, key)| table.applies(key.name) && (self.finds(key) || self.finds_within(table.get(index))))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Emitter, Forces, Look};

    #[test]
    fn every_common_key_exists() {
        let tables: [(&str, &dyn Table); 5] = [
            ("scene", &Scene::default()),
            ("system", &SystemSettings::default()),
            ("emitter", &Emitter::default()),
            ("look", &Look::default()),
            ("forces", &Forces::default()),
        ];
        for (name, table) in tables {
            assert!(common_keys(name).unwrap().iter().all(|common| table.keys().iter().any(|key| key.name == *common)));
        }
    }

    #[test]
    fn a_search_goes_by_name_by_meaning_and_by_other_tools_words() {
        let found = |typed: &str, table: &dyn Table| -> Vec<&str> {
            table.keys().iter().filter(|key| Search::new(typed).finds(key)).map(|key| key.name).collect()
        };
        assert_eq!(found("Opacity", &Look::default()), ["color", "opacity_tween", "flicker"]);
        assert_eq!(found("object", &Emitter::default()), ["owner"]);
        assert_eq!(found("lifetime", &Emitter::default()), ["life"]);
        assert_eq!(found("glow", &Scene::default()), ["bloom"]);
        assert!(Search::new("columns").finds_in(&mut Look::default()));
    }
}
