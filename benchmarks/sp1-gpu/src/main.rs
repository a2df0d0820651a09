//! Times SP1's own GPU prover on the shards that the bridge exports.

mod device;
mod kernels;
mod peer;
mod shards;
mod spans;

use std::{path::PathBuf, process::ExitCode};

use anyhow::{anyhow, Result};
use clap::{value_parser, Parser};
use serde::Serialize;
use sp1_gpu_cudart::{cuda_device_name, cuda_memory_info, run_sync_in_place, TaskScope};

use kernels::KernelReport;
use peer::{Peer, Rejected, ShardReport};
use shards::Workload;

#[derive(Parser)]
#[command(version, about)]
struct Arguments {
    /// The program, a 64-bit RISC-V ELF file
    #[arg(long, value_name = "FILE", requires = "shard", required_unless_present = "kernels")]
    elf: Option<PathBuf>,
    /// A file whose bytes are the program's one input buffer
    #[arg(long, value_name = "FILE", requires = "elf")]
    stdin: Option<PathBuf>,
    /// The shards to prove, numbered as in the exported batch
    #[arg(long, value_name = "N", requires = "elf", num_args = 1..)]
    shard: Vec<usize>,
    /// Time the DFT and the Merkle tree of a full shard
    #[arg(long)]
    kernels: bool,
    /// How many timed runs follow each warm-up
    #[arg(long, value_name = "N", default_value_t = 7, value_parser = value_parser!(u16).range(1..))]
    runs: u16,
}

#[derive(Serialize)]
struct Report {
    peer: &'static str,
    card: &'static str,
    shards: Vec<ShardReport>,
    #[serde(flatten)]
    kernels: Option<KernelReport>,
}

fn measure(arguments: &Arguments, workload: Option<Workload>, scope: &TaskScope) -> Result<Report> {
    let runs = arguments.runs.into();
    let kernels = arguments.kernels.then(|| kernels::measure(runs, scope)).transpose()?;
    let mut shards = Vec::new();
    if let Some(workload) = workload {
        let peer = Peer::new(&workload, scope)?;
        for shard in &workload.shards {
            let report = peer.measure(shard, runs)?;
            // A later shard that fails must not take this one's figures with it.
            eprintln!("{}", serde_json::to_string(&report)?);
            shards.push(report);
        }
    }
    Ok(Report { peer: "sp1-gpu 6.10.0", card: cuda_device_name()?, shards, kernels })
}

fn benchmark(arguments: &Arguments, workload: Option<Workload>) -> Result<String> {
    cuda_memory_info().map_err(|cause| anyhow!("Cannot use the GPU: {cause}"))?;
    let report = run_sync_in_place(|scope| measure(arguments, workload, &scope))??;
    Ok(serde_json::to_string_pretty(&report)?)
}

fn main() -> ExitCode {
    let arguments = Arguments::parse();
    let load = |elf| Workload::load(elf, arguments.stdin.as_deref(), &arguments.shard);
    let workload = arguments.elf.as_deref().map(load).transpose();
    let outcome = workload.map_err(|error| (2, error)).and_then(|workload| {
        benchmark(&arguments, workload)
            .map_err(|error| (if error.is::<Rejected>() { 1 } else { 3 }, error))
    });
    match outcome {
        Ok(json) => {
            println!("{json}");
            ExitCode::SUCCESS
        }
        Err((code, error)) => {
            eprintln!("shardspark-sp1-gpu: {error:#}");
            ExitCode::from(code)
        }
    }
}
