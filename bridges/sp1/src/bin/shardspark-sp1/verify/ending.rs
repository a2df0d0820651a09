//! How core proofs say that a run ended, and what else must agree with that.

use std::{borrow::Borrow, path::Path};

use anyhow::ensure;
use shardspark_bridge::{
    failure::{Failure, Result},
    files,
};
use slop_algebra::{Field, PrimeField32};
use sp1_hypercube::{air::PublicValues, PROOF_MAX_NUM_PVS};
use sp1_primitives::io::{blake3_hash, sha256_hash};

use super::file::{Accepted, Shown};
use crate::sp1::F;

#[derive(PartialEq)]
pub struct OutputDigest(pub Vec<u8>);

impl OutputDigest {
    pub fn new(words: &[[F; 4]; 8]) -> anyhow::Result<Self> {
        let bytes = words.as_flattened().iter().map(|byte| u8::try_from(byte.as_canonical_u32()));
        Ok(Self(bytes.collect::<std::result::Result<_, _>>()?))
    }

    /// SP1's guests commit to SHA-256 or to BLAKE3.
    pub fn is_of(&self, output: &[u8]) -> bool {
        [sha256_hash, blake3_hash].iter().any(|hash| hash(output) == self.0)
    }
}

/// The end of a run that succeeded.
pub struct Ending {
    pub output_digest: OutputDigest,
    deferred_digest: [F; 8],
}

impl Ending {
    /// From the last shard's public values. SP1 holds a digest of deferred proofs against those
    /// proofs only when it compresses, so only the accepted compressed proofs in `finals` back one.
    pub fn new(public_values: &[F], finals: &[Accepted]) -> anyhow::Result<Self> {
        let count = public_values.len();
        ensure!(count == PROOF_MAX_NUM_PVS, "its last shard has {count} public values");
        let last: &PublicValues<[F; 4], [F; 3], [F; 4], F> = public_values.borrow();
        ensure!(last.exit_code.is_zero(), "the exit code is {}", last.exit_code);
        let deferred_digest = last.deferred_proofs_digest;
        ensure!(
            deferred_digest.iter().all(Field::is_zero)
                || finals.iter().any(|proof| proof.deferred_digest == Some(deferred_digest)),
            "the program claims to have verified other proofs, which core proofs cannot back"
        );
        let output_digest = OutputDigest::new(&last.committed_value_digest)?;
        Ok(Self { output_digest, deferred_digest })
    }

    pub fn agrees_with(&self, proof: &Accepted) -> bool {
        let same_output = match &proof.output {
            Shown::Bytes(output) => self.output_digest.is_of(output),
            Shown::Digest(digest) => *digest == self.output_digest,
        };
        same_output && proof.deferred_digest.is_none_or(|digest| digest == self.deferred_digest)
    }

    pub fn ensure_output(&self, folder: &Path, output: &[u8]) -> Result<()> {
        if self.output_digest.is_of(output) {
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

    fn ending(change: impl FnOnce(&mut Values), finals: &[Accepted]) -> anyhow::Result<Ending> {
        let mut values = vec![F::zero(); PROOF_MAX_NUM_PVS];
        change(values[..].borrow_mut());
        Ending::new(&values, finals)
    }

    fn committing(digest: &[u8]) -> Ending {
        let digest: Vec<_> = digest.iter().copied().map(F::from_canonical_u8).collect();
        let commit = |values: &mut Values| {
            values.committed_value_digest.as_flattened_mut().copy_from_slice(&digest);
        };
        ending(commit, &[]).unwrap()
    }

    fn accepted(output: &[u8], deferred_word: Option<F>) -> Accepted {
        Accepted {
            kind: String::new(),
            program_key: String::new(),
            output: Shown::Bytes(output.to_vec()),
            deferred_digest: deferred_word.map(|word| [word; 8]),
        }
    }

    #[test]
    fn a_run_must_succeed() {
        let failed = ending(|values| values.exit_code = F::two(), &[]);
        assert_eq!(failed.err().unwrap().to_string(), "the exit code is 2");
        assert!(Ending::new(&[F::zero(); 3], &[]).is_err());
    }

    #[test]
    fn only_a_compressed_proof_with_the_same_digest_backs_a_claim() {
        let claim = |values: &mut Values| values.deferred_proofs_digest = [F::one(); 8];
        assert!(ending(claim, &[]).err().unwrap().to_string().contains("other proofs"));
        assert!(ending(claim, &[accepted(b"", None), accepted(b"", Some(F::two()))]).is_err());
        assert!(ending(claim, &[accepted(b"", Some(F::one()))]).is_ok());
        assert!(ending(|values| values.deferred_proofs_digest[7] = F::one(), &[]).is_err());
    }

    #[test]
    fn an_output_must_have_the_committed_digest_under_either_hash() {
        for ending in [sha256_hash, blake3_hash].map(|hash| committing(&hash(b"true"))) {
            assert!(ending.ensure_output(Path::new("proofs"), b"true").is_ok());
            assert!(ending.ensure_output(Path::new("proofs"), b"false").is_err());
        }
    }

    #[test]
    fn a_final_proof_must_be_of_the_same_run() {
        let ending = committing(&sha256_hash(b"true"));
        let wrap = |output| Accepted {
            output: Shown::Digest(OutputDigest(sha256_hash(output))),
            ..accepted(b"", None)
        };
        for same in [accepted(b"true", None), accepted(b"true", Some(F::zero())), wrap(b"true")] {
            assert!(ending.agrees_with(&same));
        }
        for other in [accepted(b"false", None), accepted(b"true", Some(F::one())), wrap(b"false")] {
            assert!(!ending.agrees_with(&other));
        }
    }
}
