//! One system's settings as a whole, and its timed changes. A change is a time, a ramp, and a list of keys and values.

use super::check::{self, SettingError, Step, at_most, require};
use super::keys::{Condition, Implied, KeyValues, Section, Table, choice, condition, implied, settings};
use super::{Collider, Color, Emitter, Forces, LevelResponse, Look, Trigger};
use crate::limits;

choice! {
    /// What a system's particles, forces and colliders are placed in.
    pub enum Space {
        /// The world. Particles stay behind when their emitter moves.
        World = "world",
        /// That of the emitter's owner, and of the instance. They all move and turn with it, gravity included.
        Local = "local",
        /// That of each particle's parent. It moves with the parent, does not turn with it, and dies with it.
        Parent = "parent",
    }
}

settings! {
    /// Everything that describes one system: a pool, an emitter and a look.
    pub struct SystemSettings {
        /// What other systems call it. It is part of the seed of its random numbers.
        name: String = "system-1".into(), key("Name", NONE).under(Section::Head).common(1);
        /// Takes the place of `name` in that seed, so that a renamed system keeps its look. `like` does not copy it.
        seed_name: Option<String> = None, key("Seed name", NONE).under(Section::Emission).hidden();
        /// The most that may be alive. Left at its default, it rises to what the settings need. Memory is taken as it is needed.
        capacity: u32 = 1_000_000, key("Max particles", PARTICLES).under(Section::Emission).or_else(PREDICTED);
        /// Whether a game's budget and its quality factor spare it, with the systems that it is born from.
        important: bool = false, key("Important", NONE).under(Section::Emission);
        /// Releases begin this long before `start`, so that an effect can be under way at time 0.
        prewarm: f64 = 0.0, key("Prewarm", BRIEF).under(Section::Emission).common(12);
        /// Every so many seconds, the timed changes start over. So does a burst, and an emitter with a `duration`.
        repeat: Option<f64> = None,
            key("Repeat every", PERIOD).under(Section::Emission).common(11).when(&[CAN_START_OVER])
                .also_called(&["loop"]);
        /// Under `local`, particles, forces and colliders ride on the emitter's owner, and on the instance. Under `parent`, each particle rides on its parent, and dies with it.
        space: Space = Space::World,
            key("Simulation space", NONE).under(Section::Motion).common(20).when(&[HAS_LIVING_PARENT])
                .also_called(&["local", "world"]);
        /// When particles are born, where, and how they set off.
        emitter: Emitter = Emitter::default(), key("Emitter", NONE).under(Section::Emission).common(2);
        /// What acts on them.
        forces: Forces = Forces::default(), key("Forces", NONE).under(Section::Motion).common(4);
        /// How they appear.
        look: Look = Look::default(), key("Look", NONE).under(Section::Material).common(3);
        /// What they hit.
        colliders as "collider": Vec<Collider> = Vec::new(),
            key("Colliders", NONE).under(Section::Collision).common(1).also_called(&["collision", "bounce"]);
        /// What they do when they hit a game's level.
        level: LevelResponse = LevelResponse::default(), key("In a level", NONE).under(Section::Collision).common(2);
        /// Timed changes to the emitter and the forces.
        changes as "change": Vec<Change> = Vec::new(), key("Timed changes", NONE).under(Section::Events).common(1);
        /// Brightens the sky at each release.
        flash: Option<Flash> = None, key("Flash", NONE).under(Section::Events).common(2);
        /// Sounds at each release.
        sound: Option<Sound> = None, key("Sound", NONE).under(Section::Events).common(3);
    }
    and checked by Self::check_together;
}

settings! {
    /// Light that a release adds to the scene's background.
    #[derive(Copy)]
    pub struct Flash {
        /// The light that is added at first.
        color: Color = Color::rgb(0.1, 0.1, 0.1), key("Colour", NONE);
        /// The time in which it dies away.
        duration: f32 = 0.5, key("Duration", LIFE);
    }
}

choice! {
    /// One of the synthesised sounds.
    pub enum SoundKind {
        /// A burst's boom.
        Bang = "bang",
        /// A thump and a rising whistle.
        Launch = "launch",
        /// A scatter of small pops.
        Crackle = "crackle",
    }
}

settings! {
    /// A sound that each release makes. It reaches the camera at 343 units a second.
    #[derive(Copy)]
    pub struct Sound {
        /// Which sound.
        kind: SoundKind = SoundKind::Bang, key("Type", NONE);
        /// How loud it is.
        volume: f32 = 1.0, key("Volume", FACTOR);
    }
}

const PREDICTED: Implied = implied!("or a quarter more than the settings predict, if that is more");
const CAN_START_OVER: Condition =
    condition!(Ignored, "with a burst, a `duration` or timed changes", |system: &SystemSettings| {
        !system.emitter.is_stream() || system.emitter.duration.is_some() || !system.changes.is_empty()
    });
