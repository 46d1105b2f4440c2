//! Replaces one field of a scene, as `--set`, the panel and a script do.

use simulation_basics::Invalid;

use super::definition::Scene;
use super::field::Field;
use super::outline;
use super::parse::{DECIMAL_COMMA, has_decimal_comma, parse, to_ron, unknown};

/// A printed scene never has this field. It stands for all the fields beside it that are left out.
const PRESET: &str = "preset";

/// Prints the scene in full, so that every field is there, and swaps one value in the text. The
/// result is yet to be checked.
pub(crate) fn apply<S: Scene>(scene: &S, path: &str, value: &str) -> Result<S, Invalid> {
    if !outline::is_one_value(value) {
        let cause = "expected one RON value, such as 2.5, (1, 2, 3) or [Bottom]";
        let hint =
            if has_decimal_comma(value) { format!("; {DECIMAL_COMMA}") } else { String::new() };
        return Err(Invalid::new(path, format!("{cause}{hint}")));
    }
    let (path, value) = spelled_out::<S>(path, value);
    let mut text = to_ron(scene)?;
    let segments: Vec<&str> = path.split('.').collect();
    let found = outline::find(&text, &segments);
    let (present, absent) = segments.split_at(found.depth);
    let is_none = &text[found.value.clone()] == "None";
    // As in a file, to name a field of something optional brings that in, with its defaults.
    let can_be_named = is_none && absent.iter().all(|name| name.starts_with(char::is_alphabetic));
    if let (Some(missing), false) = (absent.first(), can_be_named) {
        let children = outline::children(&text, found.value);
        let fields: Vec<&str> = children.iter().filter_map(|child| child.name).collect();
        let cause = match missing.parse::<usize>() {
            _ if is_none => NOT_THERE.to_owned(),
            Ok(index) if fields.is_empty() => {
                format!("there is no item {index}: it has {}, counted from 0", children.len())
            }
            _ => unknown("field", missing, &fields),
        };
        return Err(Invalid::new(present.join("."), cause));
    }
    text.replace_range(found.value, &nested(absent, &value));
    parse(&text).map_err(|located| match located.fault {
        fault if !absent.is_empty() && fault.path() == present.join(".") => {
            Invalid::new(fault.path(), NOT_THERE)
        }
        fault => fault,
    })
}

const NOT_THERE: &str = "it is `None`, so give it a whole value first";

/// The same change, with a preset given as the whole of the struct that it fills.
pub(crate) fn spelled_out<S: Scene>(path: &str, value: &str) -> (String, String) {
    match path.rsplit_once('.') {
        // A scene may have an ordinary field of that name.
        Some((parent, PRESET)) if Field::find(S::FIELDS, path).is_none() => {
            (parent.to_owned(), nested(&[PRESET], value))
        }
        _ => (path.to_owned(), value.to_owned()),
    }
}

/// `value`, inside a struct for each of `names`.
fn nested(names: &[&str], value: &str) -> String {
    let openings: String = names.iter().map(|name| format!("({name}: ")).collect();
    // The line break ends a comment in the value.
    format!("{openings}{value}\n{}", ")".repeat(names.len()))
}
