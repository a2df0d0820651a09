//! A wrap proof, under the key that SP1's Groth16 and Plonk circuits have.

use std::borrow::Borrow;

use anyhow::{anyhow, ensure};
use slop_algebra::Field;
use sp1_hypercube::{SP1PcsProofOuter, SP1WrapProof, PROOF_MAX_NUM_PVS};
use sp1_primitives::SP1OuterGlobalContext;
use sp1_prover::{
    utils::is_root_public_values_valid,
    verify::{SP1Verifier, VerifierRecursionVks, WRAP_VK_BYTES},
    CpuSP1ProverComponents, SP1ProverComponents,
};
use sp1_recursion_circuit::machine::RootPublicValues;

use super::{
    ending::OutputDigest,
    file::{Accepted, Shown},
    program_key::ProgramKey,
};
use crate::sp1::{self, F};

pub type WrapProof = SP1WrapProof<SP1OuterGlobalContext, SP1PcsProofOuter>;

pub(super) fn judge(bytes: &[u8], key: &ProgramKey) -> anyhow::Result<Accepted> {
    let wrap = decode(bytes)?;
    let allowed = VerifierRecursionVks::default();
    if let Some(key) = &key.whole {
        let verdict = SP1Verifier::new(allowed).verify_wrap_bn254(&wrap, key);
        verdict.map_err(|cause| anyhow!("SP1's wrap verifier: {cause}"))?;
    } else {
        ensure_proves_a_run(&wrap)?;
        let values = public_values(&wrap);
        ensure!(*values.sp1_vk_digest() == key.digest()?, "it is of another program");
        ensure!(*values.vk_root() == allowed.root(), "it allows other recursion keys than SP1's");
    }
    Ok(Accepted {
        kind: "wrap".into(),
        program_key: key.packed.clone(),
        output: Shown::Digest(OutputDigest::new(public_values(&wrap).committed_value_digest())?),
        deferred_digest: None,
    })
}

pub fn decode(bytes: &[u8]) -> anyhow::Result<WrapProof> {
    sp1::decode(bytes).map_err(|cause| anyhow!("it is no wrap proof: {cause}"))
}

/// What `verify_wrap_bn254`, which needs a program's whole key, checks of any program's proof under
/// any allowed keys. A malformed proof can make SP1 panic.
pub fn ensure_proves_a_run(wrap: &WrapProof) -> anyhow::Result<()> {
    ensure!(sp1::encode(&wrap.vk) == WRAP_VK_BYTES, "its key is not SP1's wrap key");
    let count = wrap.proof.public_values.len();
    ensure!(count == PROOF_MAX_NUM_PVS, "it has {count} public values");
    let verifier = CpuSP1ProverComponents::wrap_verifier();
    let mut challenger = verifier.challenger();
    wrap.vk.observe_into(&mut challenger);
    let verdict = verifier.verify_shard(&wrap.vk, &wrap.proof, &mut challenger);
    verdict.map_err(|cause| anyhow!("SP1's wrap verifier: {cause}"))?;
    let values = public_values(wrap);
    ensure!(is_root_public_values_valid(values), "its public values do not have their digest");
    ensure!(values.exit_code().is_zero(), "the exit code is {}", values.exit_code());
    Ok(())
}

pub fn public_values(wrap: &WrapProof) -> &RootPublicValues<F> {
    wrap.proof.public_values[..].borrow()
}
