//! The library on drivers that are stricter than Mesa, and in hosts with conventions of their own.
#![allow(unsafe_code)]

use crate::support::gl::{Host, Setup, modes};
use crate::support::*;
use glutin::context::GlProfile;
use gnist::{Mode, Player, Precision, Renderer, View};
use image::RgbaImage;

/// Two systems of arrows, whose picture shows any flip, at the widths of both splats and sprites.
const ARROWS: &str = "
emitter = { release = 30, life = 9, shape = { kind = 'box', min = [-3, 0, -1], max = [3, 3, 1] } }
look = { texture = 'arrow', size = 0.3, size_noise = 0.7 }
[[system]]
like = 'system-1'
look.rotation_noise = 90";

fn strict_host(profile: GlProfile) -> Host {
    Host::with(Setup { profile, interpose: strict::interpose })
}

fn draw(host: &Host, player: &Player, renderer: &mut Renderer) -> RgbaImage {
    host.clear(1.0);
    player.draw(renderer, &View::from_camera(&player.scene().camera, 1.0)).unwrap();
    host.picture()
}

#[test]
fn a_strict_compatibility_context_that_names_no_profile_draws_as_a_core_one() {
    for mode in modes() {
        let [core, compatibility] = [GlProfile::Core, GlProfile::Compatibility].map(|profile| {
            let host = strict_host(profile);
            let mut renderer = Renderer::new(host.gl.clone()).unwrap();
            let mut player = player(ARROWS);
            player.edit(|scene| scene.precision = Precision::High).unwrap();
            if mode == Mode::Splat {
                player.use_gpu(&renderer).unwrap();
            }
            play(&mut player, 0.1, 60.0);
            draw(&host, &player, renderer.set_mode(mode).unwrap())
        });
        assert!(psnr(&core, &compatibility) > 60.0, "{mode}");
        assert_eq!(strict::OFFENCES.take(), [""; 0], "{mode}");
    }
}
