//! The circuit files of one system, in a folder that the user names.

use std::{
    fs,
    path::{Path, PathBuf},
};

use shardspark_bridge::{
    failure::{Failure, Result},
    files,
};
use sp1_prover::{build::CIRCUIT_ARTIFACTS_URL_BASE, SP1_CIRCUIT_VERSION};

use crate::snark::Snark;

pub struct Circuits {
    pub snark: Snark,
    /// Absolute, as Docker wants it.
    pub folder: PathBuf,
    /// The verifying key.
    pub key: Vec<u8>,
}

impl Circuits {
    /// The files lie in `named`, or below it where SP1's SDK would have installed them.
    pub fn find(snark: Snark, named: &Path) -> Result<Self> {
        let system = snark.to_string().to_lowercase();
        let refuse = |cause: String| {
            Failure::Input(format!(
                "{} does not have SP1's {snark} circuit: {cause}. Unpack \
                 {CIRCUIT_ARTIFACTS_URL_BASE}/{SP1_CIRCUIT_VERSION}-{system}.tar.gz there, on every \
                 machine that runs an executor.",
                named.display()
            ))
        };
        let [key, proving_key, constraints] =
            ["vk", "pk", "circuit"].map(|part| format!("{system}_{part}.bin"));
        let root = fs::canonicalize(named).map_err(|cause| refuse(cause.to_string()))?;
        let below = [root.join(SP1_CIRCUIT_VERSION), root.join(&system).join(SP1_CIRCUIT_VERSION)];
        let folder = [root].into_iter().chain(below).find(|folder| folder.join(&key).exists());
        let folder = folder.ok_or_else(|| refuse(format!("{key} is missing")))?;
        for name in [&key, &proving_key, &constraints] {
            if !fs::metadata(folder.join(name)).is_ok_and(|file| file.is_file() && file.len() > 0) {
                return Err(refuse(format!("{name} is missing or empty")));
            }
        }
        if folder.to_str().is_none_or(|path| path.contains(':')) {
            return Err(Failure::Input(format!(
                "Docker cannot mount {}. Give it a path in UTF-8 with no colon.",
                folder.display()
            )));
        }
        let circuits = Self { snark, key: files::read_small(&folder.join(&key))?, folder };
        if !circuits.is_published() && !circuits.was_set_up_for_this_version() {
            return Err(refuse(format!(
                "{key} is neither the published key of {SP1_CIRCUIT_VERSION}, nor that of a \
                 development setup for it"
            )));
        }
        Ok(circuits)
    }

    pub fn is_published(&self) -> bool {
        self.key == self.snark.published_key()
    }

    /// SP1 writes a contract beside each setup, with the version and the key's digest.
    fn was_set_up_for_this_version(&self) -> bool {
        let contract = self.folder.join(format!("SP1Verifier{}.sol", self.snark));
        files::read_small(&contract).is_ok_and(|contract| {
            let contract = String::from_utf8_lossy(&contract);
            contract.contains(&format!("\"{SP1_CIRCUIT_VERSION}\""))
                && contract.contains(&files::digest(&self.key))
        })
    }
}
