//! `verify --elf` on a folder: the proofs of one whole run of a program.

use std::path::Path;

use shardspark_bridge::{
    failure::{attempt, Failure, Result},
    proofs::{self, Claim, Manifest, Output},
};
use sp1_core_machine::riscv::RiscvAir;
use sp1_hypercube::HashableKey;
use sp1_prover::{
    verify::{SP1Verifier, VerifierRecursionVks},
    SP1CoreProofData, SP1VerifyingKey,
};

use super::{
    ending::Ending,
    file::{Accepted, Judge},
    folder::{ensure_key, read_proof, statement},
    program_key::ProgramKey,
    rejected,
};
use crate::{
    guest::load_program,
    machine::Parameters,
    sp1::{self, Key, Proof},
};

const FINAL_FILES: [&str; 5] =
    ["compressed.bin", "wrap.bin", "groth16.bin", "plonk.bin", "proof.bin"];

/// Returns what to print.
pub fn run(elf: &Path, folder: &Path) -> Result<String> {
    let (proofs, key) = read(elf, folder)?;
    let (names, finals) = judge_final_files(folder, &key)?;
    let (shards, ending) = (proofs.len(), ending(folder, &proofs, &finals)?);
    check(proofs, &key).map_err(|cause| Failure::rejected(folder, cause))?;
    let mut lines = String::new();
    for (name, proof) in names.iter().zip(&finals) {
        if !ending.agrees_with(proof) {
            return Err(Failure::Invalid(format!(
                "{} is of another run than the core proofs beside it. Remove it, or prove again.",
                folder.join(name).display()
            )));
        }
        lines += &format!("SP1 accepts {name}, a {} proof of the same run\n", proof.kind);
    }
    let output = match proofs::read_output(folder)? {
        Some(output) => ending.ensure_output(folder, &output).map(|()| Output::Proved(output))?,
        None => Output::Absent(ending.output_digest.0),
    };
    let claim = Claim::Run { program_key: key.bytes32(), output };
    Ok(format!("{}{lines}", statement(shards, &key, &Parameters::core(), claim)))
}

/// Returns the folder's core proofs, the program's key, and how the proofs say that the run ended.
/// The run must rest on no other proof.
pub fn load(elf: &Path, folder: &Path) -> Result<(Vec<Proof>, Key, Ending)> {
    let (proofs, key) = read(elf, folder)?;
    let ending = ending(folder, &proofs, &[])?;
    Ok((proofs, key, ending))
}

/// Checks every shard and the rules across shards. A malformed proof can make SP1 panic.
pub fn check(proofs: Vec<Proof>, key: &Key) -> std::result::Result<(), String> {
    let verifier = SP1Verifier::new(VerifierRecursionVks::default());
    attempt(|| verifier.verify(&SP1CoreProofData(proofs), &SP1VerifyingKey { vk: key.clone() }))
}

fn read(elf: &Path, folder: &Path) -> Result<(Vec<Proof>, Key)> {
    let program = load_program(elf)?;
    let manifest = Manifest::load(folder)?;
    let shard_proofs = (0..manifest.shards.len())
        .map(|shard| read_proof(folder, &manifest, shard))
        .collect::<Result<Vec<_>>>()?;
    let (_, key) = sp1::setup(&RiscvAir::machine(), &program);
    ensure_key(folder, &manifest, &key, elf)?;
    Ok((shard_proofs, key))
}

fn ending(folder: &Path, proofs: &[Proof], finals: &[Accepted]) -> Result<Ending> {
    let last = proofs.last().expect("a manifest lists a shard");
    Ending::new(&last.public_values, finals).map_err(|cause| {
        Failure::Invalid(format!(
            "{} proves no successful run: {cause}. Check the program and its input.",
            folder.display()
        ))
    })
}

fn judge_final_files(folder: &Path, key: &Key) -> Result<(Vec<&'static str>, Vec<Accepted>)> {
    let names: Vec<_> = FINAL_FILES.into_iter().filter(|name| folder.join(name).exists()).collect();
    let mut finals = Vec::new();
    if !names.is_empty() {
        let (judge, key) = (Judge::new()?, ProgramKey::new(key.clone()));
        for path in names.iter().map(|name| folder.join(name)) {
            finals.push(judge.file(&path, &key)?.map_err(|cause| rejected(&path, &cause))?);
        }
    }
    Ok((names, finals))
}
