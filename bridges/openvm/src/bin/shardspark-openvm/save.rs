//! `save`: a proof folder as the one file that `cargo openvm verify app` reads.

use std::{fs, path::PathBuf};

use clap::Args;
use openvm_circuit::arch::ContinuationVmProof;
use shardspark_bridge::files;
use shardspark_openvm::{Failure, ProofFolder, Result};

use crate::{output::Revealed, program::Source, verify};

#[derive(Args)]
pub struct Options {
    #[command(flatten)]
    source: Source,
    /// The proof folder
    dir: PathBuf,
    /// A new file
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
}

/// The file appears only once its bytes have been decoded again, and accepted.
pub fn run(Options { source, dir, out }: &Options) -> Result<()> {
    files::ensure_absent(out)?;
    let ProofFolder { key, proofs, .. } =
        verify::load_for_program(&source.elf, source.configuration()?, dir)?;
    let Some(Revealed(user_public_values)) = Revealed::load(dir)? else {
        return Err(Failure::Input(format!(
            "{} has no {}, which the file must hold. Prove the program again, with --elf.",
            dir.display(),
            files::OUTPUT
        )));
    };
    let bytes =
        bitcode::serialize(&ContinuationVmProof { per_segment: proofs, user_public_values })
            .map_err(|cause| Failure::unwritable(out, cause))?;
    verify::decode(&bytes)
        .and_then(|proof| verify::judge(&key, proof).map_err(|why| why.to_string()))
        .map_err(|why| Failure::rejected(dir, why))?;

    let partial = out.with_added_extension("partial");
    let saved = files::write(&partial, &bytes).and_then(|()| files::rename(&partial, out));
    saved.inspect_err(|_| drop(fs::remove_file(&partial)))?;
    println!("OpenVM decodes and accepts {}", out.display());
    Ok(())
}
