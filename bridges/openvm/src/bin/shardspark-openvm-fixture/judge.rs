//! OpenVM's verdicts on many compressed proofs, each under a baseline of its own.

use std::path::{Path, PathBuf};

use clap::Args;
use openvm_sdk::types::{VerificationBaselineJson, VersionedVmStarkProof};
use openvm_verify_stark_host::{
    verify_vm_stark_proof_decoded, verify_vm_stark_proof_pvs, vk::VmStarkVerifyingKey, VmStarkProof,
};
use shardspark_bridge::{failure::attempt, files};
use shardspark_openvm::{Failure, Key, Machine, Result, VerifyingKey};

#[derive(Args)]
pub struct Options {
    /// The internal-recursive machine
    machine: PathBuf,
    /// Its key
    key: PathBuf,
    /// Each is beside its baseline, whose name ends in .json instead
    proofs: Vec<PathBuf>,
}

/// A line says whether a proof is accepted, and then whether it would be if its STARK held.
pub fn run(Options { machine, key, proofs }: &Options) -> Result<()> {
    let upstream = Key::decode(&files::read(key)?, &Machine::load(machine)?)
        .map_err(|cause| Failure::unreadable(key, cause))?
        .upstream;
    for path in proofs {
        let verdicts = decode(&upstream, path)?.map_or([false; 2], |(key, proof)| {
            [verify_vm_stark_proof_decoded, verify_vm_stark_proof_pvs]
                .map(|verify| attempt(|| verify(&key, &proof)).is_ok())
        });
        println!("{} {}", verdicts[0], verdicts[1]);
    }
    Ok(())
}

/// As `cargo openvm verify stark` does.
fn decode(key: &VerifyingKey, path: &Path) -> Result<Option<(VmStarkVerifyingKey, VmStarkProof)>> {
    let (proof, baseline) = (files::read(path)?, files::read(&path.with_extension("json"))?);
    let decoded = attempt(|| {
        let proof: VersionedVmStarkProof = serde_json::from_slice(&proof)?;
        let baseline: VerificationBaselineJson = serde_json::from_slice(&baseline)?;
        let key = VmStarkVerifyingKey { mvk: key.clone(), baseline: baseline.into() };
        anyhow::Ok((key, proof.try_into()?))
    });
    Ok(decoded.ok())
}
