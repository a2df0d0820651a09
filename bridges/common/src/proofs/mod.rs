//! A proof folder's manifest and file names.

mod statement;

use std::{
    fmt::Display,
    fs,
    io::ErrorKind,
    path::{Path, PathBuf},
};

use serde::{Deserialize, Serialize};

use crate::{
    failure::{Failure, Result},
    files,
    machine::MachineFile,
};

pub use statement::{hex, Claim, Output, PublicValues, Statement};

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
    /// That of a folder that has proofs, and none besides those that it lists.
    pub fn load(folder: &Path) -> Result<Self> {
        let manifest: Self = files::read_index(&folder.join(MANIFEST), FORMAT)?;
        if manifest.shards.is_empty() {
            return Err(Failure::rejected(folder, "its manifest lists no shard"));
        }
        let found = count_proofs(folder).map_err(|cause| Failure::unreadable(folder, cause))?;
        if found > manifest.shards.len() {
            return Err(Failure::rejected(folder, "it has a proof that is not in the manifest"));
        }
        Ok(manifest)
    }

    /// The same, where the proofs are for this machine.
    pub fn load_for(folder: &Path, machine: &MachineFile) -> Result<Self> {
        let manifest = Self::load(folder)?;
        if manifest.machine != machine.digest() {
            return Err(Failure::Invalid(format!(
                "{} holds proofs for another machine. Name the machine that was proved.",
                folder.display()
            )));
        }
        Ok(manifest)
    }
}

fn count_proofs(folder: &Path) -> std::io::Result<usize> {
    fs::read_dir(folder)?.try_fold(0, |count, file| {
        let name = file?.file_name().to_string_lossy().into_owned();
        Ok(count + usize::from(name.starts_with("shard-") && name.ends_with(".proof")))
    })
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

/// `subject` is what the verifier's own key came from.
pub fn other_key(folder: &Path, subject: impl Display) -> Failure {
    Failure::Invalid(format!(
        "{} is not the key of {subject}. Name what was proved, or prove it again.",
        folder.join(files::KEY).display()
    ))
}

/// That of a proof folder or of a batch.
pub fn read_output(folder: &Path) -> Result<Option<Vec<u8>>> {
    let path = folder.join(files::OUTPUT);
    match fs::read(&path) {
        Err(cause) if cause.kind() == ErrorKind::NotFound => Ok(None),
        read => read.map(Some).map_err(|cause| Failure::unreadable(&path, cause)),
    }
}

/// For proofs that have no digest of an output.
pub fn ensure_no_output(folder: &Path) -> Result<()> {
    let path = folder.join(files::OUTPUT);
    if path.exists() {
        return Err(Failure::Invalid(format!(
            "{} is backed by no proof, since these proofs commit to no output. Remove it.",
            path.display()
        )));
    }
    Ok(())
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
