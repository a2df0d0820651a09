//! Times SP1's own GPU pipeline: execution, trace generation, proving and recursion.

use std::{fs, path::PathBuf, time::Instant};

use anyhow::{Context, Result};
use clap::{ArgAction, Parser, ValueEnum};
use serde_json::json;
use sp1_core_executor::SP1Context;
use sp1_core_machine::io::SP1Stdin;
use sp1_gpu_cudart::{cuda_device_name, TaskScope};
use sp1_gpu_prover::cuda_worker_builder;
use sp1_prover::worker::SP1LocalNodeBuilder;
use sp1_prover_types::network_base_types::ProofMode;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Mode {
    Core,
    Compressed,
    /// A compressed proof, and then its shrink and wrap, which are timed apart
    Wrap,
}

#[derive(Parser)]
#[command(version, about)]
struct Arguments {
    /// The program, a 64-bit RISC-V ELF file
    #[arg(long, value_name = "FILE")]
    elf: PathBuf,
    /// A file whose bytes are the program's one input buffer
    #[arg(long, value_name = "FILE")]
    stdin: PathBuf,
    /// How many proofs to make. Each prints a line of JSON
    #[arg(long, value_name = "N", default_value_t = 2)]
    runs: usize,
    /// The kind of proof
    #[arg(long, value_enum, default_value = "core")]
    mode: Mode,
    /// Whether SP1's verifier checks each proof, which takes it a second for each core shard
    #[arg(long, value_name = "BOOL", default_value_t = true, action = ArgAction::Set)]
    verify: bool,
}

async fn measure(arguments: Arguments, scope: TaskScope) -> Result<()> {
    let read = |path: &PathBuf| fs::read(path).context(path.display().to_string());
    let (elf, stdin) = (read(&arguments.elf)?, SP1Stdin::from(&read(&arguments.stdin)?));

    let start = Instant::now();
    let worker = cuda_worker_builder(scope).await;
    let node = SP1LocalNodeBuilder::from_worker_client_builder(worker).build().await?;
    let key = node.setup(&elf).await?;
    let start_seconds = start.elapsed().as_secs_f64();

    let mode = arguments.mode;
    for _ in 0..arguments.runs {
        let asked = if mode == Mode::Core { ProofMode::Core } else { ProofMode::Compressed };
        let start = Instant::now();
        let made = node.prove_with_mode(&elf, stdin.clone(), SP1Context::default(), asked).await?;
        let seconds = start.elapsed().as_secs_f64();
        let mut wrap_seconds = None;
        if mode == Mode::Wrap {
            let start = Instant::now();
            node.shrink_wrap(&made.proof).await?;
            wrap_seconds = Some(start.elapsed().as_secs_f64());
        }
        if arguments.verify {
            node.verify(&key, &made.proof)?;
        }
        let report = json!({
            "peer": "sp1-gpu 6.10.0",
            "card": cuda_device_name()?,
            "shards": made.proof.try_as_core_ref().map(Vec::len),
            "startSeconds": start_seconds,
            "proveSeconds": seconds,
            "wrapSeconds": wrap_seconds,
        });
        println!("{report}");
    }
    Ok(())
}

#[tokio::main]
async fn main() -> Result<()> {
    let arguments = Arguments::parse();
    sp1_gpu_cudart::spawn(|scope| measure(arguments, scope)).await?
}
