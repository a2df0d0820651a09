//! The compressed proofs that a guest is given to verify. Nothing here verifies them.

use std::{
    borrow::Borrow,
    path::{Path, PathBuf},
};

use shardspark_bridge::{
    failure::{Failure, Result},
    guest::one_line,
};
use shardspark_sp1::{Claim, GivenProof};
use slop_algebra::AbstractField;
use sp1_hypercube::{SP1PcsProofInner, SP1RecursionProof};
use sp1_primitives::SP1GlobalContext;
use sp1_prover::SP1_CIRCUIT_VERSION;
use sp1_recursion_circuit::machine::SP1CompressWithVKeyWitnessValues;
use sp1_recursion_executor::{RecursionPublicValues, RECURSIVE_PROOF_NUM_PV_ELTS};
use sp1_sdk::{ProofFromNetwork, SP1Proof, SP1ProofWithPublicValues};
use sp1_verifier::VerifierRecursionVks;

use crate::sp1::{self, F};

/// They are all in memory at once, at 1.3 MB each.
const MAX_PROOFS: usize = 1024;

pub type Compressed = SP1RecursionProof<SP1GlobalContext, SP1PcsProofInner>;

/// The proofs of an SP1Stdin, with its name.
pub type Enclosed = (PathBuf, Vec<Compressed>);

/// Each proof in the guest's order, with the bincode of its `SP1RecursionProof`.
pub fn proofs(
    files: Vec<(PathBuf, Vec<u8>)>,
    enclosed: Option<Enclosed>,
) -> Result<Vec<(GivenProof, Vec<u8>)>> {
    let Some((stdin, proofs)) = enclosed else {
        ensure_few(files.len())?;
        let load = |(name, bytes): (PathBuf, Vec<u8>)| {
            admit(name.display().to_string(), &compressed(&name, &bytes)?)
        };
        return files.into_iter().map(load).collect();
    };
    let stdin = stdin.display();
    if !files.is_empty() {
        return Err(Failure::Input(format!(
            "{stdin} holds proofs, and --proof names more, so their order is unclear. Put them all \
             into the SP1Stdin, or give them all with --proof."
        )));
    }
    ensure_few(proofs.len())?;
    (1..).zip(proofs).map(|(at, proof)| admit(format!("proof {at} of {stdin}"), &proof)).collect()
}

/// For a run that is to have core proofs alone. `file` is a --proof, or an SP1Stdin with proofs.
pub fn unwanted(file: &Path) -> Failure {
    Failure::Input(format!(
        "{} gives the program a proof to verify, and no core proof backs such a claim. Run \
         shardspark prove --elf with --mode compressed.",
        file.display()
    ))
}

fn ensure_few(count: usize) -> Result<()> {
    if count > MAX_PROOFS {
        return Err(Failure::Input(format!(
            "A program may verify {MAX_PROOFS} proofs, and this one is given {count}. Aggregate \
             them in several runs, and then aggregate those runs' proofs."
        )));
    }
    Ok(())
}

fn compressed(file: &Path, bytes: &[u8]) -> Result<Compressed> {
    let refuse = |cause: String| Failure::Input(format!("{} {cause}", file.display()));
    let (proof, version) = decode(bytes).ok_or_else(|| {
        refuse(format!(
            "is damaged, or is no proof file of SP1 {SP1_CIRCUIT_VERSION}. Give --proof the \
             proof.bin that --mode compressed leaves, or a compressed proof that SP1's SDK has saved."
        ))
    })?;
    if let Some(other) = version.filter(|version| version != SP1_CIRCUIT_VERSION) {
        let other: String = one_line(other).chars().take(40).collect();
        return Err(refuse(format!(
            "is of SP1's version {other}, and a program here can verify only proofs of \
             {SP1_CIRCUIT_VERSION}. Prove its run again, with --mode compressed."
        )));
    }
    let kind = match proof {
        SP1Proof::Compressed(proof) => return Ok(*proof),
        SP1Proof::Core(_) => "core",
        SP1Proof::Plonk(_) => "Plonk",
        SP1Proof::Groth16(_) => "Groth16",
    };
    Err(refuse(format!(
        "is a {kind} proof, and a program can verify only compressed ones. Give --proof the \
         compressed.bin of that run, which --mode compressed leaves."
    )))
}

