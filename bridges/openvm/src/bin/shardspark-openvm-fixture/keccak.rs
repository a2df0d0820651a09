//! Plonky3's Keccak AIR, with the traits that OpenVM adds.

use std::array;

use openvm_stark_backend::{
    p3_air::{Air, AirBuilder, BaseAir, BaseAirWithPublicValues},
    p3_matrix::dense::RowMajorMatrix,
    PartitionedBaseAir,
};
use p3_keccak_air::{generate_trace_rows, NUM_KECCAK_COLS};
use shardspark_openvm::F;

pub struct KeccakAir;

impl KeccakAir {
    /// The inputs are the same in every run.
    pub fn trace(permutations: usize) -> RowMajorMatrix<F> {
        let lane = |index: usize| (index as u64 + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let inputs = (0..permutations).map(|state| array::from_fn(|i| lane(25 * state + i)));
        generate_trace_rows(inputs.collect(), 0)
    }
}

impl BaseAir<F> for KeccakAir {
    fn width(&self) -> usize {
        NUM_KECCAK_COLS
    }
}

impl BaseAirWithPublicValues<F> for KeccakAir {}

impl PartitionedBaseAir<F> for KeccakAir {}

impl<B: AirBuilder<F = F>> Air<B> for KeccakAir {
    fn eval(&self, builder: &mut B) {
        p3_keccak_air::KeccakAir {}.eval(builder);
    }
}
