//! What instances and worlds tell a game.

use crate::support::*;
use gnist::{Color, EventKind, Instance, Pose, SoundKind, Spawn, State, World};

#[test]
fn an_instance_tells_its_pose_its_effect_its_state_and_its_tag() {
    let fire = effect("emitter.rate = 10");
    let pose = Pose::at([1.0, 2.0, 3000.0]).facing([1.0, 0.0, 0.0]);
    let mut world = World::new();
    let handle = world.spawn(&fire, Spawn::at(pose).tag(77).keep()).unwrap();
    world.update(0.5).unwrap();
    let instance = world.get_mut(handle).unwrap().edit(|scene| scene.systems[0].look.fade = 1.0).unwrap();
    assert_eq!((instance.pose(), instance.effect(), instance.tag()), (pose, &fire, 77));
    let states =
        [instance.state(), instance.stop().state(), instance.pause().state(), instance.resume().clear().state()];
    assert_eq!(states, [State::Playing, State::Stopped, State::Paused, State::Finished]);
}

#[test]
fn one_effects_sounds_and_flashes_are_events_and_the_others_stay_silent() {
    let keys = "emitter = { start = 0.5, life = 0.1 }\nsound = { kind = 'crackle', volume = 0.25 }
        [[system]]\nname = 'glare'\nemitter = { start = 0.75, life = 0.1 }\nflash.color = '#ff0000'\n[[system]]";
    let [heard, other] = [effect(keys), effect(keys)];
    let mut world = World::new();
    world.spawn(&heard, Spawn::at(Pose::at([4.0, 0.0, 0.0])).tag(1)).unwrap();
    world.listen_to(&heard, EventKind::Sound).listen_to(&heard, EventKind::Flash);
    world.spawn(&heard, Spawn::at(Pose::at([5.0, 0.0, 0.0])).tag(2)).unwrap();
    world.spawn(&other, Pose::at([6.0, 0.0, 0.0])).unwrap();
    world.update(2.0).unwrap();

    let told: Vec<_> =
        world.events().iter().map(|it| (it.event.kind, it.event.time, it.event.position[0], it.tag)).collect();
    let (sound, flash) = (EventKind::Sound, EventKind::Flash);
    assert_eq!(told, [(sound, 0.5, 4.0, 1), (sound, 0.5, 5.0, 2), (flash, 0.75, 4.0, 1), (flash, 0.75, 5.0, 2)]);
    let [first, .., last] = world.events() else { unreachable!() };
    assert_eq!(first.sound.map(|it| (it.kind, it.volume)), Some((SoundKind::Crackle, 0.25)));
    assert_eq!((last.sound, last.flash.map(|it| it.color)), (None, Some(Color::rgb(1.0, 0.0, 0.0))));
    assert_eq!(Some(last.event.system), heard.scene().system_index("glare"));
}

#[test]
fn a_system_is_named_by_its_name_or_its_number_and_its_particles_give_their_light() {
    let mut instance = Instance::new(&effect(
        "[[system]]\nname = 'lamp'\nemitter.release = 0\nlook = { color = [1, 0.5, 0, 0.5], intensity = [8, 0] }",
    ));
    instance.release("lamp", 1).unwrap().release(1, 1).unwrap().update(0.25).unwrap();
    assert_eq!(instance.particles("lamp").map(|it| it.light()).collect::<Vec<_>>(), [[3.0, 1.5, 0.0]; 2]);
    assert!(instance.particles(1).eq(instance.particles("lamp")) && instance.particles("none").next().is_none());
    assert_mentions(&instance.release("lamb", 1).unwrap_err().to_string(), &["did you mean `lamp`"]);
}
