//! What Linux says of a process's memory.

/// `gauge` is `VmRSS` for what it holds now, or `VmHWM` for the most that it has held.
pub(crate) fn bytes(process: u32, gauge: &str) -> Option<f64> {
    let status = std::fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    let kibibytes = status.split(gauge).nth(1)?.split_whitespace().nth(1)?;
    Some(kibibytes.parse::<f64>().ok()? * 1024.0)
}

/// The cells of a table's row: each reading in MiB, and the last against the first.
pub(crate) fn growth(readings: &[Option<f64>]) -> String {
    let Some(readings) = readings.iter().copied().collect::<Option<Vec<f64>>>() else {
        return "needs Linux".to_owned();
    };
    let cells: String =
        readings.iter().map(|bytes| format!("{:.1} | ", bytes / 1_048_576.0)).collect();
    format!("{cells}{:.2}×", readings[readings.len() - 1] / readings[0])
}
