//! `verify --elf`: the proofs of one whole run of a program.

use std::{borrow::Borrow, path::Path};

use anyhow::ensure;
use shardspark_bridge::{
    failure::{attempt, Failure, Result},
    files,
    proofs::{self, Claim, Manifest, Output, Statement},
};
use slop_algebra::{Field, PrimeField32};
use sp1_core_machine::riscv::RiscvAir;
use sp1_hypercube::{air::PublicValues, HashableKey, PROOF_MAX_NUM_PVS};
use sp1_primitives::io::{blake3_hash, sha256_hash};
use sp1_prover::{
    verify::{SP1Verifier, VerifierRecursionVks},
    SP1CoreProofData, SP1VerifyingKey,
};

use super::folder::{ensure_key, read_proof, statement};
use crate::{
    guest::load_program,
    machine::Parameters,
    sp1::{self, Key, Proof, F},
};

pub fn run(elf: &Path, folder: &Path) -> Result<Statement> {
    let (proofs, key, ending) = load(elf, folder)?;
    let shards = proofs.len();
    check(proofs, &key).map_err(|cause| Failure::rejected(folder, cause))?;
    let output = match proofs::read_output(folder)? {
        Some(output) => ending.ensure_output(folder, &output).map(|()| Output::Proved(output))?,
        None => Output::Absent(ending.output_digest),
    };
    let claim = Claim::Run { program_key: key.bytes32(), output };
    Ok(statement(shards, &key, &Parameters::core(), claim))
}

/// Returns the folder's proofs, the program's key, and how the proofs say that the run ended.
pub fn load(elf: &Path, folder: &Path) -> Result<(Vec<Proof>, Key, Ending)> {
    let program = load_program(elf)?;
    let manifest = Manifest::load(folder)?;
    let shard_proofs = (0..manifest.shards.len())
        .map(|shard| read_proof(folder, &manifest, shard))
        .collect::<Result<Vec<_>>>()?;
    let last = shard_proofs.last().expect("a manifest lists a shard");
    let ending = Ending::new(&last.public_values).map_err(|cause| {
        Failure::Invalid(format!(
            "{} proves no successful run: {cause}. Check the program and its input.",
            folder.display()
        ))
    })?;
    let (_, key) = sp1::setup(&RiscvAir::machine(), &program);
    ensure_key(folder, &manifest, &key, elf)?;
    Ok((shard_proofs, key, ending))
}

/// Checks every shard and the rules across shards. A malformed proof can make SP1 panic.
pub fn check(proofs: Vec<Proof>, key: &Key) -> std::result::Result<(), String> {
    let verifier = SP1Verifier::new(VerifierRecursionVks::default());
    attempt(|| verifier.verify(&SP1CoreProofData(proofs), &SP1VerifyingKey { vk: key.clone() }))
}

/// The end of a run that succeeded and rests on no other proof.
pub struct Ending {
    output_digest: Vec<u8>,
}

impl Ending {
    /// From the last shard's public values. SP1 holds a digest of deferred proofs against those
    /// proofs only when it compresses, so among core proofs nothing backs one.
    pub fn new(public_values: &[F]) -> anyhow::Result<Self> {
        let count = public_values.len();
        ensure!(count == PROOF_MAX_NUM_PVS, "its last shard has {count} public values");
        let last: &PublicValues<[F; 4], [F; 3], [F; 4], F> = public_values.borrow();
        ensure!(last.exit_code.is_zero(), "the exit code is {}", last.exit_code);
        ensure!(
            last.deferred_proofs_digest.iter().all(Field::is_zero),
            "the program claims to have verified other proofs, which core proofs cannot back"
        );
        let bytes = last.committed_value_digest.as_flattened().iter();
        let bytes = bytes.map(|byte| u8::try_from(byte.as_canonical_u32()));
        Ok(Self { output_digest: bytes.collect::<std::result::Result<_, _>>()? })
    }

    /// SP1's guests commit to SHA-256 or to BLAKE3.
    pub fn ensure_output(&self, folder: &Path, output: &[u8]) -> Result<()> {
        if [sha256_hash, blake3_hash].iter().any(|hash| hash(output) == self.output_digest) {
            return Ok(());
        }
        Err(Failure::Invalid(format!(
            "{} is not the output that the program committed. Restore it or remove it.",
            folder.join(files::OUTPUT).display()
        )))
    }
}

#[cfg(test)]
mod tests {
    use std::borrow::BorrowMut;

    use slop_algebra::AbstractField;

    use super::*;

    type Values = PublicValues<[F; 4], [F; 3], [F; 4], F>;

    fn ending(change: impl FnOnce(&mut Values)) -> anyhow::Result<Ending> {
        let mut values = vec![F::zero(); PROOF_MAX_NUM_PVS];
        change(values[..].borrow_mut());
        Ending::new(&values)
    }

    #[test]
    fn a_run_must_succeed_and_claim_no_other_proof() {
        let failed = ending(|values| values.exit_code = F::two());
        assert_eq!(failed.err().unwrap().to_string(), "the exit code is 2");
        let claiming = ending(|values| values.deferred_proofs_digest[7] = F::one());
        assert!(claiming.err().unwrap().to_string().contains("other proofs"));
        assert!(Ending::new(&[F::zero(); 3]).is_err());
    }

    #[test]
    fn an_output_must_have_the_committed_digest_under_either_hash() {
        for digest in [sha256_hash(b"true"), blake3_hash(b"true")] {
            let digest: Vec<_> = digest.into_iter().map(F::from_canonical_u8).collect();
            let ending = ending(|values| {
                values.committed_value_digest.as_flattened_mut().copy_from_slice(&digest);
            });
            let ending = ending.unwrap();
            assert!(ending.ensure_output(Path::new("proofs"), b"true").is_ok());
            assert!(ending.ensure_output(Path::new("proofs"), b"false").is_err());
        }
    }
}
