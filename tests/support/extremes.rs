//! Every number of a scene at its extremes: it is refused by name, or the run stays finite.

use std::fs;
use std::ops::Range;
use std::path::Path;

use common::app::{Demo, Simulation};
use common::random::KeyedRng;
use common::scene::SceneSource;
use rand::seq::IndexedRandom;

use super::{KERNELS, frozen};
use crate::Tested;

const EXTREMES: [&str; 10] =
    ["0", "-1", "1e-30", "-1e-30", "1e30", "-1e30", "1000000000000", "inf", "-inf", "NaN"];
const STEPS: u64 = 10;

/// A number in the scene's text, and the name of the innermost field that holds it.
#[derive(Clone, Debug)]
struct Number {
    place: Range<usize>,
    field: String,
}

fn numbers(text: &str) -> Vec<Number> {
    let (mut found, mut fields, mut start) = (Vec::new(), vec![""], text.find("\n(").unwrap());
    for piece in text[start..].split_inclusive(|letter| "()[],:".contains(letter)) {
        let (word, mark) = piece.split_at(piece.len() - 1);
        let (end, word) = (start + word.trim_end().len(), word.trim());
        let field = *fields.last().unwrap();
        if word.parse::<f64>().is_ok() {
            found.push(Number { place: end - word.len()..end, field: field.to_owned() });
        }
        match mark {
            "(" | "[" => fields.push(field),
            ")" | "]" => drop(fields.pop()),
            ":" => *fields.last_mut().unwrap() = word,
            _ => {}
        }
        start += piece.len();
    }
    found
}

/// The message with which the changed scene is refused, if it is.
fn try_with(changes: &[(Number, String)], folder: &Path) -> Option<String> {
    let (mut text, mut changes) = (frozen::text(), changes.to_vec());
    changes.sort_by_key(|change| std::cmp::Reverse(change.0.place.start));
    changes.dedup_by_key(|change| change.0.place.start);
    changes.iter().for_each(|(number, value)| text.replace_range(number.place.clone(), value));
    fs::write(folder.join("changed"), text).unwrap();
    let scene: <Tested as Demo>::Scene =
        match SceneSource::file(folder.join("changed")).unwrap().load() {
            Ok(scene) => scene,
            Err(refusal) => return Some(refusal.to_string()),
        };
    for kernel in KERNELS {
        let mut simulation = match Simulation::<Tested>::new(scene.clone(), kernel) {
            Ok(simulation) => simulation,
            Err(refusal) if refusal.to_string().contains("panicked") => {
                panic!("{changes:?}: {refusal}")
            }
            Err(refusal) => return Some(refusal.to_string()),
        };
        let run = simulation.step(STEPS).and_then(|()| simulation.extract(0.5).map(drop));
        if let Err(error) = run.and_then(|()| simulation.state_hash()) {
            panic!("{changes:?} with {kernel:?}: {error}");
        }
    }
    None
}

/// The ends of the range that a refusal of NaN states. A count has none, so none is tried at its limit.
fn stated_range(refusal: &str) -> Option<[String; 2]> {
    let range = refusal.split_once("must be from ")?.1.split_once(", but")?.0;
    range.split_once(" to ").map(|(low, high)| [low, high].map(str::to_owned))
}

#[test]
fn each_extreme_is_refused_with_its_field_named_or_runs_to_a_finite_state() {
    let copy = tempfile::tempdir().unwrap();
    frozen::copy_to(copy.path());
    assert_eq!(try_with(&[], copy.path()), None);

    let mut accepted = Vec::new();
    for number in numbers(&frozen::text()) {
        let attempt = |value: &str| try_with(&[(number.clone(), value.to_owned())], copy.path());
        let limits = stated_range(&attempt("NaN").expect("NaN is refused")).into_iter().flatten();
        for value in EXTREMES.map(str::to_owned).into_iter().chain(limits) {
            match attempt(&value) {
                Some(refusal) => {
                    assert!(refusal.contains(&number.field), "{number:?} = {value}: {refusal}");
                }
                None => accepted.push((number.clone(), value)),
            }
        }
    }
    assert!(accepted.len() > 200, "{}", accepted.len());

    let mut rng = KeyedRng::new(1, "extremes", 0);
    let mut several = || [(); 5].map(|()| accepted.choose(&mut rng).unwrap().clone());
    let ran = (0..200).filter(|_| try_with(&several(), copy.path()).is_none()).count();
    assert!(ran > 100, "only {ran} mixes were run");
}
