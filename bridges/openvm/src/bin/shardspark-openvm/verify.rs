//! `verify`: OpenVM's verifier on a proof folder, or on the file that `save` writes.

use std::path::{Path, PathBuf};

use anyhow::{ensure, Context};
use clap::{ArgGroup, Args};
use openvm_circuit::{
    arch::{
        hasher::poseidon2::vm_poseidon2_hasher, verify_segments, ContinuationVmProof,
        PROGRAM_AIR_ID, PROGRAM_CACHED_TRACE_INDEX,
    },
    system::program::trace::compute_exe_commit,
};
use openvm_continuations::CommitBytes;
use openvm_stark_backend::StarkEngine;
use serde_json::Value;
use shardspark_bridge::{
    failure::attempt,
    files,
    machine::MachineFile,
    proofs::{self, other_key, Claim, Output, Statement},
};
use shardspark_openvm::{Config, CpuEngine, Digest, Failure, Key, Proof, ProofFolder, Result};

use crate::{
    configuration::Configuration,
    final_proof,
    output::Revealed,
    program::Program,
    vm::{machine_name, MACHINE_NAME},
};

/// A first path of WHIR leads to one of 2^(m + log blowup - k) leaves, at 1 and 4 for applications.
const LEVELS_ABOVE_A_PATH: usize = 3;
const STARK_PROOF: &str = "stark.proof";

#[derive(Args)]
#[command(group(ArgGroup::new("subject").required(true)))]
pub struct Options {
    /// The program, a 32-bit RISC-V ELF file or a .vmexe, from which the key is derived
    #[arg(long, value_name = "FILE", group = "subject")]
    elf: Option<PathBuf>,
    /// The program's openvm.toml, if it uses extensions
    #[arg(long, value_name = "FILE", conflicts_with = "machine")]
    config: Option<PathBuf>,
    /// An own AIR's machine.json or a batch's machine.json.gz
    #[arg(long, value_name = "FILE", group = "subject")]
    machine: Option<PathBuf>,
    /// The verifying.key of a batch that you trust, which fixed columns and exported AIRs need
    #[arg(long, value_name = "FILE", conflicts_with = "elf")]
    key: Option<PathBuf>,
    /// A proof folder or, with --elf, the file of `cargo openvm verify app` or `verify stark`
    proof: PathBuf,
}

pub fn run(options: &Options) -> Result<()> {
    let Options { elf, config, machine, key, proof: path } = options;
    let configuration = Configuration::read(config.as_deref())?;
    let folder = match (elf, machine) {
        (Some(elf), _) if path.is_file() => {
            let file = files::read(path)?;
            if final_proof::is_json(&file) {
                let accepted = final_proof::verify(elf, configuration, path, &file);
                return accepted.map(|proof| print!("{}", proof.statement));
            }
            return verify_file(elf, configuration, path, &file).map(|said| print!("{said}"));
        }
        (Some(elf), _) => load_for_program(elf, configuration, path),
        (_, Some(machine)) => ProofFolder::load_trusting(path, machine, key.as_deref()),
        (None, None) => unreachable!("the parser requires one of the two"),
    }?;
    folder.verify()?;
    let revealed = load_output(path, &folder.machine_name, &folder.key)?;
    let run = chain(&folder.key, &folder.proofs, revealed.as_ref());
    let claim = run.map_err(|why| Failure::rejected(path, why))?;
    let compressed = verify_compressed_beside(options, revealed.as_ref())?;
    print!("{}{compressed}", folder.statement(claim.unwrap_or_else(|| folder.public_values())));
    Ok(())
}

/// Whoever verifies a folder goes on to use its files, so none may pass unchecked. Returns what to print.
fn verify_compressed_beside(options: &Options, revealed: Option<&Revealed>) -> Result<String> {
    let path = options.proof.join(STARK_PROOF);
    if !path.exists() {
        return Ok(String::new());
    }
    let elf = options.elf.as_deref().ok_or_else(|| {
        Failure::Input(format!("{} is verified against its program. Give --elf.", path.display()))
    })?;
    let configuration = Configuration::read(options.config.as_deref())?;
    let accepted = final_proof::verify(elf, configuration, &path, &files::read(&path)?)?;
    if revealed.is_some_and(|output| output.bytes() != accepted.output) {
        return Err(Failure::rejected(
            &path,
            "its output is not that of the core proofs beside it",
        ));
    }
    Ok(accepted.statement)
}

