//! A batch's index and file names.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::{
    failure::{Failure, Result},
    files,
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
