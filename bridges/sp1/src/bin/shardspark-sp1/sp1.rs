//! SP1's core proof system at its production parameters.

use anyhow::ensure;
use bincode::Options;
use serde::{de::DeserializeOwned, Serialize};
use shardspark_bridge::{failure::attempt, table::Table, trace::Trace};
use slop_alloc::CpuBackend;
use slop_matrix::dense::RowMajorMatrix;
use slop_multilinear::{Mle, PaddedMle};
use sp1_core_executor::Program;
use sp1_core_machine::riscv::RiscvAir;
use sp1_hypercube::{
    air::MachineProgram,
    prover::{CpuShardProver, SP1InnerPcsProver, Traces},
    MachineVerifyingKey, SP1InnerPcs, SP1PcsProofInner, ShardProof, ShardVerifier,
};
use sp1_primitives::{fri_params::core_fri_config, SP1GlobalContext};
use sp1_prover::{CoreSC, CORE_LOG_STACKING_HEIGHT, CORE_MAX_LOG_ROW_COUNT};

use crate::trace;

pub use shardspark_sp1::{Machine, F};

pub type Chip = sp1_hypercube::Chip<F, RiscvAir<F>>;
pub type Key = MachineVerifyingKey<SP1GlobalContext>;
pub type Proof = ShardProof<SP1GlobalContext, SP1PcsProofInner>;
pub type Prover = CpuShardProver<SP1GlobalContext, SP1InnerPcs, SP1InnerPcsProver, RiscvAir<F>>;

pub fn prover(machine: &Machine) -> Prover {
    Prover::new(ShardVerifier::<_, CoreSC>::from_basefold_parameters(
        core_fri_config(),
        CORE_LOG_STACKING_HEIGHT,
        CORE_MAX_LOG_ROW_COUNT,
        machine.clone(),
    ))
}

/// Returns the program's preprocessed columns and the key that commits to them.
pub fn setup(machine: &Machine, program: &Program) -> (Trace, Key) {
    let preprocessed = trace::preprocessed(machine, program);
    let (_, key) = prover(machine).setup_from_preprocessed_data_and_traces(
        program.pc_start(),
        program.initial_global_cumulative_sum(),
        multilinears(preprocessed.tables()),
        program.untrusted_config(),
    );
    (preprocessed, key)
}

pub fn multilinears(tables: &[Table]) -> Traces<F, CpuBackend> {
    let named =
        tables.iter().map(|table| (table.shape().name.clone(), padded(trace::unpack(table))));
    Traces { named_traces: named.collect() }
}

fn padded(matrix: RowMajorMatrix<F>) -> PaddedMle<F, CpuBackend> {
    let variables = CORE_MAX_LOG_ROW_COUNT as u32;
    if matrix.values.is_empty() {
        PaddedMle::zeros(matrix.width, variables)
    } else {
        PaddedMle::padded_with_zeros(Mle::from(matrix).into(), variables)
    }
}

pub fn encode(value: &impl Serialize) -> Vec<u8> {
    bincode::serialize(value).expect("keys and proofs hold only sequences of known length")
}

/// Accepts only the one encoding that `encode` gives. SP1 alone would reduce a field element
/// that is p or more, and let a map's keys repeat or come in any order.
pub fn decode<T: Serialize + DeserializeOwned>(bytes: &[u8]) -> anyhow::Result<T> {
    let options = bincode::options().with_fixint_encoding().with_limit(bytes.len() as u64);
    let value = attempt(|| options.deserialize(bytes)).map_err(anyhow::Error::msg)?;
    ensure!(encode(&value) == bytes, "its encoding is not canonical");
    Ok(value)
}

#[cfg(test)]
mod tests {
    use slop_algebra::{AbstractField, PrimeField32};

    use super::*;

    #[test]
    fn decodes_only_the_canonical_encoding() {
        let values = vec![F::one(), F::neg_one()];
        let bytes = encode(&values);
        assert_eq!(decode::<Vec<F>>(&bytes).unwrap(), values);

        let trailing = [&bytes[..], &[0]].concat();
        let truncated = bytes[..bytes.len() - 1].to_vec();
        let unreduced = encode(&vec![F::ORDER_U32 + 1]);
        let endless = encode(&u64::MAX);
        for bad in [trailing, truncated, unreduced, endless] {
            assert!(decode::<Vec<F>>(&bad).is_err(), "{bad:?}");
        }
    }
}
