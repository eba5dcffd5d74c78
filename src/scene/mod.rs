//! The scene file: text in, checked settings out, and every mistake with its line and column.

pub(crate) mod addresses;
mod advice;
pub(crate) mod assets;
pub(crate) mod builtin;
pub(crate) mod literal;
#[cfg(test)]
mod manual;
pub(crate) mod migration;
pub(crate) mod parameters;
mod patch;
pub(crate) mod read;
pub(crate) mod sub_emitters;
pub(crate) mod text;
pub(crate) mod tree;
mod value;
mod values;
pub(crate) mod warnings;
mod write;

pub use addresses::SystemId;
pub use assets::Loader;
pub use parameters::Parameter;
pub use value::Value;

use crate::settings::check::SettingError;
use crate::settings::keys::{Condition, Implied, choice, condition, implied, settings};
use crate::settings::{Bloom, Camera, Caption, Color, Export, Light, Object, SystemSettings, ToneMap};
use crate::{Error, Result};
use assets::{AssetSource, Assets};
use std::path::Path;

/// The version of the scene format that this release writes. It reads the earlier ones through [`migration`].
pub(crate) const FORMAT: i64 = 2;

choice! {
    /// How finely the light of many particles is added up.
    pub enum Precision {
        /// High while any particles are so faint that 8 bits would band them or lose their light, and otherwise normal.
        Auto = "auto",
        /// Each particle is rounded to 8 bits as it is blended, as in the tutorials.
        Normal = "normal",
        /// Only the sum is rounded, so that millions of faint particles add up.
        High = "high",
    }
}

settings! {
    /// An effect: systems, the objects that own them, and a camera. A [`Player`](crate::Player) runs it.
    ///
    /// ```
    /// let mut scene = gnist::Scene::builtin("fire-small")?;
    /// scene.systems[0].emitter.life = 2.0;
    /// # Ok::<(), gnist::Error>(())
    /// ```
    pub struct Scene {
        /// What the window calls it.
        title: String = String::new(), key("Title", NONE).common(1);
        /// One line on what there is to see, for the window and for `list`.
        description: String = String::new(), key("Description", NONE);
        /// Lines that the window shows as time passes.
        captions as "caption": Vec<Caption> = Vec::new(), key("Captions", NONE);
        /// Chooses the random numbers.
        seed: u64 = 0, key("Random seed", NONE).common(6);
        /// The moment that is shown unless another is asked for.
        preview: f64 = PREVIEW, key("Preview time", TIME).common(5).or_else(WHILE_IT_SHOWS);
        /// The colour behind everything.
        background: Color = Color::BLACK, key("Background", NONE).common(2);
        /// How finely the light of many particles is added up.
        precision: Precision = Precision::Auto, key("Precision", NONE);
        /// What shades meshes and lit particles.
        light: Light = Light::default(), key("Light", NONE).when(&[HAS_SHADING]);
        /// A glow around what is bright.
        bloom: Option<Bloom> = None, key("Bloom", NONE).common(3);
        /// What becomes of light above 1.
        tone_map: ToneMap = ToneMap::None, key("Tone map", NONE).common(4);
        /// Where it is seen from.
        camera: Camera = Camera::default(), key("Camera", NONE).common(7);
        /// What the editor last exported, which `gnist render` repeats when it is given no output.
        export: Export = Export::default(), key("Export", NONE);
        /// Numbers and colours that a game sets by name, each of which multiplies several keys.
        parameters as "parameter": Vec<Parameter> = Vec::new(), key("Parameters", NONE).common(9);
        /// Things that move, and own emitters.
        objects as "object": Vec<Object> = Vec::new(), key("Objects", NONE).common(8);
        /// The particle systems, in the order in which they are drawn.
        systems as "system": Vec<SystemSettings> = Vec::new(), key("Layers", NONE);
    }
    and privately {
        warnings: Vec<Error>,
    }
    and checked by Self::check_together;
}

const PREVIEW: f64 = 3.0;
const WHILE_IT_SHOWS: Implied = implied!(
    "for an effect that is over by then or has yet to begin, a third of the way into it",
    Scene::moment_that_shows
);
const HAS_SHADING: Condition = condition!(Ignored, "with a `mesh`, or a look that is `lit`", |scene: &Scene| {
    scene.objects.iter().any(|object| object.mesh.is_some())
        || scene.systems.iter().any(|system| system.look.lit || system.look.mesh.is_some())
});

