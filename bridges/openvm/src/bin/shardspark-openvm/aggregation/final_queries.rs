//! The records of the table that evaluates WHIR's final polynomial at every query. It is a node's
//! largest after Poseidon2's, but for hundreds of rows at a time only nine of its columns change.

use openvm_stark_backend::{
    p3_field::{PrimeCharacteristicRing, PrimeField32},
    p3_maybe_rayon::prelude::*,
};
use shardspark_openvm::F;

const WIDTH: usize = 45;

/// The step's number, the coefficient, and the value so far.
const CHANGING: [usize; 9] = [5, 28, 29, 30, 31, 40, 41, 42, 43];

const STEADY: usize = WIDTH - CHANGING.len();
const ROWS_A_TASK: usize = 1 << 11;

/// The number of its run, and its own cells.
type Record = [u32; 1 + CHANGING.len()];

/// Returns the other cells of each run of rows, and a record for each row but the padding, which is
/// all zeros.
pub fn record(cells: &[F]) -> (Vec<[u32; STEADY]>, Vec<Record>) {
    let rows = cells.as_chunks::<WIDTH>().0;
    let rows = &rows[..rows.partition_point(|row| row[0] != F::ZERO)];
    let (mut runs, mut records) = (Vec::new(), Vec::with_capacity(rows.len()));
    for (own_runs, own) in rows.par_chunks(ROWS_A_TASK).map(record_some).collect::<Vec<_>>() {
        records.extend(own.into_iter().map(|mut record| {
            record[0] += runs.len() as u32;
            record
        }));
        runs.extend(own_runs);
    }
    (runs, records)
}

fn record_some(rows: &[[F; WIDTH]]) -> (Vec<[u32; STEADY]>, Vec<Record>) {
    let steady = Vec::from_iter((0..WIDTH).filter(|column| !CHANGING.contains(column)));
    let (mut runs, mut records) = (Vec::new(), Vec::with_capacity(rows.len()));
    for run in rows.chunk_by(|row, next| steady.iter().all(|&column| row[column] == next[column])) {
        records.extend(run.iter().map(|row| {
            let mut record = [runs.len() as u32; 1 + CHANGING.len()];
            record[1..].copy_from_slice(&CHANGING.map(|column| row[column].as_canonical_u32()));
            record
        }));
        runs.push(std::array::from_fn(|at| run[0][steady[at]].as_canonical_u32()));
    }
    (runs, records)
}
