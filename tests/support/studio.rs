//! Live changes, replays and picking, in every demo.

use std::fs;

use common::app::{Demo, Input, Kernel, Ray, Simulation};
use common::scene::{SceneSource, to_ron};
use glam::Vec3;

use super::display::Display;
use super::{KERNELS, program, refusal, report, stdout};
use crate::{SAMPLE, Tested};

fn light_scene() -> SceneSource {
    let changes = SAMPLE.light.iter().map(|flag| flag["--set=".len()..].split_once('=').unwrap());
    changes.fold(Tested::SCENES[0].source(), |source, (path, value)| source.set(path, value))
}

fn listed_fields() -> String {
    stdout(program(&["--list-fields"]).output().unwrap())
}

fn hash_after(mut simulation: Simulation<Tested>, steps: u64) -> u64 {
    simulation.step(steps).unwrap();
    simulation.state_hash().unwrap()
}

#[test]
fn the_manual_has_the_table_of_fields_that_the_program_prints() {
    let manual = include_str!("../../docs/scenes.md").replace("\r\n", "\n");
    assert!(
        manual.contains(&format!("\n\n{}\n", listed_fields())),
        "run scripts/update-field-tables"
    );
}

#[test]
fn a_live_field_that_is_set_after_the_start_acts_as_if_the_scene_had_it() {
    for row in listed_fields().lines().filter(|row| row.contains("| yes |")) {
        let field = row.split('`').nth(1).unwrap();
        let sets_it = |(path, _): &(&str, &str)| {
            format!("{field}.").starts_with(&format!("{}.", path.replace(".0", "")))
        };
        assert!(
            field.starts_with("view") || SAMPLE.live.iter().chain(SAMPLE.live_looks).any(sets_it),
            "{field} is not tried"
        );
    }
    for kernel in KERNELS {
        let start = |source: SceneSource| {
            Simulation::<Tested>::new(source.load().unwrap(), kernel).unwrap()
        };
        // Each change goes on top of those before, since one may need another to have any effect.
        let (mut source, mut hashes) = (light_scene(), vec![hash_after(start(light_scene()), 25)]);
        for (count, &(path, value)) in SAMPLE.live.iter().enumerate() {
            source = source.set(path, value);
            let mut changed = start(light_scene());
            SAMPLE.live[..=count]
                .iter()
                .for_each(|(path, value)| changed.set(path, value).unwrap());
            let hash = hash_after(changed, 25);
            assert_eq!(hash, hash_after(start(source.clone()), 25), "{path} with {kernel:?}");
            // The wall's reference kernel is the original's design, which has no budget.
            let is_ignored = path == "budget" && kernel == Kernel::Reference;
            assert_eq!(
                hashes.contains(&hash),
                is_ignored,
                "whether {path} does nothing with {kernel:?}"
            );
            hashes.push(hash);
        }
        let picture = |mut simulation: Simulation<Tested>| {
            let canvas = simulation.extract(1.0).unwrap();
            let drawn = canvas.layers().iter().filter(|layer| layer.instance_count() > 0);
            drawn
                .map(|layer| (layer.name(), layer.params, layer.instance_count()))
                .collect::<Vec<_>>()
        };
        for &(path, value) in SAMPLE.live_looks {
            let mut changed = start(light_scene());
            changed.set(path, value).unwrap();
            let changed = picture(changed);
            assert_eq!(changed, picture(start(light_scene().set(path, value))), "{path}");
            assert_ne!(changed, picture(start(light_scene())), "{path}");
        }
    }
}

