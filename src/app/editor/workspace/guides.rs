//! The grid, and the frame of an export.

use super::projector::ViewProjector;
use crate::app::export::Size;
use crate::app::viewer::split::ViewBackground;
use crate::app::viewer::theme::{AXES, FAINT, TEXT};
use crate::sim::Vec3;
use egui::{Align2, Color32, FontId, Painter, Rect, Stroke, StrokeKind, vec2};

/// On each side of the middle.
const GRID_LINES: i8 = 12;

/// It lies on the ground. For a camera that would see that from the edge, it stands upright.
pub fn grid(painter: &Painter, projector: &ViewProjector, background: ViewBackground) {
    let camera = &projector.camera;
    let back = camera.axes()[2];
    let plane = match back.y.abs() < 0.03 {
        true if back.x.abs() > back.z.abs() => [2, 1],
        true => [0, 1],
        false => [0, 2],
    };
    let exponent = (camera.height_at_target() / 10.0).log10().round();
    let cell = 10_f32.powf(exponent);
    let ink = if background == ViewBackground::Light { Color32::BLACK } else { Color32::WHITE };
    for [along, across] in [plane, [plane[1], plane[0]]] {
        let cells = |axis: usize, offset: i8| (camera.target[axis] / cell).round() + f32::from(offset);
        for line in -GRID_LINES..=GRID_LINES {
            let end = |end: i8| (Vec3::ith(across, cells(across, line)) + Vec3::ith(along, cells(along, end))) * cell;
            let color =
                if cells(across, line) == 0.0 { AXES[along].gamma_multiply(0.6) } else { ink.gamma_multiply(0.13) };
            projector.paint_line(painter, [-GRID_LINES, GRID_LINES].map(end), Stroke::new(1.0, color));
        }
    }
    let caption = format!("grid of {cell:.*}", (-exponent).max(0.0) as usize);
    let corner = painter.clip_rect().right_bottom() - vec2(6.0, 4.0);
    painter.text(corner, Align2::RIGHT_BOTTOM, caption, FontId::proportional(11.0), ink.gamma_multiply(0.5));
}

/// The largest one of that shape.
pub fn frame_in(view: Rect, size: Size) -> Rect {
    let height = view.height().min(view.width() / size.aspect());
    Rect::from_center_size(view.center(), vec2(height * size.aspect(), height))
}

/// Dims what is beside the `frame`, and covers what is above and below it, where no picture is drawn.
pub fn frame(painter: &Painter, view: Rect, frame: Rect, caption: &str) {
    for beside in [view.with_max_x(frame.left()), view.with_min_x(frame.right())] {
        painter.rect_filled(beside, 0.0, Color32::from_black_alpha(150));
    }
    for bar in [view.with_max_y(frame.top() + 0.5), view.with_min_y(frame.bottom() - 0.5)] {
        painter.rect_filled(bar, 0.0, Color32::from_gray(12));
    }
    painter.rect_stroke(frame, 0.0, (1.0, FAINT), StrokeKind::Inside);
    let text = painter.layout_no_wrap(caption.into(), FontId::proportional(12.0), TEXT);
    let label = Rect::from_min_size(frame.left_top() + vec2(6.0, 4.0), text.size());
    painter.rect_filled(label.expand(2.0), 2.0, Color32::from_black_alpha(150));
    painter.galley(label.min, text, TEXT);
}
