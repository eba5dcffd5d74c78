//! Which keys apply in the scene that the panel shows, and which a search finds. Both follow from their declarations.

use crate::Scene;
use crate::app::editor::document::paths::{in_system, switched_on};
use crate::scene::tree::normal;
use crate::scene::warnings::unmet_outside_systems;
use crate::settings::check::Step;
use crate::settings::keys::{Condition, Key, Otherwise, Table, Unmet, ValueMut};

/// A scene's conditions that do not hold.
pub struct Relevance(Vec<Unmet>);

impl Relevance {
    pub fn of(scene: &Scene) -> Self {
        let in_systems = scene.systems.iter().enumerate().flat_map(|(index, system)| {
            system.unmet().into_iter().map(move |it| Unmet { path: [in_system(index, &[]), it.path].concat(), ..it })
        });
        Self(unmet_outside_systems(scene).into_iter().chain(in_systems).collect())
    }

    /// A key in a timed change has those of the system's own.
    fn unmet_at(&self, path: &[Step]) -> impl Iterator<Item = &'static Condition> {
        let path = match path {
            [list, system, Step::Key("change"), _, rest @ ..] => [&[*list, *system], rest].concat(),
            _ => path.to_vec(),
        };
        self.0.iter().filter(move |it| it.path == path).map(|it| it.condition)
    }

    /// What keeps the key at `path` from acting. One with a remedy does not, since that comes with an edit.
    pub fn obstacle(&self, path: &[Step]) -> Option<&'static Condition> {
        self.unmet_at(path).find(|condition| condition.otherwise != Otherwise::Hinted && condition.remedy.is_none())
    }

    /// Why the key at `path` may not do what the user expects.
    pub fn hint(&self, path: &[Step]) -> Option<&'static str> {
        self.unmet_at(path).find(|condition| condition.otherwise == Otherwise::Hinted).map(|condition| condition.words)
    }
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

    /// By its name or its label, by another tool's word for it, or by the start of a word in its help.
    pub fn finds(&self, key: &Key) -> bool {
        let help = format!("_{}", normal(key.help).replace([' ', '`', '(', '"'], "_"));
        let is_named = self.names(key.name) || self.names(&Self::new(key.label).0) || key.answers_to(&self.0);
        let is_random = key.label.contains('±') && ["random", "variance", "variation"].iter().any(|it| self.is_for(it));
        is_named
            || is_random
            || key.other_names.iter().any(|name| self.is_for(name))
            || help.contains(&format!("_{}", self.0))
    }

    /// Whether it is three letters or more of the start of `word`.
    pub fn is_for(&self, word: &str) -> bool {
        self.0.len() >= 3 && Self::new(word).0.starts_with(&self.0)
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
    use crate::{Emitter, Look};

    #[test]
    fn a_key_has_an_obstacle_only_if_it_can_act_at_no_time_and_an_edit_would_not_mend_that() {
        let text = "format = 2\n[[system]]\nchange = [{ at = 1, forces.turbulence.strength = 2 }]\n[[system]]";
        let relevance = Relevance::of(&Scene::parse(text, "s.toml").unwrap());
        let obstacle = |system, keys| relevance.obstacle(&in_system(system, keys)).map(|condition| condition.words);
        assert_eq!(obstacle(0, &["forces", "turbulence", "scale"]), None);
        assert_eq!(obstacle(1, &["forces", "turbulence", "scale"]), Some("with `strength`"));
        assert_eq!(obstacle(1, &["forces", "wind"]), None);
    }

    #[test]
    fn a_search_goes_by_name_by_label_by_meaning_and_by_other_tools_words() {
        let found = |typed: &str, table: &dyn Table| -> Vec<&str> {
            table.keys().iter().filter(|key| Search::new(typed).finds(key)).map(|key| key.name).collect()
        };
        assert_eq!(found("Opacity", &Look::default()), ["mask", "distortion", "color", "opacity_tween", "flicker"]);
        assert_eq!(found("object", &Emitter::default()), ["owner"]);
        assert_eq!(found("lifetime", &Emitter::default()), ["life", "life_noise"]);
        assert_eq!(found("ttl", &Emitter::default()), ["life"]);
        assert_eq!(found("glow", &Scene::default()), ["bloom"]);
        assert!(Search::new("columns").finds_in(&mut Look::default()));
    }
}
