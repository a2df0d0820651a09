//! `baseline`, and `verify` on the file of `cargo openvm verify stark`.

use std::{
    borrow::Borrow,
    path::{Path, PathBuf},
    sync::Arc,
};

use clap::Args;
use openvm_continuations::CommitBytes;
use openvm_sdk::types::{VerificationBaselineJson, VersionedVmStarkProof};
use openvm_stark_backend::{p3_field::PrimeField32, soundness::SoundnessCalculator};
use openvm_verify_stark_host::{
    pvs::{VerifierBasePvs, VERIFIER_PVS_AIR_ID},
    verify_vm_stark_proof_decoded,
    vk::{VerificationBaseline, VmStarkVerifyingKey},
    VmStarkProof,
};
use shardspark_bridge::{failure::attempt, files};
use shardspark_openvm::{Digest, Failure, Result, F};

use crate::{
    aggregation::sdk_prover,
    configuration::Configuration,
    export::log_stacking_heights,
    program::{Program, Source},
    verify::exe_commit,
    vm::{self, LOG_STACKING_HEIGHTS},
};

#[derive(Args)]
pub struct Options {
    #[command(flatten)]
    source: Source,
    /// That of the proofs, from 19 to 24
    #[arg(long, value_name = "N", default_value_t = *LOG_STACKING_HEIGHTS.end())]
    #[arg(value_parser = log_stacking_heights())]
    log_stacking_height: usize,
    /// A new file
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
}

pub fn write_baseline(Options { source, log_stacking_height, out }: &Options) -> Result<()> {
    files::ensure_absent(out)?;
    let program = Program::load(&source.elf, source.configuration()?, *log_stacking_height)?;
    let (key, vm_commit) = derive(&program);
    let names = names(&key, vm_commit);
    let json = serde_json::to_vec_pretty(&VerificationBaselineJson::from(key.baseline));
    files::write(out, &json.expect("every key is a string"))?;
    println!("Wrote {}\n{names}", out.display());
    Ok(())
}

/// The other file that `verify` takes is binary.
pub fn is_json(file: &[u8]) -> bool {
    let members = files::unmarked(file).trim_ascii_start().strip_prefix(b"{");
    members.is_some_and(|members| members.trim_ascii_start().starts_with(b"\""))
}

pub struct Accepted {
    pub output: Vec<u8>,
    pub statement: String,
}

/// Takes only the stacking height from the file, and every height gives the same security.
pub fn verify(
    elf: &Path,
    configuration: Configuration,
    path: &Path,
    file: &[u8],
) -> Result<Accepted> {
    let rejected = |why: String| Failure::rejected(path, why);
    let proof = decode(file).map_err(rejected)?;
    let machine = vm::machine_name(&configuration.vm);
    let height = claimed_height(&proof, &configuration)
        .ok_or_else(|| rejected(format!("it is not for the machine {machine}")))?;
    let (key, vm_commit) = derive(&Program::load(elf, configuration, height)?);
    attempt(|| verify_vm_stark_proof_decoded(&key, &proof)).map_err(rejected)?;
    let output = &proof.user_pvs_proof.public_values;
    let output = Vec::from_iter(output.iter().map(|byte| byte.as_canonical_u32() as u8));
    let bits = SoundnessCalculator::calculate_from_vk(&key.mvk).total_bits as usize;
    let statement = format!(
        "OpenVM accepts a compressed proof\n{}\n  output       {}\n  security     {bits} bits\n",
        names(&key, vm_commit),
        hex::encode(&output)
    );
    Ok(Accepted { output, statement })
}

fn decode(file: &[u8]) -> std::result::Result<VmStarkProof, String> {
    let stored: VersionedVmStarkProof = attempt(|| serde_json::from_slice(files::unmarked(file)))?;
    attempt(|| stored.try_into())
}

fn claimed_height(proof: &VmStarkProof, configuration: &Configuration) -> Option<usize> {
    let values = proof.inner.public_values.get(VERIFIER_PVS_AIR_ID)?;
    let values: &VerifierBasePvs<F> = values.get(..VerifierBasePvs::<F>::width())?.borrow();
    let claimed = values.app_vk_commit.vk_pre_hash;
    (LOG_STACKING_HEIGHTS.rev().filter(|&height| configuration.expected_height(height) == height))
        .find(|&height| vm::keygen(&configuration.vm, height).0.vk_pre_hash == claimed)
}

/// What `cargo openvm setup` and `commit` make, with the commitment to the virtual machine.
fn derive(program: &Program) -> (VmStarkVerifyingKey, Digest) {
    let key = program.key();
    let app_exe_commit = exe_commit(&key).expect("the key is a program's");
    let prover = sdk_prover(Arc::new(key.upstream));
    let last = &prover.internal_recursive_prover;
    let baseline = VerificationBaseline {
        app_exe_commit,
        memory_dimensions: program.system().memory_config.memory_dimensions(),
        num_user_pvs: program.system().num_public_values,
        app_vk_commit: prover.leaf_prover.get_vk_commit(false),
        leaf_vk_commit: prover.internal_for_leaf_prover.get_vk_commit(false),
        internal_for_leaf_vk_commit: last.get_vk_commit(false),
        internal_recursive_vk_commit: last.get_vk_commit(true),
        expected_def_hook_commit: None,
    };
    (VmStarkVerifyingKey { mvk: (*last.get_vk()).clone(), baseline }, prover.vm_or_hook_commit())
}

fn names(key: &VmStarkVerifyingKey, vm_commit: Digest) -> String {
    let [program, vm] = [key.baseline.app_exe_commit, vm_commit].map(CommitBytes::from);
    format!("  program key  {program}\n  vm commit    {vm}")
}
