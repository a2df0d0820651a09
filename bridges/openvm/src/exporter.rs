//! From OpenVM's proving key and contexts to a batch.

use std::{cmp::Reverse, path::Path};

use anyhow::ensure;
use openvm_cpu_backend::CpuBackend;
use openvm_stark_backend::{
    p3_field::PrimeField32,
    p3_matrix::dense::RowMajorMatrix,
    prover::{CommittedTraceData, MatrixDimensions},
};
use shardspark_bridge::{
    batch,
    claim::Claim,
    files::{self, Readers},
    table::Table,
    trace::Trace,
};

use crate::{
    key::Commitment, Config, Context, Digest, Failure, Key, Machine, Names, ProvingKey, Result,
    Start, F,
};

/// A matrix with a root of its own: a chip's preprocessed columns, or one of its cached parts.
struct Part {
    root: Digest,
    matrix: RowMajorMatrix<F>,
}

/// Writes a batch, one shard at a time. Dropped before [`finish`](Self::finish), it leaves the
/// folder empty for another try.
pub struct Exporter {
    out: Claim,
    machine: Machine,
    key: Key,
    /// By chip. Cached parts join the preprocessed one with the first shard that has the chip.
    parts: Vec<Vec<Part>>,
    shards: Vec<String>,
    finished: bool,
}

impl Exporter {
    /// `out` is a new or empty folder. With a `start`, the shards are segments of the virtual
    /// machine; without one, they stand alone.
    pub fn create(out: &Path, name: &str, key: &ProvingKey, start: Option<Start>) -> Result<Self> {
        let claim = files::create_empty_folder(out)?;
        Ok(Self::create_named(claim, name, key, start, &Names::default()))
    }

    /// The same, in a folder that is already claimed, and with names for columns and buses.
    pub fn create_named(
        claim: Claim,
        name: &str,
        key: &ProvingKey,
        start: Option<Start>,
        labels: &Names,
    ) -> Self {
        let machine = Machine::new(name, key, start.is_some(), labels);
        let parts = key.per_air.iter().map(|air| {
            let committed = air.vk.preprocessed_data.iter().zip(&air.preprocessed_data);
            let parts = committed.map(|(public, cells)| Part {
                root: public.commit,
                matrix: cells.mat_view(0).to_row_major_matrix(),
            });
            parts.collect()
        });
        let parts = parts.collect();
        let names = machine.names.clone();
        let key = Key { upstream: key.get_vk(), start, names, commitments: Vec::new() };
        Self { out: claim, machine, key, parts, shards: Vec::new(), finished: false }
    }

    /// Writes the next shard, and returns its number of main cells.
    pub fn add(&mut self, context: Context) -> Result<usize> {
        let shard = self.shards.len();
        let trace = self.trace(context).map_err(|cause| {
            Failure::Input(format!("Shard {shard} cannot be exported: {cause}. Check its traces."))
        })?;
        self.shards.push(trace.save(&batch::shard_path(self.out.folder(), shard))?);
        Ok(trace.cells())
    }

    pub fn finish(mut self) -> Result<()> {
        let mut tables = Vec::new();
        for (id, parts) in self.parts.iter().enumerate() {
            let whole = !parts.is_empty() && parts.len() == self.part_count(id);
            let commitment = whole.then(|| Commitment {
                log_height: parts[0].matrix.height().ilog2() as usize,
                roots: parts.iter().map(|part| part.root).collect(),
            });
            self.key.commitments.push(commitment);
            tables.extend(whole.then(|| pack(&self.machine.names[id], &side_by_side(parts))));
        }
        let key = self.key.encode();
        self.machine.file.save(self.out.folder())?;
        files::write(&self.out.folder().join(files::KEY), &key)?;
        let preprocessed = Trace::new(Vec::new(), tables);
        let setup = batch::Setup {
            machine: self.machine.file.digest(),
            key: files::digest(&key),
            preprocessed: preprocessed
                .save_for(Readers::Umask, &self.out.folder().join(batch::PREPROCESSED))?,
        };
        let index = batch::Index { setup, cycles: None, shards: self.shards.clone() };
        index.save(self.out.folder())?;
        self.finished = true;
        Ok(())
    }

    fn trace(&mut self, mut context: Context) -> anyhow::Result<Trace> {
        context.per_trace.sort_by_key(|(id, _)| *id);
        let (mut public_values, mut tables) = (Vec::new(), Vec::new());
        for (id, air) in context {
            ensure!(id < self.parts.len(), "the key has no AIR {id}");
            self.keep_cached(id, air.cached_mains)?;
            let name = &self.machine.names[id];
            let expected = self.machine.upstream.per_air[id].params.num_public_values;
            ensure!(air.public_values.len() == expected, "{name} needs {expected} public values");
            ensure!(
                self.parts[id].iter().all(|part| part.matrix.height() == air.common_main.height()),
                "the parts of {name} differ in height"
            );
            public_values.extend(air.public_values.iter().map(F::as_canonical_u32));
            tables.push(pack(name, &air.common_main));
        }
        tables.sort_by_key(|table| Reverse(table.shape().height));
        let trace = Trace::new(public_values, tables);
        self.machine.admit_shard(trace.shapes())?;
        Ok(trace)
    }

    fn keep_cached(
        &mut self,
        id: usize,
        cached: Vec<CommittedTraceData<CpuBackend<Config>>>,
    ) -> anyhow::Result<()> {
        let name = &self.machine.names[id];
        let widths = &self.machine.upstream.per_air[id].params.width.cached_mains;
        ensure!(
            cached.iter().map(|part| &part.trace.width).eq(widths),
            "the cached parts of {name} need the widths {widths:?}"
        );
        let first_cached = self.part_count(id) - widths.len();
        let parts = &mut self.parts[id];
        if parts.len() == first_cached {
            parts.extend(cached.into_iter().map(|c| Part { root: c.commitment, matrix: c.trace }));
        } else {
            let known = parts[first_cached..].iter().map(|part| part.root);
            ensure!(
                known.eq(cached.iter().map(|part| part.commitment)),
                "its cached columns of {name} differ from an earlier shard's"
            );
        }
        Ok(())
    }

    fn part_count(&self, id: usize) -> usize {
        self.machine.upstream.per_air[id].num_parts() - 1
    }
}

impl Drop for Exporter {
    fn drop(&mut self) {
        if !self.finished {
            files::remove_files(self.out.folder(), |_| true);
        }
    }
}

fn pack(name: &str, matrix: &RowMajorMatrix<F>) -> Table {
    Table::pack(name, &matrix.values, matrix.width, F::as_canonical_u32)
}

fn side_by_side(parts: &[Part]) -> RowMajorMatrix<F> {
    let rows = (0..parts[0].matrix.height()).flat_map(|row| {
        parts.iter().flat_map(move |Part { matrix, .. }| {
            &matrix.values[row * matrix.width..][..matrix.width]
        })
    });
    RowMajorMatrix::new(rows.copied().collect(), parts.iter().map(|part| part.matrix.width).sum())
}
