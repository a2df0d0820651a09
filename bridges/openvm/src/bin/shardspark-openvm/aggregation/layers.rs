//! The machine, the key and the cached columns of each layer of a tree.

use std::sync::Arc;

use openvm_cpu_backend::CpuBackend;
use openvm_recursion_circuit::batch_constraint::commit_child_vk;
use openvm_sdk::{
    config::{MAX_NUM_CHILDREN_INTERNAL, MAX_NUM_CHILDREN_LEAF},
    prover::AggProver,
};
use openvm_stark_backend::{prover::CommittedTraceData, StarkEngine};
use openvm_stark_sdk::config::app_params_with_100_bits_security;
use openvm_verify_stark_host::pvs::{VkCommit, CONSTRAINT_EVAL_AIR_ID};
use serde::{Deserialize, Serialize};
use shardspark_bridge::{failure::guard, machine::MachineFile};
use shardspark_openvm::{
    Config, CpuEngine, Failure, Key, Machine, Names, ProvingKey, Result, Setup, VerifyingKey, F,
};

/// The least that OpenVM's parameters allow.
const LOG_LEAST_STACKING_HEIGHT: usize = 11;

/// All that a process needs to fill a layer's nodes, so that only one makes the keys.
#[derive(Serialize, Deserialize)]
pub struct Layer {
    /// That of the children.
    pub key: Arc<VerifyingKey>,
    pub commitment: VkCommit<F>,
    pub has_segments: bool,
    pub arity: usize,
    /// The names of its own.
    pub chips: Vec<String>,
}

/// With the parameters of `cargo openvm`. It commits to four tables, which takes seconds.
pub fn sdk_prover(app: Arc<VerifyingKey>) -> AggProver {
    AggProver::new(app, Default::default(), Default::default(), None)
}

/// For each of the four layers: its [`Layer`], the three files of its setup, and the digests of its
/// machine and its columns.
pub fn compile(machine: &[u8], digest: &[u8], key: &[u8]) -> Result<Vec<Vec<u8>>> {
    let refusal = |cause: String| {
        Failure::Input(format!("OpenVM cannot aggregate this machine: {cause}. Use --mode core."))
    };
    let app = Arc::new(app_key(machine, digest, key).map_err(|cause| refusal(cause.to_string()))?);
    let prover = guard(|| sdk_prover(app.clone())).map_err(refusal)?;
    let (leaf, first, later) =
        (&prover.leaf_prover, &prover.internal_for_leaf_prover, &prover.internal_recursive_prover);
    let layers = [
        ("leaf", leaf.get_pk(), app, leaf.get_vk_commit(false)),
        ("internal-for-leaf", first.get_pk(), leaf.get_vk(), first.get_vk_commit(false)),
        ("internal-recursive", later.get_pk(), first.get_vk(), later.get_vk_commit(false)),
        ("internal-recursive", later.get_pk(), later.get_vk(), later.get_vk_commit(true)),
    ];
    let described = layers.into_iter().enumerate().map(|(index, (name, own, key, commitment))| {
        let has_segments = index == 0;
        let arity = if has_segments { MAX_NUM_CHILDREN_LEAF } else { MAX_NUM_CHILDREN_INTERNAL };
        describe(name, &own, |chips| Layer { key, commitment, has_segments, arity, chips })
    });
    Ok(described.flatten().collect())
}

fn describe(
    name: &str,
    own: &ProvingKey,
    layer: impl FnOnce(Vec<String>) -> Layer,
) -> Vec<Vec<u8>> {
    let mut setup = Setup::new(&format!("OpenVM 2.0.2 {name}"), own, None, &Names::default());
    let layer = layer(setup.chips().to_vec());
    let columns = CommittedTraceData {
        commitment: layer.commitment.cached_commit,
        ..cheaply_committed(&layer.key)
    };
    setup.keep_cached(CONSTRAINT_EVAL_AIR_ID, vec![columns]).expect("the circuit is OpenVM's own");
    let setup = setup.into_files();
    let mut parts = vec![bitcode::serialize(&layer).expect("OpenVM stores its keys so")];
    parts.extend(setup.files.map(|(_, bytes)| bytes));
    parts.extend([setup.digests.machine, setup.digests.preprocessed].map(String::into_bytes));
    parts
}

/// OpenVM gives out the table of a key's constraints only with a commitment, whose cost follows
/// the stacking height.
fn cheaply_committed(key: &VerifyingKey) -> CommittedTraceData<CpuBackend<Config>> {
    let rows_of_chips = key.inner.per_air.iter().map(|air| {
        let dag = &air.symbolic_constraints;
        let of_lookups: usize = dag.interactions.iter().map(|each| each.message.len() + 2).sum();
        dag.constraints.nodes.len() + of_lookups + air.unused_variables.len()
    });
    let log_rows = rows_of_chips.sum::<usize>().next_power_of_two().ilog2() as usize;
    let params = app_params_with_100_bits_security(log_rows.max(LOG_LEAST_STACKING_HEIGHT));
    commit_child_vk(&CpuEngine::new(params), key, true)
}

/// The job keeps the layers under the machine's digest. The result differs from OpenVM's own key at
/// most in the degrees that it notes of its expressions, which no layer reads.
fn app_key(machine: &[u8], digest: &[u8], key: &[u8]) -> anyhow::Result<VerifyingKey> {
    let file = MachineFile::decode(machine.into())?;
    anyhow::ensure!(file.digest().as_bytes() == digest, "its file has changed during the run");
    Ok(Key::decode(key, &Machine::parse(file)?)?.upstream)
}
