//! Wavefront OBJ: `v`, `f` and `l` statements. All others are passed over.
//!
//! tobj would do, but its errors have no line number and it reads a polyline as a polygon.

use super::{MeshFile, Parsed, parse_position};

pub(super) fn parse(text: &str, mesh: &mut MeshFile) -> Parsed {
    let mut statement = String::new();
    // A face may name a vertex that comes later, so the highest index is checked at the end.
    let mut highest = None;
    for (line, number) in text.lines().chain([""]).zip(1_usize..) {
        let line = line.split('#').next().unwrap_or_default().trim_end();
        // A name may end in a backslash without meaning to continue.
        let may_continue = !statement.is_empty() || line.trim_start().starts_with(['v', 'f', 'l']);
        if let Some(start) = line.strip_suffix('\\').filter(|_| may_continue) {
            statement.extend([start, " "]);
            continue;
        }
        statement.push_str(line);
        let used =
            parse_statement(&statement, mesh).map_err(|cause| format!("line {number}: {cause}"))?;
        highest = highest.max(used.map(|index| (index, std::cmp::Reverse(number))));
        statement.clear();
    }
    match (highest, mesh.positions.len()) {
        (Some((index, line)), count) if index as usize >= count => {
            Err(format!("line {}: there is no vertex {}; the file has {count}", line.0, index + 1))
        }
        _ => Ok(()),
    }
}

/// Returns the highest index that it uses.
fn parse_statement(statement: &str, mesh: &mut MeshFile) -> Parsed<Option<u32>> {
    let mut words = statement.split_whitespace();
    match words.next() {
        Some("v") => mesh.add_vertex(parse_position(words)?).map(|_| None),
        Some(kind @ ("f" | "l")) => {
            let corners = words
                .map(|word| index(word, mesh.positions.len()))
                .collect::<Parsed<Vec<u32>>>()?;
            if kind == "f" { mesh.add_face(&corners) } else { mesh.add_polyline(&corners) }?;
            Ok(corners.into_iter().max())
        }
        _ => Ok(None),
    }
}

/// Indices count from 1, or back from the latest vertex. Texture and normal indices are dropped.
fn index(word: &str, vertices_so_far: usize) -> Parsed<u32> {
    let written = word.split('/').next().and_then(|first| first.parse::<i32>().ok());
    let index = match written.ok_or_else(|| format!("`{word:.40}` is not the index of a vertex"))? {
        back @ ..0 => vertices_so_far as i64 + i64::from(back),
        forward => i64::from(forward) - 1,
    };
    u32::try_from(index).map_err(|_| format!("there is no vertex {word:.40}; they count from 1"))
}
