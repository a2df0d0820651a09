//! From OpenVM's proving key and contexts to a batch.

use std::path::Path;

use shardspark_bridge::{
    batch::{self, SetupFiles},
    claim::Claim,
    files,
    trace::Trace,
};

use crate::{Context, Failure, Names, ProvingKey, Result, Setup, Start};

/// Writes a batch, one shard at a time. Dropped before [`finish`](Self::finish), it leaves the
/// folder empty for another try.
pub struct Exporter {
    out: Draft,
    setup: Setup,
}

impl Exporter {
    /// `out` is a new or empty folder. With a `start`, the shards are segments of the virtual
    /// machine; without one, they stand alone.
    pub fn create(out: &Path, name: &str, key: &ProvingKey, start: Option<Start>) -> Result<Self> {
        Ok(Self {
            out: Draft::create(out)?,
            setup: Setup::new(name, key, start, &Names::default()),
        })
    }

    /// Writes the next shard, and returns its number of main cells.
    pub fn add(&mut self, context: Context) -> Result<usize> {
        let shard = self.out.shards.len();
        let trace = self.setup.take(context).map_err(|cause| {
            Failure::Input(format!("Shard {shard} cannot be exported: {cause}. Check its traces."))
        })?;
        self.out.add(&trace).map(|()| trace.cells())
    }

    pub fn finish(self) -> Result<()> {
        self.out.finish(self.setup.into_files(), None)
    }
}

/// A batch's folder, which is emptied again unless it is finished.
pub struct Draft {
    claim: Claim,
    shards: Vec<String>,
    finished: bool,
}

impl Draft {
    pub fn create(out: &Path) -> Result<Self> {
        Ok(Self { claim: files::create_empty_folder(out)?, shards: Vec::new(), finished: false })
    }

    pub fn add(&mut self, shard: &Trace) -> Result<()> {
        let path = batch::shard_path(self.claim.folder(), self.shards.len());
        shard.save(&path).map(|digest| self.shards.push(digest))
    }

    pub fn finish(mut self, setup: SetupFiles, cycles: Option<u64>) -> Result<()> {
        let folder = self.claim.folder();
        setup.files.iter().try_for_each(|(name, bytes)| files::write(&folder.join(name), bytes))?;
        batch::Index { setup: setup.digests, cycles, shards: self.shards.clone() }.save(folder)?;
        self.finished = true;
        Ok(())
    }
}

impl Drop for Draft {
    fn drop(&mut self) {
        if !self.finished {
            files::remove_files(self.claim.folder(), |_| true);
        }
    }
}
