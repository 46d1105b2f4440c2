//! Statistics of step times, in memory that does not grow with the run.

use std::collections::BTreeMap;
use std::time::Duration;

use serde::Serialize;

/// Each bucket of the histogram is this many times as long as the one before.
const BUCKET_RATIO: f64 = 1.005;

#[derive(Default)]
pub(crate) struct StepTimes {
    histogram: BTreeMap<u32, u64>,
    count: u64,
    total: Duration,
    longest: Duration,
    pub(crate) last: Duration,
}

/// In milliseconds. The median and the 99th percentile are within 0.25%.
#[derive(Serialize)]
pub(crate) struct Summary {
    pub(crate) mean: f64,
    pub(crate) median: f64,
    pub(crate) p99: f64,
    pub(crate) max: f64,
}

pub(crate) fn milliseconds(duration: Duration) -> f64 {
    duration.as_nanos() as f64 / 1e6
}

impl StepTimes {
    pub(crate) fn record(&mut self, time: Duration) {
        let bucket = (time.as_nanos() as f64).log(BUCKET_RATIO).round() as u32;
        *self.histogram.entry(bucket).or_default() += 1;
        self.last = time;
        self.count += 1;
        self.total += time;
        self.longest = self.longest.max(time);
    }

    pub(crate) fn summary(&self) -> Summary {
        Summary {
            mean: milliseconds(self.total) / self.count.max(1) as f64,
            median: self.percentile(50),
            p99: self.percentile(99),
            max: milliseconds(self.longest),
        }
    }

    fn percentile(&self, percent: u64) -> f64 {
        let mut rank = (self.count * percent).div_ceil(100);
        let found = self.histogram.iter().find(|&(_, &count)| {
            rank = rank.saturating_sub(count);
            rank == 0
        });
        let nanoseconds =
            found.map_or(0.0, |(&bucket, _)| BUCKET_RATIO.powi(bucket as i32).round());
        (nanoseconds / 1e6).min(milliseconds(self.longest))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_to_two_hundred_milliseconds_give_their_textbook_statistics() {
        let mut times = StepTimes::default();
        (1..=200).rev().for_each(|ms| times.record(Duration::from_millis(ms)));
        let summary = times.summary();
        assert_eq!((summary.mean, summary.max), (100.5, 200.0));
        assert!((summary.median / 100.0 - 1.0).abs() <= 0.0025);
        assert!((summary.p99 / 198.0 - 1.0).abs() <= 0.0025);
    }
}
