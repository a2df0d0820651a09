//! The hand-over of a wrap proof to SP1's own gnark prover, which runs in SP1's Docker image.

mod circuits;
mod docker;
mod statement;

use shardspark_bridge::failure::{attempt, guard, Failure, Result};
use slop_algebra::PrimeField;
use sp1_prover::SP1_CIRCUIT_VERSION;
use sp1_recursion_gnark_ffi::{Groth16Bn254Prover, PlonkBn254Prover};
use sp1_sdk::{SP1Proof, SP1ProofWithPublicValues, SP1PublicValues};

use crate::{snark::Snark, sp1};

pub use circuits::Circuits;
pub use docker::ensure_ready;
pub use statement::Statement;

/// Returns the SDK's file, once gnark's verifier and `sp1-verifier` have accepted it.
pub fn prove(circuits: &Circuits, statement: &Statement) -> Result<Vec<u8>> {
    ensure_ready()?;
    let snark = circuits.snark;
    let proof = guard(|| prove_and_verify(circuits, statement))
        .and_then(|proof| proof.map_err(|cause| cause.to_string()))
        .map_err(|report| {
            Failure::System(format!(
                "gnark made no {snark} proof: {}. Check that the files in {} are whole, and that \
                 Docker may use 32 GB of memory or more.",
                docker::cause(&report),
                circuits.folder.display()
            ))
        })?;
    let output = SP1PublicValues::from(&statement.output);
    let file =
        sp1::encode(&SP1ProofWithPublicValues::new(proof, output, SP1_CIRCUIT_VERSION.into()));
    attempt(|| statement.ensure_proved_by(&file, circuits)).map_err(|cause| {
        Failure::System(format!(
            "gnark's {snark} proof is rejected: {cause}. Use SP1's image and circuit files of \
             {SP1_CIRCUIT_VERSION}."
        ))
    })?;
    Ok(file)
}

/// SP1 panics if the container fails.
fn prove_and_verify(circuits: &Circuits, statement: &Statement) -> anyhow::Result<SP1Proof> {
    let (witness, folder) = (statement.witness(), &circuits.folder);
    let [key, output, exit_code, root, nonce] =
        &statement.public_inputs.map(|input| input.as_canonical_biguint());
    Ok(match circuits.snark {
        Snark::Groth16 => {
            let proof = Groth16Bn254Prover.prove(witness, folder);
            Groth16Bn254Prover.verify(&proof, key, output, exit_code, root, nonce, folder)?;
            SP1Proof::Groth16(proof)
        }
        Snark::Plonk => {
            let proof = PlonkBn254Prover.prove(witness, folder);
            PlonkBn254Prover.verify(&proof, key, output, exit_code, root, nonce, folder)?;
            SP1Proof::Plonk(proof)
        }
    })
}
