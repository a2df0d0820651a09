//! The bridge between OpenVM and Shardspark.

mod export;
mod program;
mod prove;
mod verify;

use std::{path::PathBuf, process::ExitCode};

use clap::{ArgGroup, Parser, Subcommand};
use shardspark_bridge::failure::{conclude, Result};

/// A shard's tables take gigabytes. This allocator reuses their pages instead of faulting in new ones.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

#[derive(Parser)]
#[command(version, about)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
    /// Show where OpenVM panicked, if it does
    #[arg(long, global = true)]
    verbose: bool,
}

#[derive(Subcommand)]
enum Command {
    /// Execute a program and write its segments as a batch
    Export(export::Options),
    /// Check a proof folder with OpenVM's verifier
    #[command(group(ArgGroup::new("subject").required(true)))]
    Verify {
        /// The program, a 32-bit RISC-V ELF file, from which the key is derived
        #[arg(long, value_name = "FILE", group = "subject")]
        elf: Option<PathBuf>,
        /// An own AIR's machine.json or a batch's machine.json.gz, for the folder's own key
        #[arg(long, value_name = "FILE", group = "subject")]
        machine: Option<PathBuf>,
        /// The proof folder
        dir: PathBuf,
    },
    /// Prove a batch with OpenVM's CPU prover
    Prove {
        /// The batch folder
        batch: PathBuf,
        /// A new or empty folder
        #[arg(long, value_name = "DIR")]
        out: PathBuf,
    },
}

impl Command {
    fn run(self) -> Result<()> {
        match self {
            Self::Export(options) => export::run(&options),
            Self::Verify { elf: Some(elf), dir, .. } => verify::with_program(&elf, &dir),
            Self::Verify { machine, dir, .. } => {
                verify::with_machine(&machine.expect("the parser requires one of the two"), &dir)
            }
            Self::Prove { batch, out } => prove::run(&batch, &out),
        }
    }
}

fn main() -> ExitCode {
    let Arguments { command, verbose } = Arguments::parse();
    conclude("shardspark-openvm", "OpenVM", verbose, || command.run())
}
