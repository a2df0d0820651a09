//! A batch's index and file names.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::{
    failure::{Failure, Result},
    files,
    trace::Trace,
};

pub const INDEX: &str = "batch.json";
pub const PREPROCESSED: &str = "preprocessed.trace";
pub const UNLISTED: &str = "it is not the file that the index lists";
const FORMAT: &str = "shardspark-batch";

/// The digests of the files that all shards of a program share.
#[derive(Serialize, Deserialize)]
pub struct Setup {
    pub machine: String,
    pub key: String,
    pub preprocessed: String,
}

/// Those files themselves.
pub struct SetupFiles {
    /// Names and bytes.
    pub files: [(&'static str, Vec<u8>); 3],
    pub digests: Setup,
}

impl SetupFiles {
    /// `machine` is the digest and the compressed bytes of that file.
    pub fn new(machine: (String, Vec<u8>), key: Vec<u8>, preprocessed: &Trace) -> Self {
        let (preprocessed, pieces) = preprocessed.encode();
        Self {
            digests: Setup { machine: machine.0, key: files::digest(&key), preprocessed },
            files: [
                (files::MACHINE, machine.1),
                (files::KEY, key),
                (PREPROCESSED, pieces.concat()),
            ],
        }
    }
}

#[derive(Serialize, Deserialize)]
pub struct Index {
    #[serde(flatten)]
    pub setup: Setup,
    /// Of the run that made the batch, if its exporter counts them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cycles: Option<u64>,
    /// Header digests.
    pub shards: Vec<String>,
}

impl Index {
    pub fn load(batch: &Path) -> Result<Self> {
        files::read_index(&batch.join(INDEX), FORMAT)
    }

    pub fn read_key(&self, batch: &Path) -> Result<Vec<u8>> {
        let path = batch.join(files::KEY);
        let key = files::read_small(&path)?;
        if files::digest(&key) != self.setup.key {
            return Err(Failure::unreadable(&path, UNLISTED));
        }
        Ok(key)
    }

    pub fn save(&self, batch: &Path) -> Result<()> {
        files::write_index(&batch.join(INDEX), FORMAT, self)
    }
}

pub fn shard_path(batch: &Path, shard: usize) -> PathBuf {
    batch.join(format!("shard-{shard:05}.trace"))
}