impl Scene {
    /// Reads a scene file, and the textures and meshes that it names. With the feature `import`, the file may also be a
    /// `.pex`, `.plist` or libGDX `.p` effect, here and in [`load`](Self::load).
    ///
    /// # Errors
    /// If a file cannot be read, or with the line and column of the first mistake.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        Self::decode(&text::read(path)?, path, &mut Assets::default())
    }

    fn decode(bytes: &[u8], path: &Path, assets: &mut dyn AssetSource) -> Result<Self> {
        #[cfg(feature = "import")]
        if let Some(translation) = crate::import::translate(bytes, path, assets) {
            return translation?.into_scene(path, assets);
        }
        #[cfg(not(feature = "import"))]
        if bytes.starts_with(b"<") || bytes.starts_with(b"bplist") {
            return Err(Error::file(path, "is no scene; another tool's effect needs gnist's feature `import`"));
        }
        read::read(&crate::asset::text::plain(&text::decode(bytes, path)?), path, assets)
    }

    /// Reads a scene from its text. Messages call it `path`, and the files that it names are looked for beside that.
    ///
    /// ```
    /// let error = gnist::Scene::parse("format = 2\n[[system]]\nemiter.rate = 5", "mine.toml").unwrap_err();
    /// assert_eq!(error.to_string(), "mine.toml:3:1: unknown key `emiter`; did you mean `emitter`?");
    /// ```
    ///
    /// # Errors
    /// With the line and column of the first mistake.
    pub fn parse(text: &str, path: impl AsRef<Path>) -> Result<Self> {
        read::read(text.trim_start_matches('\u{feff}'), path.as_ref(), &mut Assets::default())
    }

    /// Reads the scene called `name`, and the textures and meshes that it names, through `loader`. It opens no file.
    ///
    /// # Errors
    /// If the loader fails, or with the line and column of the first mistake.
    pub fn load(name: &str, loader: &impl Loader) -> Result<Self> {
        let path = Path::new(name);
        let bytes = assets::load_bytes(loader, path, crate::limits::SCENE_BYTES)?;
        Self::decode(&bytes, path, &mut assets::LoadedAssets::new(loader))
    }

    /// One of the scenes that come with gnist.
    ///
    /// # Errors
    /// If `name` is not among [`builtin_names`](Self::builtin_names).
    pub fn builtin(name: &str) -> Result<Self> {
        let builtin = builtin::find(name)?;
        Self::parse(builtin.text, builtin.name)
    }

    /// The names of the scenes that come with gnist.
    pub fn builtin_names() -> impl Iterator<Item = &'static str> {
        builtin::ALL.iter().map(|builtin| builtin.name)
    }

    /// What the file says that is allowed, but unlikely to be meant. For another tool's effect, what is approximated.
    pub fn warnings(&self) -> &[Error] {
        &self.warnings
    }

    /// The number of the system called `name`, as an [`Event`](crate::Event) has it.
    pub fn system_index(&self, name: &str) -> Option<usize> {
        self.systems.iter().position(|system| system.name == name)
    }

    #[cfg(any(feature = "app", feature = "web"))]
    pub(crate) fn caption_at(&self, time: f64) -> Option<&str> {
        let begun = self.captions.iter().filter(|caption| caption.at <= time);
        let latest = begun.max_by(|first, second| first.at.total_cmp(&second.at))?;
        Some(latest.text.trim()).filter(|text| !text.is_empty())
    }

    /// In another letter case too.
    pub(crate) fn object_index(&self, name: &str) -> Option<usize> {
        let names = || self.objects.iter().map(|object| &object.name);
        names()
            .position(|own| own == name)
            .or_else(|| names().position(|own| own.to_lowercase() == name.to_lowercase()))
    }

    /// The systems that have no parents.
    pub(crate) fn roots(&self) -> impl Iterator<Item = &SystemSettings> {
        self.systems.iter().filter(|system| !system.emitter.has_parents())
    }

    /// The time after which only children are born.
    pub(crate) fn last_release(&self) -> f64 {
        self.roots().map(SystemSettings::last_release).fold(0.0, f64::max)
    }

    /// None if the usual preview lies within the effect.
    fn moment_that_shows(&self) -> Option<f64> {
        let start = self.roots().map(|system| system.emitter.start).reduce(f64::min)?;
        let end = self.last_release() + sub_emitters::SubEmitterGraph::of(self).ok()?.memory;
        let moment = start + ((end - start) / 3.0).min(PREVIEW);
        (!(start..end).contains(&PREVIEW) && (0.0..=crate::limits::TIME).contains(&moment)).then_some(moment)
    }

    fn check_together(&self) -> Result<(), SettingError> {
        sub_emitters::SubEmitterGraph::of(self)?;
        self.driven_keys().map(drop)
    }
}