const HAS_LIVING_PARENT: Condition = condition!(
    Refused,
    r#"with `emitter.from`, and an `emitter.on` such as `"birth"` that finds the parent alive, if it is `"parent"`"#,
    |system: &SystemSettings| !system.rides() || (system.emitter.has_parents() && system.emitter.on != Trigger::Death)
);

impl SystemSettings {
    /// Whether each particle rides on its parent.
    #[inline(always)]
    pub(crate) fn rides(&self) -> bool {
        self.space == Space::Parent
    }

    /// The name that its random numbers come from.
    pub(crate) fn seeding_name(&self) -> &str {
        self.seed_name.as_ref().unwrap_or(&self.name)
    }

    /// The emitter as it starts and as each change leaves it.
    pub(crate) fn emitters(&self) -> impl Iterator<Item = Emitter> {
        self.stages().map(|stage| stage.emitter)
    }

    /// The forces as they start and as each change leaves them.
    pub(crate) fn all_forces(&self) -> impl Iterator<Item = Forces> {
        self.stages().map(|stage| stage.forces)
    }

    /// The largest value that `measure` gives for any of [`Self::emitters`].
    pub(crate) fn most(&self, measure: impl Fn(&Emitter) -> f64) -> f64 {
        self.most_of_stages(|emitter, _| measure(emitter))
    }

    /// The same for the emitter and the forces together. It copies nothing unless there are timed changes.
    pub(crate) fn most_of_stages(&self, measure: impl Fn(&Emitter, &Forces) -> f64) -> f64 {
        let first = measure(&self.emitter, &self.forces).max(0.0);
        if self.changes.is_empty() {
            return first;
        }
        self.after_changes().map(|(_, after)| measure(&after.emitter, &after.forces)).fold(first, f64::max)
    }

    /// How many are alive at most, as release, interval and life predict. For children, that is for one parent.
    pub(crate) fn predicted(&self) -> f64 {
        self.predicted_within(f64::INFINITY)
    }

    /// The same, if no life is longer than so many `seconds`.
    pub(crate) fn predicted_within(&self, seconds: f64) -> f64 {
        self.most(|emitter| {
            let life = emitter.longest_life().min(seconds);
            let releasing = emitter.duration.map_or(f64::INFINITY, |duration| duration + self.prewarm);
            let run = f64::from(emitter.release) * emitter.releases_within(life.min(releasing));
            let overlapping = self.repeat.filter(|_| releasing.is_finite() || !emitter.is_stream());
            let runs = overlapping.map_or(1.0, |period| (life / period).ceil());
            (run * runs).max(emitter.keep_alive.into())
        })
    }

    /// The most that may be alive, if so many are `predicted`. It may be past the limit.
    pub(crate) fn capacity_for(&self, predicted: f64) -> f64 {
        f64::from(self.capacity).max(if self.is_default("capacity") { (1.25 * predicted).ceil() } else { 0.0 })
    }

    /// The time after which this system's own emitter releases nothing; infinite if it goes on for ever.
    pub(crate) fn last_release(&self) -> f64 {
        let last = |emitter: &Emitter| {
            emitter.start + if emitter.is_stream() { emitter.duration.unwrap_or(f64::INFINITY) } else { 0.0 }
        };
        if self.repeat.is_some() {
            return f64::INFINITY;
        } else if self.changes.is_empty() {
            // Even if it is idle, since a program may turn it up.
            return last(&self.emitter);
        }
        // The values of a stage linger until the change after it is complete.
        let ends = self.change_order().into_iter().map(|index| self.changes[index].at + self.changes[index].ramp);
        let last_in_stage =
            |(emitter, end): (Emitter, f64)| if emitter.is_idle() { 0.0 } else { end.min(last(&emitter)) };
        self.emitters().zip(ends.chain([f64::INFINITY])).map(last_in_stage).fold(0.0, f64::max)
    }

    fn check_owner(&self, emitter: &Emitter) -> Result<(), SettingError> {
        let is_free = emitter.owner.is_none() || !emitter.has_parents() || self.space == Space::Local;
        let cause = "cannot go with `from`, unless `space` is \"local\": children are born where the parent is";
        require(is_free, "owner", cause)
    }

    fn check_together(&self) -> Result<(), SettingError> {
        require(!self.name.is_empty(), "name", "must not be empty")?;
        self.check_owner(&self.emitter).map_err(|fault| fault.under("emitter"))?;
        self.check_changes()?;
        if self.rides()
            && let Some((path, _)) = self.object_keys().into_iter().next()
        {
            let cause = r#"cannot go with `space = "parent"`, where forces and colliders ride on each parent"#;
            return Err(SettingError::here(cause).below(&path));
        }
        at_most(self.colliders.len(), limits::PARTS, "collider")
    }
}

settings! {
    /// A timed change to a system's emitter or forces, made by [`SystemSettings::add_change`].
    pub struct Change {
        /// When it begins.
        at: f64 = 0.0, key("Time", TIME);
        /// How long numbers take to reach their new values. Words and lists switch at once.
        ramp: f64 = 0.0, key("Ramp", BRIEF);
    }
    and privately {
        /// Keys of [`Animated`]. It leaves all others alone, so ramps of different keys can overlap.
        values: KeyValues,
    }
}

