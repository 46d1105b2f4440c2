//! Finds where the value at a path lies in RON text.
//!
//! serde forgets positions and `ron::Value` forgets variant names, so neither can serve `--set` or
//! give a checked field's line. This reads only brackets, commas and field names; ron does the
//! real parsing.

use std::ops::Range;

/// A field of a struct, or an item of a list or tuple.
pub(super) struct Child<'a> {
    pub(super) name: Option<&'a str>,
    pub(super) value: Range<usize>,
}

/// How far a path led.
pub(super) struct Found {
    /// The value at the last segment that exists.
    pub(super) value: Range<usize>,
    /// How many segments exist.
    pub(super) depth: usize,
}

pub(super) fn find(text: &str, path: &[&str]) -> Found {
    let mut value = root(text);
    for (depth, segment) in path.iter().enumerate() {
        let mut children = children(text, value.clone()).into_iter();
        let child = match segment.parse::<usize>() {
            Ok(index) => children.nth(index).filter(|child| child.name.is_none()),
            Err(_) => children.find(|child| child.name == Some(segment)),
        };
        match child {
            Some(child) => value = child.value,
            None => return Found { value, depth },
        }
    }
    Found { value, depth: path.len() }
}

/// The path of the innermost value that covers `offset`.
pub(super) fn path_at(text: &str, offset: usize) -> String {
    let (mut value, mut segments) = (root(text), Vec::new());
    let covers = |(_, child): &(usize, Child)| child.value.contains(&offset);
    while let Some((index, child)) = children(text, value).into_iter().enumerate().find(covers) {
        segments.push(child.name.map_or_else(|| index.to_string(), str::to_owned));
        value = child.value;
    }
    segments.join(".")
}

/// The whole scene, after any `#![...]` attributes.
fn root(text: &str) -> Range<usize> {
    let mut tokens = Tokens { text, at: 0, end: text.len() };
    while let Some(token) = tokens.next() {
        if !text[token.clone()].starts_with('#') {
            return token.start..text.len();
        }
        tokens.find(|token| &text[token.clone()] == "]");
    }
    0..text.len()
}

/// What the first bracket of `value` holds. A name that only wraps one other bracket, as in
/// `Points([..])` or `Some((..))`, is looked through.
pub(super) fn children(text: &str, value: Range<usize>) -> Vec<Child<'_>> {
    let is_named = text[value.clone()].starts_with(char::is_alphabetic);
    let children = direct_children(text, value);
    match &children[..] {
        [Child { name: None, value }]
            if is_named && text[value.clone()].starts_with(['(', '[']) =>
        {
            direct_children(text, value.clone())
        }
        _ => children,
    }
}

fn direct_children(text: &str, value: Range<usize>) -> Vec<Child<'_>> {
    let mut children = Vec::new();
    let mut depth = 0_usize;
    let mut name = None;
    let mut open: Option<Range<usize>> = None;
    for token in (Tokens { text, at: value.start, end: value.end }) {
        let word = &text[token.clone()];
        match (word, depth) {
            ("(" | "[" | "{", 0) => depth = 1,
            (_, 0) => {}
            (":", 1) => name = open.take().map(|span| &text[span]),
            ("," | ")" | "]" | "}", 1) => {
                children.extend(open.take().map(|value| Child { name: name.take(), value }));
                if word != "," {
                    break;
                }
            }
            _ => {
                match word {
                    "(" | "[" | "{" => depth += 1,
                    ")" | "]" | "}" => depth -= 1,
                    _ => {}
                }
                open.get_or_insert(token.clone()).end = token.end;
            }
        }
    }
    children
}

/// Whether `text` is exactly one value, as far as brackets and commas can tell.
pub(super) fn is_one_value(text: &str) -> bool {
    let wrapped = format!("[{text}\n]");
    let children = direct_children(&wrapped, 0..wrapped.len());
    let [Child { name: None, value }] = &children[..] else { return false };
    Tokens { text: &wrapped, at: value.end, end: wrapped.len() }.count() == 1
}

/// The same value with no white space, no comments and no comma before a closing bracket.
#[cfg(feature = "window")]
pub(super) fn compact(text: &str) -> String {
    let mut compact = String::new();
    for token in (Tokens { text, at: 0, end: text.len() }) {
        let word = &text[token];
        if matches!(word, ")" | "]" | "}") && compact.ends_with(',') {
            compact.pop();
        }
        compact += word;
    }
    compact
}

