//! Trace files as SP1 has them: KoalaBear cells, in tables that are sorted by name.

use std::path::Path;

use anyhow::ensure;
use rayon::prelude::*;
use shardspark_bridge::{
    failure::Result,
    table::{Shape, Table},
    trace::{Rules, Trace},
};
use shardspark_sp1::{ensure_within_limits, F};
use slop_algebra::{AbstractField, PrimeField32};
use slop_matrix::dense::RowMajorMatrix;
use sp1_hypercube::{air::MachineAir, Machine};

struct Sp1Rules;

impl Rules for Sp1Rules {
    const MODULUS: u32 = F::ORDER_U32;

    fn admit(&self, shapes: &[Shape]) -> anyhow::Result<()> {
        ensure!(shapes.is_sorted_by(|a, b| a.name < b.name), "its tables are not sorted by name");
        ensure_within_limits(shapes.iter().map(|shape| (&*shape.name, shape.height, shape.width())))
    }
}

pub fn assemble(public_values: &[F], mut tables: Vec<Table>) -> Trace {
    tables.sort_by(|a, b| a.shape().name.cmp(&b.shape().name));
    Trace::new(public_values.iter().map(F::as_canonical_u32).collect(), tables)
}

pub fn preprocessed<A: MachineAir<F>>(machine: &Machine<F, A>, program: &A::Program) -> Trace {
    let tables = (machine.chips().par_iter())
        .filter_map(|chip| Some(pack(chip.name(), &chip.generate_preprocessed_trace(program)?)));
    assemble(&[], tables.collect())
}

pub fn load(path: &Path, header_digest: &str) -> Result<Trace> {
    Trace::load(path, header_digest, &Sp1Rules)
}

pub fn public_values(trace: &Trace) -> Vec<F> {
    trace.public_values().iter().copied().map(F::from_canonical_u32).collect()
}

pub fn pack(name: &str, matrix: &RowMajorMatrix<F>) -> Table {
    Table::pack(name, &matrix.values, matrix.width, F::as_canonical_u32)
}

pub fn unpack(table: &Table) -> RowMajorMatrix<F> {
    RowMajorMatrix::new(table.unpack_rows(F::from_canonical_u32), table.shape().width())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn zeros(name: &str, height: usize, width: usize) -> Shape {
        Shape { name: name.into(), height, bits: vec![0; width] }
    }

    #[test]
    fn refuses_shards_past_the_limits_or_out_of_order() {
        for (shapes, cause) in [
            (vec![zeros("Tall", (1 << 22) + 1, 1)], "rows"),
            (vec![zeros("Large", 1 << 22, 129)], "cells"),
            (vec![zeros("B", 1, 1), zeros("A", 1, 1)], "sorted"),
        ] {
            assert!(Sp1Rules.admit(&shapes).unwrap_err().to_string().contains(cause));
        }
    }
}
