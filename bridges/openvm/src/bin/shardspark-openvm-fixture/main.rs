//! For Shardspark's tests and benchmarks: batches of known AIRs, and OpenVM's verdict on their proofs.

mod catalogue;
mod judge;
mod keccak;
mod quartic;

use std::{
    num::NonZeroUsize,
    path::{Path, PathBuf},
    process::ExitCode,
};

use clap::{Parser, Subcommand, ValueEnum};
use openvm_stark_backend::StarkEngine;
use shardspark_bridge::{failure::conclude, proofs::other_key};
use shardspark_openvm::{
    Commitment, CpuEngine, Exporter, Key, Machine, Names, ProofFolder, ProvingKey, Result,
};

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
    /// Print OpenVM's verdicts on compressed proofs
    Judge(judge::Options),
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
    // No key depends on the number of permutations.
    let fixture = name.fixture(1);
    let upstream = keygen(&fixture);
    let machine = Machine::new(&name.to_string(), &upstream, false, &Names::default());
    let key = Key::new(&machine, &upstream, None, |chip| cached(&fixture, chip));
    let folder = ProofFolder::load(path, &machine, key, other_key(path, name))?;
    folder.verify()?;
    print!("{}", folder.statement(folder.public_values()));
    Ok(())
}

fn cached(fixture: &Fixture, chip: usize) -> Option<Commitment> {
    let mut tables = fixture.shards.iter().flat_map(|shard| &shard.per_trace);
    let (_, table) = tables.find(|(id, _)| *id == chip)?;
    let roots = table.cached_mains.iter().map(|part| part.commitment).collect();
    Some(Commitment { log_height: table.height().ilog2() as usize, roots })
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
        Command::Judge(options) => judge::run(&options),
    })
}
