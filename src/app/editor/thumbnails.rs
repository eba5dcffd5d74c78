//! Small pictures of scenes and presets. Each is played and drawn when it is first seen, a little in each frame.

use super::document::Document;
use super::document::layers::LayerEdit;
use super::document::presets::{CHILDREN, Preset};
use super::inspector::widgets::Named;
use super::theme::{ACCENT, TEXT};
use crate::app::export::{Backdrop, OffscreenTarget, Size};
use crate::sim::time::Nanos;
use crate::{Player, Scene};
use anyhow::Result;
use egui::{
    Align2, Color32, ColorImage, Context, FontId, Rect, Response, Sense, StrokeKind, TextureHandle, Ui, Vec2, pos2,
    vec2,
};
use std::path::PathBuf;
use std::time::{Duration, Instant};

/// In points: the picture, and the whole card with its title.
const PICTURE: Vec2 = vec2(128.0, 72.0);
pub const CARD: Vec2 = vec2(128.0, 92.0);
const PIXELS: Size = Size { width: 256, height: 144 };
/// Of each frame.
const TIME_ALLOWED: Duration = Duration::from_millis(25);
/// A scene with more would hold the window up, and gets no picture.
const MOST_PARTICLES: f64 = 1e6;

#[derive(Clone, PartialEq)]
pub enum Subject {
    /// A built-in scene's name, or a file.
    Scene(PathBuf),
    Preset(&'static Preset),
}

/// A subject on its way to the moment that is shown.
struct Sitting {
    subject: Subject,
    player: Player,
    frames: Box<dyn Iterator<Item = Nanos>>,
}

#[derive(Default)]
pub struct Thumbnails {
    /// None for what cannot be drawn.
    made: Vec<(Subject, Option<TextureHandle>)>,
    /// The first that was seen without a picture in this frame.
    wanted: Option<Subject>,
    sitting: Option<Sitting>,
    is_busy: bool,
}

impl Thumbnails {
    /// A button with the picture above the title.
    pub fn card(&mut self, ui: &mut Ui, subject: Subject, title: &str, is_highlighted: bool) -> Response {
        let response = ui.allocate_response(CARD, Sense::CLICK).named(title);
        let picture = Rect::from_min_size(response.rect.min, PICTURE);
        let painter = ui.painter_at(response.rect.expand(2.0));
        painter.rect_filled(picture, 0.0, Color32::BLACK);
        match self.made.iter().find(|(own, _)| *own == subject) {
            Some((_, Some(texture))) => {
                painter.image(
                    texture.id(),
                    picture,
                    Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0)),
                    Color32::WHITE,
                );
                ui.interact(picture, response.id.with("picture"), Sense::hover()).named(format!("picture of {title}"));
            }
            None if ui.is_rect_visible(picture) => _ = self.wanted.get_or_insert(subject),
            _ => {}
        }
        let is_lit = is_highlighted || response.hovered();
        let rim = if is_lit { (2.0, ACCENT) } else { (1.0, Color32::from_gray(60)) };
        painter.rect_stroke(picture, 0.0, rim, StrokeKind::Outside);
        let (place, ink) = (picture.left_bottom() + vec2(0.0, 3.0), if is_lit { ACCENT } else { TEXT });
        painter.text(place, Align2::LEFT_TOP, title, FontId::proportional(12.0), ink);
        response
    }

    /// Has the pictures of files made anew.
    pub fn forget_files(&mut self) {
        let is_file = |subject: &Subject| matches!(subject, Subject::Scene(it) if crate::app::scene_file::builtin_name(it).is_none());
        self.made.retain(|(subject, _)| !is_file(subject));
    }

    pub fn is_busy(&self) -> bool {
        self.is_busy
    }

    /// Call it once in each frame, after the cards.
    pub fn work(&mut self, context: &Context, offscreen: &mut OffscreenTarget) {
        let wanted = self.wanted.take();
        self.is_busy = wanted.is_some();
        let Some(subject) = wanted else { return self.sitting = None };
        let known = self.sitting.take().filter(|sitting| sitting.subject == subject);
        let played = known.map_or_else(|| Sitting::of(subject.clone()), Ok).and_then(Sitting::play);
        match played {
            Ok((sitting, false)) => self.sitting = Some(sitting),
            Ok((sitting, true)) => self.made.push((subject, sitting.draw(context, offscreen).ok())),
            Err(_) => self.made.push((subject, None)),
        }
    }
}

impl Sitting {
    fn of(subject: Subject) -> Result<Self> {
        let scene = match &subject {
            Subject::Scene(origin) => Document::open(origin)?.scene().clone(),
            Subject::Preset(preset) => scene_of(preset)?,
        };
        let mut player = Player::new(scene)?;
        anyhow::ensure!(player.effect.graph.alive.iter().sum::<f64>() <= MOST_PARTICLES);
        let frames = Box::new(player.frames_to(player.scene().preview, 30.0)?);
        Ok(Self { subject, player, frames })
    }

    /// Also returns whether it has come to its moment.
    fn play(mut self) -> Result<(Self, bool)> {
        let start = Instant::now();
        while start.elapsed() < TIME_ALLOWED {
            let Some(frame) = self.frames.next() else { return Ok((self, true)) };
            self.player.play_to(frame)?;
        }
        Ok((self, false))
    }

    fn draw(&self, context: &Context, offscreen: &mut OffscreenTarget) -> Result<TextureHandle> {
        let own_size = offscreen.size();
        offscreen.resize(PIXELS)?;
        offscreen.backdrop = Backdrop::Scene;
        let style = std::mem::take(&mut offscreen.renderer.style);
        let drawn = offscreen.draw(&self.player, &self.player.scene().camera).map(|_| offscreen.picture());
        offscreen.renderer.style = style;
        offscreen.resize(own_size)?;
        let picture = ColorImage::from_rgba_unmultiplied([PIXELS.width as usize, PIXELS.height as usize], &drawn?);
        Ok(context.load_texture("thumbnail", picture, Default::default()))
    }
}

/// A child is shown on a few sparks, and haze before something that it can bend.
fn scene_of(preset: &'static Preset) -> Result<Scene> {
    const STAGE: &str = "format = 2\ncamera = { eye = [0, 2.2, 6], target = [0, 1, 0] }\n";
    const SPARKS: &str =
        "[[system]]\nemitter = { rate = 7, life = 0.8, speed = 5.5, spread = 50 }\nforces.gravity = [0, -6, 0]";
    let is_child = CHILDREN.iter().any(|child| std::ptr::eq(child, preset));
    let has = |words: &str| preset.entries().any(|entry| entry.contains(words));
    let floor = if has("distort") {
        "object = [{ mesh = 'floor', size = 5, rotation = [70, 0, 0], position = [0, 0, -2] }]\n"
    } else {
        ""
    };
    let mut document = Document::new(None)?;
    document.replace_text(format!("{STAGE}{floor}{}", if is_child { SPARKS } else { "" }));
    document.edit_layer(0, &if is_child { LayerEdit::AddChild(preset) } else { LayerEdit::Add(preset) })?;
    let mut scene = document.scene().clone();
    scene.preview = if scene.endless_system().is_some() { 1.5 } else { 0.3 * f64::from(scene.systems[0].emitter.life) };
    Ok(scene)
}
