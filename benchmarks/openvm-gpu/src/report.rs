//! The report that the README describes.

use std::time::Duration;

use openvm_stark_backend::p3_field::PrimeField32;
use serde::Serialize;
use shardspark_bridge::timing::{milliseconds, Timing};
use shardspark_openvm::Result;

use crate::{memory::PeakMemory, peer::Run, setting::Setting};

#[derive(Serialize)]
pub struct Report {
    pub peer: &'static str,
    pub card: String,
    pub shards: Vec<ShardReport>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ShardReport {
    shard: usize,
    cells: usize,
    main_commitment: [u32; 8],
    verified_proofs: usize,
    setting: Setting,
    prove: Timing,
    commit: Timing,
    logup_gkr: Timing,
    zerocheck: Timing,
    reduction: Timing,
    whir: Timing,
    upload: Timing,
    peak_memory: PeakMemory,
    settings: Vec<Trial>,
}

#[derive(Serialize)]
pub struct Trial {
    #[serde(flatten)]
    pub setting: Setting,
    pub preallocated: bool,
    #[serde(flatten)]
    pub outcome: Outcome,
}

#[derive(Serialize)]
#[serde(untagged, rename_all_fields = "camelCase")]
pub enum Outcome {
    Proved { fastest_ms: f64, peak_memory: PeakMemory },
    Failed { failure: String },
}

impl ShardReport {
    /// There must be at least one run.
    pub fn new(
        shard: usize,
        cells: usize,
        verified_proofs: usize,
        setting: Setting,
        runs: &[Run],
        settings: Vec<Trial>,
    ) -> Self {
        let timing = |time: fn(&Run) -> Duration| runs.iter().map(time).collect();
        Self {
            shard,
            cells,
            main_commitment: runs[0].proof.common_main_commit.map(|x| x.as_canonical_u32()),
            verified_proofs,
            setting,
            prove: timing(|run| run.prove),
            commit: timing(|run| run.stages.commit),
            logup_gkr: timing(|run| run.stages.logup_gkr),
            zerocheck: timing(|run| run.stages.zerocheck),
            reduction: timing(|run| run.stages.reduction),
            whir: timing(|run| run.stages.whir),
            upload: timing(|run| run.upload),
            peak_memory: runs[0].memory,
            settings,
        }
    }
}

impl Outcome {
    pub fn new(runs: Result<Vec<Run>>) -> Self {
        match runs {
            Ok(runs) => {
                let run = runs.iter().min_by_key(|run| run.prove).expect("a trial has runs");
                Self::Proved { fastest_ms: milliseconds(run.prove), peak_memory: run.memory }
            }
            Err(failure) => Self::Failed { failure: failure.to_string() },
        }
    }
}
