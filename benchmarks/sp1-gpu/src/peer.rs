//! sp1-gpu's core prover, at the settings that it chooses for this card.

use std::{
    error::Error,
    fmt,
    sync::Arc,
    time::{Duration, Instant},
};

use anyhow::{Context, Result};
use rayon::prelude::*;
use serde::Serialize;
use shardspark_bridge::timing::Timing;
use shardspark_sp1::{Machine, F};
use slop_algebra::PrimeField32;
use sp1_core_executor::Program;
use sp1_gpu_cudart::TaskScope;
use sp1_gpu_prover::{
    local_gpu_opts, new_cuda_prover, CudaProverCoreComponents, CudaShardProver,
    SP1CudaProverComponents,
};
use sp1_hypercube::{
    air::MachineAir,
    prover::{AirProver, ProverSemaphore, ProvingKey},
    MachineVerifier, SP1PcsProofInner, ShardProof,
};
use sp1_primitives::SP1GlobalContext;
use sp1_prover::{CoreSC, SP1ProverComponents, CORE_LOG_STACKING_HEIGHT};
use tokio::runtime::{Builder, Runtime};

use crate::{
    device::{self, PeakMemory},
    shards::{Shard, Workload},
    spans::{self, Log, Spans},
};

type Prover = CudaShardProver<SP1GlobalContext, CudaProverCoreComponents>;
type Proof = ShardProof<SP1GlobalContext, SP1PcsProofInner>;

const STACK: usize = 1 << CORE_LOG_STACKING_HEIGHT;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ShardReport {
    shard: usize,
    cells: usize,
    main_commitment: [u32; 8],
    verified_proofs: usize,
    prove: Timing,
    commit: Timing,
    logup_gkr: Timing,
    zerocheck: Timing,
    opening: Timing,
    upload: Timing,
    device_tracegen: Timing,
    peak_memory: PeakMemory,
}

#[derive(Debug)]
pub struct Rejected(String);

impl fmt::Display for Rejected {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "SP1's verifier rejects a proof of sp1-gpu's: {}", self.0)
    }
}

impl Error for Rejected {}

struct Run {
    proof: Proof,
    log: Log,
    upload: Duration,
}

pub struct Peer {
    runtime: Runtime,
    spans: Spans,
    prover: Prover,
    key: Arc<ProvingKey<SP1GlobalContext, CoreSC, Prover>>,
    verifier: MachineVerifier<SP1GlobalContext, CoreSC>,
}

impl Peer {
    pub fn new(workload: &Workload, scope: &TaskScope) -> Result<Self> {
        let (machine, program) = (workload.machine.clone(), workload.program.clone());
        let largest_shard = workload.shards.iter().map(|shard| shard.cells).max().unwrap_or(0);
        // sp1-gpu frees the record in one blocking task and proves in the next. With one thread
        // for both, unmapping gigabytes cannot stall the proof.
        let runtime = Builder::new_multi_thread()
            .worker_threads(1)
            .max_blocking_threads(1)
            .enable_time()
            .build()?;
        let options = local_gpu_opts();
        // sp1-gpu writes to its trace buffers without checking their size.
        let needed = preprocessed_cells(&machine, &program).next_multiple_of(STACK)
            + largest_shard.next_multiple_of(STACK);
        let capacity = needed.max(options.sharding_threshold.element_threshold as usize + STACK);
        let verifier = SP1CudaProverComponents::core_verifier(machine);
        // One pinned buffer is enough, because shards are proved one at a time.
        let prover: Prover = runtime.block_on(new_cuda_prover(
            &verifier,
            capacity,
            1,
            options.recompute_gkr_trace,
            options.drop_ldes,
            scope.clone(),
        ));
        let key = runtime.block_on(prover.setup(program, ProverSemaphore::new(1))).0.pk;
        Ok(Self { runtime, spans: Spans::install()?, prover, key, verifier })
    }

    pub fn measure(&self, shard: &Shard, runs: usize) -> Result<ShardReport> {
        device::reset_peak()?;
        let all = (0..=runs).map(|_| self.prove(shard)).collect::<Result<Vec<_>>>()?;
        let peak_memory = device::peak()?;
        (all.par_iter().try_for_each(|run| self.verify(&run.proof)))
            .with_context(|| format!("Shard {} failed", shard.number))?;

        let timed = &all[1..];
        let span = |name| timed.iter().map(|run| run.log.elapsed(name)).collect::<Result<_>>();
        Ok(ShardReport {
            shard: shard.number,
            cells: shard.cells,
            main_commitment: all[0].proof.main_commitment.map(|x: F| x.as_canonical_u32()),
            verified_proofs: all.len(),
            prove: span(spans::PROVE)?,
            commit: span(spans::COMMIT)?,
            logup_gkr: span(spans::LOGUP_GKR)?,
            zerocheck: span(spans::ZEROCHECK)?,
            opening: span(spans::OPENING)?,
            upload: timed.iter().map(|run| run.upload).collect(),
            device_tracegen: span(spans::DEVICE_TABLES)?,
            peak_memory,
        })
    }

    /// sp1-gpu uploads each table as soon as it is built, once it has the permit. Holding that
    /// back until all are built parts the upload from trace generation.
    fn prove(&self, shard: &Shard) -> Result<Run> {
        let permits = ProverSemaphore::new(1);
        let held = self.runtime.block_on(permits.clone().acquire())?;
        let release = async move {
            while self.spans.host_tables_built() < shard.host_tables {
                tokio::time::sleep(Duration::from_millis(1)).await;
            }
            drop(held);
            Instant::now()
        };
        let proving =
            self.prover.prove_shard_with_pk(self.key.clone(), shard.record.clone(), permits);
        let ((proof, _), released) =
            self.runtime.block_on(async { tokio::join!(proving, release) });
        let log = self.spans.take();
        let upload =
            (log.tables_ready()? - released).saturating_sub(log.elapsed(spans::DEVICE_TABLES)?);
        let proved = log.elapsed(spans::PROVE)?;
        eprintln!("Proved shard {} in {proved:.1?}, not yet verified", shard.number);
        Ok(Run { proof, log, upload })
    }

    fn verify(&self, proof: &Proof) -> std::result::Result<(), Rejected> {
        let mut challenger = self.verifier.challenger();
        self.key.vk.observe_into(&mut challenger);
        (self.verifier.verify_shard(&self.key.vk, proof, &mut challenger))
            .map_err(|cause| Rejected(cause.to_string()))
    }
}

fn preprocessed_cells(machine: &Machine, program: &Program) -> usize {
    let tables = machine.chips().iter().filter_map(|chip| {
        Some(chip.air.preprocessed_num_rows(program)? * chip.preprocessed_width())
    });
    tables.sum()
}
