//! A renderer of one's own, with no OpenGL: it reads the particles and draws them as text.

use gnist::{EventKind, Player, Scene};

fn main() -> gnist::Result<()> {
    let mut player = Player::new(Scene::builtin("smiley")?)?;
    player.listen(EventKind::Burst);
    while player.time() < 2.9 {
        player.update(1.0 / 60.0)?;
        for event in player.events() {
            let name = &player.scene().systems[event.system].name;
            if name == "stars" {
                println!("a burst at {:.2} s, {:.0} m up", event.time, event.position[1]);
            }
        }
    }

    let mut screen = [[' '; 64]; 30];
    for particle in (0..player.scene().systems.len()).flat_map(|system| player.particles(system)) {
        let [x, y, _] = particle.position;
        let column = (x + 32.0) as usize;
        let row = ((80.0 - y) / 2.0) as usize;
        if let Some(cell) = screen.get_mut(row).and_then(|line| line.get_mut(column)) {
            *cell = '*';
        }
    }
    screen.iter().for_each(|line| println!("{}", String::from_iter(line)));
    Ok(())
}