/// The files of SP1's SDK and of its network state a version, and the parts of one do not.
fn decode(bytes: &[u8]) -> Option<(SP1Proof, Option<String>)> {
    let whole = sp1::decode::<SP1ProofWithPublicValues>(bytes)
        .or_else(|_| sp1::decode::<ProofFromNetwork>(bytes).map(Into::into));
    if let Ok(file) = whole {
        return Some((file.proof, Some(file.sp1_version)));
    }
    let root = || sp1::decode::<Compressed>(bytes).ok().or_else(|| below_shrink(bytes));
    let part = sp1::decode(bytes).ok().or_else(|| Some(SP1Proof::Compressed(root()?.into())));
    part.map(|proof| (proof, None))
}

/// SP1's prover saves a root in this form, as the input of shrink.
fn below_shrink(bytes: &[u8]) -> Option<Compressed> {
    let input: SP1CompressWithVKeyWitnessValues<SP1PcsProofInner> = sp1::decode(bytes).ok()?;
    let [(vk, proof)] = <[_; 1]>::try_from(input.compress_val.vks_and_proofs).ok()?;
    let [vk_merkle_proof] = <[_; 1]>::try_from(input.merkle_val.vk_merkle_proofs).ok()?;
    Some(Compressed { vk, proof, vk_merkle_proof })
}

/// Makes those checks of a deferred node that need the public values alone.
fn admit(name: String, proof: &Compressed) -> Result<(GivenProof, Vec<u8>)> {
    let refuse = |cause: &str| {
        Err(Failure::Input(format!(
            "The program cannot verify {name}, which {cause}. Give it the compressed proof of a \
             whole run that has succeeded, from SP1 {SP1_CIRCUIT_VERSION}."
        )))
    };
    let values = proof.proof.public_values.as_slice();
    if values.len() != RECURSIVE_PROOF_NUM_PV_ELTS {
        return refuse("is a mock proof or a damaged one");
    }
    let values: &RecursionPublicValues<F> = values.borrow();
    if values.vk_root != VerifierRecursionVks::default().root() {
        return refuse("was made with the recursion keys of another version");
    }
    if values.is_complete != F::one() {
        return refuse("covers only a part of a run");
    }
    if values.exit_code != F::zero() {
        return refuse(&format!("is of a run that exited with code {}", values.exit_code));
    }
    let bytes = values.committed_value_digest.as_flattened();
    let claim = Claim { program: values.sp1_vk_digest, output: std::array::from_fn(|i| bytes[i]) };
    Ok((GivenProof { name, claim }, sp1::encode(proof)))
}

#[cfg(test)]
mod tests {
    use std::borrow::BorrowMut;

    use sp1_sdk::{SP1ProofMode, SP1PublicValues, SP1VerifyingKey};

    use super::*;

    fn mock(mode: SP1ProofMode, version: &str) -> SP1ProofWithPublicValues {
        let key = SP1VerifyingKey { vk: bincode::deserialize(&[0; 1024]).unwrap() };
        SP1ProofWithPublicValues::create_mock_proof(&key, SP1PublicValues::new(), mode, version)
    }

    /// Only its public values are those of a root.
    fn root(change: impl FnOnce(&mut RecursionPublicValues<F>)) -> SP1ProofWithPublicValues {
        let mut elements = vec![F::zero(); RECURSIVE_PROOF_NUM_PV_ELTS];
        let values: &mut RecursionPublicValues<F> = elements.as_mut_slice().borrow_mut();
        (values.vk_root, values.is_complete) = (VerifierRecursionVks::default().root(), F::one());
        change(values);
        let mut file = mock(SP1ProofMode::Compressed, SP1_CIRCUIT_VERSION);
        file.proof.try_as_compressed_mut().unwrap().proof.public_values = elements;
        file
    }

