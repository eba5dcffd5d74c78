//! Finds a key by its dotted name, such as `sparks.look.color`, and sets it.

use super::assets::AssetSource;
use super::tree::normal;
use super::{Scene, Value, advice};
use crate::error::suggest;
use crate::settings::check::Step;
use crate::settings::keys::{Table, ValueMut, locate};
use crate::{Error, Result};

/// What a dotted name begins with. A system and an object come with the rest of the name.
pub(crate) enum Address<'a> {
    System(usize, &'a str),
    Object(usize, &'a str),
    Parameter(usize),
    Scene,
}

/// One of a scene's systems: by its name, or by its number from 0, as an [`Event`](crate::Event) has it.
pub trait SystemId {
    /// Its number.
    ///
    /// # Errors
    /// If the scene has no such system.
    fn index_in(&self, scene: &Scene) -> Result<usize>;
}

impl SystemId for usize {
    fn index_in(&self, scene: &Scene) -> Result<usize> {
        let count = scene.systems.len();
        let missing = || Error::setting(self, format!("is no system of this scene, which has {count}"));
        (*self < count).then_some(*self).ok_or_else(missing)
    }
}

impl<T: AsRef<str> + ?Sized> SystemId for &T {
    fn index_in(&self, scene: &Scene) -> Result<usize> {
        find("system", (*self).as_ref(), scene.systems.iter().map(|system| system.name.as_str()))
    }
}

/// The index of the system or the object that is called `name`.
pub(crate) fn find<'a>(what: &str, name: &str, names: impl Iterator<Item = &'a str> + Clone) -> Result<usize> {
    names.clone().position(|known| known == name).ok_or_else(|| {
        let advice = suggest(name, &names.collect::<Vec<_>>());
        Error::setting(name, format!("is no {what} of this scene; {advice}"))
    })
}

/// The item with the longest name that `key` begins with, and what follows that. Names may have dots in them.
fn named<'a, 'k, T: Table>(items: &'a [T], name: fn(&'a T) -> &'a str, key: &'k str) -> Option<(usize, &'k str)> {
    let rest = |(index, item): (usize, &'a T)| Some((index, key.strip_prefix(name(item))?.strip_prefix('.')?));
    items.iter().enumerate().filter_map(rest).min_by_key(|(_, rest)| rest.len())
}

fn first_word(key: &str) -> &str {
    key.split('.').next().unwrap_or(key)
}

fn index_of(table: &dyn Table, word: &str) -> Option<usize> {
    table.index_of(word).or_else(|| table.index_of(&normal(word)))
}

impl Scene {
    pub(crate) fn address<'a>(&self, key: &'a str) -> Address<'a> {
        // A system may be called `light`, as one of the scene's own tables is.
        let fits = |item: &dyn Table, rest: &str| {
            index_of(item, first_word(rest)).is_some() || index_of(self, first_word(key)).is_none()
        };
        let system = named(&self.systems, |system| &system.name, key);
        let object = || named(&self.objects, |object| &object.name, key);
        let is_an_objects =
            |system: &dyn Table, rest: &str| index_of(system, first_word(rest)).is_none() && object().is_some();
        if let Some(index) = self.parameters.iter().position(|parameter| parameter.name == key) {
            Address::Parameter(index)
        } else if let Some((index, rest)) = system
            && fits(&self.systems[index], rest)
            && !is_an_objects(&self.systems[index], rest)
        {
            Address::System(index, rest)
        } else if let Some((index, rest)) = object().filter(|&(index, rest)| fits(&self.objects[index], rest)) {
            Address::Object(index, rest)
        } else {
            Address::Scene
        }
    }

    /// Sets the key with this dotted name. The scene must be checked afterwards, and thrown away after an error.
    pub(crate) fn assign(&mut self, key: &str, value: &Value, assets: &mut dyn AssetSource) -> Result<()> {
        let (table, rest): (&mut dyn Table, &str) = match self.address(key) {
            Address::System(index, rest) => (&mut self.systems[index], rest),
            Address::Object(index, rest) => (&mut self.objects[index], rest),
            Address::Parameter(index) => (&mut self.parameters[index], value.parameter_key()),
            Address::Scene if index_of(self, first_word(key)).is_some() => (self, key),
            Address::Scene => return Err(self.unknown(key)),
        };
        let path = resolve(table, rest, true).map_err(|cause| Error::setting(key, cause))?;
        let (holder, index) = locate(table, &path).expect("the path was just followed");
        value.assign(holder, index, assets).map_err(|cause| Error::setting(key, cause))
    }

    fn unknown(&self, key: &str) -> Error {
        let names = self.systems.iter().map(|it| &it.name).chain(self.parameters.iter().map(|it| &it.name));
        let names: Vec<&str> = names.chain(self.objects.iter().map(|it| &it.name)).map(String::as_str).collect();
        let advice = suggest(first_word(key), &names);
        Error::setting(key, format!("does not begin with the name of a system, a parameter or an object; {advice}"))
    }
}

impl Value {
    pub(crate) fn parameter_key(&self) -> &'static str {
        if self.is_number() { "value" } else { "color" }
    }
}

/// The path that a dotted `key` stands for in `table`. An item of a list is given by its number from 0. A table on the
/// way that is off is an error, unless it `switches_on`. The error is the rest of a sentence.
pub(crate) fn resolve(mut table: &mut dyn Table, key: &str, switches_on: bool) -> Result<Vec<Step>, String> {
    let mut path = Vec::with_capacity(4);
    let mut words = key.split('.').peekable();
    let mut holder = "system";
    while let Some(word) = words.next() {
        let Some(index) = index_of(table, word) else {
            return Err(format!("has no key `{word}`; {}", advice::about_key(&normal(word), holder, table, &[])));
        };
        holder = table.keys()[index].name;
        path.push(Step::Key(holder));
        if words.peek().is_none() {
            break;
        }
        let mut slot = table.get(index);
        if let ValueMut::Optional(optional) = slot {
            let inner = if switches_on { Some(optional.switch_on()) } else { optional.value() };
            slot = inner.ok_or_else(|| format!("lies in `{holder}`, which is off"))?;
        }
        table = match slot {
            ValueMut::Table(inner) => inner,
            ValueMut::List(list) => {
                let count = list.count();
                let item = words.next().and_then(|word| word.parse().ok()).filter(|&item| item < count);
                let item = item.filter(|_| words.peek().is_some()).ok_or_else(|| {
                    format!("needs a number from 0 and a key after `{holder}`, of which there are {count}")
                })?;
                path.push(Step::Index(item));
                list.item(item)
            }
            _ => return Err(format!("goes on past `{holder}`, which is no table")),
        };
    }
    Ok(path)
}
