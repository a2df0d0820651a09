//! `verify`: SP1's verifier on a proof folder.

mod folder;
mod machine;
mod program;

use std::path::PathBuf;

use clap::{ArgGroup, Args};
use shardspark_bridge::failure::Result;

pub use program::{check, load, Ending};

#[derive(Args)]
#[command(group(ArgGroup::new("subject").required(true)))]
pub struct Options {
    /// The program, a 64-bit RISC-V ELF file, from which the key is derived
    #[arg(long, value_name = "FILE", group = "subject")]
    elf: Option<PathBuf>,
    /// An own AIR's machine.json or a batch's machine.json.gz
    #[arg(long, value_name = "FILE", group = "subject")]
    machine: Option<PathBuf>,
    /// The verifying.key of a batch that you trust, which a machine with preprocessed columns needs
    #[arg(long, value_name = "FILE", conflicts_with = "elf")]
    key: Option<PathBuf>,
    /// The proof folder
    dir: PathBuf,
}

pub fn run(options: &Options) -> Result<()> {
    let Options { elf, machine, key, dir } = options;
    let statement = match (elf, machine) {
        (Some(elf), _) => program::run(elf, dir),
        (_, Some(machine)) => machine::run(machine, key.as_deref(), dir),
        (None, None) => unreachable!("the parser requires one of the two"),
    };
    print!("{}", statement?);
    Ok(())
}