#[test]
fn a_change_that_cannot_be_made_live_is_refused_and_changes_nothing() {
    let start = || Simulation::<Tested>::new(light_scene().load().unwrap(), KERNELS[1]).unwrap();
    let mut simulation = start();
    assert!(
        simulation.set("seed", "3").unwrap_err().to_string().contains("while the simulation runs")
    );
    assert!(simulation.set(SAMPLE.live[0].0, "NaN").is_err());
    assert_eq!(hash_after(simulation, 10), hash_after(start(), 10));

    for (action, phrase) in [
        (r#"Set("seed", "3")"#, "script.actions.0.1: `seed` is not"),
        ("Key('?')", "a letter or a digit"),
        (
            "Click(origin: (0, 0, 0), direction: (0, 0, 0))",
            "script.actions.0.1.direction: must not be zero",
        ),
        ("Hold(origin: (0, NaN, 0), direction: (0, 0, 1))", "script.actions.0.1.origin.1"),
    ] {
        let message = refusal(&format!("(script: (actions: [\n(4, {action})]))"));
        assert!(message.starts_with("test:2:") && message.contains(phrase), "{message}");
    }
}

#[test]
fn a_replay_saved_halfway_through_another_gives_the_same_run() {
    let ray = |x| Ray {
        origin: Vec3::new(x, 9.0, 30.0),
        direction: Vec3::new(0.0, -0.23, -1.0).normalize(),
    };
    for kernel in KERNELS {
        let start = |scene| Simulation::<Tested>::new(scene, kernel).unwrap();
        let through_a_file =
            |scene| SceneSource::text("saved", to_ron(&scene).unwrap()).load().unwrap();
        let mut played = start(light_scene().load().unwrap());
        let keys = ['a', 'e', 's', 'g'].map(Input::Key);
        for input in [Input::Click(ray(0.0)), Input::Hold(ray(1.0))].into_iter().chain(keys) {
            played.send(input);
            played.step(4).unwrap();
            played.send(Input::Hold(ray(-2.0)));
        }
        played.set(SAMPLE.live[0].0, SAMPLE.live[0].1).unwrap();
        played.send(Input::Release);
        let saved: <Tested as Demo>::Scene =
            through_a_file(played.replay(light_scene().load().unwrap()));
        let mut halfway = start(saved.clone());
        halfway.step(10).unwrap();
        let saved_again = through_a_file(halfway.replay(saved.clone()));

        let hash = hash_after(played, 16);
        assert_eq!([saved, saved_again].map(|scene| hash_after(start(scene), 40)), [hash; 2]);
        assert_ne!(hash_after(start(light_scene().load().unwrap()), 40), hash);
    }
}

#[test]
fn a_replay_keeps_its_kernel_unless_the_flag_names_the_other() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("replay.ron");
    let file = path.to_str().unwrap();
    let saving = ["--kernel=reference", "--steps=40", "--save-replay", file];
    let saved = report(&[SAMPLE.light, &saving].concat());
    let played = report(&[file, "--steps=40"]);
    assert_eq!(
        (&played["kernel"], &played["state_hash"]),
        (&saved["kernel"], &saved["state_hash"])
    );
    assert_eq!(report(&[file, "--steps=0", "--kernel=tuned"])["kernel"], "tuned");

    // As the first release wrote it.
    let text = fs::read_to_string(&path).unwrap();
    fs::write(&path, text.replace("kernel: Reference,", "")).unwrap();
    assert_eq!(report(&[file, "--steps=0"])["kernel"], "tuned");
}

#[test]
fn a_switch_has_another_mode_after_its_key() {
    let mut switches = 0;
    for control in Tested::CONTROLS {
        let common::app::Control::Key(key, _) = *control else { continue };
        let scene = light_scene().load().unwrap();
        let Some(before) = Tested::mode(key, 0, &scene) else { continue };
        let mut simulation = Simulation::<Tested>::new(scene, KERNELS[1]).unwrap();
        simulation.send(Input::Key(key));
        drop(simulation.extract(1.0).unwrap());
        let after = Tested::mode(key, 1, &simulation.resources_mut().get().unwrap());
        assert!(after.is_some_and(|after| after != before), "{key}: {after:?}");
        switches += 1;
    }
    assert!(switches > 0);
}

#[test]
fn a_ray_picks_what_it_meets_first_and_every_component_has_a_name() {
    let (scene, target, expected) = SAMPLE.picked;
    let simulation = super::simulate(scene, KERNELS[1], 0);
    let along =
        |direction| simulation.pick(Ray { origin: Vec3::from(target) + Vec3::Z * 20.0, direction });
    let inspector = Tested::inspector();
    let shown =
        inspector.components(simulation.world().entity(along(Vec3::NEG_Z).unwrap()).unwrap());
    assert!(format!("{shown:?}").contains(expected), "{shown:?}");
    assert!(!format!("{shown:?}").contains("tru "), "{shown:?}");
    assert_eq!(along(Vec3::Y), None);

    let mut simulation =
        Simulation::<Tested>::new(light_scene().load().unwrap(), KERNELS[1]).unwrap();
    simulation.send(Input::Hold(Ray { origin: Vec3::Y * 50.0, direction: Vec3::NEG_Y }));
    simulation.step(35).unwrap();
    let archetypes = inspector.archetypes(simulation.world());
    assert!(archetypes.iter().all(|(names, _)| !names.contains(&"?")), "{archetypes:?}");
    assert_eq!(
        archetypes.iter().map(|archetype| archetype.1).sum::<u32>(),
        simulation.world().len()
    );
}

#[test]
fn what_is_done_in_a_window_replays_with_no_window_and_opens_as_it_was_left() {
    let Some(display) = Display::start() else { return };
    let steps = "key --repeat 8 n";
    let played = display.play(&format!(
        "click 1 key a {steps} mousedown 1 sleep 2 mousemove 700 380 sleep 1 {steps} mouseup 1 key c click 4 {steps}"
    ));
    let saved = display.path("replay.ron");
    let saved = ["--scene", saved.to_str().unwrap()];
    assert_eq!(
        report(&[&saved[..], &["--steps=24"]].concat())["state_hash"],
        played.report["state_hash"]
    );
    assert_ne!(
        report(&[SAMPLE.light, &["--steps=24"]].concat())["state_hash"],
        played.report["state_hash"]
    );

    fs::rename(display.path("replay.ron"), display.path("kept.ron")).unwrap();
    let reopened = display.finish(display.open(&["kept.ron", "--steps=24"]));
    assert!(reopened.difference(&played) < 0.002, "{}", reopened.difference(&played));
}
