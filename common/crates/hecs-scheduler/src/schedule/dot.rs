//! A schedule as a Graphviz graph.

use std::fmt::{self, Display, Formatter};

use super::description::Description;
use super::phase::Phase;
use super::run::Schedule;
use super::stage::Stage;

impl Schedule {
    /// The system graph as Graphviz DOT. Each edge is labelled with its cause.
    ///
    /// ```
    /// # use hecs_scheduler::{Res, ResMut, Resources, Schedule, hecs::World};
    /// # let (mut world, mut resources) = (World::new(), Resources::new());
    /// struct Wind;
    /// fn blow(_: ResMut<Wind>) {}
    /// fn sway(_: Res<Wind>) {}
    ///
    /// let builder = Schedule::builder().resource(Wind).fixed(blow).fixed(sway);
    /// let dot = builder.build(&mut world, &mut resources)?.to_dot();
    /// assert!(dot.contains(r#"fixed_0_0 -> fixed_0_1 [label="resource Wind"]"#));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn to_dot(&self) -> String {
        Dot(self).to_string()
    }
}

struct Dot<'a>(&'a Schedule);

impl Display for Dot<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        writeln!(f, "digraph schedule {{")?;
        writeln!(f, "  node [shape=box, style=rounded];")?;
        for (index, entry) in self.0.stages.table.0.iter().enumerate() {
            let stage = &match entry.kind {
                Stage::Other => format!("stage{index}"),
                built_in => built_in.name().to_owned(),
            };
            let (label, phases) = (Label(vec![entry.name.to_string()]), &entry.content);
            writeln!(f, "  subgraph cluster_{stage} {{\n    label={label};")?;
            for (number, phase) in phases.iter().enumerate() {
                write_phase(f, &format!("{stage}_{number}"), phase)?;
                if let Some(next) = phases.get(number + 1) {
                    write_join(f, stage, number, phase, next)?;
                }
            }
            writeln!(f, "  }}")?;
        }
        writeln!(f, "}}")
    }
}

fn write_phase(f: &mut Formatter<'_>, id: &str, phase: &Phase) -> fmt::Result {
    for (task, description) in phase.descriptions.iter() {
        let shape = if description.is_milestone { ", shape=plain" } else { "" };
        writeln!(f, "    {id}_{task} [label={}{shape}];", Label(node_lines(description)))?;
    }
    for edge in &phase.edges {
        let mut causes: Vec<String> = edge.conflicts.iter().map(ToString::to_string).collect();
        if causes.is_empty() {
            causes.push("declared order".into());
        }
        writeln!(f, "    {id}_{} -> {id}_{} [label={}];", edge.from, edge.to, Label(causes))?;
    }
    Ok(())
}

/// The point between two phases: all of `before` leads to it, and it to all of `after`.
fn write_join(
    f: &mut Formatter<'_>,
    stage: &str,
    number: usize,
    before: &Phase,
    after: &Phase,
) -> fmt::Result {
    let join = format!("{stage}_stop_{number}");
    let label = before.join_name();
    writeln!(f, "    {join} [label=\"{label}\", shape=underline];")?;
    for leaf in before.leaves() {
        writeln!(f, "    {stage}_{number}_{leaf} -> {join} [style=dashed];")?;
    }
    for root in &after.roots {
        writeln!(f, "    {join} -> {stage}_{}_{root} [style=dashed];", number + 1)?;
    }
    Ok(())
}

fn node_lines(description: &Description) -> Vec<String> {
    let mut lines = vec![description.name.to_string()];
    if description.is_exclusive {
        lines.push("(exclusive)".into());
    }
    if description.on_main_thread {
        lines.push("(main thread)".into());
    }
    for (verb, names) in [("reads", description.reads()), ("writes", description.writes())] {
        if !names.is_empty() {
            lines.push(format!("{verb} {}", names.join(", ")));
        }
    }
    lines
}

/// Lines as one quoted DOT string, in which any name stays text.
struct Label(Vec<String>);

impl Display for Label {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let text = self.0.join("\n").replace('\\', "\\\\").replace('"', "\\\"");
        write!(f, "\"{}\"", text.replace('&', "&amp;").replace('\n', "\\n"))
    }
}