    fn inner(file: SP1ProofWithPublicValues) -> Compressed {
        *file.proof.try_as_compressed().unwrap()
    }

    fn load(bytes: &[u8]) -> Result<Vec<(GivenProof, Vec<u8>)>> {
        proofs(vec![("a.bin".into(), bytes.to_vec())], None)
    }

    #[track_caller]
    fn assert_refused<T>(outcome: Result<T>, cause: &str) {
        let Err(Failure::Input(message)) = outcome else { panic!("it is not refused as input") };
        assert!(message.contains(cause), "{message}");
    }

    #[test]
    fn takes_each_form_of_a_file_and_nothing_else() {
        let file = root(|values| {
            (values.sp1_vk_digest[7], values.committed_value_digest[1][2]) = (F::one(), F::two());
        });
        let whole = sp1::encode(&file);
        let lengths = [sp1::encode(&file.proof).len(), whole.len() - 1, whole.len()];
        let root = inner(file);
        let expected = sp1::encode(&root);
        let digest = [F::zero(); 8];
        let for_shrink =
            (vec![(root.vk, root.proof)], true, vec![root.vk_merkle_proof], vec![digest], digest);
        for part in [&expected, &sp1::encode(&for_shrink)] {
            assert_eq!(load(part).unwrap()[0].1, expected);
        }

        for length in 0..=whole.len() {
            let loaded = load(&whole[..length]);
            if lengths.contains(&length) {
                let (GivenProof { claim, .. }, bytes) = loaded.unwrap().remove(0);
                assert_eq!((claim.program[7], claim.output[6]), (F::one(), F::two()));
                assert_eq!(bytes, expected);
            } else {
                assert_refused(loaded, "a.bin is damaged");
            }
        }
        assert_refused(load(&[&whole[..], &[0]].concat()), "a.bin is damaged");
        let mut random = fastrand::Rng::with_seed(0);
        for _ in 0..1000 {
            let mut changed = whole.clone();
            changed[random.usize(..whole.len())] ^= random.u8(1..);
            match load(&changed) {
                Ok(loaded) => assert!(changed[4..].starts_with(&loaded[0].1)),
                refused => assert_refused(refused, "a.bin"),
            }
        }
    }

    #[test]
    fn says_why_a_proof_cannot_be_verified() {
        use SP1ProofMode::*;
        for (file, cause) in [
            (mock(Core, SP1_CIRCUIT_VERSION), "a.bin is a core proof"),
            (mock(Groth16, SP1_CIRCUIT_VERSION), "a.bin is a Groth16 proof"),
            (mock(Plonk, SP1_CIRCUIT_VERSION), "a.bin is a Plonk proof"),
            (mock(Compressed, "v6.0.0"), "a.bin is of SP1's version v6.0.0"),
            (mock(Compressed, SP1_CIRCUIT_VERSION), "is a mock proof"),
            (root(|values| values.vk_root[0] += F::one()), "keys of another version"),
            (root(|values| values.is_complete = F::zero()), "only a part of a run"),
            (root(|values| values.exit_code = F::two()), "exited with code 2"),
        ] {
            assert_refused(load(&sp1::encode(&file)), cause);
        }
    }

    #[test]
    fn takes_a_limited_number_from_one_source() {
        let enclosed = |count| Some(("in".into(), vec![inner(root(|_| {})); count]));
        let files = |count| vec![("a.bin".into(), sp1::encode(&root(|_| {}))); count];

        assert_eq!(proofs(Vec::new(), enclosed(MAX_PROOFS)).unwrap()[1].0.name, "proof 2 of in");
        assert_refused(proofs(Vec::new(), enclosed(MAX_PROOFS + 1)), "is given 1025");
        assert_refused(proofs(files(MAX_PROOFS + 1), None), "is given 1025");
        assert_refused(proofs(files(1), enclosed(1)), "their order is unclear");
    }
}
