//! A proof folder's manifest and file names.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::{failure::Result, files};

const MANIFEST: &str = "manifest.json";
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

    pub fn save(&self, folder: &Path) -> Result<()> {
        files::write_index(&folder.join(MANIFEST), FORMAT, self)
    }
}

pub fn shard_path(folder: &Path, shard: usize) -> PathBuf {
    folder.join(format!("shard-{shard:05}.proof"))
}
