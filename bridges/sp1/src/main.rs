//! The bridge between SP1 and Shardspark.

mod batch;
mod dag;
mod export;
mod failure;
mod files;
mod machine;
mod proofs;
mod prove;
mod recorder;
mod sp1;
mod table;
mod trace;
mod verify;

use std::{num::NonZeroUsize, panic, path::PathBuf, process::ExitCode};

use clap::{Parser, Subcommand};

use failure::{guard, Failure, Result};

#[derive(Parser)]
#[command(version, about)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
    /// Show where SP1 panicked, if it does
    #[arg(long, global = true)]
    verbose: bool,
}

#[derive(Subcommand)]
enum Command {
    /// Execute a program and write its shards as a batch
    Export {
        /// The program, a 64-bit RISC-V ELF file
        #[arg(long, value_name = "FILE")]
        elf: PathBuf,
        /// A file whose bytes are the program's one input buffer
        #[arg(long, value_name = "FILE")]
        stdin: Option<PathBuf>,
        /// A new or empty folder
        #[arg(long, value_name = "BATCH")]
        out: PathBuf,
        /// How many shards to build at once [default: one for every four cores, from 1 to 4]
        #[arg(long, value_name = "N")]
        jobs: Option<NonZeroUsize>,
    },
    /// Check a proof folder with SP1's verifier, under the key derived from the program
    Verify {
        /// The program, a 64-bit RISC-V ELF file
        #[arg(long, value_name = "FILE")]
        elf: PathBuf,
        /// The proof folder
        dir: PathBuf,
    },
    /// Prove a batch with SP1's CPU prover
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
            Self::Export { elf, stdin, out, jobs } => {
                let default_jobs = (rayon::current_num_threads() / 4).clamp(1, 4);
                let jobs = jobs.map_or(default_jobs, NonZeroUsize::get);
                export::run(&elf, stdin.as_deref(), &out, jobs)
            }
            Self::Verify { elf, dir } => verify::run(&elf, &dir),
            Self::Prove { batch, out } => prove::run(&batch, &out),
        }
    }
}

fn main() -> ExitCode {
    let Arguments { command, verbose } = Arguments::parse();
    if !verbose {
        panic::set_hook(Box::new(|_| {}));
    }
    let outcome = guard(|| command.run()).unwrap_or_else(|cause| {
        Err(Failure::System(format!("SP1 failed: {cause}. Run with --verbose to see where.")))
    });
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(failure) => {
            eprintln!("shardspark-sp1: {failure}");
            failure.exit_code()
        }
    }
}
