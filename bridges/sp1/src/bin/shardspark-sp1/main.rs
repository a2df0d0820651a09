//! The bridge between SP1 and Shardspark.

mod expand;
mod export;
mod given;
mod gnark;
mod guest;
mod machine;
mod prove;
mod recursion;
mod save;
mod serve;
mod setup;
mod snark;
mod sp1;
mod trace;
mod verify;

use std::{num::NonZeroUsize, path::PathBuf, process::ExitCode};

use clap::{Parser, Subcommand};
use shardspark_bridge::failure::{conclude, Result};

use guest::Guest;

/// A shard's tables take gigabytes. This allocator reuses their pages instead of faulting in new ones.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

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
        #[command(flatten)]
        guest: Guest,
        /// A new or empty folder
        #[arg(long, value_name = "BATCH")]
        out: PathBuf,
        /// How many shards to build at once [default: one for every four cores, from 1 to 4]
        #[arg(long, value_name = "N")]
        jobs: Option<NonZeroUsize>,
    },
    /// Check a proof folder or final proof files with SP1's verifiers
    Verify(verify::Options),
    /// Write a proof folder as the file that SP1's SDK loads as a core proof
    Save {
        /// The program, a 64-bit RISC-V ELF file
        #[arg(long, value_name = "FILE")]
        elf: PathBuf,
        /// The proof folder
        dir: PathBuf,
        /// A new file
        #[arg(long, value_name = "FILE")]
        out: PathBuf,
    },
    /// Prove a batch with SP1's CPU prover
    Prove {
        /// The batch folder
        batch: PathBuf,
        /// A new or empty folder
        #[arg(long, value_name = "DIR")]
        out: PathBuf,
    },
    /// For the Spark job: answer requests about one program, on standard input and output
    #[command(hide = true)]
    Serve,
    /// For developers: write the files of SP1's recursion machines, which the jar holds
    #[command(hide = true)]
    Machines { folder: PathBuf },
}

impl Command {
    fn run(self) -> Result<()> {
        match self {
            Self::Export { guest, out, jobs } => {
                let default_jobs = (rayon::current_num_threads() / 4).clamp(1, 4);
                let jobs = jobs.map_or(default_jobs, NonZeroUsize::get);
                export::run(&guest, &out, jobs)
            }
            Self::Verify(options) => verify::run(&options),
            Self::Prove { batch, out } => prove::run(&batch, &out),
            Self::Save { elf, dir, out } => save::run(&elf, &dir, &out),
            Self::Serve => serve::run(),
            Self::Machines { folder } => recursion::write_machines(&folder),
        }
    }
}

fn main() -> ExitCode {
    let Arguments { command, verbose } = Arguments::parse();
    conclude("shardspark-sp1", "SP1", verbose, || command.run())
}
