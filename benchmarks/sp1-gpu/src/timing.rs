//! The times of repeated runs.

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
        let milliseconds = |run: &Duration| run.as_micros() as f64 / 1e3;
        let mut runs: Vec<_> = runs.into_iter().collect();
        let runs_ms = runs.iter().map(milliseconds).collect();
        runs.sort();
        let median = (runs[(runs.len() - 1) / 2] + runs[runs.len() / 2]) / 2;
        Self { median_ms: milliseconds(&median), runs_ms }
    }
}