settings! {
    /// The settings of a system that time can change.
    pub struct Animated {
        /// The emitter afterwards.
        emitter: Emitter = Emitter::default(), key("Emitter", NONE);
        /// The forces afterwards.
        forces: Forces = Forces::default(), key("Forces", NONE);
    }
}

impl Animated {
    /// A change that brings the first wind brings its drag.
    pub(crate) fn imply_defaults(&mut self) {
        <dyn Table>::imply_defaults(&mut self.forces);
    }
}

impl Change {
    /// The emitter's new `owner`, if it sets that key.
    pub(crate) fn owner(&self) -> Option<&Option<String>> {
        self.values.get(&["emitter", "owner"])
    }
}

impl SystemSettings {
    /// Adds a change that begins `at` a time and takes `ramp` seconds. Add changes in order of time: `edit` is
    /// given the emitter and the forces as the changes before it leave them.
    ///
    /// ```
    /// let mut cigar = gnist::SystemSettings::default();
    /// cigar.emitter.rate = Some(50.0);
    /// cigar.add_change(2.0, 0.5, |emitter, forces| {
    ///     emitter.rate = Some(300.0);
    ///     forces.wind = [2.0, 0.0, 0.0];
    /// });
    /// ```
    pub fn add_change(&mut self, at: f64, ramp: f64, edit: impl FnOnce(&mut Emitter, &mut Forces)) {
        let earlier = self.after_changes().take_while(|(index, _)| self.changes[*index].at <= at);
        let mut before = earlier.last().map_or_else(|| self.animated(), |(_, after)| after);
        before.imply_defaults();
        let mut after = before.clone();
        edit(&mut after.emitter, &mut after.forces);
        after.imply_defaults();
        self.changes.push(Change { at, ramp, values: KeyValues::differences(&before, &after), ..Change::default() });
    }

    /// Its emitter and forces before any change.
    pub(crate) fn animated(&self) -> Animated {
        Animated { emitter: self.emitter.clone(), forces: self.forces.clone(), given: Default::default() }
    }

    /// The indices of its changes, in order of time.
    pub(crate) fn change_order(&self) -> Vec<usize> {
        let mut order: Vec<usize> = (0..self.changes.len()).collect();
        order.sort_by(|&a, &b| self.changes[a].at.total_cmp(&self.changes[b].at));
        order
    }

    /// Each change's index, with the emitter and the forces as it leaves them, in order of time.
    pub(crate) fn after_changes(&self) -> impl Iterator<Item = (usize, Animated)> {
        let mut present = self.animated();
        self.change_order().into_iter().map(move |index| {
            self.changes[index].values.apply(&mut present, 1.0);
            (index, present.clone())
        })
    }

    /// The emitter and the forces as they start, and as each change leaves them.
    pub(crate) fn stages(&self) -> impl Iterator<Item = Animated> {
        std::iter::once(self.animated()).chain(self.after_changes().map(|(_, after)| after))
    }

    /// Each `object` key that is on, at the start or after a change: its path, and the name in it.
    pub(crate) fn object_keys(&self) -> Vec<(Vec<Step>, String)> {
        let mut found = Vec::new();
        find_object_keys(self, &mut Vec::new(), &mut found);
        for (index, after) in self.after_changes() {
            find_object_keys(&after, &mut vec![Step::Key("change"), Step::Index(index)], &mut found);
        }
        found
    }

    /// Checks what each change leaves.
    fn check_changes(&self) -> Result<(), SettingError> {
        self.after_changes().try_for_each(|(index, mut after)| {
            let values = &self.changes[index].values;
            let is_sound = check::keys(&mut after, values);
            let fits = keeps_fixed_keys(&self.emitter, &after.emitter).and(self.check_owner(&after.emitter));
            is_sound.and(fits.map_err(|fault| fault.under("emitter"))).map_err(|fault| fault.in_item("change", index))
        })
    }
}

/// `path` leads to `table`.
fn find_object_keys(table: &dyn Table, path: &mut Vec<Step>, found: &mut Vec<(Vec<Step>, String)>) {
    for (index, key) in table.keys().iter().enumerate() {
        let field = table.field(index);
        path.push(Step::Key(key.name));
        if key.name == "object"
            && let Some(Some(name)) = field.to_value().get::<Option<String>>()
        {
            found.push((path.clone(), name.clone()));
        }
        let depth = path.len();
        for (item, inner) in field.inner_tables() {
            path.extend(item.map(Step::Index));
            find_object_keys(inner, path, found);
            path.truncate(depth);
        }
        path.pop();
    }
}

fn keeps_fixed_keys(before: &dyn Table, after: &dyn Table) -> Result<(), SettingError> {
    let cause = "cannot change over time: use a second system with its own `start`";
    let mut fixed = before.keys().iter().enumerate().filter(|(_, key)| key.is_fixed);
    fixed.try_for_each(|(index, key)| require(before.field(index).equals(after.field(index)), key.name, cause))
}
