//! `verify`: SP1's verifiers on a proof folder, or on final proof files.

mod ending;
mod file;
mod folder;
mod machine;
mod program;
mod program_key;
mod sdk_file;
pub mod wrap;

use std::{
    env,
    fmt::Display,
    fs::File,
    io::Write,
    path::{Path, PathBuf},
};

use clap::{ArgGroup, Args};
use shardspark_bridge::{
    failure::{Failure, Result},
    guest::one_line,
    stdout,
};

pub use ending::{Ending, OutputDigest};
pub use program::{check, load};
use {file::Judge, program_key::ProgramKey};

#[derive(Args)]
#[command(group(ArgGroup::new("subject").required(true)))]
pub struct Options {
    /// The program, a 64-bit RISC-V ELF file, from which the key is derived
    #[arg(long, value_name = "FILE", group = "subject")]
    elf: Option<PathBuf>,
    /// For final proof files: the program's key. Give it once, or once for each file
    #[arg(long, value_name = "0x…", group = "subject", value_parser = ProgramKey::parse)]
    program_key: Vec<ProgramKey>,
    /// An own AIR's machine.json or a batch's machine.json.gz
    #[arg(long, value_name = "FILE", group = "subject")]
    machine: Option<PathBuf>,
    /// The verifying.key of a batch that you trust, which a machine with preprocessed columns needs
    #[arg(long, value_name = "FILE", conflicts_with_all = ["elf", "program_key"])]
    key: Option<PathBuf>,
    /// A proof folder, or any number of compressed, wrap, Groth16 or Plonk proof files
    #[arg(value_name = "PROOF", required = true)]
    proofs: Vec<PathBuf>,
}

pub fn run(options: &Options) -> Result<()> {
    // With it, the SDK would trust circuits in the home folder, and call Docker.
    env::remove_var("SP1_CIRCUIT_MODE");
    let Options { elf, program_key, machine, key, proofs } = options;
    let misused = |sentence: &str| Err(Failure::Input(sentence.into()));
    let out = &stdout::take()?;
    match (elf, machine, &proofs[..]) {
        (_, Some(machine), [dir]) => print(out, machine::run(machine, key.as_deref(), dir)?),
        (_, Some(_), _) => misused("--machine takes one proof folder. Name only one."),
        (Some(elf), _, [dir]) if dir.is_dir() => print(out, program::run(elf, dir)?),
        _ if proofs.iter().any(|path| path.is_dir()) => {
            misused("A proof folder needs --elf or --machine, and must be named alone.")
        }
        (Some(elf), ..) => judge_files(proofs, &[ProgramKey::derive(elf)?], out),
        _ if [1, proofs.len()].contains(&program_key.len()) => {
            judge_files(proofs, program_key, out)
        }
        _ => misused("Give --program-key once, or once for each file."),
    }
}

fn judge_files(paths: &[PathBuf], keys: &[ProgramKey], out: &File) -> Result<()> {
    let judge = Judge::new()?;
    if let [path] = paths {
        return print(out, judge.file(path, &keys[0])?.map_err(|cause| rejected(path, &cause))?);
    }
    let mut rejections = 0;
    for (path, key) in paths.iter().zip(keys.iter().cycle()) {
        let line = match judge.file(path, key)? {
            Ok(_) => format!("{}: accepted", path.display()),
            Err(cause) => {
                rejections += 1;
                format!("{}: rejected: {cause}", path.display())
            }
        };
        print(out, one_line(line) + "\n")?;
    }
    match rejections {
        0 => Ok(()),
        _ => Err(Failure::Invalid(format!("SP1 rejects {rejections} of {} files.", paths.len()))),
    }
}

fn print(mut out: &File, text: impl Display) -> Result<()> {
    let written = out.write_all(text.to_string().as_bytes());
    written.map_err(|cause| Failure::unwritable(Path::new("standard output"), cause))
}

fn rejected(file: &Path, cause: &str) -> Failure {
    Failure::Invalid(format!(
        "{} is rejected: {}. Name the program that was proved, or prove it again.",
        file.display(),
        one_line(cause)
    ))
}
