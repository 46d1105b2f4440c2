//! What `--set` must say to make one scene into another.

use simulation_basics::Invalid;

use super::definition::Scene;
use super::outline::{children, compact};
use super::parse::to_ron;

/// Each change as `PATH=VALUE`.
pub(crate) fn between<S: Scene>(old: &S, new: &S) -> Result<Vec<String>, Invalid> {
    let (old, new) = (compact(&to_ron(old)?), compact(&to_ron(new)?));
    inside("", &old, &new).ok_or_else(|| Invalid::new("", "the scenes have different fields"))
}

fn changes(path: &str, old: &str, new: &str) -> Vec<String> {
    if old == new {
        return Vec::new();
    }
    let whole = format!("{path}={new}");
    match inside(&format!("{path}."), old, new) {
        Some(parts) if parts.concat().len() < whole.len() => parts,
        _ => vec![whole],
    }
}

/// The changes to each field or item, if both values have the same ones.
fn inside(prefix: &str, old: &str, new: &str) -> Option<Vec<String>> {
    let (old_parts, new_parts) = (children(old, 0..old.len()), children(new, 0..new.len()));
    let is_same_variant = old.split(['(', '[']).next() == new.split(['(', '[']).next();
    if !is_same_variant || old_parts.is_empty() || old_parts.len() != new_parts.len() {
        return None;
    }
    let mut all = Vec::new();
    for (index, (was, is)) in old_parts.into_iter().zip(new_parts).enumerate() {
        if was.name != is.name {
            return None;
        }
        let name = is.name.map_or_else(|| index.to_string(), str::to_owned);
        all.extend(changes(&format!("{prefix}{name}"), &old[was.value], &new[is.value]));
    }
    Some(all)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_differs_is_named_and_a_new_shape_is_given_whole() {
        let old =
            r#"(a: 1, b: Box(size: (1, 2, 3), depth: 44444), c: [(d: 1)], e: Red(1), f: "x")"#;
        let new = r#"(a: 1, b: Box(size: (1, 5, 3), depth: 44444), c: [(d: 1,), (d: 2)], e: Blue(1), f: "x, )")"#;
        assert_eq!(
            inside("", &compact(old), &compact(new)).unwrap(),
            ["b.size.1=5", "c=[(d:1),(d:2)]", "e=Blue(1)", r#"f="x, )""#]
        );
    }
}
