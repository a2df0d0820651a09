//! A batch's index and file names.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::{failure::Result, files};

pub const INDEX: &str = "batch.json";
pub const PREPROCESSED: &str = "preprocessed.trace";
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
    /// Header digests.
    pub shards: Vec<String>,
}

impl Index {
    pub fn load(batch: &Path) -> Result<Self> {
        files::read_index(&batch.join(INDEX), FORMAT)
    }

    pub fn save(&self, batch: &Path) -> Result<()> {
        files::write_index(&batch.join(INDEX), FORMAT, self)
    }
}

pub fn shard_path(batch: &Path, shard: usize) -> PathBuf {
    batch.join(format!("shard-{shard:05}.trace"))
}
