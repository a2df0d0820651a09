//! What all shards of a batch or a run share, and the trace of each.

use std::cmp::Reverse;

use anyhow::ensure;
use openvm_cpu_backend::CpuBackend;
use openvm_stark_backend::{
    p3_field::PrimeField32,
    p3_matrix::dense::RowMajorMatrix,
    p3_maybe_rayon::prelude::*,
    prover::{CommittedTraceData, MatrixDimensions},
};
use shardspark_bridge::{
    batch::SetupFiles,
    table::{Shape, Table},
    trace::Trace,
};

use crate::{key::Commitment, Config, Context, Digest, Key, Machine, Names, ProvingKey, Start, F};

/// A matrix with a root of its own: a chip's preprocessed columns, or one of its cached parts.
struct Part {
    root: Digest,
    matrix: RowMajorMatrix<F>,
}

pub struct Setup {
    machine: Machine,
    /// It gets its commitments last.
    key: Key,
    /// By chip: the preprocessed one, and then the cached ones once they are known.
    parts: Vec<Vec<Part>>,
}

impl Setup {
    /// With a `start`, the shards are segments of the virtual machine.
    pub fn new(name: &str, key: &ProvingKey, start: Option<Start>, labels: &Names) -> Self {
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
        Self { machine, key, parts }
    }

    pub fn chips(&self) -> &[String] {
        &self.machine.names
    }

    pub fn into_files(mut self) -> SetupFiles {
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
        let machine = (self.machine.file.digest(), self.machine.file.compressed());
        SetupFiles::new(machine, self.key.encode(), &Trace::new(Vec::new(), tables))
    }

    /// Keeps the shard's cached parts, and packs the rest.
    pub(crate) fn take(&mut self, mut context: Context) -> anyhow::Result<Trace> {
        for (id, air) in &mut context.per_trace {
            ensure!(*id < self.parts.len(), "the key has no AIR {id}");
            self.keep_cached(*id, std::mem::take(&mut air.cached_mains))?;
            let height = air.common_main.height();
            ensure!(
                self.parts[*id].iter().all(|part| part.matrix.height() == height),
                "the parts of {} differ in height",
                self.machine.names[*id]
            );
        }
        self.machine.pack(context)
    }

    /// The first shard that has the chip brings them, and later ones must have the same.
    pub fn keep_cached(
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

impl Machine {
    /// The common main columns and the public values of a shard of this machine's AIRs.
    pub fn pack(&self, context: Context) -> anyhow::Result<Trace> {
        self.pack_beside(context, Vec::new(), &[])
    }

    /// The same with `tables` that are packed already, and beside `others` that it leaves out. Neither
    /// kind has public values.
    pub fn pack_beside(
        &self,
        mut context: Context,
        mut tables: Vec<Table>,
        others: &[Shape],
    ) -> anyhow::Result<Trace> {
        context.per_trace.sort_by_key(|(id, _)| *id);
        let (mut public_values, mut matrices) = (Vec::new(), Vec::new());
        for (id, air) in context {
            let name = &self.names[id];
            let expected = self.upstream.per_air[id].params.num_public_values;
            ensure!(air.public_values.len() == expected, "{name} needs {expected} public values");
            public_values.extend(air.public_values.iter().map(F::as_canonical_u32));
            matrices.push((name, air.common_main));
        }
        tables.par_extend(matrices.par_iter().map(|(name, matrix)| pack(name, matrix)));
        let order = |shape: &Shape| {
            (Reverse(shape.height), self.names.iter().position(|name| *name == shape.name))
        };
        tables.sort_by_key(|table| order(table.shape()));
        let trace = Trace::new(public_values, tables);
        let mut shapes = Vec::from_iter(trace.shapes().chain(others));
        shapes.sort_by_key(|shape| order(shape));
        self.admit_shard(shapes.into_iter())?;
        Ok(trace)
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
