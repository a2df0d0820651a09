//! Times OpenVM's own GPU prover on the shards of a batch.

mod card;
mod memory;
mod peer;
mod report;
mod setting;
mod spans;
mod survey;

use std::{path::PathBuf, process::ExitCode};

use clap::{value_parser, Parser};
use shardspark_bridge::failure::{conclude, Result};
use shardspark_openvm::Batch;

use peer::Peer;
use report::Report;

/// OpenVM's own programs replace the system's allocator too.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

#[derive(Parser)]
#[command(version, about)]
struct Arguments {
    /// The batch folder
    batch: PathBuf,
    /// The shards to prove [default: all]
    #[arg(long, value_name = "N", num_args = 1..)]
    shard: Vec<usize>,
    /// How many timed runs the fastest setting gets
    #[arg(long, value_name = "N", default_value_t = 7, value_parser = value_parser!(u16).range(1..))]
    runs: u16,
}

fn benchmark(arguments: Arguments) -> Result<()> {
    let batch = Batch::open(&arguments.batch)?;
    let all = || (0..batch.shard_count()).collect();
    let numbers = if arguments.shard.is_empty() { all() } else { arguments.shard };
    let mut report = Report { peer: peer::NAME, card: card::name()?, shards: Vec::new() };
    let mut peer = Peer::new(&batch)?;
    for number in numbers {
        let shard =
            survey::measure(&mut peer, number, &batch.shard(number)?, arguments.runs.into())?;
        // A later shard that fails must not take this one's figures with it.
        eprintln!("{}", serde_json::to_string(&shard).expect("every key is a string"));
        report.shards.push(shard);
    }
    println!("{}", serde_json::to_string_pretty(&report).expect("every key is a string"));
    Ok(())
}

fn main() -> ExitCode {
    let arguments = Arguments::parse();
    conclude("shardspark-openvm-gpu", peer::NAME, true, || benchmark(arguments))
}
