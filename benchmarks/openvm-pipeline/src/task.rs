//! What the caller asks for, and the files of a program.

use std::{
    fs,
    path::{Path, PathBuf},
};

use clap::{Args, Parser};
use eyre::{bail, Result, WrapErr};
use openvm_sdk::{fs::read_from_file_json, StdIn, F};
use openvm_stark_backend::p3_field::PrimeCharacteristicRing;
use serde::Deserialize;

const RV32IM_WITH_IO: &str = "[app_vm_config]\nrv32i = {}\nrv32m = {}\nio = {}\n";

#[derive(Parser)]
#[command(version, about, arg_required_else_help = true)]
pub struct Arguments {
    /// A JSON array of tasks for one process. Each has the other options as its members
    #[arg(long, value_name = "FILE", exclusive = true)]
    tasks: Option<PathBuf>,
    #[command(flatten)]
    task: Option<Task>,
}

#[derive(Args, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Task {
    /// The program, a 32-bit RISC-V ELF file
    #[arg(long, value_name = "FILE")]
    pub elf: PathBuf,
    /// Its openvm.toml. Without one, the machine is RV32IM with input and output
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// Its input, in the JSON file that cargo openvm takes
    #[arg(long, value_name = "FILE")]
    input: Option<PathBuf>,
    /// How many proofs to make. Each prints a line of JSON
    #[arg(long, value_name = "N", default_value_t = 2)]
    pub runs: usize,
    /// A folder for baseline.json, internal_recursive.vk and the last proof, stark.proof
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
    /// A folder with another prover's stark.proof and baseline.json, for OpenVM's verdict
    #[arg(long, value_name = "DIR")]
    pub judge: Option<PathBuf>,
}

#[derive(Deserialize)]
struct InputFile {
    input: Vec<String>,
}

impl Arguments {
    pub fn tasks(self) -> Result<Vec<Task>> {
        match self.tasks {
            Some(file) => read_from_file_json(file),
            None => Ok(self.task.into_iter().collect()),
        }
    }
}

impl Task {
    pub fn elf_bytes(&self) -> Result<Vec<u8>> {
        read(&self.elf)
    }

    pub fn config_text(&self) -> Result<String> {
        match &self.config {
            Some(file) => Ok(String::from_utf8(read(file)?)?),
            None => Ok(RV32IM_WITH_IO.to_owned()),
        }
    }

    pub fn stdin(&self) -> Result<StdIn> {
        let mut stdin = StdIn::<F>::default();
        let Some(file) = &self.input else { return Ok(stdin) };
        let items: InputFile = serde_json::from_slice(&read(file)?)
            .wrap_err_with(|| format!("{} is no input file of cargo openvm", file.display()))?;
        for item in &items.input {
            let Ok(tagged) = hex::decode(item.strip_prefix("0x").unwrap_or(item)) else {
                bail!("An item of {} is not hexadecimal", file.display());
            };
            match tagged.split_first() {
                Some((&1, bytes)) => stdin.write_bytes(bytes),
                Some((&2, words)) if words.len().is_multiple_of(4) => {
                    let words = words.as_chunks::<4>().0.iter();
                    let elements: Vec<F> =
                        words.map(|word| F::from_u32(u32::from_le_bytes(*word))).collect();
                    stdin.write_field(&elements);
                }
                _ => {
                    bail!("An item of {} is neither 01 and bytes nor 02 and words", file.display())
                }
            }
        }
        Ok(stdin)
    }
}

fn read(file: &Path) -> Result<Vec<u8>> {
    fs::read(file).wrap_err_with(|| format!("Cannot read {}", file.display()))
}
