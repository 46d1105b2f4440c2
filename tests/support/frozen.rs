//! Scenes that were written for a release load to the same values in every later one.
//!
//! Beside each demo's `frozen/v1.ron` are its values, and those of the defaults, as JSON. A field that
//! is newer goes into another scene of that folder, which is frozen in its turn when it is released.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use common::app::Demo;
use common::scene::SceneSource;
use serde_json::Value;

use super::{program, released_file, stdout};
use crate::Tested;

pub(super) fn folder() -> PathBuf {
    super::tests_folder().join(Tested::NAME).join("frozen")
}

pub(super) fn text() -> String {
    fs::read_to_string(folder().join("v1.ron")).unwrap()
}

/// The text of each scene in the folder, in the order of their names.
pub(super) fn all_texts() -> Vec<String> {
    let mut paths: Vec<PathBuf> =
        fs::read_dir(folder()).unwrap().map(|file| file.unwrap().path()).collect();
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "ron"));
    paths.sort();
    paths.iter().map(|path| fs::read_to_string(path).unwrap()).collect()
}

/// With the files that the scene names, so that a changed copy loads there too.
pub(super) fn copy_to(destination: &Path) {
    for file in fs::read_dir(folder()).unwrap().flatten() {
        fs::copy(file.path(), destination.join(file.file_name())).unwrap();
    }
}

/// A later release may add fields, but may not change or drop one.
fn assert_keeps(frozen: &Value, now: &Value, path: &str) {
    match (frozen, now) {
        (Value::Object(fields), Value::Object(now)) => {
            fields.iter().for_each(|(name, value)| {
                assert_keeps(value, &now[name], &format!("{path}.{name}"));
            });
        }
        (Value::Array(items), Value::Array(now)) if items.len() == now.len() => {
            items.iter().zip(now).for_each(|(item, now)| assert_keeps(item, now, path));
        }
        (Value::String(name), Value::String(now)) if Path::new(now).is_absolute() => {
            assert_eq!(Path::new(now), std::path::absolute(folder().join(name)).unwrap(), "{path}");
        }
        _ => assert_eq!(frozen, now, "{path}"),
    }
}

#[test]
fn a_version_1_scene_and_the_defaults_keep_their_values() {
    let written = SceneSource::file(folder().join("v1.ron")).unwrap();
    for (source, values) in [(written, "v1.json"), (SceneSource::text("", "()"), "defaults.json")] {
        let scene: <Tested as Demo>::Scene = source.load().unwrap();
        // Through text, where an `f32` has its shortest digits.
        let now = serde_json::from_str(&serde_json::to_string(&scene).unwrap()).unwrap();
        let frozen = serde_json::from_slice(&fs::read(folder().join(values)).unwrap()).unwrap();
        assert_keeps(&frozen, &now, values);
    }
}

/// The first column of what `--list-fields` prints.
pub(super) fn fields_of(table: &str) -> Vec<&str> {
    table.lines().skip(2).map(|row| row.split('`').nth(1).unwrap()).collect()
}

/// The path of every field that is written in `value`, without list indices.
fn add_written_paths(value: &ron::Value, path: &[String], paths: &mut Vec<Vec<String>>) {
    match value {
        ron::Value::Map(fields) => {
            for (name, inner) in fields.iter() {
                let path = [path, &[name.clone().into_rust().unwrap()]].concat();
                add_written_paths(inner, &path, paths);
                paths.push(path);
            }
        }
        ron::Value::Seq(items) => {
            items.iter().for_each(|item| add_written_paths(item, path, paths))
        }
        ron::Value::Option(Some(inner)) => add_written_paths(inner, path, paths),
        _ => {}
    }
}

/// The fields of `table` that none of the `scenes` gives a value. A written path counts for the longest
/// row that it ends in, since `objects.shape` has the row `shape`.
fn fields_missing<'a>(table: &'a str, scenes: &[String]) -> BTreeSet<&'a str> {
    let (rows, mut paths) = (fields_of(table), Vec::new());
    for scene in scenes {
        add_written_paths(&ron::from_str(scene).unwrap(), &[], &mut paths);
    }
    let mut missing = BTreeSet::from_iter(rows.iter().copied());
    for path in paths {
        let ends_path = |row: &&&str| {
            let mut names = path.iter().rev();
            let is_next = |either: &str| {
                names.next().is_some_and(|name| either.split('/').any(|one| one == name))
            };
            row.rsplit('.').all(is_next)
        };
        if let Some(row) = rows.iter().filter(ends_path).max_by_key(|row| row.split('.').count()) {
            missing.remove(row);
        }
    }
    missing
}

#[test]
fn the_frozen_scene_has_every_field_of_its_release() {
    assert_eq!(fields_missing(&released_file("fields.md"), &[text()]), BTreeSet::new());
}

#[test]
fn every_field_is_in_a_scene_of_the_frozen_folder() {
    let table = stdout(program(&["--list-fields"]).output().unwrap());
    let missing = fields_missing(&table, &all_texts());
    assert!(missing.is_empty(), "add a new scene to {:?} that has {missing:?}", folder());
}

#[test]
fn a_field_is_not_taken_for_another_of_the_same_name() {
    let table = "\n\n`count`\n`a/b.count`\n`c.count`\n`c.d.count`";
    let missing = |scene: &str| Vec::from_iter(fields_missing(table, &[scene.to_owned()]));
    assert_eq!(missing("(b: [Some(Kind(count: 1))], c: (d: (count: 2)))"), ["c.count", "count"]);
    assert_eq!(missing("(count: 1) // c: (count: 2)"), ["a/b.count", "c.count", "c.d.count"]);
}
