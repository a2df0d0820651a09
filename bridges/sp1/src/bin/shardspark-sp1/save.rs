//! `save`: a proof folder as the one file that SP1's SDK loads.

use std::{fs, path::Path};

use shardspark_bridge::{
    failure::{attempt, Failure, Result},
    files,
};
use sp1_prover::{SP1VerifyingKey, SP1_CIRCUIT_VERSION};
use sp1_sdk::{LightProver, Prover, SP1Proof, SP1ProofWithPublicValues, SP1PublicValues};
use tokio::runtime::Runtime;

use crate::verify;

/// The file appears only once the SDK has loaded and accepted it.
pub fn run(elf: &Path, folder: &Path, out: &Path) -> Result<()> {
    files::ensure_absent(out)?;
    let (proofs, key, ending) = verify::load(elf, folder)?;
    let output = files::read(&folder.join(files::OUTPUT))?;
    ending.ensure_output(folder, &output)?;
    let output = SP1PublicValues::from(&output);
    let partial = out.with_added_extension("partial");
    let saved =
        SP1ProofWithPublicValues::new(SP1Proof::Core(proofs), output, SP1_CIRCUIT_VERSION.into())
            .save(&partial)
            .map_err(|cause| Failure::unwritable(out, cause.root_cause()))
            .and_then(|()| {
                check(&partial, SP1VerifyingKey { vk: key })
                    .map_err(|why| Failure::rejected(folder, why))
            })
            .and_then(|()| files::rename(&partial, out));
    saved.inspect_err(|_| drop(fs::remove_file(&partial)))?;
    println!("SP1's SDK loads and accepts {}", out.display());
    Ok(())
}

fn check(file: &Path, key: SP1VerifyingKey) -> std::result::Result<(), String> {
    attempt(|| {
        let sdk = Runtime::new()?.block_on(LightProver::new());
        anyhow::Ok(sdk.verify(&SP1ProofWithPublicValues::load(file)?, &key, None)?)
    })
}
