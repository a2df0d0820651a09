//! The times of repeated runs, as the benchmarks' peers report them.

use std::time::Duration;

use serde::Serialize;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Timing {
    median_ms: f64,
    runs_ms: Vec<f64>,
}

impl FromIterator<Duration> for Timing {
    /// There must be at least one run.
    fn from_iter<I: IntoIterator<Item = Duration>>(runs: I) -> Self {
        let mut runs: Vec<_> = runs.into_iter().collect();
        let runs_ms = runs.iter().copied().map(milliseconds).collect();
        runs.sort();
        let median = (runs[(runs.len() - 1) / 2] + runs[runs.len() / 2]) / 2;
        Self { median_ms: milliseconds(median), runs_ms }
    }
}

pub fn milliseconds(time: Duration) -> f64 {
    time.as_micros() as f64 / 1e3
}
