//! A proof folder, decoded for OpenVM's verifier.

use std::path::{Path, PathBuf};

use openvm_stark_backend::codec::Decode;
use shardspark_bridge::{
    failure::attempt,
    files,
    proofs::{self, Manifest},
};

use crate::{Failure, Key, Machine, Proof, Result};

pub struct ProofFolder {
    pub key: Key,
    pub key_digest: String,
    pub proofs: Vec<Proof>,
    path: PathBuf,
}

impl ProofFolder {
    /// The caller chooses the machine. The key is the folder's own.
    pub fn load(path: &Path, machine: &Machine) -> Result<Self> {
        let manifest = Manifest::load_for(path, &machine.file)?;
        let key_path = path.join(files::KEY);
        let key = Key::decode(&proofs::read_listed(&key_path, &manifest.key)?, machine)
            .map_err(|cause| Failure::rejected(&key_path, cause))?;
        let proofs = manifest.shards.iter().enumerate().map(|(shard, entry)| {
            let path = proofs::shard_path(path, shard);
            let bytes = proofs::read_listed(&path, &entry.proof)?;
            attempt(|| Proof::decode_from_bytes(&bytes))
                .map_err(|why| Failure::rejected(&path, why))
        });
        let proofs = proofs.collect::<Result<_>>()?;
        Ok(Self { key, key_digest: manifest.key, proofs, path: path.to_owned() })
    }

    /// Verifies each shard on its own.
    pub fn verify(&self) -> Result<()> {
        self.proofs.iter().enumerate().try_for_each(|(shard, proof)| {
            (self.key.verify(proof))
                .map_err(|cause| Failure::rejected(&proofs::shard_path(&self.path, shard), cause))
        })
    }

    pub fn acceptance(&self) -> String {
        let count = self.proofs.len();
        let plural = if count == 1 { "" } else { "s" };
        format!("OpenVM accepts {count} shard{plural} under key {}", self.key_digest)
    }
}
