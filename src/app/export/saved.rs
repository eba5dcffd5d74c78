//! Turns the export that a scene has saved into the arguments of `gnist render`.

use crate::settings::keys::Table;
use crate::{Export, ExportKind, Player, SystemSettings};
use std::path::{Path, PathBuf};

/// In seconds, for an effect that never ends.
const USUAL_DURATION: f64 = 2.0;

/// The stretch of time that an export takes.
pub struct SavedClip {
    pub start: f64,
    /// None for the whole effect, and for one picture.
    pub duration: Option<f64>,
    pub loops: bool,
    /// Why it does not loop, though it should.
    pub obstacle: Option<String>,
    /// The systems that are over before it starts.
    pub missed: Vec<String>,
}

impl Export {
    /// As a file dialog shows it, with no frame number. `scene` is the scene's own file.
    pub(crate) fn chosen_file(&self, scene: &Path) -> PathBuf {
        let named = scene.parent().unwrap_or(Path::new("")).join(self.file.replace('\\', "/"));
        let file = if self.file.is_empty() { scene.into() } else { named };
        if super::has_extension(&file, &[self.extension()]) { file } else { file.with_extension(self.extension()) }
    }

    /// As `-o` takes it.
    pub(crate) fn output(&self, file: &Path) -> PathBuf {
        let mut name = file.file_stem().unwrap_or_default().to_owned();
        name.push(format!("-%04d.{}", self.extension()));
        if self.kind == ExportKind::Frames { file.with_file_name(name) } else { file.into() }
    }
}

impl Player {
    pub(crate) fn saved_clip(&self) -> SavedClip {
        let (scene, export) = (self.scene(), &self.scene().export);
        let moves = export.kind != ExportKind::Picture;
        let is_endless = scene.endless_system().is_some();
        let duration = export.duration.or(is_endless.then_some(USUAL_DURATION)).filter(|_| moves);
        let start = export.start.unwrap_or(scene.preview);
        let period = duration.filter(|_| export.loops && is_endless);
        let entered = period.map(|period| Self::from(&crate::Effect(self.effect.clone())).enter_loop(start, period));
        let loops = entered.as_ref().is_some_and(Result::is_ok);
        let happens_once = |system: &SystemSettings| system.last_release().is_finite() && !system.is_scenery();
        let is_from_zero = moves && !loops && (!is_endless || scene.roots().any(happens_once));
        let start = export.start.unwrap_or(if is_from_zero { 0.0 } else { start });
        let obstacle = entered.and_then(Result::err).map(|error| error.to_string());
        SavedClip { start, duration, loops, obstacle, missed: self.over_by(start) }
    }

    fn over_by(&self, time: f64) -> Vec<String> {
        let over = self.effect.graph.groups.iter().flat_map(|group| {
            let systems = group.systems.iter().map(|&index| &self.scene().systems[index]);
            let roots = systems.clone().filter(|system| !system.emitter.has_parents());
            let end = roots.map(SystemSettings::last_release).fold(0.0, f64::max) + group.memory;
            systems.filter(move |_| end <= time)
        });
        over.map(|system| system.name.clone()).collect()
    }

    /// Those that follow the scene and the output.
    pub(crate) fn saved_arguments(&self) -> Vec<String> {
        let export = &self.scene().export;
        let Export { width, height, columns, rows, fps, ease, supersample, motion_blur, .. } = *export;
        let SavedClip { start, duration, loops, .. } = self.saved_clip();
        let has = |key: &str| (export as &dyn Table).applies(key);
        let is_whole = has("duration") && duration.is_none();
        let is_map = export.distortion_map && self.scene().largest_distortion().is_some();
        let is_transparent = export.transparent && has("transparent") && !is_map;
        let arguments = [
            (!is_whole || start != 0.0, format!("--time {start}")),
            (has("duration"), format!("--duration {}", duration.map_or("auto".into(), |it| it.to_string()))),
            (loops, "--loop".into()),
            (export.fit, "--fit".into()),
            (has("columns"), format!("--sheet {columns}x{rows}")),
            (has("ease") && ease != 1.0 && !loops, format!("--ease {ease}")),
            (true, format!("--size {width}x{height}")),
            (has("fps"), format!("--fps {fps}")),
            (is_map, "--distortion-map".into()),
            (is_transparent, "--transparent".into()),
            (is_transparent && export.premultiplied, "--premultiplied".into()),
            (supersample > 1, format!("--supersample {supersample}")),
            (motion_blur > 0.0, format!("--motion-blur {motion_blur}")),
        ];
        let given = arguments.iter().filter(|(is_given, _)| *is_given);
        given.flat_map(|(_, words)| words.split(' ')).map(String::from).collect()
    }
}
