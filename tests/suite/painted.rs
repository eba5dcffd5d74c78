//! A picture looks as it was painted, with `texture` as the only key about it.

use crate::support::*;
use image::{DynamicImage, Rgba, RgbaImage};

const SIDE: u32 = 64;
const BACKGROUND: [f64; 3] = [0.2, 0.4, 0.6];
const ORANGE: [f64; 3] = [1.0, 0.5, 0.1];
const PALE: [f64; 3] = [1.0, 0.96, 0.91];
const CARD: &str = "v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nf 1/1 2/2 3/3 4/4";

/// How much paint a soft round spot has on a pixel.
fn spot(x: u32, y: u32) -> f64 {
    let from_middle = (f64::from(x) - 31.5).hypot(f64::from(y) - 31.5);
    (1.5 - from_middle / 16.0).clamp(0.0, 1.0)
}

#[derive(Clone, Copy, Debug)]
enum Saved {
    Straight,
    Premultiplied,
    On(f64),
}

fn painted(paint: [f64; 3], saved: Saved) -> DynamicImage {
    let pixel = |share: f64| {
        let ([r, g, b], alpha) = match saved {
            Saved::Straight => (paint, share),
            Saved::Premultiplied => (paint.map(|it| it * share), share),
            Saved::On(ground) => (paint.map(|it| ground + (it - ground) * share), 1.0),
        };
        Rgba([r, g, b, alpha].map(|it| (255.0 * it).round() as u8))
    };
    RgbaImage::from_fn(SIDE, SIDE, |x, y| pixel(spot(x, y))).into()
}

/// Draws it pixel for pixel, and holds that to the blend's formula for the `paint`.
#[track_caller]
fn check(folder: &Folder, look: &str, blend: &str, paint: [f64; 3], tolerance: f64) {
    let top = format!("background = {BACKGROUND:?}");
    let scene = text(&format!("look = {{ {look}, blend = '{blend}' }}"));
    folder.write("s.toml", format!("{top}\n{scene}"));
    assert_eq!(folder.fail("check s.toml", 0), "");
    for (x, y, found) in folder.render("s.toml --time 0 --ortho 2 --size 64x64").enumerate_pixels() {
        for ((found, paint), behind) in found.0.into_iter().zip(paint).zip(BACKGROUND) {
            let goal = match blend {
                "add" => behind + paint,
                "alpha" => paint,
                _ => behind * paint,
            };
            let expected = 255.0 * (behind + (goal - behind) * spot(x, y)).min(1.0);
            assert!((f64::from(found) - expected).abs() <= tolerance, "{look}, {blend}: {found} at {x}, {y}");
        }
    }
}

#[test]
fn a_spot_looks_the_same_however_it_was_saved() {
    let folder = Folder::new();
    let all = &["add", "alpha", "multiply"][..];
    for (paint, saved, blends) in [
        (ORANGE, Saved::Straight, all),
        (ORANGE, Saved::Premultiplied, all),
        ([0.1, 0.1, 0.3], Saved::Straight, all),
        ([0.1, 0.1, 0.3], Saved::Premultiplied, all),
        (ORANGE, Saved::On(0.0), all),
        (PALE, Saved::On(0.0), all),
        ([1.0; 3], Saved::On(0.0), all),
        ([0.0; 3], Saved::On(1.0), &["alpha", "multiply"]),
        (ORANGE, Saved::On(1.0), &["multiply"]),
    ] {
        let name = format!("{saved:?}-{}.png", paint[2]);
        painted(paint, saved).save(folder.path(&name)).unwrap();
        blends.iter().for_each(|blend| check(&folder, &format!("texture = '{name}', size = 1"), blend, paint, 2.5));
    }
}

#[test]
fn a_jpeg_shows_no_square_either() {
    let folder = Folder::new();
    for (paint, ground, blend) in [(ORANGE, 0.0, "alpha"), ([1.0; 3], 0.0, "alpha"), ([0.0; 3], 1.0, "multiply")] {
        painted(paint, Saved::On(ground)).to_rgb8().save(folder.path("t.jpg")).unwrap();
        check(&folder, "texture = 't.jpg', size = 1", blend, paint, 16.0);
    }
}

#[test]
fn a_card_shows_it_as_a_flat_particle_does() {
    let folder = Folder::new();
    folder.write("card.obj", CARD);
    for saved in [Saved::Premultiplied, Saved::On(0.0)] {
        painted(ORANGE, saved).save(folder.path("t.png")).unwrap();
        for blend in ["add", "alpha", "multiply"] {
            check(&folder, "mesh = 'card.obj', texture = 't.png', size = 1.4142135, lit = false", blend, ORANGE, 2.5);
        }
    }
}

#[test]
fn ink_on_white_is_clear_on_a_card_too_and_cannot_add_light() {
    let folder = Folder::with("look.texture = 't.png'");
    folder.write("card.obj", CARD);
    painted([0.0; 3], Saved::On(1.0)).save(folder.path("t.png")).unwrap();
    assert_mentions(&folder.fail("check s.toml", 0), &["dark on white", "multiply"]);
    check(&folder, "mesh = 'card.obj', texture = 't.png', size = 1.4142135", "alpha", [0.0; 3], 2.5);
}
