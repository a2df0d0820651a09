//! For Shardspark's tests and benchmarks: batches of known AIRs, and OpenVM's verdict on their proofs.

mod catalogue;
mod keccak;
mod quartic;

use std::{
    num::NonZeroUsize,
    path::{Path, PathBuf},
    process::ExitCode,
};

use clap::{Parser, Subcommand, ValueEnum};
use openvm_stark_backend::StarkEngine;
use shardspark_bridge::{failure::conclude, files};
use shardspark_openvm::{CpuEngine, Exporter, Failure, Machine, ProofFolder, ProvingKey, Result};

use catalogue::{Fixture, Name};

#[derive(Parser)]
#[command(version, about = "Exports test fixtures as batches, and verifies their proofs")]
struct Arguments {
    #[command(subcommand)]
    command: Command,
    /// Show where OpenVM panicked, if it does
    #[arg(long, global = true)]
    verbose: bool,
}

#[derive(Subcommand)]
enum Command {
    /// Print the fixtures' names
    List,
    /// Write a fixture as a batch
    Export {
        name: Name,
        /// A new or empty folder
        #[arg(long, value_name = "BATCH")]
        out: PathBuf,
        /// How many permutations `keccak` has
        #[arg(long, value_name = "N", default_value = "1024")]
        permutations: NonZeroUsize,
    },
    /// Check a proof folder under the key that OpenVM makes from the fixture's AIRs
    Verify { name: Name, dir: PathBuf },
}

fn export(name: Name, out: &Path, permutations: usize) -> Result<()> {
    let fixture = name.fixture(permutations);
    let mut exporter = Exporter::create(out, &name.to_string(), &keygen(&fixture), None)?;
    for (shard, context) in fixture.shards.into_iter().enumerate() {
        println!("shard {shard}: {} cells", exporter.add(context)?);
    }
    exporter.finish()
}

fn verify(name: Name, path: &Path) -> Result<()> {
    let mut folder = ProofFolder::load(path, &Machine::load(&path.join(files::MACHINE))?)?;
    // No key depends on the number of permutations.
    if !folder.key.replace_upstream(keygen(&name.fixture(1)).get_vk()) {
        return Err(Failure::Invalid(format!(
            "{} is not the key of {name}. Name the fixture that was proved.",
            path.join(files::KEY).display()
        )));
    }
    folder.verify()?;
    println!("{}", folder.acceptance());
    Ok(())
}

fn keygen(fixture: &Fixture) -> ProvingKey {
    CpuEngine::new(fixture.params.clone()).keygen(&fixture.airs).0
}

fn main() -> ExitCode {
    let Arguments { command, verbose } = Arguments::parse();
    conclude("shardspark-openvm-fixture", "OpenVM", verbose, || match command {
        Command::List => {
            Name::value_variants().iter().for_each(|name| println!("{name}"));
            Ok(())
        }
        Command::Export { name, out, permutations } => export(name, &out, permutations.get()),
        Command::Verify { name, dir } => verify(name, &dir),
    })
}
