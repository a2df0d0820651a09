//! A compressed, Groth16 or Plonk proof with its output, before the SDK and `sp1-verifier`.

use std::borrow::Borrow;

use anyhow::{anyhow, bail, ensure};
use shardspark_bridge::failure::attempt;
use sp1_prover::SP1_CIRCUIT_VERSION;
use sp1_recursion_executor::RecursionPublicValues;
use sp1_sdk::{LightProver, Prover, SP1Proof, SP1ProofWithPublicValues};
use sp1_verifier::{
    compressed::SP1CompressedVerifier, sha256_hash, Groth16Verifier, PlonkVerifier,
};

use super::{
    file::{Accepted, Shown},
    program_key::ProgramKey,
};
use crate::{snark::Snark, sp1::F};

/// Both verifiers demand the exit code 0, and hold the output to its committed digest.
pub fn judge(
    mut file: SP1ProofWithPublicValues,
    key: &ProgramKey,
    sdk: &LightProver,
    compressed: &SP1CompressedVerifier,
) -> anyhow::Result<Accepted> {
    // Neither verifier reads it, and `bytes` would put it before the proof.
    file.tee_proof = None;
    ensure!(
        file.sp1_version == SP1_CIRCUIT_VERSION,
        "it is of SP1's circuits {:.40}, and not of {SP1_CIRCUIT_VERSION}",
        file.sp1_version
    );
    let output = file.public_values.to_vec();
    let (kind, deferred_digest) = match (&file.proof, Snark::of(&file.proof)) {
        (SP1Proof::Compressed(root), _) => {
            let digest = key.digest()?;
            ask_sdk(sdk, &file, key)?;
            attempt(|| compressed.verify_compressed_with_public_values(root, &output, &digest))
                .map_err(|cause| anyhow!("sp1-verifier: {cause}"))?;
            let values: &RecursionPublicValues<F> = root.proof.public_values[..].borrow();
            ("compressed".into(), Some(values.deferred_proofs_digest))
        }
        (_, Some((snark, circuit_key))) => {
            ensure!(
                circuit_key == sha256_hash(snark.published_key()),
                "its circuit's key is not SP1's published one, so it comes from a development \
                 setup, and SP1's contracts reject it"
            );
            ask_sdk(sdk, &file, key)?;
            check_snark(snark, &file, key).map_err(|cause| anyhow!("sp1-verifier: {cause}"))?;
            (snark.to_string(), None)
        }
        _ => bail!("it holds core proofs, which this command takes only as a folder"),
    };
    let program_key = key.packed.clone();
    Ok(Accepted { kind, program_key, output: Shown::Bytes(output), deferred_digest })
}

fn ask_sdk(
    sdk: &LightProver,
    file: &SP1ProofWithPublicValues,
    key: &ProgramKey,
) -> anyhow::Result<()> {
    let Some(key) = &key.whole else { return Ok(()) };
    attempt(|| sdk.verify(file, key, None)).map_err(|cause| anyhow!("SP1's SDK: {cause}"))
}

fn check_snark(
    snark: Snark,
    file: &SP1ProofWithPublicValues,
    key: &ProgramKey,
) -> Result<(), String> {
    let (output, circuit) = (file.public_values.as_slice(), snark.published_key());
    match snark {
        Snark::Groth16 => {
            attempt(|| Groth16Verifier::verify(&file.bytes(), output, &key.packed, circuit))
        }
        Snark::Plonk => {
            attempt(|| PlonkVerifier::verify(&file.bytes(), output, &key.packed, circuit))
        }
    }
}
