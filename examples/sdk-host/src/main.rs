//! `sdk-host ELF [INPUT]...` asks the prover that `SP1_PROVER` names for a compressed proof, and
//! verifies it. Each input file is one buffer.

use std::{env, fs};

use anyhow::{Context, Result};
use sp1_sdk::{HashableKey, ProveRequest, Prover, ProverClient, ProvingKey, SP1Stdin};

fn read(path: String) -> Result<Vec<u8>> {
    fs::read(&path).with_context(|| format!("reading {path}"))
}

#[tokio::main]
async fn main() -> Result<()> {
    let mut paths = env::args().skip(1);
    let elf = read(paths.next().context("usage: sdk-host ELF [INPUT]...")?)?;
    let mut stdin = SP1Stdin::new();
    for path in paths {
        stdin.write_vec(read(path)?);
    }

    let client = ProverClient::from_env().await;
    let key = client.setup(elf.into()).await?;
    let proof = client.prove(&key, stdin).compressed().await?;
    client.verify(&proof, key.verifying_key(), None)?;

    println!("Verified a compressed proof.");
    println!("Program key: {}", key.verifying_key().bytes32());
    println!("Output: {}", hex::encode(proof.public_values.as_slice()));
    Ok(())
}
