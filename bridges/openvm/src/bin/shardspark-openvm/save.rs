//! `save`: a proof folder as the one file that `cargo openvm verify app` reads.

use std::{fs, path::PathBuf};

use clap::Args;
use openvm_circuit::arch::ContinuationVmProof;
use shardspark_bridge::files;
use shardspark_openvm::{Failure, ProofFolder, Result};

use crate::{configuration::Configuration, output::Revealed, verify};

#[derive(Args)]
pub struct Options {
    /// The program, a 32-bit RISC-V ELF file or a .vmexe
    #[arg(long, value_name = "FILE")]
    elf: PathBuf,
    /// The program's openvm.toml, if it uses extensions
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// The proof folder
    dir: PathBuf,
    /// A new file
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
}

/// The file appears only once its bytes have been decoded again, and accepted.
pub fn run(Options { elf, config, dir, out }: &Options) -> Result<()> {
    if out.exists() {
        let out = out.display();
        return Err(Failure::Input(format!("{out} exists. Remove it, or choose another --out.")));
    }
    let configuration = Configuration::read(config.as_deref())?;
    let ProofFolder { key, proofs, .. } = verify::load_for_program(elf, configuration, dir)?;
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
