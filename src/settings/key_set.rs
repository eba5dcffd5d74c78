//! Some of a table's keys, and of the keys of the tables within it.

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct KeySet(Vec<(Box<str>, KeySet)>);

impl KeySet {
    /// The keys within `key`, if that is in the set.
    pub fn get(&self, key: &str) -> Option<&Self> {
        self.0.iter().find(|(name, _)| **name == *key).map(|(_, inner)| inner)
    }

    /// Adds `key`, and returns the keys within it.
    pub fn insert(&mut self, key: &str) -> &mut Self {
        let known = self.0.iter().position(|(name, _)| **name == *key);
        match known {
            Some(index) => &mut self.0[index].1,
            None => &mut self.0.push_mut((key.into(), Self::default())).1,
        }
    }

    pub fn extend(&mut self, other: &Self) {
        other.0.iter().for_each(|(name, inner)| self.insert(name).extend(inner));
    }
}
