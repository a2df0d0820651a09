//! `prove`: OpenVM's CPU prover on a batch's traces.

use std::{fmt::Display, path::Path, time::Instant};

use openvm_stark_backend::{codec::Encode, StarkEngine};
use shardspark_bridge::{batch::shard_path, failure::attempt, files, proofs};
use shardspark_openvm::{Batch, CpuEngine, Failure, Result};

use crate::verify;

pub fn run(folder: &Path, out: &Path) -> Result<()> {
    let batch = Batch::open(folder)?;
    let revealed = verify::load_output(folder, &batch.machine.name, &batch.key)?;
    let _claim = files::create_empty_folder(out)?;
    let start = Instant::now();
    let engine = CpuEngine::new(batch.machine.params().clone());
    let (key, cached) = (batch.proving_key(&engine)?, batch.cached(&engine)?);
    println!("setup: {:.3} s", start.elapsed().as_secs_f64());

    let mut shard_proofs = Vec::new();
    for index in 0..batch.shard_count() {
        eprintln!("Proving shard {index} of {}", batch.shard_count());
        let path = shard_path(folder, index);
        let (cells, context) =
            batch.shard(index).map(|shard| (shard.cells, shard.context(&engine, &cached)))?;
        let start = Instant::now();
        let proof = attempt(|| engine.prove(&key, context)).map_err(|e| invalid(&path, e))?;
        println!("shard {index}: {cells} cells, {:.3} s", start.elapsed().as_secs_f64());
        // OpenVM's prover does not check the constraints.
        batch.key.verify(&proof).map_err(|cause| invalid(&path, cause))?;
        shard_proofs.push(proof);
    }
    verify::chain(&batch.key, &shard_proofs, revealed.as_ref())
        .map_err(|cause| invalid(folder, cause))?;
    batch.machine.public_values(&shard_proofs).map_err(|cause| invalid(folder, cause))?;

    let encoded =
        shard_proofs.iter().map(Encode::encode_to_vec).collect::<std::io::Result<Vec<_>>>();
    let encoded = encoded.map_err(|cause| Failure::unwritable(out, cause))?;
    revealed.iter().try_for_each(|output| output.save(out))?;
    proofs::write_folder(out, &batch.machine.file, &batch.key_file, &encoded)
}

fn invalid(path: &Path, cause: impl Display) -> Failure {
    Failure::Invalid(format!(
        "The traces in {} are invalid: OpenVM makes no valid proof of them ({cause}). Export them again.",
        path.display()
    ))
}
