//! A small 2D game on macroquad, with effects between two layers of its own: `cargo run --example macroquad_game`.
//!
//! Walk with the arrow keys, and pick up the coins. The five lines of glue are marked.
#![allow(unsafe_code)]

use gnist::{Effect, Pose, Renderer, Spawn, World, YAxis};
use macroquad::prelude::*;

const GROUND: f32 = 480.0;
const FIRES: [f32; 2] = [170.0, 630.0];
/// In pixels a second.
const WALK: f32 = 320.0;

fn at(x: f32, y: f32) -> Spawn {
    Spawn::at(Pose::at([x, y, 0.0]))
}

#[macroquad::main("macroquad with gnist")]
async fn main() -> gnist::Result<()> {
    gl_loader::init_gl(); // glue
    let mut renderer = unsafe { Renderer::from_loader(|name| gl_loader::get_proc_address(name).cast()) }?; // glue

    let (fire, pickup) = (Effect::builtin("fire-small")?, Effect::builtin("pickup")?);
    let mut world = World::new();
    for x in FIRES {
        world.spawn(&fire, at(x, GROUND).scale(80.0))?;
    }
    let (mut hero, mut coin, mut score) = (330.0_f32, 480.0, 0);
    while !is_key_pressed(KeyCode::Escape) {
        let steps = f32::from(is_key_down(KeyCode::Right)) - f32::from(is_key_down(KeyCode::Left));
        hero = (hero + steps * WALK * get_frame_time()).clamp(0.0, screen_width());
        if (hero - coin).abs() < 24.0 {
            world.spawn(&pickup, at(coin, GROUND - 30.0).scale(4.0))?;
            coin = (coin + 290.0) % 700.0 + 50.0;
            score += 1;
        }
        world.update(get_frame_time().into())?;

        draw_back(hero, coin);
        unsafe { get_internal_gl() }.flush(); // glue
        let view = world.view_2d([0.0, 0.0], [screen_width(), screen_height()], YAxis::Down); // glue
        world.draw(&mut renderer, &view)?; // glue
        draw_front(score);
        next_frame().await;
    }
    Ok(())
}

fn draw_back(hero: f32, coin: f32) {
    clear_background(Color::from_hex(0x10_14_2c));
    for (x, radius) in [(90.0, 230.0), (430.0, 160.0), (760.0, 270.0)] {
        draw_poly(x, GROUND + 40.0, 64, radius, 0.0, Color::from_hex(0x1c_28_44));
    }
    draw_circle(coin, GROUND - 30.0, 11.0, GOLD);
    draw_rectangle(hero - 14.0, GROUND - 44.0, 28.0, 44.0, SKYBLUE);
    draw_circle(hero, GROUND - 58.0, 13.0, BEIGE);
}

fn draw_front(score: u32) {
    draw_rectangle(0.0, GROUND, screen_width(), screen_height(), Color::from_hex(0x22_3a_22));
    for x in FIRES {
        for post in [-45.0, -15.0, 15.0, 45.0] {
            draw_rectangle(x + post - 4.0, GROUND - 70.0, 8.0, 70.0, DARKBROWN);
        }
        draw_rectangle(x - 56.0, GROUND - 54.0, 112.0, 7.0, DARKBROWN);
    }
    draw_text(format!("Coins: {score}"), 16.0, 32.0, 28.0, WHITE);
}
