//! The two halves of a full shard's commitment, through the entries that sp1-gpu's prover calls.

use std::{iter::successors, time::Instant};

use anyhow::Result;
use serde::Serialize;
use shardspark_bridge::timing::Timing;
use shardspark_sp1::F;
use slop_algebra::AbstractField;
use slop_tensor::Tensor;
use sp1_gpu_basefold::{encode_batch, CudaB31Kernels, CudaDftKoalaBear};
use sp1_gpu_cudart::TaskScope;
use sp1_gpu_merkle_tree::{CudaTcsProver, Poseidon2SP1Field16CudaProver};

use crate::device;

const COLUMNS: usize = 192;
const LOG_ROWS: u32 = 21;
const LOG_BLOWUP: u32 = 2;

#[derive(Serialize)]
pub struct KernelReport {
    dft: Timing,
    /// Over the DFT's result.
    merkle: Timing,
}

pub fn measure(runs: usize, scope: &TaskScope) -> Result<KernelReport> {
    let message = pseudo_random_columns(scope)?;
    let mut codeword = Tensor::zeros_in([COLUMNS, 1 << (LOG_ROWS + LOG_BLOWUP)], scope.clone());
    CudaB31Kernels::initialize_twiddles(LOG_ROWS + LOG_BLOWUP, scope)?;
    let encoder = CudaDftKoalaBear::default();
    let dft =
        time(runs, || Ok(encode_batch(encoder, LOG_BLOWUP, message.as_view(), &mut codeword)?))?;
    let committer = Poseidon2SP1Field16CudaProver::new(scope);
    let merkle = time(runs, || Ok(committer.commit_tensors(&codeword).map(drop)?))?;
    Ok(KernelReport { dft, merkle })
}

/// Column `c` is one sequence, x ↦ x³ + 1, from its term `c` on.
fn pseudo_random_columns(scope: &TaskScope) -> Result<Tensor<F, TaskScope>> {
    let rows = 1 << LOG_ROWS;
    let terms = successors(Some(F::two()), |x| Some(x.cube() + F::one()));
    let terms: Vec<_> = terms.take(rows + COLUMNS - 1).collect();
    let mut cells = scope.alloc(COLUMNS * rows);
    terms.windows(rows).try_for_each(|column| cells.extend_from_host_slice(column))?;
    device::synchronize()?;
    Ok(Tensor::from(cells).reshape([COLUMNS, rows]))
}

fn time(runs: usize, mut work: impl FnMut() -> Result<()>) -> Result<Timing> {
    let mut run = || {
        device::synchronize()?;
        let start = Instant::now();
        work()?;
        device::synchronize()?;
        Ok(start.elapsed())
    };
    run()?;
    (0..runs).map(|_| run()).collect()
}
