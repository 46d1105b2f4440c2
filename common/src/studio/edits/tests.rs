use serde::{Deserialize, Serialize};

use super::*;
use crate::app::setup::{Origin, Overrides};
use crate::app::{BuiltInScene, Kernel, Stats};
use crate::ecs::{Resources, Schedule, ScheduleBuilder};
use crate::scene::{Field, each, in_range};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Tide {
    low: u32,
    high: u32,
    wind: u32,
    buoys: Vec<u32>,
}

impl Scene for Tide {
    const VERSION: u32 = 1;
    const FIELDS: &[Field] = &[Field::new("wind", "", "").live()];

    fn check(&self) -> Result<(), Invalid> {
        in_range("low", self.low, 0..=self.high)?;
        in_range("wind", self.wind, 0..=12)?;
        each("buoys", &self.buoys, |&buoy| in_range("", buoy, 1..=9))
    }
}

struct Sea;

impl Demo for Sea {
    const NAME: &str = "sea";
    const ABOUT: &str = "";
    const STEPS_PER_SECOND: u32 = 1;
    const SCENES: &[BuiltInScene] = &[];
    type Scene = Tide;

    fn schedule(_: Kernel) -> ScheduleBuilder {
        Schedule::builder()
    }

    fn stats(_: &hecs::World, _: &Resources) -> Stats {
        Stats::default()
    }

    fn dump(_: &hecs::World, _: &Resources) -> impl Serialize {}
}

fn setup(text: &str) -> Setup<Sea> {
    let origin = Origin { scene: "sea.ron".into(), mesh: None, overrides: Overrides::NotMeant };
    let source = SceneSource::text("sea.ron", text);
    Setup { origin, scene: source.load().unwrap(), source, kernel: Kernel::Tuned }
}

/// The edits that these changes to the scene `text` leave, and what a restart would begin from.
fn edit(text: &str, changes: &[&str]) -> (Edits, Tide) {
    let (setup, mut edits) = (setup(text), Edits::default());
    let mut simulation = Simulation::<Sea>::new(setup.scene.clone(), setup.kernel).unwrap();
    for change in changes {
        let (path, value) = change.split_once('=').unwrap();
        edits.make(&mut simulation, path, value);
    }
    let restarted = edits.applied_to(&setup, &simulation.resource()).unwrap();
    (edits, restarted.scene)
}

fn refusals(edits: &Edits) -> Vec<String> {
    edits.refused.iter().map(|refusal| format!("{}: {}", refusal.path, refusal.cause)).collect()
}

#[test]
fn a_refused_value_says_why_and_leaves_the_others_and_its_own_last_value_alone() {
    let (edits, scene) = edit("()", &["high=5", "wind=3", "wind=40", "low=two", "buoys=[4]"]);
    assert_eq!(scene, Tide { low: 0, high: 5, wind: 3, buoys: vec![4] });
    assert_eq!(
        refusals(&edits),
        ["wind: must be from 0 to 12, but is 40", "low: expected a whole number"]
    );
}

#[test]
fn a_refused_value_is_taken_once_another_field_or_a_part_of_it_is_mended() {
    let (edits, scene) = edit("()", &["low=4", "wind=40", "high=5"]);
    assert_eq!((scene.low, scene.high, refusals(&edits).len()), (4, 5, 1));
    let (edits, scene) =
        edit("(buoys: [1])", &["buoys=[1, 0, 0]", "buoys.0=2", "buoys.1=3", "buoys.2=4"]);
    assert_eq!((scene.buoys, refusals(&edits).len()), (vec![2, 3, 4], 0));
}

#[test]
fn an_edit_that_keeps_the_scene_from_starting_is_refused_and_the_rest_wait_on() {
    let (mut edits, _) = edit("()", &["buoys=[4]", "high=5"]);
    edits.refuse_for(&Invalid::new("buoys.0", "it has sunk"));
    assert_eq!(refusals(&edits), ["buoys: buoys.0: it has sunk"]);
    assert_eq!(edits.draft(&Tide::default()), Tide { high: 5, ..Tide::default() });
}

#[test]
fn a_reload_keeps_the_edits_that_fit_and_refuses_the_rest() {
    let (edits, _) = edit("(buoys: [1, 2])", &["high=5", "wind=3", "buoys.1=7"]);
    let mut reloaded = setup("(buoys: [8], wind: 9)");
    let carried = edits.started().carry_to(&mut reloaded);
    assert_eq!(reloaded.scene, Tide { low: 0, high: 5, wind: 3, buoys: vec![8] });
    assert_eq!(carried.unsaved().unwrap(), "high, wind");
    assert!(refusals(&carried)[0].starts_with("buoys.1: there is no item 1"));
}

#[test]
fn an_edit_that_is_saved_in_the_scenes_own_file_gives_way_to_that_file() {
    for (saved, wind) in [(Saved::Elsewhere, 3), (Saved::InTheScenesFile, 9)] {
        let (mut edits, _) = edit("()", &["wind=3"]);
        edits.note_saved(saved);
        assert_eq!(edits.unsaved(), None);
        let mut reloaded = setup("(wind: 9)");
        edits.not_overruled_by(&reloaded.scene).carry_to(&mut reloaded);
        assert_eq!(reloaded.scene.wind, wind);
    }
}

#[test]
fn a_saved_edit_is_remembered_for_as_long_as_the_file_has_it() {
    let (mut edits, _) = edit("()", &["buoys=[1, 2]", "buoys.1=7", "high=5"]);
    edits = edits.started();
    edits.note_saved(Saved::InTheScenesFile);
    let left_by = |text| edits.not_overruled_by(&setup(text).scene).changed();
    assert_eq!(left_by("(buoys: [1, 7], high: 5)").unwrap(), "buoys, buoys.1, high");
    assert_eq!(left_by("(buoys: [], high: 5)").unwrap(), "high");
    assert_eq!(left_by("(high: 6)"), None);
}
