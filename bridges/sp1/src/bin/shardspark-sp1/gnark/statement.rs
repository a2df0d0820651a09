//! What gnark is to prove: that a wrap proof of a run with this output exists.

use anyhow::{bail, ensure};
use shardspark_bridge::{
    failure::{attempt, Failure, Result},
    guest::one_line,
};
use slop_algebra::{AbstractField, PrimeField};
use slop_bn254::Bn254Fr;
use sp1_hypercube::koalabears_to_bn254;
use sp1_prover::SP1_CIRCUIT_VERSION;
use sp1_recursion_circuit::{
    machine::SP1ShapedWitnessValues,
    utils::{koalabear_bytes_to_bn254, koalabears_proof_nonce_to_bn254},
    witness::{OuterWitness, Witnessable},
};
use sp1_recursion_compiler::config::OuterConfig;
use sp1_sdk::{SP1Proof, SP1ProofWithPublicValues};
use sp1_verifier::{sha256_hash, Groth16Verifier, PlonkVerifier};

use super::Circuits;
use crate::{
    snark::Snark,
    sp1,
    verify::{
        wrap::{self, WrapProof},
        OutputDigest,
    },
};

/// What a contract takes starts with as much of the digest of the circuit's key.
const SELECTOR_BYTES: usize = 4;

pub struct Statement {
    wrap: WrapProof,
    pub(super) output: Vec<u8>,
    /// The program's key, the output's digest, the exit code, the allowed keys' root, and the nonce.
    pub(super) public_inputs: [Bn254Fr; 5],
}

impl Statement {
    /// gnark would find a fault only after it has loaded gigabytes. `name` is the wrap proof's.
    pub fn new(name: &str, wrap: &[u8], output: &[u8]) -> Result<Self> {
        attempt(|| Self::checked(wrap::decode(wrap)?, output)).map_err(|cause| {
            let cause = one_line(cause);
            Failure::Input(format!("{name} is rejected: {cause}. Remove it, and prove again."))
        })
    }

    fn checked(wrap: WrapProof, output: &[u8]) -> anyhow::Result<Self> {
        wrap::ensure_proves_a_run(&wrap)?;
        let values = wrap::public_values(&wrap);
        let digest = values.committed_value_digest();
        ensure!(OutputDigest::new(digest)?.is_of(output), "its run has another output");
        let public_inputs = [
            koalabears_to_bn254(values.sp1_vk_digest()),
            koalabear_bytes_to_bn254(digest.as_flattened().try_into()?),
            Bn254Fr::zero(),
            koalabears_to_bn254(values.vk_root()),
            koalabears_proof_nonce_to_bn254(values.proof_nonce()),
        ];
        Ok(Self { wrap, output: output.to_vec(), public_inputs })
    }

    /// SP1's `build_constraints_and_witness` gives the same, but also builds the whole circuit.
    pub(super) fn witness(&self) -> OuterWitness<OuterConfig> {
        let WrapProof { vk, proof } = self.wrap.clone();
        let [key, output, exit_code, root, nonce] = self.public_inputs;
        let mut witness = OuterWitness::default();
        SP1ShapedWitnessValues { vks_and_proofs: vec![(vk, proof)], is_complete: true }
            .write(&mut witness);
        witness.write_committed_values_digest(output);
        witness.write_vkey_hash(key);
        witness.write_exit_code(exit_code);
        witness.write_vk_root(root);
        witness.write_proof_nonce(nonce);
        witness
    }

    /// Judges one of the SDK's files under the circuits' own key. gnark's verifier reads another
    /// encoding of the proof than a contract does, and this one reads the contract's. It may panic.
    pub fn ensure_proved_by(&self, file: &[u8], circuits: &Circuits) -> anyhow::Result<()> {
        let file: SP1ProofWithPublicValues = sp1::decode(file)?;
        let listed = match &file.proof {
            SP1Proof::Groth16(proof) => &proof.public_inputs,
            SP1Proof::Plonk(proof) => &proof.public_inputs,
            _ => bail!("it is not gnark's"),
        };
        ensure!(
            Snark::of(&file.proof) == Some((circuits.snark, sha256_hash(&circuits.key)))
                && file.sp1_version == SP1_CIRCUIT_VERSION,
            "it is of another circuit"
        );
        let numbers = self.public_inputs.map(|input| input.as_canonical_biguint());
        ensure!(
            *listed == numbers.each_ref().map(ToString::to_string)
                && file.public_values.as_slice() == self.output,
            "it is of another run"
        );
        let words = numbers.map(|number| {
            let (mut word, bytes) = ([0; 32], number.to_bytes_be());
            word[32 - bytes.len()..].copy_from_slice(&bytes);
            word
        });
        let bytes = file.bytes();
        let proof = bytes.get(SELECTOR_BYTES..).unwrap_or_default();
        let Some(proof) = proof.strip_prefix(words[2..].as_flattened()) else {
            bail!("it does not start with the exit code, the root and the nonce");
        };
        match circuits.snark {
            Snark::Groth16 => Groth16Verifier::verify_gnark_proof(proof, &words, &circuits.key)?,
            Snark::Plonk => PlonkVerifier::verify_gnark_proof(proof, &words, &circuits.key)?,
        }
        Ok(())
    }
}