/// The line and column, both from 1, of a byte offset.
pub(super) fn line_and_column(text: &str, offset: usize) -> (usize, usize) {
    let before = &text[..offset];
    let column = before.chars().rev().take_while(|&c| c != '\n').count() + 1;
    (before.matches('\n').count() + 1, column)
}

/// Punctuation, strings and words, without white space and comments.
struct Tokens<'a> {
    text: &'a str,
    at: usize,
    end: usize,
}

impl Iterator for Tokens<'_> {
    type Item = Range<usize>;

    fn next(&mut self) -> Option<Range<usize>> {
        const PUNCTUATION: &str = "()[]{},:";
        loop {
            let start = self.at;
            let rest = &self.text[start..self.end];
            let first = rest.chars().next()?;
            let (length, is_token) = match first {
                _ if first.is_whitespace() => (Some(first.len_utf8()), false),
                '/' if rest.starts_with("//") => (rest.find('\n'), false),
                '/' if rest.starts_with("/*") => (block_comment_length(rest), false),
                '"' => (string_length(rest), true),
                _ if PUNCTUATION.contains(first) => (Some(1), true),
                _ => {
                    let ends_word =
                        |c: char| c.is_whitespace() || c == '/' || PUNCTUATION.contains(c);
                    let word = || rest.char_indices().skip(1).find(|&(_, c)| ends_word(c));
                    (raw_string_length(rest).or_else(|| word().map(|(index, _)| index)), true)
                }
            };
            self.at += length.unwrap_or(rest.len());
            if is_token {
                return Some(start..self.at);
            }
        }
    }
}

fn block_comment_length(text: &str) -> Option<usize> {
    let (mut depth, mut at) = (0, 0);
    loop {
        match text.as_bytes().get(at..at + 2)? {
            b"/*" => (depth, at) = (depth + 1, at + 2),
            b"*/" if depth == 1 => return Some(at + 2),
            b"*/" => (depth, at) = (depth - 1, at + 2),
            _ => at += 1,
        }
    }
}

fn string_length(text: &str) -> Option<usize> {
    let mut at = 1;
    loop {
        match text.as_bytes().get(at)? {
            b'"' => return Some(at + 1),
            b'\\' => at += 2,
            _ => at += 1,
        }
    }
}

fn raw_string_length(text: &str) -> Option<usize> {
    let hashes = text.strip_prefix('r')?.bytes().take_while(|&byte| byte == b'#').count();
    let body = text[1 + hashes..].strip_prefix('"')?;
    let closing = format!("\"{}", "#".repeat(hashes));
    Some(2 + hashes + body.find(&closing)? + closing.len())
}

#[cfg(test)]
mod tests {
    use super::*;

    const TEXT: &str = r##"#![enable(implicit_some)] // (
        Scene(
            name: "a, \"b)", raw: r#"x"),"#, /* nested /* seed: 1, */ ) */ seed: 7,
            shape: Box(size: (1, -2.5e3, 3),),
            sites: Points([(0, 1, 0), (4, 5, 6)]),
            list: [(é: 1)],
        )"##;

    fn value(path: &str) -> Option<&'static str> {
        let path: Vec<&str> = path.split('.').collect();
        let found = find(TEXT, &path);
        (found.depth == path.len()).then(|| &TEXT[found.value])
    }

    #[test]
    fn paths_lead_past_strings_and_comments_and_through_variants() {
        assert_eq!(value("seed"), Some("7"));
        assert_eq!(value("raw"), Some(r##"r#"x"),"#"##));
        assert_eq!(value("shape"), Some("Box(size: (1, -2.5e3, 3),)"));
        assert_eq!(value("shape.size.1"), Some("-2.5e3"));
        assert_eq!(value("sites.1.2"), Some("6"));
        assert_eq!(value("list.0.é"), Some("1"));
        for missing in ["sites.2", "shape.0", "seed.0", "size"] {
            assert_eq!(value(missing), None, "{missing}");
        }
    }

    #[test]
    fn a_cut_off_text_never_panics() {
        for (end, _) in TEXT.char_indices() {
            assert!(find(&TEXT[..end], &["sites", "1", "2"]).value.end <= end);
        }
    }

    #[test]
    fn one_value_cannot_spill_into_its_neighbours() {
        assert!(is_one_value(" [(a: 1), (a: 2)] // two"));
        for spilling in ["", "1,5", "1,", "1, seed: 2", "1]", "(1", "a: 1", "1 /*"] {
            assert!(!is_one_value(spilling), "{spilling}");
        }
    }
}
