//! `prove`: SP1's CPU prover on a batch's traces.

use std::{collections::BTreeSet, path::Path, sync::Arc, time::Instant};

use anyhow::{ensure, Context};
use shardspark_bridge::{
    batch,
    failure::{guard, Failure, Result},
    files, proofs,
    trace::Trace,
};
use slop_air::BaseAir;
use slop_alloc::CpuBackend;
use slop_challenger::IopCtx;
use sp1_core_machine::riscv::RiscvAir;
use sp1_hypercube::{
    air::MachineAir,
    prover::{MainTraceData, ProverSemaphore, ProvingKey, ShardData},
    PROOF_MAX_NUM_PVS,
};
use sp1_primitives::SP1GlobalContext;
use sp1_prover::CoreSC;

use crate::{
    machine,
    sp1::{self, Chip, Key, Machine, Proof, Prover},
    trace,
    verify::{self, Ending},
};

pub fn run(batch: &Path, out: &Path) -> Result<()> {
    let index = batch::Index::load(batch)?;
    let machine = RiscvAir::machine();
    let machine_file = machine::describe(&machine);
    if index.setup.machine != machine_file.digest() {
        return Err(Failure::Input(format!(
            "{} is not for the machine \"{}\". Export it again with this bridge.",
            batch.join(batch::INDEX).display(),
            machine::NAME
        )));
    }
    let output = committed_output(batch, &index)?;
    let _claim = files::create_empty_folder(out)?;
    let start = Instant::now();
    let session = Session::new(&machine, batch, &index)?;
    println!("setup: {:.3} s", start.elapsed().as_secs_f64());

    let mut shard_proofs = Vec::new();
    for (shard, digest) in index.shards.iter().enumerate() {
        eprintln!("Proving shard {shard} of {}", index.shards.len());
        shard_proofs.push(session.prove(shard, &batch::shard_path(batch, shard), digest)?);
    }
    let encoded: Vec<_> = shard_proofs.iter().map(sp1::encode).collect();
    // SP1's prover does not check its traces.
    verify::check(shard_proofs, &session.key.vk).map_err(|cause| {
        Failure::Invalid(format!(
            "The traces in {} are invalid: SP1 rejects their proofs ({cause}). Export them again.",
            batch.display()
        ))
    })?;

    if let Some(output) = output {
        files::write(&out.join(files::OUTPUT), &output)?;
    }
    proofs::write_folder(out, &machine_file, &sp1::encode(&session.key.vk), &encoded)
}

/// Refuses, before anything is proved, a run whose proofs `verify` would reject for how it ends.
fn committed_output(batch: &Path, index: &batch::Index) -> Result<Option<Vec<u8>>> {
    let last = (index.shards.len().checked_sub(1))
        .ok_or_else(|| Failure::unreadable(&batch.join(batch::INDEX), "it lists no shard"))?;
    let trace = trace::load(&batch::shard_path(batch, last), &index.shards[last])?;
    let ending = Ending::new(&trace::public_values(&trace), &[]).map_err(|cause| {
        Failure::Input(format!(
            "{} cannot be proved: {cause}. Check the program and its input.",
            batch.display()
        ))
    })?;
    let output = proofs::read_output(batch)?;
    output.iter().try_for_each(|output| ending.ensure_output(batch, output))?;
    Ok(output)
}

struct Session {
    prover: Prover,
    key: Arc<ProvingKey<SP1GlobalContext, CoreSC, Prover>>,
}

impl Session {
    fn new(machine: &Machine, batch: &Path, index: &batch::Index) -> Result<Self> {
        let claimed: Key = sp1::decode(&index.read_key(batch)?)
            .map_err(|cause| Failure::unreadable(&batch.join(files::KEY), cause))?;

        let path = batch.join(batch::PREPROCESSED);
        let preprocessed = trace::load(&path, &index.setup.preprocessed)?;
        let prover = sp1::prover(machine);
        let (preprocessed_data, vk) = guard(|| {
            prover.setup_from_preprocessed_data_and_traces(
                claimed.pc_start,
                claimed.initial_global_cumulative_sum,
                sp1::multilinears(preprocessed.tables()),
                claimed.untrusted_config,
            )
        })
        .map_err(|cause| Failure::unreadable(&path, cause))?;
        if vk.preprocessed_commit != claimed.preprocessed_commit {
            return Err(Failure::unreadable(&path, "the key commits to other columns"));
        }
        Ok(Self { prover, key: Arc::new(ProvingKey { vk, preprocessed_data }) })
    }

    fn prove(&self, shard: usize, path: &Path, digest: &str) -> Result<Proof> {
        let trace = trace::load(path, digest)?;
        let cells = trace.cells();
        let data = self.shard_data(trace).map_err(|cause| Failure::unreadable(path, cause))?;
        let start = Instant::now();
        let mut challenger = SP1GlobalContext::default_challenger();
        self.key.vk.observe_into(&mut challenger);
        let data = ShardData { pk: self.key.clone(), main_trace_data: data };
        let (proof, _) =
            guard(|| self.prover.prove_shard_with_data(data, challenger)).map_err(|cause| {
                let path = path.display();
                Failure::Invalid(format!("SP1 cannot prove {path}: {cause}. Export it again."))
            })?;
        println!("shard {shard}: {cells} cells, {:.3} s", start.elapsed().as_secs_f64());
        Ok(proof)
    }

    fn shard_data(
        &self,
        trace: Trace,
    ) -> anyhow::Result<MainTraceData<sp1::F, RiscvAir<sp1::F>, CpuBackend>> {
        let public_values = trace::public_values(&trace);
        ensure!(
            public_values.len() == PROOF_MAX_NUM_PVS,
            "it has {} public values, not {PROOF_MAX_NUM_PVS}",
            public_values.len()
        );
        let shard_chips = cluster_of(self.prover.machine(), &trace)?.clone();
        let runtime = tokio::runtime::Builder::new_current_thread().build()?;
        let permit = runtime.block_on(ProverSemaphore::new(1).acquire())?;
        let traces = sp1::multilinears(trace.tables());
        Ok(MainTraceData { traces, public_values, shard_chips, permit })
    }
}

fn cluster_of<'a>(machine: &'a Machine, trace: &Trace) -> anyhow::Result<&'a BTreeSet<Chip>> {
    let tables = trace.shapes().map(|shape| (shape.name.as_str(), shape.width()));
    (machine.shape().chip_clusters.iter())
        .find(|cluster| cluster.iter().map(|chip| (chip.name(), chip.width())).eq(tables.clone()))
        .context("its tables' names and widths are not those of any cluster")
}
