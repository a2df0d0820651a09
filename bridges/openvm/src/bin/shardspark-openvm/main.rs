//! The bridge between OpenVM and Shardspark.

mod aggregation;
mod base;
mod checkpoint;
mod code;
mod configuration;
mod execution;
mod export;
mod final_proof;
mod follower;
mod foreign;
mod guest;
mod handlers;
mod input;
mod intrinsic;
mod lookup_table;
mod memory;
mod meter;
mod moduli;
mod output;
mod program;
mod prove;
mod recording;
mod rehearsal;
mod rule;
mod save;
mod segment;
mod serve;
mod shelf;
mod tracer;
mod verify;
mod vm;
mod vmexe;

use std::{path::PathBuf, process::ExitCode};

use clap::{Parser, Subcommand};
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
    /// Check a proof folder, a saved file or a compressed proof with OpenVM's verifier
    Verify(verify::Options),
    /// Write a proof folder as the file of `cargo openvm verify app`
    Save(save::Options),
    /// Write the baseline that a program's compressed proofs are held to
    Baseline(final_proof::Options),
    /// Prove a batch with OpenVM's CPU prover
    Prove {
        /// The batch folder
        batch: PathBuf,
        /// A new or empty folder
        #[arg(long, value_name = "DIR")]
        out: PathBuf,
    },
    /// Answer the Spark job's requests on standard input and output
    #[command(hide = true)]
    Serve,
}

impl Command {
    fn run(self) -> Result<()> {
        match self {
            Self::Export(options) => export::run(&options),
            Self::Verify(options) => verify::run(&options),
            Self::Save(options) => save::run(&options),
            Self::Baseline(options) => final_proof::write_baseline(&options),
            Self::Serve => serve::run(),
            Self::Prove { batch, out } => prove::run(&batch, &out),
        }
    }
}

fn main() -> ExitCode {
    let Arguments { command, verbose } = Arguments::parse();
    conclude("shardspark-openvm", "OpenVM", verbose, || command.run())
}