/// Only in our own machines do we know where in the memory an output lies. The name is that of a
/// machine that the user trusts.
pub fn load_output(folder: &Path, machine_name: &str, key: &Key) -> Result<Option<Revealed>> {
    if key.start.is_some() && machine_name.starts_with(MACHINE_NAME) {
        return Revealed::load(folder);
    }
    proofs::ensure_no_output(folder).map(|()| None)
}

/// Takes only the stacking height from the file, as from a folder.
fn verify_file(
    elf: &Path,
    configuration: Configuration,
    path: &Path,
    file: &[u8],
) -> Result<Statement> {
    let rejected = |why: String| Failure::rejected(path, why);
    let proof = decode(file).map_err(rejected)?;
    let first_path = (proof.per_segment.first())
        .and_then(|segment| segment.whir_proof.initial_round_merkle_proofs.first()?.first());
    let log_stacking_height = (first_path.map(|siblings| siblings.len() + LEVELS_ABOVE_A_PATH))
        .filter(|&height| configuration.expected_height(height) == height)
        .ok_or_else(|| {
            rejected(format!("it is not for the machine {}", machine_name(&configuration.vm)))
        })?;
    let key = Program::load(elf, configuration, log_stacking_height)?.key();
    let shards = proof.per_segment.len();
    Ok(Statement {
        system: "OpenVM",
        shards,
        key_digest: files::digest(&key.encode()),
        security_bits: key.security_bits(),
        claim: judge(&key, proof).map_err(|why| rejected(why.to_string()))?,
    })
}

/// As `cargo openvm` reads its file.
pub fn decode(bytes: &[u8]) -> std::result::Result<ContinuationVmProof<Config>, String> {
    attempt(|| bitcode::deserialize(bytes))
        .map_err(|_| "it is damaged, or no file of `cargo openvm verify app`".to_owned())
}

pub fn judge(key: &Key, proof: ContinuationVmProof<Config>) -> anyhow::Result<Claim> {
    proof.per_segment.iter().try_for_each(|segment| key.verify(segment))?;
    let revealed = Revealed(proof.user_public_values);
    chain(key, &proof.per_segment, Some(&revealed))?.context("the key is no program's")
}

/// Takes only the stacking height from the folder, and every height gives the same security.
pub fn load_for_program(
    elf: &Path,
    configuration: Configuration,
    path: &Path,
) -> Result<ProofFolder> {
    let machine_path = path.join(files::MACHINE);
    let claimed = MachineFile::load(&machine_path)?;
    let json: Value = claimed.parse().map_err(|cause| Failure::unreadable(&machine_path, cause))?;
    let height = json["parameters"]["logStackingHeight"].as_u64().unwrap_or_default();
    let height = configuration.expected_height(height as usize);
    let program = Program::load(elf, configuration, height)?;
    if claimed.digest() != program.machine.file.digest() {
        return Err(Failure::Invalid(format!(
            "{} is not the machine {}. Check --config, or prove the program again.",
            machine_path.display(),
            program.machine.name
        )));
    }
    ProofFolder::load(path, &program.machine, program.key(), other_key(path, elf.display()))
}

/// The rules across shards and the output's path, where the key is a program's.
pub fn chain(
    key: &Key,
    proofs: &[Proof],
    revealed: Option<&Revealed>,
) -> anyhow::Result<Option<Claim>> {
    if key.start.is_none() {
        return Ok(None);
    }
    let expected = exe_commit(key).context("the key commits to no program")?;
    let engine = CpuEngine::new(key.upstream.inner.params.clone());
    let run =
        attempt(|| verify_segments(&engine, &key.upstream, proofs)).map_err(anyhow::Error::msg)?;
    ensure!(run.exe_commit == expected, "its first shard does not start where the program does");
    revealed.iter().try_for_each(|output| output.verify(run.final_memory_root))?;
    let output = revealed.map_or(Output::Unprovable, |output| Output::Proved(output.bytes()));
    Ok(Some(Claim::Run { program_key: CommitBytes::from(expected).to_string(), output }))
}

pub fn exe_commit(key: &Key) -> Option<Digest> {
    let start = key.start?;
    let root = key.cached_roots(PROGRAM_AIR_ID)?.get(PROGRAM_CACHED_TRACE_INDEX)?;
    Some(compute_exe_commit(&vm_poseidon2_hasher(), root, &start.memory_root, start.pc))
}
