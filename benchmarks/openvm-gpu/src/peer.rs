//! OpenVM's GPU prover, with one engine and one key for all shards and settings.

use std::time::Duration;

use openvm_cuda_backend::{BabyBearPoseidon2GpuEngine, GpuBackend};
use openvm_stark_backend::{prover::DeviceMultiStarkProvingKey, StarkEngine};
use shardspark_bridge::{
    failure::{attempt, guard},
    timing::milliseconds,
};
use shardspark_openvm::{Batch, Cached, Failure, Proof, Result, Shard};

use crate::{
    card::when_idle,
    memory::{PeakMemory, Pool},
    setting::Setting,
    spans::{Spans, Stages},
};

/// Names the release that `Cargo.toml` pins.
pub const NAME: &str = "openvm-cuda-backend 2.0.1";

pub struct Run {
    pub proof: Proof,
    pub upload: Duration,
    pub prove: Duration,
    pub stages: Stages,
    pub memory: PeakMemory,
}

pub struct Peer<'a> {
    pub default_setting: Setting,
    /// Those worth trying.
    pub settings: Vec<Setting>,
    pub preallocated: bool,
    pub verified_proofs: usize,
    batch: &'a Batch,
    key: DeviceMultiStarkProvingKey<GpuBackend>,
    engine: BabyBearPoseidon2GpuEngine,
    pool: Pool,
    spans: Spans,
}

impl<'a> Peer<'a> {
    pub fn new(batch: &'a Batch) -> Result<Self> {
        let (pool, spans) = (Pool::watch(), Spans::install());
        let engine = BabyBearPoseidon2GpuEngine::new(batch.machine.params().clone());
        let start = when_idle();
        let key = batch.proving_key(&engine)?;
        eprintln!("The key is on the card after {} ms", milliseconds(when_idle() - start));
        let has_lookups = key.per_air.iter().any(|air| air.vk.num_interactions() > 0);
        Ok(Self {
            default_setting: Setting::from(*engine.device().prover_config()).suited(has_lookups),
            settings: Setting::all().filter(|&s| s == s.suited(has_lookups)).collect(),
            preallocated: false,
            verified_proofs: 0,
            batch,
            key,
            engine,
            pool,
            spans,
        })
    }

    pub fn preallocate(&mut self, bytes: usize) -> Result<()> {
        self.preallocated = true;
        self.pool.preallocate(bytes, &self.engine.device().device_ctx)
    }

    /// Proves the shard `count` times in a row, and then verifies every proof.
    pub fn runs(&mut self, shard: &Shard, setting: Setting, count: usize) -> Result<Vec<Run>> {
        *self.engine.device_mut().prover_config_mut() = setting.into();
        // The setting also decides what a cached trace keeps on the device.
        let prove_all = || {
            let cached = self.batch.cached(&self.engine)?;
            (0..count).map(|_| self.run(shard, &cached)).collect::<Result<Vec<_>>>()
        };
        let runs = guard(prove_all).map_err(failed)??;
        for run in &runs {
            self.batch.key.verify(&run.proof).map_err(|cause| {
                Failure::Invalid(format!(
                    "OpenVM rejects a proof of {NAME}: {cause}. Run `shardspark check` on the batch."
                ))
            })?;
        }
        self.verified_proofs += count;
        Ok(runs)
    }

    fn run(&self, shard: &Shard, cached: &Cached<GpuBackend>) -> Result<Run> {
        self.pool.reset_peak();
        self.spans.take();
        let start = when_idle();
        let context = shard.context(&self.engine, cached);
        let uploaded = when_idle();
        let proof = attempt(|| self.engine.prove(&self.key, context)).map_err(failed)?;
        let (upload, prove) = (uploaded - start, when_idle() - uploaded);
        Ok(Run { proof, upload, prove, stages: self.spans.take(), memory: self.pool.peak()? })
    }
}

fn failed(cause: String) -> Failure {
    Failure::System(format!("{NAME} failed: {cause}. Check that the card has room."))
}
