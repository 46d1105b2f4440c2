//! The Chrome trace format, which Perfetto and `chrome://tracing` open.

use std::collections::BTreeSet;
use std::io::{self, Write};

use serde_json::json;

use crate::ecs::Span;

pub(super) fn write(out: &mut dyn Write, program: &str, spans: &[Span]) -> io::Result<()> {
    // Perfetto takes thread 0 for the kernel's idle task.
    let id = |span: &Span| span.thread.unwrap_or(0) + 1;
    let process = json!({"ph": "M", "name": "process_name", "pid": 1, "args": {"name": program}});
    write!(out, "{{\"displayTimeUnit\":\"ms\",\"traceEvents\":[\n{process}")?;
    for thread in spans.iter().map(id).collect::<BTreeSet<_>>() {
        let args = json!({"name": format!("thread {thread}")});
        let event =
            json!({"ph": "M", "name": "thread_name", "pid": 1, "tid": thread, "args": args});
        write!(out, ",\n{event}")?;
    }
    for span in spans {
        let [start, duration] = [span.start, span.duration].map(|t| t.as_nanos() as f64 / 1e3);
        let event = json!({
            "ph": "X", "name": &*span.system, "cat": span.stage.name(),
            "pid": 1, "tid": id(span), "ts": start, "dur": duration,
        });
        write!(out, ",\n{event}")?;
    }
    writeln!(out, "\n]}}")
}
