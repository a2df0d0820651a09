//! A proof folder's manifest and file names.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::{
    failure::{Failure, Result},
    files,
    machine::MachineFile,
};

pub const MANIFEST: &str = "manifest.json";
const FORMAT: &str = "shardspark-proofs";

/// Every string is a digest.
#[derive(Serialize, Deserialize)]
pub struct Manifest {
    pub machine: String,
    pub key: String,
    pub shards: Vec<Entry>,
}

#[derive(Serialize, Deserialize)]
pub struct Entry {
    pub proof: String,
}

impl Manifest {
    pub fn load(folder: &Path) -> Result<Self> {
        files::read_index(&folder.join(MANIFEST), FORMAT)
    }

    /// That of a folder that has proofs, and has them for this machine.
    pub fn load_for(folder: &Path, machine: &MachineFile) -> Result<Self> {
        let manifest = Self::load(folder)?;
        if manifest.machine != machine.digest() {
            return Err(Failure::Invalid(format!(
                "{} holds proofs for another machine. Name the machine that was proved.",
                folder.display()
            )));
        }
        if manifest.shards.is_empty() {
            return Err(Failure::rejected(folder, "its manifest lists no shard"));
        }
        Ok(manifest)
    }
}

pub fn shard_path(folder: &Path, shard: usize) -> PathBuf {
    folder.join(format!("shard-{shard:05}.proof"))
}

/// Reads a file of the folder, which must have the digest that the manifest gives it.
pub fn read_listed(path: &Path, digest: &str) -> Result<Vec<u8>> {
    let bytes = files::read_small(path)?;
    if files::digest(&bytes) != digest {
        return Err(Failure::rejected(path, "its digest is not the one in the manifest"));
    }
    Ok(bytes)
}

pub fn write_folder(
    folder: &Path,
    machine: &MachineFile,
    key: &[u8],
    proofs: &[Vec<u8>],
) -> Result<()> {
    let mut shards = Vec::new();
    for (shard, proof) in proofs.iter().enumerate() {
        files::write(&shard_path(folder, shard), proof)?;
        shards.push(Entry { proof: files::digest(proof) });
    }
    machine.save(folder)?;
    files::write(&folder.join(files::KEY), key)?;
    let manifest = Manifest { machine: machine.digest(), key: files::digest(key), shards };
    files::write_index(&folder.join(MANIFEST), FORMAT, &manifest)
}
