//! Scenes that were written for a release load to the same values in every later one.
//!
//! Beside each demo's `frozen/v1.ron` are its values, and those of the defaults, as JSON.

use std::fs;
use std::path::{Path, PathBuf};

use common::app::Demo;
use common::scene::SceneSource;
use serde_json::Value;

use super::{program, stdout};
use crate::Tested;

pub(super) fn folder() -> PathBuf {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).unwrap();
    root.join("tests").join(Tested::NAME).join("frozen")
}

pub(super) fn text() -> String {
    fs::read_to_string(folder().join("v1.ron")).unwrap()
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
            assert_eq!(Path::new(now), folder().join(name), "{path}");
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

#[test]
fn the_frozen_scene_has_every_field() {
    let (table, text) = (stdout(program(&["--list-fields"]).output().unwrap()), text());
    for field in table.lines().skip(2).map(|row| row.split('`').nth(1).unwrap()) {
        let name = field.rsplit('.').next().unwrap();
        assert!(text.contains(&format!("{name}: ")), "no frozen scene has {field}");
    }
}
