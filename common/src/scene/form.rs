//! A scene as a tree of values, for code that does not know its type.
//!
//! It is read from the scene's printed RON, so any serde type will do, and an edit is just a path and
//! a RON value.

#![cfg_attr(not(feature = "window"), allow(dead_code))]

use simulation_basics::Invalid;

use super::definition::Scene;
use super::outline;
use super::parse::to_ron;

/// These have no widget, and the seed has one of its own.
const LEFT_OUT: [&str; 2] = ["version", "script"];
/// A longer list shows only this many items, and can be neither added to nor taken from.
const MAX_ITEMS: usize = 64;

#[derive(Default)]
pub(crate) struct Form {
    pub(crate) entries: Vec<Entry>,
    pub(crate) seed: Option<String>,
}

pub(crate) struct Entry {
    pub(crate) path: String,
    pub(crate) value: Value,
    ron: String,
}

pub(crate) enum Value {
    Number {
        number: f64,
        is_whole: bool,
    },
    Flag(bool),
    Text(String),
    /// `None`, or a variant with no fields.
    Word,
    /// A few numbers with no names.
    Vector(Vec<Entry>),
    Struct(Vec<Entry>),
    List {
        items: Vec<Entry>,
        unlisted: usize,
    },
}

/// With an exponent, if it has many zeros.
pub(crate) fn in_short(number: f64) -> String {
    let (plain, short) = (number.to_string(), format!("{number:e}"));
    if plain.len() > short.len() + 3 { short } else { plain }
}

impl Form {
    pub(crate) fn of<S: Scene>(scene: &S) -> Result<Self, Invalid> {
        let text = to_ron(scene)?;
        let mut form = Self::default();
        for field in outline::children(&text, outline::find(&text, &[]).value) {
            let ron = &text[field.value];
            match field.name {
                Some("seed") => form.seed = Some(ron.to_owned()),
                Some(name) if !LEFT_OUT.contains(&name) => {
                    form.entries.push(Entry::new(name.into(), ron))
                }
                _ => {}
            }
        }
        Ok(form)
    }

    /// Whether one of its entries has this path.
    pub(crate) fn has(&self, path: &str) -> bool {
        let mut entries = &self.entries[..];
        for name in path.split('.') {
            let Some(entry) = entries.iter().find(|entry| entry.name() == name) else {
                return false;
            };
            entries = entry.entries();
        }
        true
    }
}

impl Entry {
    fn new(path: String, ron: &str) -> Self {
        let children = outline::children(ron, 0..ron.len());
        let inner = children.iter().take(MAX_ITEMS).enumerate().map(|(index, child)| {
            let name = child.name.map_or_else(|| index.to_string(), str::to_owned);
            Self::new(format!("{path}.{name}"), &ron[child.value.clone()])
        });
        let inner: Vec<Self> = inner.collect();
        let is_component = |entry: &Self| entry.is_item() && entry.ron.parse::<f64>().is_ok();
        let value = if let Ok(number) = ron.parse() {
            Value::Number { number, is_whole: ron.parse::<i128>().is_ok() }
        } else if let Ok(flag) = ron.parse() {
            Value::Flag(flag)
        } else if let Ok(text) = ron::from_str(ron) {
            Value::Text(text)
        } else if ron
            .trim_start_matches(char::is_alphanumeric)
            .trim_start_matches('(')
            .starts_with('[')
        {
            Value::List { unlisted: children.len() - inner.len(), items: inner }
        } else if inner.is_empty() {
            Value::Word
        } else if inner.iter().all(is_component) {
            Value::Vector(inner)
        } else {
            Value::Struct(inner)
        };
        Self { path, value, ron: ron.to_owned() }
    }

    /// The last segment of its path.
    pub(crate) fn name(&self) -> &str {
        self.path.rsplit('.').next().unwrap_or_default()
    }

    pub(crate) fn is_item(&self) -> bool {
        self.name().parse::<usize>().is_ok()
    }

    /// The name of the enum variant that it holds, or nothing.
    pub(crate) fn variant(&self) -> &str {
        match self.value {
            Value::Number { .. } | Value::Flag(_) | Value::Text(_) => "",
            _ => self.ron.split(['(', '[']).next().unwrap_or_default(),
        }
    }

    pub(crate) fn entries(&self) -> &[Self] {
        match &self.value {
            Value::Vector(inner) | Value::Struct(inner) | Value::List { items: inner, .. } => inner,
            _ => &[],
        }
    }

    /// Itself if it is a number, or the first part of a vector.
    pub(crate) fn first_number(&self) -> Option<&Self> {
        match &self.value {
            Value::Number { .. } => Some(self),
            Value::Vector(parts) => parts.first(),
            _ => None,
        }
    }

    /// Its value in a few characters, if it has such a form.
    pub(crate) fn brief(&self) -> Option<String> {
        let all = || self.entries().iter().map(Self::brief).collect::<Option<Vec<_>>>();
        match &self.value {
            Value::Number { number, .. } => Some(in_short(*number)),
            Value::Vector(_) => Some(format!("{}({})", self.variant(), all()?.join(", "))),
            Value::List { .. } => Some(format!("[{}]", all()?.join(", "))),
            Value::Struct(_) => Some(self.variant().to_owned()).filter(|name| !name.is_empty()),
            Value::Flag(_) | Value::Word => Some(self.ron.clone()),
            Value::Text(_) => None,
        }
    }

    /// Whether a field's choices are added to it, and do not replace it.
    pub(crate) fn is_plain_list(&self) -> bool {
        self.ron.starts_with('[')
    }

    /// Its new value when one of its field's choices is taken.
    pub(crate) fn with_choice(&self, choice: &str) -> String {
        if self.is_plain_list() { self.with_items(None, Some(choice)) } else { choice.to_owned() }
    }

    /// A list's new value, less the item at `removed`, and with `added` at its end.
    pub(crate) fn with_items(&self, removed: Option<usize>, added: Option<&str>) -> String {
        let kept = self.entries().iter().enumerate().filter(|(index, _)| Some(*index) != removed);
        let items = kept.map(|(_, item)| &*item.ron).chain(added).collect::<Vec<_>>().join(", ");
        match self.variant() {
            "" => format!("[{items}]"),
            variant => format!("{variant}([{items}])"),
        }
    }

    /// A copy of a list's last item.
    pub(crate) fn last_item(&self) -> Option<&str> {
        self.entries().last().map(|item| &*item.ron)
    }
}
