//! How much work a benchmark does.

/// With `BENCHMARK_QUICK` set, the work is a hundredth of the size, to show only that it runs.
pub(crate) fn sized(count: u32) -> u32 {
    if std::env::var_os("BENCHMARK_QUICK").is_some() { count.div_ceil(100) } else { count }
}
